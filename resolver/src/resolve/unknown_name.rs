//! Messages about a name that means nothing, or the wrong kind of thing.

use smalt_lang::{Damage, Diagnostic, is_name};

use super::native::ray_constant;
use super::predeclared::TYPE_NAMES;
use super::{Meaning, Reported, Resolver};
use crate::keywords::Keyword;
use crate::sem::{Builtin, LocalKind, Span, Symbol};
use crate::wording::did_you_mean;

/// The kind of name that a place in the source needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted {
    Value,
    Type,
    Callee,
}

impl Resolver<'_> {
    #[cold]
    pub(super) fn wrong_name(&mut self, symbol: Symbol, span: Span, wanted: Wanted) -> Reported {
        let noun = match wanted {
            Wanted::Value => "value",
            Wanted::Type => "type",
            Wanted::Callee => "function",
        };
        if self.scopes.get(symbol) != Meaning::Undeclared {
            return self.misused_name(symbol, span, &format!("a {noun}"));
        }
        if self.has_given_up() {
            return Reported;
        }
        let name = self.text(symbol);
        self.scopes.set(symbol, Meaning::Failed);
        // The parser has reported a word that cannot be a name, and text that it could not read.
        let Damage { errors, unread, .. } = self.input.damage;
        if !errors.is_empty() && (!is_name(name) || unread.contains(&symbol)) {
            return Reported;
        }
        let help = match self.candidates(wanted).any(|other| other == name) {
            true if self.input.linked.is_some() => Some("another module has one; import it".into()),
            _ => habit(name).or_else(|| did_you_mean(name, self.candidates(wanted))),
        };
        let noun = if wanted == Wanted::Value { "name" } else { noun };
        let error = Diagnostic::error(span, format!("unknown {noun} `{name}`"));
        self.report(error.with_optional_help(help))
    }

    /// Reports a declared name that is not `wanted`, such as "a type".
    #[cold]
    pub(super) fn misused_name(&mut self, symbol: Symbol, span: Span, wanted: &str) -> Reported {
        let (name, declared) = (self.text(symbol), self.scopes.span(symbol));
        let mut error = match self.scopes.get(symbol) {
            Meaning::Failed => return Reported,
            // Only in a cycle, which has been reported, is anything but a function used this early.
            Meaning::Pending(index) if !self.is_function(index as usize) => return Reported,
            Meaning::Skipped => {
                let message = format!("a `continue` skips the declaration of `{name}`, used here");
                Diagnostic::error(span, message).with_note(self.body.jumps.skip, "the `continue`")
            }
            meaning => {
                let found = self.describe(meaning);
                Diagnostic::error(span, format!("`{name}` is {found}, not {wanted}"))
            }
        };
        if declared != Span::NONE {
            let hides = self.predeclared(name) != Meaning::Undeclared;
            let effect = if hides { ", which hides WGSL's own" } else { "" };
            error = error.with_note(declared, format!("`{name}` is declared here{effect}"));
        }
        self.report(error)
    }

    pub(super) fn describe(&self, meaning: Meaning) -> &'static str {
        match meaning {
            Meaning::Type(_) | Meaning::Generator(_) => "a type",
            Meaning::Enumerant => "an enumerant",
            Meaning::Const(_) => "a `const`",
            Meaning::Override(_) => "an `override`",
            Meaning::Global(_) => "a variable",
            Meaning::Local(id) => match self.body.locals[id].kind {
                LocalKind::Param => "a parameter",
                LocalKind::Let => "a `let`",
                LocalKind::Var => "a variable",
            },
            _ => "a function",
        }
    }

    fn candidates(&self, wanted: Wanted) -> impl Iterator<Item = &str> {
        let fits = move |symbol: &Symbol| match self.scopes.get(*symbol) {
            Meaning::Pending(_) => true,
            Meaning::Type(_) => wanted != Wanted::Value,
            Meaning::Function(_) => wanted == Wanted::Callee,
            Meaning::Const(_) | Meaning::Override(_) | Meaning::Global(_) | Meaning::Local(_) => {
                wanted == Wanted::Value
            }
            _ => false,
        };
        let (builtins, types): (&[&str], &[&str]) = match wanted {
            Wanted::Value => (&[], &["true", "false"]),
            Wanted::Type => (&[], TYPE_NAMES),
            Wanted::Callee => (Builtin::NAMES, TYPE_NAMES),
        };
        let declared = self.ast.names.symbols().filter(fits).map(|symbol| self.text(symbol));
        // A few builtins are operators, and have no name to call.
        declared.chain(
            builtins
                .iter()
                .chain(types)
                .copied()
                .filter(|word| !word.contains(['+', '-', '*', ' '])),
        )
    }
}

/// Advice for a name from GLSL, HLSL or early drafts of WGSL.
fn habit(name: &str) -> Option<String> {
    let replacement = match name {
        "float" | "double" => "f32",
        "int" => "i32",
        "uint" => "u32",
        "half" => "f16",
        "mat2" | "mat3" | "mat4" => return Some(format!("WGSL calls it `{name}x{}f`", &name[3..])),
        "sampler2D" | "Texture2D" => "texture_2d<f32>",
        "SamplerState" => "sampler",
        "texture" | "texture2D" | "tex2D" => "textureSample",
        "textureLod" => "textureSampleLevel",
        "texelFetch" | "imageLoad" => "textureLoad",
        "imageStore" => "textureStore",
        "textureSize" => "textureDimensions",
        "lerp" => "mix",
        "frac" => "fract",
        "rsqrt" | "inversesqrt" => "inverseSqrt",
        "ddx" | "dFdx" => "dpdx",
        "ddy" | "dFdy" => "dpdy",
        "mad" => "fma",
        "barrier" => "workgroupBarrier",
        "asfloat" | "uintBitsToFloat" | "intBitsToFloat" => "bitcast<f32>",
        "asuint" | "floatBitsToUint" => "bitcast<u32>",
        "asint" | "floatBitsToInt" => "bitcast<i32>",
        _ if matches!(name, "RayDesc" | "RayIntersection") || ray_constant(name).is_some() => {
            return Some("it comes with `enable wgpu_ray_query;`".to_owned());
        }
        "mul" => return Some("WGSL multiplies matrices with `*`".to_owned()),
        "fmod" => return Some("WGSL takes remainders with `%`".to_owned()),
        "void" => return Some("leave out `->` when a function returns nothing".to_owned()),
        _ if name.starts_with("gl_") => {
            return Some("WGSL passes built-in values as `@builtin` parameters and results".into());
        }
        _ => {
            return foreign_numeric_type(name)
                .map(|spelling| format!("WGSL calls it `{spelling}`"));
        }
    };
    Some(format!("WGSL calls it `{replacement}`"))
}

/// `float4`, `ivec2`, `float3x3` and their kin, in WGSL's spelling.
fn foreign_numeric_type(name: &str) -> Option<String> {
    let (prefix, shape) = name.split_at(name.find(['2', '3', '4'])?);
    let suffix = match prefix {
        "float" => "f",
        "half" => "h",
        "int" | "ivec" => "i",
        "uint" | "uvec" => "u",
        "bool" | "bvec" => "<bool>",
        _ => return None,
    };
    match shape.as_bytes() {
        [_] => Some(format!("vec{shape}{suffix}")),
        [_, b'x', b'2'..=b'4'] => Some(format!("mat{shape}{suffix}")),
        _ => None,
    }
}
