//! What the host may decide about checking.

use crate::Severities;
use crate::sem::Extensions;

/// Options of [`resolve`](crate::resolve).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ResolveOptions {
    /// The extensions that a shader may use. By default, all.
    pub extensions: Extensions,
    /// The extensions that are on as if the shader had a directive for each.
    pub enabled_extensions: Extensions,
    /// Whose WGSL it is.
    pub dialect: Dialect,
    /// The severities of rules, where the shader's own filters say nothing.
    pub diagnostics: Severities,
    /// What implicit-derivative sampling means outside a fragment shader.
    pub implicit_lod: ImplicitLod,
    /// Whether to act as if the shader began with `diagnostic(warning, smalt.unused);`.
    pub warn_unused: bool,
}

impl Default for ResolveOptions {
    fn default() -> Self {
        ResolveOptions {
            extensions: Extensions::ALL,
            enabled_extensions: Extensions::NONE,
            dialect: Dialect::default(),
            diagnostics: Severities::default(),
            implicit_lod: ImplicitLod::default(),
            warn_unused: false,
        }
    }
}

/// Whose WGSL a shader is written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Dialect {
    /// The specification's.
    #[default]
    Standard,
    /// wgpu's. It has the extensions that need no directive there, and only warns of what naga
    /// lets through.
    Wgpu,
}

/// What `textureSample`, `textureSampleBias` and `textureSampleCompare` mean when a vertex or
/// compute shader reaches them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum ImplicitLod {
    /// An error, as the specification says.
    #[default]
    Error,
    /// They sample level 0, and need no uniform control flow.
    LevelZero,
}
