//! How a pipeline finds its vertices in buffers, in WebGPU's terms.

use crate::sem::Scalar;

/// The layout of one vertex buffer: WebGPU's `GPUVertexBufferLayout`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct VertexBuffer {
    /// The bytes from one element to the next, a multiple of 4. With 0, all read the first.
    pub array_stride: u32,
    /// What an element belongs to.
    #[cfg_attr(feature = "serde", serde(default))]
    pub step_mode: VertexStepMode,
    /// What an element holds.
    pub attributes: Vec<VertexAttribute>,
}

impl VertexBuffer {
    /// A buffer whose elements are `array_stride` bytes apart.
    pub fn new(
        array_stride: u32,
        step_mode: VertexStepMode,
        attributes: impl Into<Vec<VertexAttribute>>,
    ) -> Self {
        VertexBuffer { array_stride, step_mode, attributes: attributes.into() }
    }
}

/// Which index picks an element of a [`VertexBuffer`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum VertexStepMode {
    /// `vertex_index`
    #[default]
    Vertex,
    /// `instance_index`
    Instance,
}

/// One value in each element of a [`VertexBuffer`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct VertexAttribute {
    /// How it is stored.
    pub format: VertexFormat,
    /// Its first byte within the element.
    pub offset: u32,
    /// The `@location` of the input that it feeds.
    pub shader_location: u32,
}

impl VertexAttribute {
    /// The value at byte `offset` of an element, for the input at `shader_location`.
    pub fn new(format: VertexFormat, offset: u32, shader_location: u32) -> Self {
        VertexAttribute { format, offset, shader_location }
    }
}

/// What the bits of a component mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Encoding {
    Uint,
    Sint,
    Unorm,
    Snorm,
    Float,
}

/// Each row is `Variant = "name" (encoding, components, bits in the first component)`.
macro_rules! formats {
    ($($variant:ident = $name:literal ($encoding:ident, $components:literal, $bits:literal),)*) => {
        /// How a [`VertexAttribute`] is stored. It is serialised by its name in WebGPU.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[non_exhaustive]
        pub enum VertexFormat {
            $(
                #[doc = concat!("`", $name, "`")]
                #[cfg_attr(feature = "serde", serde(rename = $name))]
                $variant,
            )*
        }

        impl VertexFormat {
            /// Every format.
            pub const ALL: &[VertexFormat] = &[$(Self::$variant),*];

            /// Its name in WebGPU.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// Its encoding, its components, and the bits of the first of those.
            pub(super) fn shape(self) -> (Encoding, u32, u32) {
                match self {
                    $(Self::$variant => (Encoding::$encoding, $components, $bits),)*
                }
            }
        }
    };
}

formats! {
    Uint8 = "uint8" (Uint, 1, 8),
    Uint8x2 = "uint8x2" (Uint, 2, 8),
    Uint8x4 = "uint8x4" (Uint, 4, 8),
    Sint8 = "sint8" (Sint, 1, 8),
    Sint8x2 = "sint8x2" (Sint, 2, 8),
    Sint8x4 = "sint8x4" (Sint, 4, 8),
    Unorm8 = "unorm8" (Unorm, 1, 8),
    Unorm8x2 = "unorm8x2" (Unorm, 2, 8),
    Unorm8x4 = "unorm8x4" (Unorm, 4, 8),
    Snorm8 = "snorm8" (Snorm, 1, 8),
    Snorm8x2 = "snorm8x2" (Snorm, 2, 8),
    Snorm8x4 = "snorm8x4" (Snorm, 4, 8),
    Uint16 = "uint16" (Uint, 1, 16),
    Uint16x2 = "uint16x2" (Uint, 2, 16),
    Uint16x4 = "uint16x4" (Uint, 4, 16),
    Sint16 = "sint16" (Sint, 1, 16),
    Sint16x2 = "sint16x2" (Sint, 2, 16),
    Sint16x4 = "sint16x4" (Sint, 4, 16),
    Unorm16 = "unorm16" (Unorm, 1, 16),
    Unorm16x2 = "unorm16x2" (Unorm, 2, 16),
    Unorm16x4 = "unorm16x4" (Unorm, 4, 16),
    Snorm16 = "snorm16" (Snorm, 1, 16),
    Snorm16x2 = "snorm16x2" (Snorm, 2, 16),
    Snorm16x4 = "snorm16x4" (Snorm, 4, 16),
    Float16 = "float16" (Float, 1, 16),
    Float16x2 = "float16x2" (Float, 2, 16),
    Float16x4 = "float16x4" (Float, 4, 16),
    Float32 = "float32" (Float, 1, 32),
    Float32x2 = "float32x2" (Float, 2, 32),
    Float32x3 = "float32x3" (Float, 3, 32),
    Float32x4 = "float32x4" (Float, 4, 32),
    Uint32 = "uint32" (Uint, 1, 32),
    Uint32x2 = "uint32x2" (Uint, 2, 32),
    Uint32x3 = "uint32x3" (Uint, 3, 32),
    Uint32x4 = "uint32x4" (Uint, 4, 32),
    Sint32 = "sint32" (Sint, 1, 32),
    Sint32x2 = "sint32x2" (Sint, 2, 32),
    Sint32x3 = "sint32x3" (Sint, 3, 32),
    Sint32x4 = "sint32x4" (Sint, 4, 32),
    Unorm10_10_10_2 = "unorm10-10-10-2" (Unorm, 4, 10),
    Snorm10_10_10_2 = "snorm10-10-10-2" (Snorm, 4, 10),
    Unorm8x4Bgra = "unorm8x4-bgra" (Unorm, 4, 8),
}

impl VertexFormat {
    /// How many components it has.
    pub fn components(self) -> u32 {
        self.shape().1
    }

    /// Its size in bytes.
    pub fn size(self) -> u32 {
        match self.shape() {
            (_, _, 10) => 4,
            (_, components, bits) => components * bits / 8,
        }
    }

    /// The type of a component in the shader. Where that is `f32`, `f16` will do too.
    pub fn scalar(self) -> Scalar {
        match self.shape().0 {
            Encoding::Uint => Scalar::U32,
            Encoding::Sint => Scalar::I32,
            Encoding::Unorm | Encoding::Snorm | Encoding::Float => Scalar::F32,
        }
    }
}
