//! What WGSL has and a target lacks.

mod combine_samplers;
mod compute_linear_indices;
mod compute_subgroup_ids;
mod end_with_return;
mod expand_swizzle_assignments;
mod polyfill_builtins;
mod simplify_subgroup_calls;
mod supply_builtins;
mod widen_1d_textures;

pub use combine_samplers::{CombineSamplers, CombinedSampler};
pub use compute_linear_indices::ComputeLinearIndices;
pub use compute_subgroup_ids::ComputeSubgroupIds;
pub use end_with_return::EndWithReturn;
pub use expand_swizzle_assignments::ExpandSwizzleAssignments;
pub use polyfill_builtins::PolyfillBuiltins;
pub use simplify_subgroup_calls::SimplifySubgroupCalls;
pub use supply_builtins::{Missing, SupplyBuiltins};
pub use widen_1d_textures::Widen1dTextures;
