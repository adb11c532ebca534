//! The words that the table of builtins is written in.

use crate::sem::{Access, Dimension, Scalar, TexelFormat, Texture, TextureClass, TypeId};

/// One way to call a builtin.
#[derive(Debug)]
pub(crate) struct Overload {
    /// What the type parameter `T` may be, most preferred first.
    pub scalars: &'static [Scalar],
    pub params: &'static [(&'static str, Pattern)],
    pub result: Pattern,
}

/// The type of a parameter or result, in terms of a scalar `T`, a size `N`, and the call's texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pattern {
    /// Exactly this type.
    Is(TypeId),
    /// `T`
    OneT,
    /// `T` or `vecN<T>`
    AnyT,
    /// `vecN<T>`
    VecT,
    /// `vec3<T>`
    Vec3T,
    /// `vecN<bool>`
    VecBool,
    /// A signed integer in the shape of `AnyT`, abstract only if `T` is. The CTS lets an
    /// abstract `T` go with an `i32`, which the specification does not.
    Exponent,
    /// `matCxR<T>`
    MatT,
    /// `matNxN<T>`
    SquareT,
    /// `matRxC<T>`
    Transposed,
    /// `i32` or `u32`, whatever the other arguments are.
    Integer,
    /// The struct that `frexp` returns.
    FrexpResult,
    /// The struct that `modf` returns.
    ModfResult,
    /// The struct that `atomicCompareExchangeWeak` returns.
    ExchangeResult,

    /// A pointer to `atomic<T>`.
    AtomicPointer,
    /// A pointer to a runtime-sized array.
    ArrayPointer,
    /// A pointer to a `buffer`.
    BufferPointer,
    /// A pointer to a constructible or atomic value in the workgroup.
    WorkgroupPointer,
    /// What that pointer holds.
    Pointee,
    /// The template argument.
    Template,
    /// A pointer to the template argument, in the buffer's memory.
    TemplatePointer,

    /// A texture of one of these classes and shapes.
    Tex(&'static [Class], &'static [Dimension]),
    /// `sampler`
    Sampler,
    /// `sampler_comparison`
    Comparison,
    /// `f32` coordinates for the texture.
    Position,
    /// `i32` or `u32` coordinates for the texture.
    Address,
    /// `i32` coordinates for the texture.
    Offset,
    /// `f32` for a depth texture, and otherwise four channels.
    Texel,
    /// Four channels of the texture.
    Channels,
    /// The size of the texture.
    Extent,
    /// One channel of the texture.
    Channel,

    /// A type that [`native`](super::native) works out, and how a description spells it.
    Spelt(&'static str),
}

/// A family of texture types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Sampled,
    Float,
    Multisampled,
    Depth,
    DepthMultisampled,
    Storage,
    Readable,
    Writable,
    External,
    /// It has the access mode `atomic`, and 32 bits.
    Atomic32,
    /// It has the access mode `atomic`.
    Atomic,
}

impl Class {
    pub fn contains(self, texture: Texture) -> bool {
        use TexelFormat::{R32Sint, R32Uint, R64Uint};
        matches!(
            (self, texture.class),
            (Class::Sampled, TextureClass::Sampled(_))
                | (Class::Float, TextureClass::Sampled(Scalar::F32))
                | (Class::Multisampled, TextureClass::Multisampled(_))
                | (Class::Depth, TextureClass::Depth)
                | (Class::DepthMultisampled, TextureClass::DepthMultisampled)
                | (Class::Storage, TextureClass::Storage(..))
                | (
                    Class::Readable,
                    TextureClass::Storage(_, Access::Read | Access::ReadWrite | Access::Atomic)
                )
                | (
                    Class::Writable,
                    TextureClass::Storage(_, Access::Write | Access::ReadWrite | Access::Atomic)
                )
                | (Class::Atomic32, TextureClass::Storage(R32Uint | R32Sint, Access::Atomic))
                | (
                    Class::Atomic,
                    TextureClass::Storage(R32Uint | R32Sint | R64Uint, Access::Atomic)
                )
                | (Class::External, TextureClass::External)
        )
    }
}
