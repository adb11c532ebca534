//! Shader stages, and their inputs and outputs.

use crate::keywords::keywords;

keywords! {
    /// A shader stage.
    #[non_exhaustive]
    pub enum Stage {
        Vertex = "vertex",
        Fragment = "fragment",
        Compute = "compute",
    }
}

keywords! {
    /// A value that `@builtin` names.
    #[non_exhaustive]
    pub enum BuiltinValue {
        Position = "position",
        VertexIndex = "vertex_index",
        InstanceIndex = "instance_index",
        FrontFacing = "front_facing",
        FragDepth = "frag_depth",
        LocalInvocationId = "local_invocation_id",
        LocalInvocationIndex = "local_invocation_index",
        GlobalInvocationId = "global_invocation_id",
        GlobalInvocationIndex = "global_invocation_index",
        WorkgroupId = "workgroup_id",
        WorkgroupIndex = "workgroup_index",
        NumWorkgroups = "num_workgroups",
        SampleIndex = "sample_index",
        SampleMask = "sample_mask",
        ClipDistances = "clip_distances",
        PrimitiveIndex = "primitive_index",
        SubgroupInvocationId = "subgroup_invocation_id",
        SubgroupSize = "subgroup_size",
        SubgroupId = "subgroup_id",
        NumSubgroups = "num_subgroups",
        PointCoord = "point_coord",
        DrawIndex = "draw_index",
        ViewIndex = "view_index",
        Barycentric = "barycentric",
        BarycentricNoPerspective = "barycentric_no_perspective",
    }
}

keywords! {
    /// The first argument of `@interpolate`.
    #[non_exhaustive]
    pub enum InterpolationKind {
        Perspective = "perspective",
        Linear = "linear",
        Flat = "flat",
        PerVertex = "per_vertex",
    }
}

keywords! {
    /// The second argument of `@interpolate`.
    #[non_exhaustive]
    pub enum Sampling {
        Center = "center",
        Centroid = "centroid",
        Sample = "sample",
        First = "first",
        Either = "either",
    }
}

keywords! {
    /// A promise about how `frag_depth` compares with the fragment's own depth.
    #[non_exhaustive]
    pub enum DepthMode {
        Less = "less",
        Greater = "greater",
    }
}

/// An `@interpolate` attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Interpolation {
    /// How the value varies over the primitive.
    pub kind: InterpolationKind,
    /// Where it is taken, if the source says.
    pub sampling: Option<Sampling>,
}

/// The attributes that make a parameter, result or member an input or output of a stage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Io {
    /// `@builtin`
    pub builtin: Option<BuiltinValue>,
    /// The second argument of `@builtin(frag_depth, ...)`.
    pub depth_mode: Option<DepthMode>,
    /// `@invariant`
    pub invariant: bool,
    /// `@location`
    pub location: Option<u32>,
    /// `@blend_src`
    pub blend_src: Option<u8>,
    /// `@interpolate`
    pub interpolation: Option<Interpolation>,
}

impl Io {
    /// `@builtin(value)`
    pub fn builtin(value: BuiltinValue) -> Io {
        Io { builtin: Some(value), ..Io::default() }
    }

    /// `@location(location)`
    pub fn location(location: u32) -> Io {
        Io { location: Some(location), ..Io::default() }
    }

    /// Whether it is an array of what each of the three vertices has written.
    pub fn is_per_vertex(&self) -> bool {
        self.interpolation.is_some_and(|given| given.kind == InterpolationKind::PerVertex)
    }

    /// Whether it has no attribute.
    pub fn is_empty(&self) -> bool {
        *self == Io::default()
    }
}
