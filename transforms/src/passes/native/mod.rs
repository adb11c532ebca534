//! The transforms for wgpu's and Dawn's extensions. None does anything to a standard module.

mod check_ray_queries;
mod lower_subgroup_matrices;
mod share_binding_indices;
mod split_bit_functions;
mod supply_double_functions;

pub use check_ray_queries::CheckRayQueries;
pub use lower_subgroup_matrices::LowerSubgroupMatrices;
pub use share_binding_indices::ShareBindingIndices;
pub use split_bit_functions::SplitBitFunctions;
pub use supply_double_functions::SupplyDoubleFunctions;
