//! What a pipeline decides: its entry point, overrides, bindings and names.

mod defer_overrides;
mod external_textures;
mod fold_constants;
mod literal_samplers;
mod remap_bindings;
mod remove_dead_branches;
mod remove_unused;
mod rename;
mod sample_level_zero;
mod substitute_overrides;

pub use defer_overrides::{DeferOverrides, DeferredOverride};
pub use external_textures::{
    ExpandExternalTextures, ExternalTextureBindings, ExternalTexturePlanes, video,
};
pub use fold_constants::FoldConstants;
pub use literal_samplers::BindLiteralSamplers;
pub(crate) use remap_bindings::check_rules;
pub use remap_bindings::{BindingMove, RemapBindings, ResourceClass};
pub use remove_dead_branches::RemoveDeadBranches;
pub use remove_unused::RemoveUnused;
pub use rename::{RenameEntryPoint, StripNames};
pub use sample_level_zero::SampleLevelZero;
pub use substitute_overrides::SubstituteOverrides;
