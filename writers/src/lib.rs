//! Smalt's SPIR-V, HLSL and WGSL writers.

mod names;
mod text;
pub mod wgsl;
