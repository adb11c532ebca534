//! The checks that keep a shader from undefined behaviour.

mod bound_loops;
mod check_buffer_views;
mod choice;
mod clamp_conversions;
mod clamp_indices;
mod clamp_subgroup_lanes;
mod fit_buffers_to_views;
mod guard_division;
mod mask_shifts;
mod texture_accesses;
mod zero_workgroup_memory;

pub use bound_loops::BoundLoops;
pub use check_buffer_views::CheckBufferViews;
pub use choice::Safety;
pub use clamp_conversions::ClampConversions;
pub use clamp_indices::ClampIndices;
pub use clamp_subgroup_lanes::ClampSubgroupLanes;
pub use fit_buffers_to_views::FitBuffersToViews;
pub use guard_division::GuardDivision;
pub use mask_shifts::MaskShifts;
pub use texture_accesses::{CheckTextureAccesses, ClampTextureAccesses, TextureChecks};
pub use zero_workgroup_memory::ZeroWorkgroupMemory;
