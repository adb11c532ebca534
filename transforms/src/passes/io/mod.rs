//! The inputs and outputs of stages.

mod arrange_shader_io;
mod builtins_to_varyings;
mod center_position;
mod center_sample_position;
mod clamp_frag_depth;
mod decode_snorm10;
mod flatten_inputs;
mod flip_y;
mod mask_samples;
mod pull_vertices;
mod read_draw_values;
mod saturate_frag_depth;
mod signatures;
mod vertex_layout;

pub use arrange_shader_io::ArrangeShaderIo;
pub use builtins_to_varyings::{BuiltinsToVaryings, ConvertedBuiltin};
pub use center_position::CenterPosition;
pub use center_sample_position::CenterSamplePosition;
pub use clamp_frag_depth::ClampFragDepth;
pub use decode_snorm10::DecodeSnorm10;
pub use flatten_inputs::FlattenInputs;
pub use flip_y::FlipY;
pub use mask_samples::MaskSamples;
pub use pull_vertices::PullVertices;
pub use read_draw_values::{DrawValues, ReadDrawValues};
pub use saturate_frag_depth::SaturateFragDepth;
pub use vertex_layout::{VertexAttribute, VertexBuffer, VertexFormat, VertexStepMode};
