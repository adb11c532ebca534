//! The transforms that only Direct3D and HLSL need.

mod arrange_shader_io;
mod compute_subgroup_ids;
mod dynamic_buffers;
mod initialize_on_entry;
mod sequence_expressions;
mod simplify_loops;

pub use arrange_shader_io::{ArrangeShaderIo, DrawValues};
pub use compute_subgroup_ids::ComputeSubgroupIds;
pub use dynamic_buffers::{BufferRanges, DynamicBuffer, ReadBufferRanges};
pub use initialize_on_entry::InitializeOnEntry;
pub use sequence_expressions::SequenceExpressions;
pub use simplify_loops::SimplifyLoops;
