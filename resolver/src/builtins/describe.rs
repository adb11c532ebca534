//! Overloads as text, for an editor and for the candidates in a message.

use std::cmp::Reverse;
use std::fmt::Write;

use smalt_lang::sort;

use super::pattern::{Class, Overload, Pattern};
use super::{Builtin, BuiltinTraits};
use crate::sem::{Dimension, Module, Scalar, Texture, TypeId};
use crate::wording::one_of;

const MOST_CANDIDATES: usize = 3;

impl Builtin {
    /// Each overload in Markdown: its signature in backticks, and then what its letters stand for.
    pub fn describe_overloads(self, module: &Module) -> Vec<String> {
        let describe = |overload| Description { module, overload, texture: None }.of(self);
        self.overloads().iter().map(describe).collect()
    }

    /// The overloads that come nearest to taking `args`, nearest first.
    pub(crate) fn nearest_candidates(self, module: &Module, args: &[TypeId]) -> Vec<String> {
        let texture = args.iter().find_map(|&arg| module.types.as_texture(arg));
        let mut overloads: Vec<_> = self.overloads().iter().collect();
        sort::by_key(&mut overloads, |overload| {
            let takes_texture = texture.is_some_and(|texture| overload.takes(texture));
            let fitting = overload.fitting_arguments(&module.types, args);
            (!takes_texture, Reverse(fitting), overload.params.len().abs_diff(args.len()))
        });
        overloads.truncate(MOST_CANDIDATES);
        let describe = |overload: &Overload| {
            let texture = texture.filter(|&texture| overload.takes(texture));
            Description { module, overload, texture }.of(self)
        };
        overloads.into_iter().map(describe).collect()
    }
}

impl Overload {
    fn takes(&self, texture: Texture) -> bool {
        self.params.iter().any(|(_, pattern)| match pattern {
            Pattern::Tex(classes, dimensions) => {
                dimensions.contains(&texture.dimension)
                    && classes.iter().any(|class| class.contains(texture))
            }
            _ => false,
        })
    }

    fn mentions(&self, pattern: Pattern) -> bool {
        self.params.iter().any(|param| param.1 == pattern)
    }
}

struct Description<'a> {
    module: &'a Module,
    overload: &'a Overload,
    /// The caller's texture, when the overload takes it, so that coordinates can be exact.
    texture: Option<Texture>,
}

impl Description<'_> {
    fn of(&self, builtin: Builtin) -> String {
        let overload = self.overload;
        let params =
            overload.params.iter().map(|&(name, pattern)| format!("{name}: {}", self.ty(pattern)));
        let template = if builtin.is(BuiltinTraits::TEMPLATED) { "<U>" } else { "" };
        let mut text = format!("`{builtin}{template}({})", params.collect::<Vec<_>>().join(", "));
        if overload.result != Pattern::Is(TypeId::VOID) {
            _ = write!(text, " -> {}", self.ty(overload.result));
        }
        text.push('`');

        // A standard shader's author has no use for the others.
        let is_native = |scalar: Scalar| {
            scalar.is_native() || (scalar.is_float() && builtin.is(BuiltinTraits::ATOMIC))
        };
        let is_shown = |&&scalar: &&Scalar| {
            !scalar.is_abstract() && (self.module.may_be_native || !is_native(scalar))
        };
        let scalars = one_of(overload.scalars.iter().filter(is_shown));
        if overload.mentions(Pattern::AnyT) {
            _ = write!(text, ", where `V` is `T` or `vecN<T>`, and `T` is {scalars}");
        } else if !overload.scalars.is_empty() {
            _ = write!(text, ", where `T` is {scalars}");
        }
        if builtin == Builtin::Bitcast {
            text.push_str(", and `U` has the same size as `V`");
        }
        text
    }

    fn ty(&self, pattern: Pattern) -> String {
        use Pattern::*;
        let coordinates = self.texture.map(|texture| texture.dimension.coordinates());
        let channel = self.texture.map_or("T", |texture| texture.scalar().name());
        let text = match pattern {
            Is(ty) => return self.module.type_name(ty).to_string(),
            Tex(classes, dimensions) => match self.texture {
                Some(texture) => return texture.to_string(),
                None => return texture_names(classes, dimensions),
            },
            Position => return vector(coordinates, "f32"),
            Address => return vector(coordinates, "i32 | u32"),
            Offset => return vector(coordinates, "i32"),
            Extent => {
                return vector(self.texture.map(|texture| texture.dimension.extents()), "u32");
            }
            Texel if self.texture.is_some_and(Texture::is_depth) => "f32",
            Texel | Channels => return vector(Some(4), channel),
            Channel => channel,
            Spelt(text) => text,
            OneT | Pointee => "T",
            AnyT => "V",
            VecT => "vecN<T>",
            Vec3T => "vec3<T>",
            VecBool => "vecN<bool>",
            Exponent => "i32 | vecN<i32>",
            MatT => "matCxR<T>",
            SquareT => "matNxN<T>",
            Transposed => "matRxC<T>",
            Integer => "i32 | u32",
            FrexpResult => "{ fract, exp }",
            ModfResult => "{ fract, whole }",
            ExchangeResult => "{ old_value, exchanged }",
            AtomicPointer => "ptr<storage | workgroup, atomic<T>, read_write>",
            ArrayPointer => "ptr<storage, array<E>>",
            BufferPointer => "ptr<AS, buffer>",
            WorkgroupPointer => "ptr<workgroup, T>",
            Template => "U",
            TemplatePointer => "ptr<AS, U>",
            Sampler => "sampler",
            Comparison => "sampler_comparison",
        };
        text.to_owned()
    }
}

fn vector(size: Option<u32>, scalar: &str) -> String {
    match size {
        Some(1) => scalar.to_owned(),
        Some(size) => format!("vec{size}<{scalar}>"),
        None => format!("vecN<{scalar}>"),
    }
}

fn texture_names(classes: &[Class], dimensions: &[Dimension]) -> String {
    let names =
        dimensions.iter().filter(|&&shape| shape != Dimension::Buffer).map(|shape| shape.name());
    let shape = match dimensions {
        [only] => only.name().to_owned(),
        _ if dimensions == Dimension::ALL => "*".to_owned(),
        _ => format!("{{{}}}", names.collect::<Vec<_>>().join(",")),
    };
    let name = |class: &Class| match class {
        Class::Sampled => format!("texture_{shape}<T>"),
        Class::Float => format!("texture_{shape}<f32>"),
        Class::Multisampled => "texture_multisampled_2d<T>".to_owned(),
        Class::Depth => format!("texture_depth_{shape}"),
        Class::DepthMultisampled => "texture_depth_multisampled_2d".to_owned(),
        Class::Storage => format!("texture_storage_{shape}<F, A>"),
        Class::Readable => format!("texture_storage_{shape}<F, read | read_write>"),
        Class::Writable => format!("texture_storage_{shape}<F, write | read_write>"),
        Class::External => "texture_external".to_owned(),
        Class::Atomic32 => format!("texture_storage_{shape}<r32uint | r32sint, atomic>"),
        Class::Atomic => format!("texture_storage_{shape}<r32uint | r32sint | r64uint, atomic>"),
    };
    classes.iter().map(name).collect::<Vec<_>>().join(" | ")
}
