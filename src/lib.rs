//! Smalt checks WGSL, the shading language of WebGPU, and translates it to SPIR-V for Vulkan, to
//! HLSL for Direct3D 12, to MSL for Metal and to GLSL for OpenGL.
//!
//! One call serves the simple case:
//!
//! ```
//! # #[cfg(feature = "spirv")] {
//! let source = "@fragment fn main() -> @location(0) vec4f { return vec4f(1, 0, 0, 1); }";
//! let words: Vec<u32> = smalt::to_spirv(source, smalt::Request::new())?.code;
//! assert_eq!(words[0], 0x0723_0203);
//! # }
//! # Ok::<(), smalt::Error>(())
//! ```
//!
//! A WebGPU implementation checks a [`Module`] once, reads its [`reflection`], and translates it
//! for each pipeline with a [`Request`], from any thread.
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `spirv`, `hlsl`, `msl`, `glsl`, `wgsl` | That target |
//! | `serde` | `Serialize` for reflection and messages, and `Deserialize` too for [`Options`] |
//! | `batch` | `serde`, and the module `batch`: jobs and replies in JSON |
//! | `build` | `wgsl`, and the modules `bindings` and `build`: host code, files on disk, and `build.rs` |
//! | `cli` (default) | All of those, and the `smalt` command |

#[cfg(feature = "batch")]
pub mod batch;
#[cfg(feature = "build")]
pub mod bindings;
#[cfg(feature = "build")]
pub mod build;
mod module;
mod output;
pub mod pipeline;
mod project;
pub mod reflection;
mod report;
mod request;
mod short_forms;
mod source;
mod translate;
mod unmatched;

pub use module::Module;
pub use output::Output;
pub use project::Project;
pub use report::{Error, Message, MessageNote, Place, Report};
pub use request::Request;
#[cfg(feature = "glsl")]
pub use short_forms::to_glsl;
#[cfg(feature = "hlsl")]
pub use short_forms::to_hlsl;
#[cfg(feature = "msl")]
pub use short_forms::to_msl;
#[cfg(feature = "spirv")]
pub use short_forms::to_spirv;
#[cfg(feature = "wgsl")]
pub use short_forms::to_wgsl;
pub use smalt_lang::{Diagnostic, LineIndex, Location, Note, Severity, Span, Style, ast};
pub use smalt_resolver::link::{Constant, Loader, ModulePath, Sources, UndefinedConditions};
pub use smalt_resolver::sem::{self, BindingPoint, Extension, Extensions};
pub use smalt_resolver::{Dialect, ImplicitLod, Level, OverrideValues, Rule, Severities, evaluate};
pub use smalt_transforms as transforms;
pub use smalt_transforms::{Safety, Workarounds};
#[cfg(feature = "wgsl")]
pub use smalt_writers::testing;
#[cfg(feature = "wgsl")]
pub use smalt_writers::wgsl::print as print_wgsl;
pub use smalt_writers::{
    Api, Code, Device, Options, Platform, Requirements, Target, Vendor, requirements,
};
pub use source::Source;
#[doc(hidden)]
pub use translate::resolve_options;
pub use translate::translate;

/// What only SPIR-V has.
pub mod spirv {
    pub use smalt_writers::options::spirv::*;
}

/// What only HLSL has.
pub mod hlsl {
    pub use smalt_transforms::DynamicBuffer;
    #[cfg(feature = "hlsl")]
    pub use smalt_writers::hlsl::{Constants, Hlsl, Requirements};
    pub use smalt_writers::options::hlsl::*;
    pub use smalt_writers::requirements::ShaderModel;
}

/// What only MSL has.
pub mod msl {
    pub use smalt_transforms::{VertexAttribute, VertexBuffer, VertexFormat, VertexStepMode};
    #[cfg(feature = "msl")]
    pub use smalt_writers::msl::{Block, Interface, Msl};
    pub use smalt_writers::options::msl::*;
}

/// What only GLSL has.
pub mod glsl {
    pub use smalt_writers::options::glsl::*;
}

/// What only WGSL output has.
pub mod wgsl {
    pub use smalt_writers::options::wgsl::*;
}

/// The manual's Rust, compiled and run with the other doctests.
#[cfg(all(doctest, feature = "cli"))]
mod manual {
    #[doc = include_str!("../README.md")]
    struct Readme;

    #[doc = include_str!("../docs/bindings.md")]
    struct Bindings;

    #[doc = include_str!("../docs/hosting.md")]
    struct Hosting;

    #[doc = include_str!("../docs/library.md")]
    struct Library;

    #[doc = include_str!("../docs/transforms.md")]
    struct Transforms;

    #[doc = include_str!("../docs/wesl.md")]
    struct Wesl;

    #[doc = include_str!("../docs/writing-a-transform.md")]
    struct WritingATransform;
}
