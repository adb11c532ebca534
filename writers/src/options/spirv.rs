//! The options that only SPIR-V has.

pub use super::capabilities::Capabilities;

/// What the Vulkan device offers, and what the host wants of the SPIR-V. The defaults suit any
/// Vulkan 1.1 device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Options {
    /// The version of SPIR-V.
    pub version: Version,
    /// The format that storage textures and texel buffers are declared with.
    pub storage_image_format: StorageImageFormat,
    /// Makes vertex shaders write a point size of 1. On by default; a pipeline that draws no points
    /// can turn it off.
    pub point_size: bool,
    /// Clamps `frag_depth` to a range that the host puts among the push constants, in place of 0
    /// to 1.
    pub clamp_frag_depth: Option<DepthRangeOffsets>,
    /// Takes the `w` of a fragment's `position` from a varying at this location, when the shader
    /// runs for each sample. Some drivers need that. Give it to both stages.
    pub center_position: Option<u32>,
    /// What the device promises about invocations that have diverged.
    pub reconvergence: Reconvergence,
    /// Declares every uniform buffer as an array of `vec4u`, whatever its layout.
    pub decompose_uniforms: bool,
    /// The device has `shaderDemoteToHelperInvocation`, so `discard` need not be emulated.
    pub demote_to_helper: bool,
    /// The device has `shaderZeroInitializeWorkgroupMemory`, so an initializer does the zeroing.
    pub native_workgroup_zeroing: bool,
    /// The device has `uniformBufferStandardLayout`, so no uniform buffer is rewritten for its layout.
    pub uniform_buffer_standard_layout: bool,
    /// The device has `robustBufferAccess2`, so runtime-sized arrays need no clamp.
    pub robust_buffer_access: bool,
    /// The device has `robustImageAccess2`, so texel coordinates need no clamp.
    pub robust_image_access: bool,
    /// The device has `storageInputOutput16`. Without it, `f16` passes between stages as `f32`.
    pub f16_io: bool,
    /// The device has `shaderIntegerDotProduct`, for `dot4I8Packed` and `dot4U8Packed`.
    pub integer_dot_product: bool,
    /// The device has `vulkanMemoryModel`, and that memory model is wanted.
    pub vulkan_memory_model: bool,
    /// The size in bytes of the pipeline's range of push constants, which the block then spans.
    pub immediate_size: u32,
    /// The only capabilities that the output may declare. By default, any.
    pub capabilities: Option<Capabilities>,
    /// Makes a specialization constant of each override that the request gives no value. The
    /// requirements list them.
    pub specialization_constants: bool,
    /// Marks an image whose texels are only ever used as `f16` with `RelaxedPrecision`, which is
    /// faster on Qualcomm's GPUs (<https://crbug.com/482383732>). On by default.
    pub relax_f16_images: bool,
    /// With `debug_info`, describes functions and variables in `NonSemantic.Shader.DebugInfo.100`.
    /// On by default. Before Vulkan 1.3 it needs `VK_KHR_shader_non_semantic_info`.
    pub debug_variables: bool,
}

impl Default for Options {
    fn default() -> Self {
        Options {
            version: Version::default(),
            storage_image_format: StorageImageFormat::default(),
            point_size: true,
            clamp_frag_depth: None,
            center_position: None,
            reconvergence: Reconvergence::default(),
            decompose_uniforms: false,
            demote_to_helper: false,
            native_workgroup_zeroing: false,
            uniform_buffer_standard_layout: false,
            robust_buffer_access: false,
            robust_image_access: false,
            f16_io: false,
            integer_dot_product: false,
            vulkan_memory_model: false,
            immediate_size: 0,
            capabilities: None,
            specialization_constants: false,
            relax_f16_images: true,
            debug_variables: true,
        }
    }
}

/// A version of SPIR-V.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Version {
    /// 1.3, for Vulkan 1.1.
    #[default]
    #[cfg_attr(feature = "serde", serde(rename = "1.3"))]
    V1_3 = 3,
    /// 1.4, for Vulkan 1.1 with `VK_KHR_spirv_1_4`.
    #[cfg_attr(feature = "serde", serde(rename = "1.4"))]
    V1_4 = 4,
    /// 1.5, for Vulkan 1.2.
    #[cfg_attr(feature = "serde", serde(rename = "1.5"))]
    V1_5 = 5,
    /// 1.6, for Vulkan 1.3.
    #[cfg_attr(feature = "serde", serde(rename = "1.6"))]
    V1_6 = 6,
}

/// The format that storage textures and texel buffers are declared with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum StorageImageFormat {
    /// The one in the WGSL. SPIR-V lacks `bgra8unorm`, so the host binds an `rgba8unorm` view of
    /// such a texture, and the shader exchanges red and blue.
    #[default]
    Declared,
    /// `Unknown`, which leaves the format to the bound view. The device must be able to read or
    /// write storage images without a format, as the shader does.
    Unknown,
}

/// When invocations that have taken different branches must come together again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Reconvergence {
    /// Only where the whole workgroup or draw was together before, as on any device.
    #[default]
    Default,
    /// Where a subgroup was. The device has `shaderSubgroupUniformControlFlow`.
    Subgroup,
    /// As early as they can. The device has `shaderMaximalReconvergence`.
    Maximal,
}

/// Where the viewport's depth range is among the push constants: two `f32`s.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
pub struct DepthRangeOffsets {
    /// The byte offset of the least depth.
    pub min: u32,
    /// The byte offset of the greatest depth.
    pub max: u32,
}
