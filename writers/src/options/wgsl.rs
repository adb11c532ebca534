//! The options that only WGSL output has.

/// What the host wants of the WGSL.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Options {
    /// Applies the checks that [`Safety`](smalt_transforms::Safety) asks for, as the other targets do.
    /// Overrides are then substituted.
    pub safety: bool,
    /// Makes the text as short as it can be. Entry points, overrides and resources keep their names.
    pub minify: bool,
    /// Rewrites what wgpu's own compiler, naga, does not accept.
    pub for_wgpu: bool,
}
