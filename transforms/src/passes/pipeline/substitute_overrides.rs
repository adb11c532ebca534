use smalt_resolver::{OverrideValues, substitute_overrides};

use crate::sem::Module;
use crate::{Contract, Guarantees, Result, Transform};

/// Replaces each override with its value, and folds what that makes constant.
///
/// ```wgsl
/// override n = 4;
/// var<workgroup> data: array<f32, n * 2>;
/// // becomes
/// var<workgroup> data: array<f32, 8>;
/// ```
///
/// It makes the checks of pipeline creation, so it can fail.
#[derive(Clone, Copy, Debug)]
pub struct SubstituteOverrides<'a> {
    /// The pipeline's values. The other overrides take their defaults.
    pub values: &'a OverrideValues,
}

impl Transform for SubstituteOverrides<'_> {
    type Output = ();

    fn name(&self) -> &'static str {
        "substitute_overrides"
    }

    fn contract(&self) -> Contract {
        Contract::default().leaves(Guarantees::FIXED_SIZES)
    }

    fn apply(&self, module: &mut Module) -> Result {
        substitute_overrides(module, self.values)
    }
}
