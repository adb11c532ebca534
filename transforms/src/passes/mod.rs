//! The transforms, one to a file.

mod builtins_to_varyings;
mod external_textures;
mod flip_y;
mod inline_pointer_lets;
mod level_zero;
mod literal_samplers;
mod remap_bindings;
mod remove_unused;
mod rename;
mod substitute_overrides;

pub use builtins_to_varyings::{BuiltinsToVaryings, ConvertedBuiltin};
pub use external_textures::{
    ExpandExternalTextures, ExternalTextureBindings, ExternalTexturePlanes,
};
pub use flip_y::FlipY;
pub use inline_pointer_lets::InlinePointerLets;
pub use level_zero::SampleLevelZero;
pub use literal_samplers::BindLiteralSamplers;
pub use remap_bindings::{BindingMove, RemapBindings, ResourceClass};
pub use remove_unused::RemoveUnused;
pub use rename::{RenameEntryPoint, StripNames};
pub use substitute_overrides::SubstituteOverrides;
