//! What a host may decide about translation.

use smalt_resolver::ImplicitLod;
use smalt_transforms::sem::{Extensions, SamplerState};
use smalt_transforms::{BindingMove, BuiltinsToVaryings, ExternalTextureBindings};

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
    /// What only SPIR-V has.
    #[cfg(feature = "spirv")]
    pub spirv: crate::spirv::Options,
    /// What only HLSL has.
    #[cfg(feature = "hlsl")]
    pub hlsl: crate::hlsl::Options,
}

/// The checks that keep a shader from undefined behaviour. All are on by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Safety {
    /// Keeps indices, texel coordinates and buffer views in range.
    pub clamp_indices: bool,
    /// Makes every loop end, so that a driver cannot optimise the other checks away.
    pub bound_loops: bool,
    /// Gives integer division by zero, and its overflow, the results that WGSL demands.
    pub guard_division: bool,
    /// Zeroes workgroup memory at the start of a compute shader.
    pub zero_workgroup_memory: bool,
    /// Leaves out the clamps, loop counters and division guards that the ranges of integers prove
    /// needless.
    pub range_analysis: bool,
}

impl Default for Safety {
    fn default() -> Self {
        Safety {
            clamp_indices: true,
            bound_loops: true,
            guard_division: true,
            zero_workgroup_memory: true,
            range_analysis: true,
        }
    }
}
