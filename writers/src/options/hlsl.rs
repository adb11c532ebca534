//! The options that only HLSL has.

use smalt_transforms::DynamicBuffer;
use smalt_transforms::sem::BindingPoint;

use crate::requirements::ShaderModel;

/// What the host wants of the HLSL.
///
/// Direct3D lacks immediates and a few builtin values, so a shader reads them from one constant
/// buffer, which suits root constants. Offsets here are in bytes from its start, and multiples of
/// 4; immediate data comes first. [`Constants`](crate::requirements::Constants) reports what a shader reads.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Options {
    /// The compiler that will read the output. A `shader_model` of 5.0 or 5.1 means FXC too.
    pub compiler: Compiler,
    /// The version of the language, which DXC must be told with `-HV`. FXC has only HLSL 2016.
    pub version: Version,
    /// The shader model that the host compiles for. Its intrinsics are used, and a shader that needs
    /// a later one is an error. By default the output needs the least that will do. With 5.0, for
    /// Direct3D 11, registers have no spaces, and the requirements' slots say which each resource has.
    pub shader_model: Option<ShaderModel>,
    /// Adds the `[[vk::...]]` attributes that give DXC's SPIR-V the same bindings, locations and
    /// image formats as Smalt's. Read-only storage textures then have `RW` types too.
    pub vulkan_attributes: bool,
    /// The locations of the vertex outputs to keep. Direct3D matches stages by position, so give
    /// those that the fragment shader declares. By default, all.
    pub vertex_outputs: Option<Vec<u32>>,
    /// The constant buffer's space (`group`) and `b` register (`binding`). By default, register 0
    /// of the space after the highest in use.
    pub constants: Option<BindingPoint>,
    /// Adds a draw's first vertex and first instance to `vertex_index` and `instance_index`, as
    /// WebGPU demands. On by default; a host whose draws all start at zero can turn it off.
    pub add_first_indices: bool,
    /// Where the first vertex is. By default, after the module's immediate data.
    pub first_vertex_offset: Option<u32>,
    /// Where the first instance is. By default, 4 bytes after the module's immediate data.
    pub first_instance_offset: Option<u32>,
    /// Where the three `u32`s of `num_workgroups` are. By default, 8 bytes after the module's
    /// immediate data.
    pub num_workgroups_offset: Option<u32>,
    /// The storage buffers whose offset or size is among the constants.
    pub dynamic_buffers: Vec<DynamicBuffer>,
    /// The storage buffers, at their final bindings, that need no index clamps, because they are in
    /// descriptor tables, which Direct3D checks.
    pub unclamped_buffers: Vec<BindingPoint>,
    /// Whether the pipeline may have several samples for each pixel. On by default. Without them, a
    /// shader that reads `position` keeps the promise of its `frag_depth`, which lets Direct3D test
    /// depth early, but moves `position` to the centroid.
    pub multisampled: bool,
    /// The locations of the vertex inputs whose format is `snorm10-10-10-2`. Direct3D lacks it, so
    /// the host declares them as `unorm10-10-10-2`, and the shader converts.
    pub snorm10_10_10_2_inputs: Vec<u32>,
    /// Takes samplers from a heap, through buffers of indices, as wgpu does on Direct3D 12.
    pub sampler_heap: Option<SamplerHeap>,
}

impl Options {
    /// Whether the output is for FXC.
    pub fn is_for_fxc(&self) -> bool {
        self.compiler == Compiler::Fxc || self.shader_model.is_some_and(|model| model.major == 5)
    }
}

/// A compiler of HLSL.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Compiler {
    /// DXC, for shader model 6.0 and later.
    #[default]
    Dxc,
    /// FXC, which comes with Windows, for shader model 5.1 or 5.0. It has no `f16` or subgroups.
    Fxc,
}

/// Where samplers are, if they share one descriptor table. Each point is a register: its space is
/// `group`, and its number `binding`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct SamplerHeap {
    /// The first `s` register of the table, seen as 2048 ordinary samplers.
    pub samplers: BindingPoint,
    /// The first `s` register of the table, seen as 2048 comparison samplers.
    pub comparison_samplers: BindingPoint,
    /// For each group in turn, the `t` register of a structured buffer of `u32`s. The element at a
    /// sampler's final binding is that sampler's place in the table.
    pub index_buffers: Vec<BindingPoint>,
}

impl SamplerHeap {
    /// A heap with these registers.
    pub fn new(
        samplers: BindingPoint,
        comparison_samplers: BindingPoint,
        index_buffers: impl Into<Vec<BindingPoint>>,
    ) -> Self {
        SamplerHeap { samplers, comparison_samplers, index_buffers: index_buffers.into() }
    }
}

impl Default for Options {
    fn default() -> Self {
        Options {
            compiler: Compiler::default(),
            version: Version::default(),
            shader_model: None,
            vulkan_attributes: false,
            vertex_outputs: None,
            constants: None,
            add_first_indices: true,
            first_vertex_offset: None,
            first_instance_offset: None,
            num_workgroups_offset: None,
            dynamic_buffers: Vec::new(),
            unclamped_buffers: Vec::new(),
            multisampled: true,
            snorm10_10_10_2_inputs: Vec::new(),
            sampler_heap: None,
        }
    }
}

/// A version of HLSL, serialised as its year. A number and a string are both read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(try_from = "Year", into = "u32"))]
#[non_exhaustive]
pub enum Version {
    /// HLSL 2018.
    V2018 = 2018,
    /// HLSL 2021.
    #[default]
    V2021 = 2021,
}

impl From<Version> for u32 {
    fn from(version: Version) -> u32 {
        version as u32
    }
}

impl TryFrom<u32> for Version {
    type Error = &'static str;

    fn try_from(year: u32) -> Result<Version, Self::Error> {
        match year {
            2018 => Ok(Version::V2018),
            2021 => Ok(Version::V2021),
            _ => Err("the HLSL version must be 2018 or 2021"),
        }
    }
}

#[cfg(feature = "serde")]
#[derive(serde::Deserialize)]
#[serde(untagged, expecting = "the HLSL version must be 2018 or 2021")]
enum Year {
    Number(u32),
    Text(String),
}

#[cfg(feature = "serde")]
impl TryFrom<Year> for Version {
    type Error = &'static str;

    fn try_from(year: Year) -> Result<Version, Self::Error> {
        match year {
            Year::Number(year) => year.try_into(),
            Year::Text(year) => year.parse::<u32>().unwrap_or(0).try_into(),
        }
    }
}
