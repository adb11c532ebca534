//! Removing dead code from a module that keeps its overrides.

use rustc_hash::FxHashSet;
use smalt_resolver::sem::Module;
use smalt_transforms::{Result, Transform};

/// Removes the functions and variables that no entry point reaches. A module with no entry point is
/// taken for a library, and loses nothing.
///
/// Every override stays, because it is an error for a pipeline to set one that is not declared.
pub(super) struct RemoveUnreached;

impl Transform for RemoveUnreached {
    type Output = ();

    fn name(&self) -> &'static str {
        "remove_unreached"
    }

    fn apply(&self, module: &mut Module) -> Result {
        if module.entry_points().next().is_some() {
            let kept = module.reachable(module.entry_points().map(|(id, _)| id));
            let functions: FxHashSet<_> = kept.functions.into_iter().collect();
            module.functions.retain(|id, _| functions.contains(&id));
            module.globals.retain(|id, _| kept.globals.binary_search(&id).is_ok());
        }
        Ok(())
    }
}
