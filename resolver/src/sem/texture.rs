//! Textures, samplers, and the arguments of the functions that use them.

use std::fmt;

use super::{Access, Builtin, Scalar};
use crate::keywords::keywords;

keywords! {
    /// The shape of a texture. `buffer` is a texel buffer.
    #[non_exhaustive]
    pub enum Dimension {
        D1 = "1d",
        D2 = "2d",
        D2Array = "2d_array",
        D3 = "3d",
        Cube = "cube",
        CubeArray = "cube_array",
        Buffer = "buffer",
    }
}

impl Dimension {
    /// Whether it has layers.
    pub fn is_arrayed(self) -> bool {
        matches!(self, Dimension::D2Array | Dimension::CubeArray)
    }

    /// Whether it is a cube or an array of them.
    pub fn is_cube(self) -> bool {
        matches!(self, Dimension::Cube | Dimension::CubeArray)
    }

    /// The components of a coordinate, without the layer.
    pub fn coordinates(self) -> u32 {
        if self.is_cube() { 3 } else { self.extents() }
    }

    /// The components of what `textureDimensions` returns.
    pub fn extents(self) -> u32 {
        match self {
            Dimension::D1 | Dimension::Buffer => 1,
            Dimension::D2 | Dimension::D2Array | Dimension::Cube | Dimension::CubeArray => 2,
            Dimension::D3 => 3,
        }
    }
}

keywords! {
    /// The format of a storage texture or texel buffer.
    #[non_exhaustive]
    pub enum TexelFormat {
        Rgba8Unorm = "rgba8unorm",
        Rgba8Snorm = "rgba8snorm",
        Rgba8Uint = "rgba8uint",
        Rgba8Sint = "rgba8sint",
        Rgba16Uint = "rgba16uint",
        Rgba16Sint = "rgba16sint",
        Rgba16Float = "rgba16float",
        R32Uint = "r32uint",
        R32Sint = "r32sint",
        R32Float = "r32float",
        Rg32Uint = "rg32uint",
        Rg32Sint = "rg32sint",
        Rg32Float = "rg32float",
        Rgba32Uint = "rgba32uint",
        Rgba32Sint = "rgba32sint",
        Rgba32Float = "rgba32float",
        Bgra8Unorm = "bgra8unorm",
        Rgba16Unorm = "rgba16unorm",
        Rgba16Snorm = "rgba16snorm",
        Rg8Unorm = "rg8unorm",
        Rg8Snorm = "rg8snorm",
        Rg8Uint = "rg8uint",
        Rg8Sint = "rg8sint",
        Rg16Unorm = "rg16unorm",
        Rg16Snorm = "rg16snorm",
        Rg16Uint = "rg16uint",
        Rg16Sint = "rg16sint",
        Rg16Float = "rg16float",
        R8Unorm = "r8unorm",
        R8Snorm = "r8snorm",
        R8Uint = "r8uint",
        R8Sint = "r8sint",
        R16Unorm = "r16unorm",
        R16Snorm = "r16snorm",
        R16Uint = "r16uint",
        R16Sint = "r16sint",
        R16Float = "r16float",
        Rgb10a2Unorm = "rgb10a2unorm",
        Rgb10a2Uint = "rgb10a2uint",
        Rg11b10Ufloat = "rg11b10ufloat",
        R64Uint = "r64uint",
    }
}

impl TexelFormat {
    /// The type of a channel in the shader.
    pub fn scalar(self) -> Scalar {
        use TexelFormat::*;
        match self {
            Rgba8Uint | Rgba16Uint | R32Uint | Rg32Uint | Rgba32Uint | Rg8Uint | Rg16Uint
            | R8Uint | R16Uint | Rgb10a2Uint => Scalar::U32,
            Rgba8Sint | Rgba16Sint | R32Sint | Rg32Sint | Rgba32Sint | Rg8Sint | Rg16Sint
            | R8Sint | R16Sint => Scalar::I32,
            Rgba8Unorm | Rgba8Snorm | Rgba16Float | R32Float | Rg32Float | Rgba32Float
            | Bgra8Unorm | Rgba16Unorm | Rgba16Snorm | Rg8Unorm | Rg8Snorm | Rg16Unorm
            | Rg16Snorm | Rg16Float | R8Unorm | R8Snorm | R16Unorm | R16Snorm | R16Float
            | Rgb10a2Unorm | Rg11b10Ufloat => Scalar::F32,
            R64Uint => Scalar::U64,
        }
    }

    /// Whether it needs `texture_formats_tier1`. Those formats are declared together.
    pub(crate) fn is_tier1(self) -> bool {
        (TexelFormat::Rgba16Unorm..=TexelFormat::Rg11b10Ufloat).contains(&self)
    }
}

/// What a texture holds and how it is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TextureClass {
    /// `texture_2d<T>` and its kin.
    Sampled(Scalar),
    /// `texture_multisampled_2d<T>`
    Multisampled(Scalar),
    /// `texture_depth_2d` and its kin.
    Depth,
    /// `texture_depth_multisampled_2d`
    DepthMultisampled,
    /// `texture_storage_2d<F, A>` and its kin, and `texel_buffer<F, A>`.
    Storage(TexelFormat, Access),
    /// `texture_external`
    External,
}

/// A texture type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Texture {
    /// Its shape.
    pub dimension: Dimension,
    /// What it holds.
    pub class: TextureClass,
}

impl Texture {
    /// The type of a channel in the shader.
    pub fn scalar(self) -> Scalar {
        match self.class {
            TextureClass::Sampled(scalar) | TextureClass::Multisampled(scalar) => scalar,
            TextureClass::Storage(format, _) => format.scalar(),
            TextureClass::Depth | TextureClass::DepthMultisampled | TextureClass::External => {
                Scalar::F32
            }
        }
    }

    /// Whether a texel is one depth value.
    pub fn is_depth(self) -> bool {
        matches!(self.class, TextureClass::Depth | TextureClass::DepthMultisampled)
    }

    /// Whether it has several samples for each texel.
    pub fn is_multisampled(self) -> bool {
        matches!(self.class, TextureClass::Multisampled(_) | TextureClass::DepthMultisampled)
    }

    /// Whether it has mip levels.
    pub fn has_levels(self) -> bool {
        matches!(self.class, TextureClass::Sampled(_) | TextureClass::Depth)
    }

    /// Whether a shader may store to it.
    pub fn is_writable(self) -> bool {
        matches!(self.class, TextureClass::Storage(_, access) if access.can_write())
    }
}

impl fmt::Display for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dimension = self.dimension;
        match self.class {
            TextureClass::Sampled(scalar) => write!(f, "texture_{dimension}<{scalar}>"),
            TextureClass::Multisampled(scalar) => write!(f, "texture_multisampled_2d<{scalar}>"),
            TextureClass::Depth => write!(f, "texture_depth_{dimension}"),
            TextureClass::DepthMultisampled => f.write_str("texture_depth_multisampled_2d"),
            TextureClass::Storage(format, access) if dimension == Dimension::Buffer => {
                write!(f, "texel_buffer<{format}, {access}>")
            }
            TextureClass::Storage(format, access) => {
                write!(f, "texture_storage_{dimension}<{format}, {access}>")
            }
            TextureClass::External => f.write_str("texture_external"),
        }
    }
}

/// The arguments of a texture function, by name. `T` is whatever stands for an argument.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TextureArgs<T> {
    /// The channel that `textureGather` reads from a colour texture; a constant.
    pub component: Option<T>,
    /// The texture.
    pub texture: T,
    /// The sampler.
    pub sampler: Option<T>,
    /// The coordinates.
    pub coords: Option<T>,
    /// The array index.
    pub layer: Option<T>,
    /// The mip level.
    pub level: Option<T>,
    /// The sample index.
    pub sample: Option<T>,
    /// The level bias.
    pub bias: Option<T>,
    /// The depth to compare with.
    pub depth_ref: Option<T>,
    /// The derivatives along x and y.
    pub gradients: Option<(T, T)>,
    /// The texel offset; a constant.
    pub offset: Option<T>,
    /// The texel that `textureStore` writes, or the operand of an atomic function.
    pub value: Option<T>,
}

impl<T: Copy> TextureArgs<T> {
    /// Names the arguments of a call of `builtin` on a texture of type `texture`, which
    /// [`Module::texture_of_call`](super::Module::texture_of_call) finds.
    ///
    /// # Panics
    ///
    /// If `args` holds no texture.
    pub fn new(builtin: Builtin, texture: Texture, args: &[T]) -> Self {
        use Builtin::*;
        let is_query = matches!(
            builtin,
            TextureDimensions | TextureNumLayers | TextureNumLevels | TextureNumSamples
        );
        let samples = !is_query && builtin != TextureLoad && !builtin.writes_texel();
        let has_level = matches!(builtin, TextureDimensions | TextureLoad | TextureSampleLevel);
        let compares = matches!(
            builtin,
            TextureSampleCompare | TextureSampleCompareLevel | TextureGatherCompare
        );
        let has_gradients = builtin == TextureSampleGrad;

        // Every texture function takes the arguments that it has in this one order.
        let mut rest = args.iter().copied();
        let mut take = |present: bool| if present { rest.next() } else { None };
        TextureArgs {
            component: take(builtin == TextureGather && !texture.is_depth()),
            texture: take(true).expect("a texture function takes a texture"),
            sampler: take(samples),
            coords: take(!is_query),
            layer: take(!is_query && texture.dimension.is_arrayed()),
            level: take(has_level && texture.has_levels()),
            sample: take(texture.is_multisampled()),
            bias: take(builtin == TextureSampleBias),
            depth_ref: take(compares),
            gradients: take(has_gradients).zip(take(has_gradients)),
            offset: take(samples),
            value: take(builtin.writes_texel()),
        }
    }
}

keywords! {
    /// How a literal sampler reads coordinates: from 0 to 1, or in texels.
    pub enum Coordinates {
        Normalized = "normalized",
        Unnormalized = "unnormalized",
    }
}

keywords! {
    /// What a literal sampler does outside the texture.
    #[non_exhaustive]
    pub enum AddressMode {
        ClampToEdge = "clamp_to_edge",
        Repeat = "repeat",
        MirrorRepeat = "mirror_repeat",
    }
}

keywords! {
    /// How a literal sampler blends texels.
    #[non_exhaustive]
    pub enum Filter {
        Nearest = "nearest",
        Linear = "linear",
    }
}

/// The state that `@sampler_state` gives a literal sampler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct SamplerState {
    /// How it reads coordinates.
    pub coordinates: Coordinates,
    /// What it does outside the texture.
    pub address: AddressMode,
    /// How it blends texels.
    pub filter: Filter,
}

impl SamplerState {
    /// The state of `@sampler_state(coordinates, address, filter)`.
    pub fn new(coordinates: Coordinates, address: AddressMode, filter: Filter) -> Self {
        SamplerState { coordinates, address, filter }
    }
}
