//! Resources, in the terms of a bind group layout.

use smalt_resolver::sem::{
    self, Access, AddressSpace, Dimension, Global, SamplerState, Scalar, TexelFormat, Texture,
    TextureClass, Type,
};

use super::Shape;
use crate::BindingPoint;

/// A buffer, texture or sampler that an entry point uses.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Resource {
    /// The variable's name.
    pub name: String,
    /// Where to bind it. A literal sampler has no binding before translation.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub binding: Option<BindingPoint>,
    /// Where the source declares it, or the external texture that it is a part of.
    pub declared: Option<BindingPoint>,
    /// Which part of an external texture it is, after translation.
    pub role: Option<Role>,
    /// Its type, as WGSL spells it.
    #[cfg_attr(feature = "serde", serde(rename = "type"))]
    pub ty: String,
    /// Set for a binding array. The other fields, but for its type, then describe each resource.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub array: Option<BindingArray>,
    /// What a buffer holds.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub shape: Option<Shape>,
    /// What its layout entry must say.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub kind: ResourceKind,
}

/// What makes a [`Resource`] a binding array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct BindingArray {
    /// How many resources it has, unless the pipeline's layout decides.
    pub count: Option<u32>,
}

/// One of the three resources that an external texture becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Role {
    /// The luma or RGBA plane.
    Plane0,
    /// The chroma plane.
    Plane1,
    /// The fixed sampler of a YCbCr image.
    Sampler,
    /// The uniform buffer that says how to convert them.
    Params,
}

/// What a [`Resource`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(tag = "kind", rename_all = "snake_case"))]
#[non_exhaustive]
pub enum ResourceKind {
    /// A uniform or storage buffer.
    #[non_exhaustive]
    Buffer {
        /// Which of those.
        buffer: BufferKind,
        /// The fewest bytes that may be bound. A runtime-sized array counts one element, and a
        /// `buffer` must hold the largest view that the entry point takes of it.
        min_size: u32,
    },
    /// A sampler.
    #[non_exhaustive]
    Sampler {
        /// Whether it is a `sampler_comparison`.
        comparison: bool,
        /// The state of a literal sampler, which the host must create.
        state: Option<SamplerState>,
    },
    /// A sampled, depth or multisampled texture.
    #[non_exhaustive]
    Texture {
        /// Its shape.
        dimension: Dimension,
        /// What its texels are.
        sample_type: SampleType,
        /// Whether it has several samples for each texel.
        multisampled: bool,
    },
    /// A storage texture; with [`Dimension::Buffer`], a texel buffer.
    #[non_exhaustive]
    StorageTexture {
        /// Its shape.
        dimension: Dimension,
        /// Its format.
        format: TexelFormat,
        /// What the shader may do to it.
        access: Access,
    },
    /// A `texture_external`, before translation.
    ExternalTexture,
    /// An `acceleration_structure`.
    #[non_exhaustive]
    AccelerationStructure {
        /// Whether a hit in it must be able to give its triangle's corners.
        vertex_return: bool,
    },
}

/// WebGPU's `GPUBufferBindingType`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
pub enum BufferKind {
    /// `var<uniform>`
    Uniform,
    /// `var<storage, read_write>`
    Storage,
    /// `var<storage>`
    ReadOnlyStorage,
}

/// WebGPU's `GPUTextureSampleType`, as a default pipeline layout chooses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum SampleType {
    /// Floats that the entry point reads with a sampler.
    Float,
    /// Floats that it reads without one.
    UnfilterableFloat,
    /// Depth values.
    Depth,
    /// Signed integers.
    Sint,
    /// Unsigned integers.
    Uint,
}

impl ResourceKind {
    /// What `global` is, if it is a resource.
    pub(super) fn of(
        module: &sem::Module,
        global: &Global,
        is_sampled: bool,
        largest_view: u32,
    ) -> Option<Self> {
        let min_size = module.types.size_of(global.ty).max(largest_view);
        let buffer = |buffer| Self::Buffer { buffer, min_size };
        Some(match (global.space, module.types.get(global.ty)) {
            (AddressSpace::Uniform, _) => buffer(BufferKind::Uniform),
            (AddressSpace::Storage, _) if global.access.can_write() => buffer(BufferKind::Storage),
            (AddressSpace::Storage, _) => buffer(BufferKind::ReadOnlyStorage),
            (_, Type::Sampler { comparison }) => {
                Self::Sampler { comparison, state: global.sampler_state }
            }
            (_, Type::Texture(texture)) => Self::of_texture(texture, is_sampled),
            (_, Type::AccelerationStructure { vertex_return }) => {
                Self::AccelerationStructure { vertex_return }
            }
            _ => return None,
        })
    }

    fn of_texture(texture: Texture, is_sampled: bool) -> Self {
        let dimension = texture.dimension;
        let sample_type = match texture.scalar() {
            _ if texture.is_depth() => SampleType::Depth,
            Scalar::I32 => SampleType::Sint,
            Scalar::U32 | Scalar::U64 => SampleType::Uint,
            _ if is_sampled => SampleType::Float,
            _ => SampleType::UnfilterableFloat,
        };
        match texture.class {
            TextureClass::External => Self::ExternalTexture,
            TextureClass::Storage(format, access) => {
                Self::StorageTexture { dimension, format, access }
            }
            _ => Self::Texture { dimension, sample_type, multisampled: texture.is_multisampled() },
        }
    }
}
