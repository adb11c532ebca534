use smalt_lang::sort;

use crate::sem::{FunctionId, Module, Reachable};
use crate::{Result, Transform};

/// Keeps one entry point, or all of them, and only the declarations that they reach.
///
/// ```wgsl
/// fn helper() {}                                      // removed
/// @fragment fn other() { helper(); }                  // removed
/// @compute @workgroup_size(1) fn main() {}            // kept, as the chosen entry point
/// ```
///
/// It runs first: an unused override needs no value, and an unused resource no binding.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct RemoveUnused {
    /// The only entry point to keep.
    pub entry_point: Option<FunctionId>,
}

impl RemoveUnused {
    /// The same result as a new module, copying only what is kept.
    pub fn extract(&self, module: &Module) -> Module {
        module.extract(&self.kept(module))
    }

    fn kept(&self, module: &Module) -> Reachable {
        match self.entry_point {
            Some(entry_point) => module.reachable([entry_point]),
            None => module.reachable(module.entry_points().map(|(id, _)| id)),
        }
    }
}

impl Transform for RemoveUnused {
    type Output = ();

    fn name(&self) -> &'static str {
        "remove_unused"
    }

    fn apply(&self, module: &mut Module) -> Result {
        let mut kept = self.kept(module);
        sort::ascending(&mut kept.functions);
        module.functions.retain(|id, _| kept.functions.binary_search(&id).is_ok());
        module.globals.retain(|id, _| kept.globals.binary_search(&id).is_ok());
        module.overrides.retain(|id, _| kept.overrides.binary_search(&id).is_ok());
        Ok(())
    }
}
