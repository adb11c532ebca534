//! The options that only MSL has.

use smalt_transforms::VertexBuffer;
use smalt_transforms::sem::BindingPoint;

/// What the host wants of the MSL. Every binding here is a final one, after the option `bindings`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Options {
    /// The version that the host compiles for. A shader that needs a later one is an error.
    pub version: Version,
    /// The places that the host has chosen for resources. The others take the lowest free indices
    /// of their tables, in order of group and binding.
    pub slots: Vec<ResourceSlot>,
    /// The buffer index of the values that the host supplies. By default, the highest free one.
    pub constants_slot: Option<u32>,
    /// The buffer index of immediate data. By default, the next highest free one.
    pub immediates_slot: Option<u32>,
    /// The groups whose resources are in an argument buffer. A resource's `id` in that buffer is
    /// its index in `slots`, or else its binding.
    pub argument_buffers: Vec<ArgumentBuffer>,
    /// Where the host puts the sizes of storage buffers among the constants. The other sizes that
    /// the shader needs follow those.
    pub buffer_sizes: Vec<BufferSize>,
    /// Puts every workgroup variable in the `[[threadgroup(0)]]` parameter, which the host gives a
    /// length. By default only those that hold a matrix are there.
    pub threadgroup_parameters: bool,
    /// Makes vertex shaders write a point size of 1. Set it for a pipeline that draws points, and
    /// only then, since Metal may refuse it otherwise.
    pub point_size: bool,
    /// The pipeline's sample mask, which a fragment shader must apply since Metal has none.
    pub fixed_sample_mask: Option<u32>,
    /// Keeps a discarded invocation running as a helper without Metal's help, which some GPUs do
    /// not give. It is always done before MSL 2.3.
    pub emulate_discard: bool,
    /// Clamps `frag_depth` to the viewport's least and greatest depth, which the host puts at these
    /// byte offsets among the constants.
    pub depth_range_offsets: Option<[u32; 2]>,
    /// The pipeline's vertex buffers. With them, a vertex shader reads and converts its own
    /// attributes, with bounds checks, and the pipeline needs no vertex descriptor.
    pub vertex_pulling: Option<Vec<VertexBuffer>>,
    /// The group of the pulled vertex buffers, whose bindings are their positions in the list. By
    /// default, the one after the highest in use.
    pub vertex_buffer_group: Option<u32>,
}

/// A resource's index in Metal's table of buffers, textures or samplers, whichever its type needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct ResourceSlot {
    /// The resource.
    pub binding: BindingPoint,
    /// Its index.
    pub index: u32,
}

impl ResourceSlot {
    /// Puts the resource at `binding` at `index`.
    pub fn new(binding: BindingPoint, index: u32) -> Self {
        ResourceSlot { binding, index }
    }
}

/// A buffer that holds the resources of one group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct ArgumentBuffer {
    /// The group.
    pub group: u32,
    /// The buffer's index.
    pub index: u32,
}

impl ArgumentBuffer {
    /// Puts the resources of `group` in the buffer at `index`.
    pub fn new(group: u32, index: u32) -> Self {
        ArgumentBuffer { group, index }
    }
}

/// The place of a storage buffer's size among the constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct BufferSize {
    /// The buffer.
    pub binding: BindingPoint,
    /// The byte offset of its size, which is a `u32` of bytes.
    pub offset: u32,
}

impl BufferSize {
    /// Puts the size of the buffer at `binding` at `offset`.
    pub fn new(binding: BindingPoint, offset: u32) -> Self {
        BufferSize { binding, offset }
    }
}

/// A version of MSL, serialised as in `"2.4"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Version {
    /// macOS 10.15 and iOS 13.
    #[cfg_attr(feature = "serde", serde(rename = "2.2"))]
    V2_2,
    /// macOS 11 and iOS 14.
    #[cfg_attr(feature = "serde", serde(rename = "2.3"))]
    V2_3,
    /// macOS 12 and iOS 15.
    #[default]
    #[cfg_attr(feature = "serde", serde(rename = "2.4"))]
    V2_4,
    /// macOS 13 and iOS 16.
    #[cfg_attr(feature = "serde", serde(rename = "3.0"))]
    V3_0,
    /// macOS 14 and iOS 17.
    #[cfg_attr(feature = "serde", serde(rename = "3.1"))]
    V3_1,
    /// macOS 15 and iOS 18.
    #[cfg_attr(feature = "serde", serde(rename = "3.2"))]
    V3_2,
}

impl Version {
    /// The language with its version, as in `MSL 2.4`.
    pub fn name(self) -> &'static str {
        match self {
            Version::V2_2 => "MSL 2.2",
            Version::V2_3 => "MSL 2.3",
            Version::V2_4 => "MSL 2.4",
            Version::V3_0 => "MSL 3.0",
            Version::V3_1 => "MSL 3.1",
            Version::V3_2 => "MSL 3.2",
        }
    }
}
