//! Layouts, pointers and the values that the host supplies.

mod decompose;
mod inline_pointer_lets;
mod load_immediates_whole;
mod read_buffer_ranges;
mod read_texture_counts;
mod specialize_handle_parameters;
mod specialize_pointer_parameters;
mod spill_indexed_values;
mod split_accesses;

pub use decompose::{DecomposeBuffers, DecomposeWorkgroupMemory, PackImmediates, Uniforms};
pub use inline_pointer_lets::InlinePointerLets;
pub(crate) use inline_pointer_lets::inline_lets;
pub use load_immediates_whole::LoadImmediatesWhole;
pub use read_buffer_ranges::{BufferRanges, DynamicBuffer, ReadBufferRanges};
pub use read_texture_counts::ReadTextureCounts;
pub use specialize_handle_parameters::SpecializeHandleParameters;
pub use specialize_pointer_parameters::SpecializePointerParameters;
pub use spill_indexed_values::SpillIndexedValues;
pub(crate) use split_accesses::Splitter;
pub use split_accesses::{PreservePadding, SplitBufferAccesses};
