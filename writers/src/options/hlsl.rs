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
    /// The version of the language, which DXC must be told with `-HV`.
    pub version: Version,
    /// The shader model that the host compiles for. Its intrinsics are used, and a shader that needs
    /// a later one is an error. By default the output needs the least that will do.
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
}

impl Default for Options {
    fn default() -> Self {
        Options {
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
