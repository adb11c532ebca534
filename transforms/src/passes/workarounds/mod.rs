//! Ways around the faults of drivers and compilers.

mod bitwise_float_abs;
mod bitwise_float_negation;
mod broadcast_f16_as_u32;
mod choice;
mod collapse_subgroup_min_max;
mod cube_nan_as_zero;
mod expand_reflect;
mod f16_saturate_as_min_max;
mod gather_2d_compare;
mod gather_cube_array_compare;
mod index_single_elements;
mod initialize_on_entry;
mod matrices_by_pointer;
mod no_unsigned_equals_zero;
mod protect_copies;
mod scalar_min_max_clamp;
mod switch_as_if;
mod workgroup_store_as_exchange;

pub use bitwise_float_abs::BitwiseFloatAbs;
pub use bitwise_float_negation::BitwiseFloatNegation;
pub use broadcast_f16_as_u32::BroadcastF16AsU32;
pub use choice::Workarounds;
pub use collapse_subgroup_min_max::CollapseSubgroupMinMax;
pub use cube_nan_as_zero::CubeNanAsZero;
pub use expand_reflect::ExpandReflect;
pub use f16_saturate_as_min_max::F16SaturateAsMinMax;
pub use gather_2d_compare::Gather2dCompare;
pub use gather_cube_array_compare::GatherCubeArrayCompare;
pub use index_single_elements::IndexSingleElements;
pub use initialize_on_entry::InitializeOnEntry;
pub use matrices_by_pointer::MatricesByPointer;
pub use no_unsigned_equals_zero::NoUnsignedEqualsZero;
pub use protect_copies::ProtectCopies;
pub use scalar_min_max_clamp::ScalarMinMaxClamp;
pub use switch_as_if::SwitchAsIf;
pub use workgroup_store_as_exchange::WorkgroupStoreAsExchange;
