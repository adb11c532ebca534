//! The builtin functions. One table drives overload resolution, the candidates in messages,
//! constness, stage limits and uniformity.

mod describe;
mod matching;
mod native;
mod pattern;
mod table;

use bitflags::bitflags;

pub use matching::Signature;
pub use table::Builtin;

bitflags! {
    /// Facts about a [`Builtin`].
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct BuiltinTraits: u16 {
        /// With constant arguments, its result is a constant.
        const CONST = 1 << 0;
        /// It writes memory or synchronises, so a call may stand alone as a statement.
        const EFFECT = 1 << 1;
        /// It takes a texture; see [`TextureArgs`](crate::sem::TextureArgs).
        const TEXTURE = 1 << 2;
        /// It takes a pointer to an atomic.
        const ATOMIC = 1 << 3;
        /// It takes a derivative, so it needs a fragment shader in uniform control flow.
        const DERIVATIVE = 1 << 4;
        /// It waits for the workgroup, so it needs a compute shader in uniform control flow.
        const BARRIER = 1 << 5;
        /// It works across a subgroup or quad.
        const SUBGROUP = 1 << 6;
        /// Its result is the same throughout a subgroup.
        const SUBGROUP_UNIFORM = 1 << 7;
        /// It belongs to `packed_4x8_integer_dot_product`.
        const PACKED_4X8 = 1 << 8;
        /// It belongs to `buffer_view`.
        const BUFFER = 1 << 9;
        /// It takes a type as a template argument.
        const TEMPLATED = 1 << 10;
        /// It is not in standard WGSL.
        const NATIVE = 1 << 11;
        /// It takes a pointer to a ray query.
        const RAY_QUERY = 1 << 12;
        /// It makes or takes a subgroup matrix, so it needs a compute shader.
        const SUBGROUP_MATRIX = 1 << 13;
        /// WGSL spells it as an operator or a constructor, so a shader cannot call it by its name.
        const NAMELESS = 1 << 14;
    }
}

impl Builtin {
    /// Whether it has any of `traits`.
    #[inline]
    pub fn is(self, traits: BuiltinTraits) -> bool {
        self.traits().intersects(traits)
    }

    /// Whether it is `textureStore` or an atomic function on a texture.
    #[inline]
    pub fn writes_texel(self) -> bool {
        self.traits().contains(BuiltinTraits::TEXTURE | BuiltinTraits::EFFECT)
    }

    /// Whether WGSL refuses a call of it as a statement.
    pub fn must_use(self) -> bool {
        self == Builtin::WorkgroupUniformLoad || !self.is(BuiltinTraits::EFFECT)
    }
}
