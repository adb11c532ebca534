//! Expressions that name types.

use smalt_lang::ast::{self, ExprKind};
use smalt_lang::limits;

use super::operand::{Operand, Phase};
use super::predeclared::{ACCESS_MODES, ADDRESS_SPACES, Generator};
use super::unknown_name::Wanted;
use super::{Fallible, Meaning, Reported, Resolver};
use crate::eval::check_buffer_size;
use crate::keywords::Keyword;
use crate::sem::{
    Access, AddressSpace, Count, Dimension, Extension, Override, Scalar, Span, Symbol, TexelFormat,
    Texture, TextureClass, Traits, Type, TypeId, View,
};

use crate::wording::one_of;

impl Resolver<'_> {
    pub(super) fn ty(&mut self, id: ast::ExprId) -> Fallible<TypeId> {
        let ast::Expr { kind, span } = self.ast[id];
        let ExprKind::Name { name, template } = kind else {
            let is_broken = matches!(kind, ExprKind::Broken);
            return Err(if is_broken { Reported } else { self.error(span, "expected a type") });
        };
        match self.lookup(name, span) {
            Meaning::Type(ty) if template.is_empty() => {
                match ty.scalar() {
                    Some(Scalar::F16) => self.require(Extension::F16, span, "`f16`"),
                    Some(scalar) if scalar.is_native() => self.require_scalar(scalar, span),
                    _ => {}
                }
                Ok(ty)
            }
            Meaning::Type(_) => Err(self.unwanted_template(name, span)),
            Meaning::Generator(generator) => {
                let args = &self.ast[template];
                self.nested(span, |this| this.generate(generator, args, span))
            }
            _ => Err(self.wrong_name(name, span, Wanted::Type)),
        }
    }

    fn generate(
        &mut self,
        generator: Generator,
        args: &[ast::ExprId],
        span: Span,
    ) -> Fallible<TypeId> {
        use Scalar::*;
        let ty = match (generator, args) {
            (Generator::Vector { size }, &[component]) => {
                let scalar = self.component(
                    component,
                    &[F32, I32, U32, F16, Bool, F64, I64, U64, I16, U16],
                    "a vector",
                )?;
                Type::Vector { size: size.into(), scalar }
            }
            (Generator::Matrix { columns, rows }, &[component]) => {
                let scalar = self.component(component, &[F32, F16, F64], "a matrix")?;
                Type::Matrix { columns: columns.into(), rows: rows.into(), scalar }
            }
            (Generator::Atomic, &[component]) => {
                let scalar = self.component(component, &[I32, U32, I64, U64, F32], "an atomic")?;
                if scalar == F32 {
                    self.require_dialect(span, "`atomic<f32>`");
                }
                Type::Atomic(scalar)
            }
            (Generator::Array, &[element, ref count @ ..]) if count.len() <= 1 => {
                let element = self.ty(element)?;
                let count = self.count(count.first().copied(), "an array's length")?;
                return self.array_type(element, count, span);
            }
            (Generator::Buffer, [] | [_]) => self.buffer_type(args.first().copied(), span)?,
            (Generator::Pointer, &[space, store, ref access @ ..]) if access.len() <= 1 => {
                Type::Pointer(self.pointer_view(space, store, access.first().copied())?)
            }
            (Generator::SampledTexture(dimension), &[channel]) => {
                let scalar = self.component(channel, &[F32, I32, U32], "a texture")?;
                Type::Texture(Texture { dimension, class: TextureClass::Sampled(scalar) })
            }
            (Generator::MultisampledTexture, &[channel]) => {
                let scalar = self.component(channel, &[F32, I32, U32], "a texture")?;
                let class = TextureClass::Multisampled(scalar);
                Type::Texture(Texture { dimension: Dimension::D2, class })
            }
            (Generator::StorageTexture(dimension), &[format, access]) => {
                Type::Texture(self.storage_texture(dimension, format, access, span)?)
            }
            (Generator::BindingArray, &[element, ref count @ ..]) if count.len() <= 1 => {
                self.binding_array(element, count.first().copied(), span)?
            }
            (Generator::AccelerationStructure, [] | [_]) => {
                Type::AccelerationStructure { vertex_return: self.ray_template(args, span)? }
            }
            (Generator::RayQuery, [] | [_]) => {
                Type::RayQuery { vertex_return: self.ray_template(args, span)? }
            }
            (Generator::CooperativeMatrix { size }, &[element, role]) => {
                Type::SubgroupMatrix(self.cooperative_matrix(size, element, role, span)?)
            }
            (Generator::SubgroupMatrix(role), &[element, columns, rows]) => {
                Type::SubgroupMatrix(self.chromium_matrix(role, element, [columns, rows], span)?)
            }
            _ => return Err(self.wrong_template(generator, span)),
        };
        Ok(self.module.types.intern(ty))
    }

    #[cold]
    fn wrong_template(&mut self, generator: Generator, span: Span) -> Reported {
        let (needs, example) = match generator {
            Generator::Vector { .. } | Generator::Matrix { .. } => ("a component type", "<f32>"),
            Generator::Atomic => ("an integer type", "<u32>"),
            Generator::Array => ("an element type, and perhaps a length", "<f32, 4>"),
            Generator::Buffer => ("at most a size", "<256>"),
            Generator::Pointer => {
                ("an address space, a type, and perhaps an access mode", "<function, f32>")
            }
            Generator::SampledTexture(_) | Generator::MultisampledTexture => {
                ("a channel type", "<f32>")
            }
            Generator::StorageTexture(_) => {
                ("a format and an access mode", "<r32float, read_write>")
            }
            Generator::BindingArray => ("a resource's type, and perhaps a count", "<sampler, 4>"),
            Generator::AccelerationStructure | Generator::RayQuery => {
                ("at most one word", "<vertex_return>")
            }
            Generator::CooperativeMatrix { .. } => ("an element type and a role", "<f32, A>"),
            Generator::SubgroupMatrix(_) => ("an element type, columns and rows", "<f32, 8, 8>"),
        };
        self.error(span, format!("this type takes {needs}, as in `{example}`"))
    }

    #[cold]
    pub(super) fn unwanted_template(&mut self, name: Symbol, span: Span) -> Reported {
        self.error(span, format!("`{}` takes no template arguments", self.text(name)))
    }

    pub(super) fn component(
        &mut self,
        id: ast::ExprId,
        allowed: &[Scalar],
        of: &str,
    ) -> Fallible<Scalar> {
        let ty = self.ty(id)?;
        ty.scalar().filter(|scalar| ty.is_scalar() && allowed.contains(scalar)).ok_or_else(|| {
            // Each list has standard WGSL's scalars first, and most authors want no others.
            let is_shown = |scalar: &&Scalar| self.module.may_be_native || !scalar.is_native();
            let allowed = one_of(allowed.iter().take_while(is_shown));
            self.error(self.ast[id].span, format!("{of} holds {allowed}, not `{}`", self.show(ty)))
        })
    }

    pub(super) fn array_type(
        &mut self,
        element: TypeId,
        count: Count,
        span: Span,
    ) -> Fallible<TypeId> {
        self.check_part(element, span, "an array's element")?;
        let ty = self.module.types.array(element, count);
        self.check_composite(ty, span)
    }

    /// Checks that a type may be inside an array or a struct.
    pub(super) fn check_part(&mut self, ty: TypeId, span: Span, role: &str) -> Fallible<()> {
        let reason = match self.module.types.get(ty) {
            Type::Array { .. } | Type::Struct(_)
                if !self.module.types.has(ty, Traits::CREATION_FIXED) =>
            {
                ", whose size is not a constant"
            }
            Type::Void
            | Type::Buffer(_)
            | Type::Pointer(_)
            | Type::Reference(_)
            | Type::Sampler { .. }
            | Type::Texture(_)
            | Type::BindingArray { .. }
            | Type::AccelerationStructure { .. }
            | Type::RayQuery { .. } => "",
            Type::Scalar(_)
            | Type::Vector { .. }
            | Type::Matrix { .. }
            | Type::Atomic(_)
            | Type::Array { .. }
            | Type::SubgroupMatrix(_)
            | Type::Struct(_) => return Ok(()),
        };
        Err(self.error(span, format!("{role} cannot be of type `{}`{reason}", self.show(ty))))
    }

    /// Checks a new array or struct against the limits on types.
    pub(super) fn check_composite(&mut self, ty: TypeId, span: Span) -> Fallible<TypeId> {
        if self.module.types.depth_of(ty) > limits::TYPE_DEPTH {
            Err(self.over_limit(span, limits::TYPE_DEPTH as usize, "levels of nested types"))
        } else if self.module.types.size_of(ty) == u32::MAX {
            Err(self.over_limit(span, u32::MAX as usize - 1, "bytes in a type"))
        } else {
            Ok(ty)
        }
    }

    fn buffer_type(&mut self, size: Option<ast::ExprId>, span: Span) -> Fallible<Type> {
        self.require(Extension::BufferView, span, "`buffer`");
        let size = self.count(size, "a buffer's size")?;
        if let (Count::Fixed(size), false) = (size, self.is_import) {
            check_buffer_size(self.module, size).map_err(|message| self.error(span, message))?;
        }
        Ok(Type::Buffer(size))
    }

    pub(super) fn count(&mut self, id: Option<ast::ExprId>, what: &str) -> Fallible<Count> {
        let Some(id) = id else { return Ok(Count::Runtime) };
        // A count is part of a type, so it is evaluated even where values are not.
        let was_unevaluated = std::mem::take(&mut self.is_unevaluated);
        let count = self.at_module_scope(|this| {
            let operand = this.concrete_value(id)?;
            this.count_of(operand, what)
        });
        self.is_unevaluated = was_unevaluated;
        count
    }

    /// A positive integer that is known at pipeline creation. Its expression is at module scope.
    pub(super) fn count_of(&mut self, operand: Operand, what: &str) -> Fallible<Count> {
        let Operand { ty, span, .. } = operand;
        let problem =
            match operand.constant().and_then(|value| self.module.constants.integer(value)) {
                _ if !matches!(ty, TypeId::I32 | TypeId::U32) => {
                    format!("`i32` or `u32`, not `{}`", self.show(ty))
                }
                Some(value @ 1..) if let Ok(count) = value.try_into() => {
                    return Ok(Count::Fixed(count));
                }
                Some(value) => format!("positive, but it is {value}"),
                None if operand.phase == Phase::Runtime => {
                    "a const-expression or an override-expression".to_owned()
                }
                None => {
                    let initializer = self.node(operand);
                    if let crate::sem::ExprKind::Override(id) = self.exprs[initializer].kind {
                        return Ok(Count::Override(id));
                    }
                    let initializer = Some(initializer);
                    let unnamed = Override { name: None, id: None, ty, initializer, span };
                    return Ok(Count::Override(self.module.overrides.add(unnamed)));
                }
            };
        Err(self.error(span, format!("{what} must be {problem}")))
    }

    fn pointer_view(
        &mut self,
        space: ast::ExprId,
        store: ast::ExprId,
        access: Option<ast::ExprId>,
    ) -> Fallible<View> {
        let (space, access) = self.space_and_access(space, access)?;
        let view = View { space, access, store: self.ty(store)? };
        self.check_pointee(view, self.ast[store].span)?;
        Ok(view)
    }

    /// The address space and access mode of a pointer or a `var`.
    pub(super) fn space_and_access(
        &mut self,
        space: ast::ExprId,
        access: Option<ast::ExprId>,
    ) -> Fallible<(AddressSpace, Access)> {
        let span = self.ast[space].span;
        let space = self.enumerant_by(space, "address space", ADDRESS_SPACES, |this, word| {
            AddressSpace::from_name(word).or_else(|| this.push_constant(word, span))
        })?;
        if space == AddressSpace::Immediate {
            self.require(Extension::ImmediateAddressSpace, span, "`immediate`");
        }
        let Some(id) = access else { return Ok((space, space.default_access())) };
        let message = match self.enumerant(id, "access mode", ACCESS_MODES)? {
            _ if space != AddressSpace::Storage => "only `storage` takes an access mode",
            Access::Write | Access::Atomic => "`storage` is either `read` or `read_write`",
            access => return Ok((space, access)),
        };
        Err(self.error(self.ast[id].span, message))
    }

    fn storage_texture(
        &mut self,
        dimension: Dimension,
        format: ast::ExprId,
        access: ast::ExprId,
        span: Span,
    ) -> Fallible<Texture> {
        let format: TexelFormat = self.enumerant(format, "texel format", TexelFormat::NAMES)?;
        let access: Access = self.enumerant(access, "access mode", ACCESS_MODES)?;
        if access == Access::Atomic {
            self.require_dialect(span, "the access mode `atomic`");
        }
        if format == TexelFormat::R64Uint {
            self.require_dialect(span, "`r64uint`");
        }
        if format.is_tier1() {
            self.require(Extension::TextureFormatsTier1, span, "this format");
        }
        if dimension == Dimension::Buffer {
            self.require(Extension::TexelBuffers, span, "`texel_buffer`");
            if format == TexelFormat::R64Uint {
                return Err(self.error(span, "a texel buffer cannot have the format `r64uint`"));
            }
            if matches!(access, Access::Write | Access::Atomic) {
                return Err(self.error(span, "a texel buffer is either `read` or `read_write`"));
            }
        } else if access.can_read() {
            let extension = Extension::ReadonlyAndReadwriteStorageTextures;
            self.require(extension, span, "a readable storage texture");
        }
        Ok(Texture { dimension, class: TextureClass::Storage(format, access) })
    }

    fn enumerant<K: Keyword>(
        &mut self,
        id: ast::ExprId,
        noun: &str,
        choices: &[&str],
    ) -> Fallible<K> {
        self.enumerant_by(id, noun, choices, |_, word| K::parse(word))
    }

    /// Reads a predeclared word, such as an access mode, with `parse`.
    pub(super) fn enumerant_by<K>(
        &mut self,
        id: ast::ExprId,
        noun: &str,
        choices: &[&str],
        parse: impl FnOnce(&mut Self, &str) -> Option<K>,
    ) -> Fallible<K> {
        let ast::Expr { kind, span } = self.ast[id];
        let found = match kind {
            ExprKind::Name { name, template } => match self.lookup(name, span) {
                // `atomic` is an access mode as well as a type.
                Meaning::Enumerant | Meaning::Generator(Generator::Atomic)
                    if template.is_empty() =>
                {
                    parse(self, self.text(name))
                }
                Meaning::Enumerant => return Err(self.unwanted_template(name, span)),
                Meaning::Undeclared => None,
                _ => return Err(self.misused_name(name, span, &format!("the {noun} needed here"))),
            },
            _ => None,
        };
        found.ok_or_else(|| self.unknown_word(id, noun, choices))
    }
}
