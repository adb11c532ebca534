//! Tests that need tools: `spirv-val`, DXC, Vulkan and OpenGL. `scripts/test` finds or installs
//! those and runs them all. They share one binary, because linking `wgpu` is slow.

mod bindings;
mod compute;
mod dxil;
mod generated;
#[path = "../generator/mod.rs"]
mod generator;
mod glsl;
mod harness;
mod hlsl;
mod host_options;
mod memory;
mod native;
mod portability;
mod render;
mod spirv_options;
mod textures;
mod vertex_pulling;
mod video;
mod workarounds;
