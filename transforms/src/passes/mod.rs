//! The transforms, one to a file.

mod bound_loops;
mod builtins_to_varyings;
mod check_buffer_views;
mod clamp_conversions;
mod clamp_frag_depth;
mod clamp_indices;
mod clamp_texture_accesses;
mod compute_linear_indices;
mod decompose;
mod emulate_discard;
mod expand_swizzle_assignments;
mod external_textures;
mod flip_y;
mod guard_division;
mod inline_pointer_lets;
mod level_zero;
mod literal_samplers;
mod mask_shifts;
mod polyfill_builtins;
mod remap_bindings;
mod remove_unused;
mod rename;
mod specialize_pointer_parameters;
mod spill_indexed_values;
mod split_accesses;
mod substitute_overrides;
mod zero_workgroup_memory;

pub use bound_loops::BoundLoops;
pub use builtins_to_varyings::{BuiltinsToVaryings, ConvertedBuiltin};
pub use check_buffer_views::CheckBufferViews;
pub use clamp_conversions::ClampConversions;
pub use clamp_frag_depth::ClampFragDepth;
pub use clamp_indices::ClampIndices;
pub use clamp_texture_accesses::ClampTextureAccesses;
pub use compute_linear_indices::ComputeLinearIndices;
pub use decompose::{DecomposeBuffers, HostValue, PackImmediates, Uniforms};
pub use emulate_discard::EmulateDiscard;
pub use expand_swizzle_assignments::ExpandSwizzleAssignments;
pub use external_textures::{
    ExpandExternalTextures, ExternalTextureBindings, ExternalTexturePlanes,
};
pub use flip_y::FlipY;
pub use guard_division::GuardDivision;
pub use inline_pointer_lets::InlinePointerLets;
pub use level_zero::SampleLevelZero;
pub use literal_samplers::BindLiteralSamplers;
pub use mask_shifts::MaskShifts;
pub use polyfill_builtins::PolyfillBuiltins;
pub use remap_bindings::{BindingMove, RemapBindings, ResourceClass};
pub use remove_unused::RemoveUnused;
pub use rename::{RenameEntryPoint, StripNames};
pub use specialize_pointer_parameters::SpecializePointerParameters;
pub use spill_indexed_values::SpillIndexedValues;
pub use split_accesses::{PreservePadding, SplitBufferAccesses};
pub use substitute_overrides::SubstituteOverrides;
pub use zero_workgroup_memory::ZeroWorkgroupMemory;
