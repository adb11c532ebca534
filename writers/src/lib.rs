//! Smalt's SPIR-V, HLSL and WGSL writers.
