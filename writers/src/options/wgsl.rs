//! The options that only WGSL output has.

/// What the host wants of the WGSL.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Options {
    /// Applies the checks that [`Safety`](crate::Safety) asks for, as the other targets do.
    /// Overrides are then substituted.
    pub safety: bool,
}
