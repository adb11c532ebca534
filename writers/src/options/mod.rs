//! What a host may decide about translation. Every build has every target's options, so that one
//! options file serves them all.

pub(crate) mod capabilities;
mod device;
pub mod glsl;
pub mod hlsl;
pub mod msl;
pub mod spirv;
pub mod wgsl;

use std::collections::BTreeMap;

pub use device::{Api, Device, Platform, Vendor};
use smalt_resolver::link::{Constant, UndefinedConditions};
use smalt_resolver::{Dialect, ImplicitLod, Severities};
use smalt_transforms::sem::{Extensions, SamplerState};
use smalt_transforms::{
    BindingMove, BuiltinsToVaryings, ExternalTextureBindings, Safety, Workarounds,
};

/// The options of a translation.
///
/// Every binding here is numbered as in the WGSL, and `bindings` applies last: it also moves the
/// resources that the other options add.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Options {
    /// The only extensions that a shader may use. By default, all.
    pub extensions: Option<Extensions>,
    /// The extensions that are on as if the shader had a directive for each.
    pub enabled_extensions: Extensions,
    /// The extensions that a shader may not use, whatever the two options above say.
    pub forbidden_extensions: Extensions,
    /// Whose WGSL the shader is written in.
    pub dialect: Dialect,
    /// The severities of rules, where the shader's own filters say nothing.
    pub diagnostics: Severities,
    /// The value of each condition in `@if`.
    pub conditions: BTreeMap<String, bool>,
    /// The value of each `constants::NAME`.
    pub constants: BTreeMap<String, Constant>,
    /// What a condition means that neither of those two gives a value.
    pub undefined_conditions: UndefinedConditions,
    /// Accepts `#line`, so that messages and debug information point into the files that another
    /// preprocessor has read.
    pub line_directives: bool,
    /// The checks that keep a shader from undefined behaviour.
    pub safety: Safety,
    /// Moves resources to other bindings.
    pub bindings: Vec<BindingMove>,
    /// Where each external texture's two new resources go. A texture in use must be in the list.
    /// With no list, they follow the highest binding of the texture's group.
    pub external_textures: Option<Vec<ExternalTextureBindings>>,
    /// What implicit-derivative sampling means outside a fragment shader.
    pub implicit_lod: ImplicitLod,
    /// Literal samplers take their binding from their state's place in this list. With no list,
    /// bindings follow first use.
    pub sampler_map: Option<Vec<SamplerState>>,
    /// The group of literal samplers; by default the one after the highest that is declared.
    pub literal_sampler_group: Option<u32>,
    /// The fragment inputs that become ordinary varyings.
    pub builtins_to_varyings: BuiltinsToVaryings,
    /// Negates the `y` of the position that a vertex shader returns.
    pub flip_y: bool,
    /// A new name for the entry point.
    pub entry_point_name: Option<String>,
    /// Keeps the user's names out of the output, but for those of entry points.
    pub strip_names: bool,
    /// Puts the source's name and line numbers into the output, and its text into SPIR-V.
    pub debug_info: bool,
    /// The faults of drivers to avoid.
    pub workarounds: Workarounds,
    /// The GPU that will run the output. Its workarounds are added to those above.
    pub device: Option<Device>,
    /// What only SPIR-V has.
    pub spirv: spirv::Options,
    /// What only HLSL has.
    pub hlsl: hlsl::Options,
    /// What only MSL has.
    pub msl: msl::Options,
    /// What only GLSL has.
    pub glsl: glsl::Options,
    /// What only WGSL output has.
    pub wgsl: wgsl::Options,
}

impl Options {
    pub(crate) fn workarounds_for(&self, api: Api) -> Workarounds {
        let chosen = self.workarounds;
        self.device.as_ref().map_or(chosen, |device| device.added_to(chosen, api))
    }
}
