//! Finds what each entry point uses beyond standard WGSL, directly or not.

use std::collections::BTreeSet;

use smalt_resolver::sem::{self, ExprKind, FunctionId, NativeFeature, SubgroupMatrix, index_of};

/// It is empty for a standard module.
pub(super) struct NativeUses {
    of_function: Vec<Summary>,
}

#[derive(Clone, Default)]
struct Summary {
    features: BTreeSet<NativeFeature>,
    matrices: BTreeSet<SubgroupMatrix>,
}

/// No device has so many kinds of matrix, and a list without a limit would take quadratic time.
const MOST_MATRICES: usize = 256;

impl NativeUses {
    /// Each of `functions` must come after those that it calls.
    pub fn new(module: &sem::Module, functions: &[FunctionId]) -> NativeUses {
        if !module.may_be_native {
            return NativeUses { of_function: Vec::new() };
        }
        let mut of_function = vec![Summary::default(); module.functions.bound()];
        for &id in functions {
            let Summary { mut features, mut matrices } = Summary::default();
            module.visit_native_in_function(id, &mut |feature, _| _ = features.insert(feature));
            module.functions[id].walk_exprs(|_, expr| {
                matrices.extend(module.types.as_subgroup_matrix(expr.ty));
                match expr.kind {
                    ExprKind::Global(global) => {
                        let note = &mut |feature, _| _ = features.insert(feature);
                        module.visit_native_in_global(&module.globals[global], note);
                    }
                    ExprKind::Call { function, .. } => {
                        let callee = &of_function[index_of(function)];
                        features.extend(&callee.features);
                        matrices.extend(callee.matrices.iter().take(MOST_MATRICES));
                    }
                    _ => {}
                }
            });
            of_function[index_of(id)] = Summary { features, matrices };
        }
        NativeUses { of_function }
    }

    pub fn features(&self, entry_point: FunctionId) -> Vec<NativeFeature> {
        let summary = self.of_function.get(index_of(entry_point));
        summary.into_iter().flat_map(|summary| &summary.features).copied().collect()
    }

    pub fn matrices(&self, entry_point: FunctionId) -> Vec<SubgroupMatrix> {
        let summary = self.of_function.get(index_of(entry_point));
        summary.into_iter().flat_map(|summary| &summary.matrices).copied().collect()
    }
}
