//! The capabilities that Smalt's SPIR-V may declare, and what each needs of Vulkan.

#[cfg(feature = "spirv")]
use {super::spirv::Version, ::spirv::Capability};

/// A set of SPIR-V's capabilities. It is built from their names, and serialised as a list of them.
///
/// A name that Smalt never declares is left out, so a host can pass all that its device has.
/// `Shader` is in every set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(from = "Vec<String>", into = "Vec<&str>"))]
pub struct Capabilities(u128);

impl Capabilities {
    /// Whether the set has the capability called `name`.
    pub fn contains(self, name: &str) -> bool {
        name == "Shader" || self.0 & bit_of(name) != 0
    }
}

fn bit_of(name: &str) -> u128 {
    NAMES.iter().position(|&known| known == name).map_or(0, |position| 1 << position)
}

impl<S: AsRef<str>> FromIterator<S> for Capabilities {
    fn from_iter<I: IntoIterator<Item = S>>(names: I) -> Self {
        Capabilities(names.into_iter().fold(0, |bits, name| bits | bit_of(name.as_ref())))
    }
}

impl From<Vec<String>> for Capabilities {
    fn from(names: Vec<String>) -> Self {
        names.into_iter().collect()
    }
}

impl From<Capabilities> for Vec<&str> {
    fn from(set: Capabilities) -> Self {
        NAMES.iter().copied().filter(|name| set.0 & bit_of(name) != 0).collect()
    }
}

/// What a capability brings with it.
#[cfg(feature = "spirv")]
pub(crate) struct Implications {
    pub name: &'static str,
    /// The Vulkan feature, or the `VkSubgroupFeatureFlagBits`, that allows it.
    pub feature: Option<&'static str>,
    /// The extension that it comes from.
    pub extension: Option<&'static str>,
    /// The version that has that extension built in.
    pub since: Option<Version>,
}

macro_rules! capabilities {
    ($($name:ident $(=> $feature:literal $(, $extension:literal $(, $since:ident)?)?)?;)*) => {
        const NAMES: &[&str] = &[$(stringify!($name)),*];

        #[cfg(feature = "spirv")]
        pub(crate) fn implications(capability: Capability) -> Implications {
            match capability {
                $(Capability::$name => Implications {
                    name: stringify!($name),
                    feature: None $(.or(Some($feature)))?,
                    extension: None $($(.or(Some($extension)))?)?,
                    since: None $($($(.or(Some(Version::$since)))?)?)?,
                },)*
                other => unreachable!("the table of capabilities lacks {other:?}"),
            }
        }
    };
}

capabilities! {
    Shader;
    DerivativeControl;
    ImageQuery;
    Image1D;
    Sampled1D;
    ImageBuffer;
    StorageImageExtendedFormats;
    Geometry => "geometryShader";
    ClipDistance => "shaderClipDistance";
    SampleRateShading => "sampleRateShading";
    InterpolationFunction => "sampleRateShading";
    SampledCubeArray => "imageCubeArray";
    StorageImageReadWithoutFormat => "shaderStorageImageReadWithoutFormat";
    StorageImageWriteWithoutFormat => "shaderStorageImageWriteWithoutFormat";
    Float16 => "shaderFloat16";
    StorageBuffer16BitAccess => "storageBuffer16BitAccess";
    UniformAndStorageBuffer16BitAccess => "uniformAndStorageBuffer16BitAccess";
    StorageInputOutput16 => "storageInputOutput16";
    GroupNonUniform => "VK_SUBGROUP_FEATURE_BASIC_BIT";
    GroupNonUniformVote => "VK_SUBGROUP_FEATURE_VOTE_BIT";
    GroupNonUniformArithmetic => "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT";
    GroupNonUniformBallot => "VK_SUBGROUP_FEATURE_BALLOT_BIT";
    GroupNonUniformShuffle => "VK_SUBGROUP_FEATURE_SHUFFLE_BIT";
    GroupNonUniformShuffleRelative => "VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT";
    GroupNonUniformQuad => "VK_SUBGROUP_FEATURE_QUAD_BIT";
    VulkanMemoryModel => "vulkanMemoryModel", "SPV_KHR_vulkan_memory_model", V1_5;
    DemoteToHelperInvocation => "shaderDemoteToHelperInvocation", "SPV_EXT_demote_to_helper_invocation", V1_6;
    DotProduct => "shaderIntegerDotProduct", "SPV_KHR_integer_dot_product", V1_6;
    DotProductInput4x8BitPacked => "shaderIntegerDotProduct";
    Int8 => "shaderInt8";
    Int16 => "shaderInt16";
    Int64 => "shaderInt64";
    Float64 => "shaderFloat64";
    Int64Atomics;
    Int64ImageEXT => "shaderImageInt64Atomics", "SPV_EXT_shader_image_int64";
    AtomicFloat32AddEXT => "shaderBufferFloat32AtomicAdd", "SPV_EXT_shader_atomic_float_add";
    UniformBufferArrayDynamicIndexing => "shaderUniformBufferArrayDynamicIndexing";
    StorageBufferArrayDynamicIndexing => "shaderStorageBufferArrayDynamicIndexing";
    SampledImageArrayDynamicIndexing => "shaderSampledImageArrayDynamicIndexing";
    StorageImageArrayDynamicIndexing => "shaderStorageImageArrayDynamicIndexing";
    StorageTexelBufferArrayDynamicIndexing => "shaderStorageTexelBufferArrayDynamicIndexing", "SPV_EXT_descriptor_indexing", V1_5;
    ShaderNonUniform => "descriptorIndexing", "SPV_EXT_descriptor_indexing", V1_5;
    RuntimeDescriptorArray => "runtimeDescriptorArray", "SPV_EXT_descriptor_indexing", V1_5;
    UniformBufferArrayNonUniformIndexing => "shaderUniformBufferArrayNonUniformIndexing";
    StorageBufferArrayNonUniformIndexing => "shaderStorageBufferArrayNonUniformIndexing";
    SampledImageArrayNonUniformIndexing => "shaderSampledImageArrayNonUniformIndexing";
    StorageImageArrayNonUniformIndexing => "shaderStorageImageArrayNonUniformIndexing";
    StorageTexelBufferArrayNonUniformIndexing => "shaderStorageTexelBufferArrayNonUniformIndexing";
    RayQueryKHR => "rayQuery", "SPV_KHR_ray_query";
    RayTraversalPrimitiveCullingKHR => "rayQuery";
    RayQueryPositionFetchKHR => "rayTracingPositionFetch", "SPV_KHR_ray_tracing_position_fetch";
    CooperativeMatrixKHR => "cooperativeMatrix", "SPV_KHR_cooperative_matrix";
    DrawParameters => "shaderDrawParameters";
    MultiView => "multiview";
    FragmentBarycentricKHR => "fragmentShaderBarycentric", "SPV_KHR_fragment_shader_barycentric";
}
