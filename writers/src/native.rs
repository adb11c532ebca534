//! What the writers share for wgpu's and Dawn's extensions.

#[cfg(any(feature = "hlsl", feature = "msl", feature = "glsl"))]
use smalt_transforms::sem::{DepthMode, EarlyDepthTest, Stage};
use smalt_transforms::sem::{Module, NativeFeature};
use smalt_transforms::{Diagnostic, Result};

/// Refuses the first native feature of `module` that `language` lacks.
pub(crate) fn refuse_features(
    module: &Module,
    language: &str,
    lacks: impl Fn(NativeFeature) -> bool,
) -> Result {
    let lacking = module.native_features().into_iter().find(|&(feature, _)| lacks(feature));
    lacking.map_or(Ok(()), |(feature, span)| {
        Err(Diagnostic::error(span, format!("{language} does not have {}", feature.description())))
    })
}

/// What `@early_depth_test` promises of `frag_depth`, if every fragment shader promises the same.
/// They may share the struct that declares it, and leaving a promise out is always right.
#[cfg(any(feature = "hlsl", feature = "msl", feature = "glsl"))]
pub(crate) fn promised_depth_mode(module: &Module) -> Option<DepthMode> {
    let attributes = module.entry_points().filter_map(|(_, function)| function.entry_point);
    let mut tests = attributes
        .filter(|entry_point| entry_point.stage == Stage::Fragment)
        .map(|entry_point| entry_point.early_depth_test);
    match tests.next()?.filter(|&first| tests.all(|other| other == Some(first)))? {
        EarlyDepthTest::GreaterEqual => Some(DepthMode::Greater),
        EarlyDepthTest::LessEqual => Some(DepthMode::Less),
        _ => None,
    }
}
