//! The part of a render pipeline's descriptor that matters to a compiler.

use smalt_transforms::VertexBuffer;

/// What the shaders of a render pipeline depend on. The defaults are WebGPU's.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct State {
    /// What it draws.
    pub topology: Topology,
    /// The samples for each pixel.
    pub sample_count: u32,
    /// The samples that it may write.
    pub sample_mask: u32,
    /// The depth ranges that its viewports may have.
    pub depth_range: DepthRange,
    /// The layout of each vertex buffer. A slot that is not in use has no attributes.
    pub vertex_buffers: Vec<VertexBuffer>,
}

impl Default for State {
    fn default() -> Self {
        State {
            topology: Topology::default(),
            sample_count: 1,
            sample_mask: u32::MAX,
            depth_range: DepthRange::default(),
            vertex_buffers: Vec::new(),
        }
    }
}

/// The primitives that vertices make. It is serialised by its name in WebGPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "kebab-case"))]
#[non_exhaustive]
pub enum Topology {
    /// `point-list`
    PointList,
    /// `line-list`
    LineList,
    /// `line-strip`
    LineStrip,
    /// `triangle-list`
    #[default]
    TriangleList,
    /// `triangle-strip`
    TriangleStrip,
}

/// The depth ranges that a pipeline is drawn with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum DepthRange {
    /// Any. Where the API does not clamp `frag_depth`, the shader reads the range from the constants.
    #[default]
    Any,
    /// Only 0 to 1.
    Full,
}
