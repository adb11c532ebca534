//! A shader's interface as data: all that a host needs to build layouts and pipelines.
//!
//! [`Module::reflect`](crate::Module::reflect) describes the module as it is declared.
//! [`Request::reflect`](crate::Request::reflect) describes a translation, with overrides
//! substituted, resources moved, and the resources and inputs that transforms added.

mod constants;
mod cost;
mod describe;
mod layouts;
mod native;
mod origins;
mod resource;
mod sampling;
mod sets;
mod shape;
mod stage_io;
mod translated;
mod usage;
mod views;

pub(crate) use constants::describe_constants;
pub use constants::{Constant, Value};
pub(crate) use describe::describe_declared;
pub use resource::{BindingArray, BufferKind, Resource, ResourceKind, Role, SampleType};
pub use shape::Shape;
pub use smalt_resolver::sem::{
    Access, BuiltinValue, DepthMode, Dimension, EarlyDepthTest, InterpolationKind, MatrixElement,
    MatrixRole, NativeFeature, SamplerState, Sampling, Scalar, Stage, SubgroupMatrix, TexelFormat,
};
pub(crate) use translated::Description;

use crate::{BindingPoint, Extensions, Requirements};

/// The interface of a module, or of one of its entry points.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Reflection {
    /// The extensions that its `enable` and `requires` directives name.
    pub extensions: Extensions,
    /// The overrides that still wait for a value.
    pub overrides: Vec<Override>,
    /// The `const` declarations at module scope, in source order.
    pub constants: Vec<Constant>,
    /// The entry points.
    pub entry_points: Vec<EntryPoint>,
    /// The resources that none of those entry points uses, in order of group and binding.
    pub unused_resources: Vec<Resource>,
    /// The structs in buffers and immediates, each after those that it holds.
    pub structs: Vec<Struct>,
    /// What the output needs, if this describes a translation.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub requirements: Option<Requirements>,
    /// False if [`Module::reflect`](crate::Module::reflect) met a limit, and so has listed nothing.
    /// Every other call gives an error there.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "is_true"))]
    pub is_complete: bool,
}

#[cfg(feature = "serde")]
fn is_true(flag: &bool) -> bool {
    *flag
}

impl Reflection {
    /// What stands for a description that is past a limit.
    pub(crate) fn incomplete(extensions: Extensions) -> Reflection {
        let (overrides, constants, entry_points, unused_resources, structs) = Default::default();
        Reflection {
            extensions,
            overrides,
            constants,
            entry_points,
            unused_resources,
            structs,
            requirements: None,
            is_complete: false,
        }
    }

    /// The entry point called `name`.
    pub fn entry_point(&self, name: &str) -> Option<&EntryPoint> {
        self.entry_points.iter().find(|entry_point| entry_point.name == name)
    }
}

/// An `override` declaration.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Override {
    /// Its name.
    pub name: String,
    /// Its `@id`.
    pub id: Option<u16>,
    /// Its type.
    #[cfg_attr(feature = "serde", serde(rename = "type"))]
    pub ty: Scalar,
    /// Whether a pipeline may leave it unset.
    pub has_default: bool,
    /// That default, unless it depends on other overrides.
    pub default: Option<f64>,
}

/// An entry point, with what it uses directly or through calls.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct EntryPoint {
    /// Its name; after translation, its name in the output.
    pub name: String,
    /// Its stage.
    pub stage: Stage,
    /// A compute shader's workgroup size, unless an override still decides it.
    pub workgroup_size: Option<[u32; 3]>,
    /// Its `@subgroup_size`, unless an override still decides it.
    pub subgroup_size: Option<u32>,
    /// Its workgroup memory, each variable rounded up to 16 bytes as WebGPU counts it, unless an
    /// override still decides it.
    pub workgroup_bytes: Option<u64>,
    /// The inputs that have a `@location`.
    pub inputs: Vec<Varying>,
    /// A vertex shader's inputs as it declares them: one item for each struct, and one for the rest.
    pub vertex_inputs: Vec<VertexInput>,
    /// The outputs that have a `@location`.
    pub outputs: Vec<Varying>,
    /// The builtin inputs.
    pub builtin_inputs: Vec<BuiltinValue>,
    /// The builtin outputs.
    pub builtin_outputs: Vec<BuiltinValue>,
    /// How many clip distances it writes.
    pub clip_distances: u32,
    /// What it promises about `frag_depth`.
    pub depth_mode: Option<DepthMode>,
    /// `@early_depth_test`
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub early_depth_test: Option<EarlyDepthTest>,
    /// What it uses beyond standard WGSL.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Vec::is_empty"))]
    pub native_features: Vec<NativeFeature>,
    /// The kinds of subgroup matrix that it uses, each of which the device must have.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Vec::is_empty"))]
    pub subgroup_matrices: Vec<SubgroupMatrix>,
    /// The resources, in order of group and binding.
    pub resources: Vec<Resource>,
    /// Which textures it samples with which samplers.
    pub sampler_pairs: Vec<SamplerPair>,
    /// The names of the overrides that it uses.
    pub overrides: Vec<String>,
    /// Its `var<immediate>`.
    pub immediates: Option<Immediates>,
}

/// Some of a vertex shader's inputs, which a host would keep in one vertex buffer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct VertexInput {
    /// The name of their struct. The parameters that are in no struct have none.
    pub name: Option<String>,
    /// Those that have a `@location`.
    pub attributes: Vec<Varying>,
}

/// A user-defined input or output.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Varying {
    /// The name of the parameter or member. A bare result has none.
    pub name: Option<String>,
    /// Its `@location`.
    pub location: u32,
    /// Its `@blend_src`.
    pub blend_src: Option<u8>,
    /// The type of a component.
    pub scalar: Scalar,
    /// How many components it has.
    pub components: u32,
    /// How it is interpolated, with the default filled in.
    pub interpolation: InterpolationKind,
    /// Where it is sampled, with the default filled in.
    pub sampling: Sampling,
    /// The builtin value that the host must supply here, under `builtins_to_varyings`.
    pub replaces: Option<BuiltinValue>,
}

/// A texture and a sampler that meet in a call.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct SamplerPair {
    /// Where the texture is bound.
    pub texture: BindingPoint,
    /// Where the sampler is bound. A literal sampler has no binding before translation.
    pub sampler: Option<BindingPoint>,
}

/// An entry point's immediate data.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Immediates {
    /// The variable's name.
    pub name: String,
    /// Its type, as WGSL spells it.
    #[cfg_attr(feature = "serde", serde(rename = "type"))]
    pub ty: String,
    /// Its type as data, unless it holds only the values that a translation has added.
    pub shape: Option<Shape>,
    /// Its size in bytes.
    pub size: u32,
    /// The 4-byte slots that hold data, as opposed to padding. The host must set these.
    pub slots: Vec<u32>,
}

/// A struct's layout in memory.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Struct {
    /// Its name.
    pub name: String,
    /// Its size in bytes. A runtime-sized array counts one element.
    pub size: u32,
    /// Its alignment in bytes.
    pub align: u32,
    /// Its members.
    pub members: Vec<Member>,
}

/// A member of a [`Struct`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Member {
    /// Its name.
    pub name: String,
    /// Its type, as WGSL spells it.
    #[cfg_attr(feature = "serde", serde(rename = "type"))]
    pub ty: String,
    /// Its type as data.
    pub shape: Shape,
    /// Bytes from the start of the struct.
    pub offset: u32,
    /// The size of its type in bytes.
    pub size: u32,
    /// For an array or a matrix, the bytes from one element or column to the next.
    pub stride: Option<u32>,
}
