//! Smalt's SPIR-V, HLSL and WGSL writers.

#[cfg(feature = "hlsl")]
pub mod hlsl;
mod names;
pub mod testing;
mod text;
pub mod wgsl;

mod options;
mod prepare;
#[cfg(feature = "spirv")]
pub mod spirv;

pub use options::{Options, Safety};
pub use prepare::{Output, Prepared, Request, Source, Target, prepare};
