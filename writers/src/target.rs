//! The languages that Smalt writes, and the one way to each writer.

use smalt_transforms::Result;
use smalt_transforms::sem::FunctionId;

use crate::{Prepared, Request, Requirements};

/// A language to translate to. Each but WGSL has a Cargo feature of its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Target {
    /// SPIR-V for Vulkan.
    #[cfg(feature = "spirv")]
    Spirv,
    /// HLSL for Direct3D.
    #[cfg(feature = "hlsl")]
    Hlsl,
    /// GLSL for OpenGL, OpenGL ES and WebGL 2.
    #[cfg(feature = "glsl")]
    Glsl,
    /// MSL for Metal.
    #[cfg(feature = "msl")]
    Msl,
    /// WGSL, with only the transforms that the request asks for.
    Wgsl,
}

/// A shader in any [`Target`]'s language.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Code {
    /// The words of a SPIR-V module.
    #[cfg(feature = "spirv")]
    Spirv(Vec<u32>),
    /// HLSL.
    #[cfg(feature = "hlsl")]
    Hlsl(crate::hlsl::Hlsl),
    /// GLSL.
    #[cfg(feature = "glsl")]
    Glsl(String),
    /// MSL.
    #[cfg(feature = "msl")]
    Msl(crate::msl::Msl),
    /// WGSL.
    Wgsl(String),
}

impl Code {
    /// The source, unless the language is binary.
    pub fn text(&self) -> Option<&str> {
        match self {
            #[cfg(feature = "spirv")]
            Code::Spirv(_) => None,
            #[cfg(feature = "hlsl")]
            Code::Hlsl(hlsl) => Some(&hlsl.text),
            #[cfg(feature = "glsl")]
            Code::Glsl(text) => Some(text),
            #[cfg(feature = "msl")]
            Code::Msl(msl) => Some(&msl.text),
            Code::Wgsl(text) => Some(text),
        }
    }

    /// What a file of it holds: UTF-8, or little-endian words.
    pub fn to_bytes(&self) -> Vec<u8> {
        #[cfg(feature = "spirv")]
        if let Code::Spirv(words) = self {
            return words.iter().flat_map(|word| word.to_le_bytes()).collect();
        }
        self.text().unwrap_or_default().into()
    }
}

/// What a writer makes.
#[derive(Clone, Debug)]
pub struct Output<T> {
    /// The words or the text.
    pub code: T,
    /// Each entry point, with its name in the code.
    pub entry_points: Vec<(FunctionId, String)>,
    /// What the code needs of the compiler, the device and the host.
    pub requirements: Requirements,
}

impl<T> Output<T> {
    fn wrapped(self, wrap: impl FnOnce(T) -> Code) -> Output<Code> {
        let Output { code, entry_points, requirements } = self;
        Output { code: wrap(code), entry_points, requirements }
    }
}

/// Lowers a module that [`prepare`](crate::prepare) has made ready, and writes it. The lowered
/// module stays in the pipeline.
#[cfg_attr(
    not(feature = "wgsl"),
    allow(unreachable_code, unused_variables, reason = "the build may have no writer at all")
)]
pub fn write(prepared: &mut Prepared, request: &Request) -> Result<Output<Code>> {
    Ok(match request.target {
        #[cfg(feature = "spirv")]
        Target::Spirv => crate::spirv::write(prepared, request)?.wrapped(Code::Spirv),
        #[cfg(feature = "hlsl")]
        Target::Hlsl => crate::hlsl::write(prepared, request)?.wrapped(Code::Hlsl),
        #[cfg(feature = "glsl")]
        Target::Glsl => crate::glsl::write(prepared, request)?.wrapped(Code::Glsl),
        #[cfg(feature = "msl")]
        Target::Msl => crate::msl::write(prepared, request)?.wrapped(Code::Msl),
        #[cfg(feature = "wgsl")]
        Target::Wgsl => crate::wgsl::write(prepared, request)?.wrapped(Code::Wgsl),
        // The variant is always there, since checking a pipeline asks what WGSL asks.
        #[cfg(not(feature = "wgsl"))]
        Target::Wgsl => {
            let message = "writing WGSL needs Smalt's Cargo feature `wgsl`";
            return Err(smalt_lang::Diagnostic::error(smalt_lang::Span::NONE, message));
        }
    })
}

/// How a target's API binds resources, which [`prepare`](crate::prepare) must know.
#[derive(Clone, Copy, Debug, Default)]
pub struct BindingRules {
    /// Resources of different register classes may share a binding.
    pub has_register_classes: bool,
    /// A sampler can take coordinates in texels.
    pub has_unnormalized_samplers: bool,
    /// The code itself declares a literal sampler, which then needs no binding.
    pub declares_samplers: bool,
    /// The API can set a constant after translation.
    pub has_late_constants: bool,
}

impl Target {
    /// How its API binds resources.
    #[doc(hidden)]
    pub fn binding_rules(self) -> BindingRules {
        let usual = BindingRules::default();
        match self {
            #[cfg(feature = "spirv")]
            Target::Spirv => {
                BindingRules { has_unnormalized_samplers: true, has_late_constants: true, ..usual }
            }
            #[cfg(feature = "hlsl")]
            Target::Hlsl => BindingRules { has_register_classes: true, ..usual },
            #[cfg(feature = "glsl")]
            Target::Glsl => usual,
            #[cfg(feature = "msl")]
            Target::Msl => {
                BindingRules { has_unnormalized_samplers: true, declares_samplers: true, ..usual }
            }
            Target::Wgsl => usual,
        }
    }
}
