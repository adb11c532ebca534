//! What each version of GLSL has.

use super::Version::{self, Es300, Es310, V330, V430, V450};

/// Something that only some versions have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Feature {
    // A shader that needs one of these is refused without it.
    Compute,
    StorageBuffers,
    StorageTextures,
    AllImageFormats,
    TexelBuffers,
    CubeArrays,
    MultisampledTextures,
    Gathers,
    FineDerivatives,
    LinearInterpolation,
    SampleShading,
    PrimitiveIndex,
    F16,
    Subgroups,
    /// `f64`, and with an extension `i64` and `u64`.
    WideNumbers,
    EarlyTests,
    DrawIndex,

    // The writer can do without these.
    ArraysOfArrays,
    /// `binding` on resources, and `location` on varyings.
    ExplicitLayouts,
    /// The bit functions, `frexp` and `ldexp`.
    BitFunctions,
    /// `mix` that chooses among integers or booleans.
    IntegerMix,
    Fma,
    /// Packing to and from 16 bits.
    Packing2x16,
    /// Packing to and from 8 bits, at full precision: in ES it is `mediump`.
    Packing4x8,
    Textures1d,
    /// `textureQueryLevels` and `textureSamples`.
    TextureCounts,
    ConservativeDepth,
}

impl Feature {
    /// The versions that have it, in the order of [`Version::ALL`].
    pub fn versions(self) -> &'static [Version] {
        use Feature::*;
        match self {
            Packing2x16 => &[Es300, Es310, V430, V450],
            MultisampledTextures | PrimitiveIndex => &[Es310, V330, V430, V450],
            Compute | StorageBuffers | StorageTextures | Gathers | ArraysOfArrays
            | ExplicitLayouts | BitFunctions | EarlyTests => &[Es310, V430, V450],
            IntegerMix => &[Es310, V450],
            LinearInterpolation | Textures1d => &[V330, V430, V450],
            AllImageFormats | TexelBuffers | CubeArrays | SampleShading | Fma | Packing4x8
            | ConservativeDepth | WideNumbers | DrawIndex => &[V430, V450],
            FineDerivatives | TextureCounts => &[V450],
            F16 | Subgroups => &[],
        }
    }
}

impl Version {
    #[inline]
    pub(super) fn has(self, feature: Feature) -> bool {
        feature.versions().contains(&self)
    }
}
