use super::enclose::enclose;
use crate::kit::Editor;
use crate::sem::{AddressSpace, Function, Module};
use crate::{Contract, Result, Transform};

/// Puts the parts of a long run of stores to buffers into loops of one turn. FXC's time grows faster
/// than the square of such a run, and a thousand stores take it most of a minute.
///
/// ```wgsl
/// out[0] = a; /* ... */ out[99] = b;
/// // becomes
/// for (var i = 0u; i < 1; i++) { out[0] = a; /* 31 more */ }
/// for (var i = 0u; i < 1; i++) { /* and so on */ }
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct GroupStores;

/// The stores in one loop. A run of two groups or fewer stays as it is.
const GROUP: usize = 32;

impl Transform for GroupStores {
    type Output = ();

    fn name(&self) -> &'static str {
        "group_stores"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        let is_long = |_: &Module, function: &Function| function.stmts.bound() > 2 * GROUP;
        Editor::edit_each(module, is_long, |editor| {
            let stores = editor.find_stores(|editor, target| {
                editor.ty(target).space() == Some(AddressSpace::Storage)
            });
            let stmts = &editor.function.stmts;
            let runs = stores.chunk_by(|&earlier, &later| stmts.next(earlier) == Some(later));
            let long_runs: Vec<_> = runs.filter(|run| run.len() > 2 * GROUP).collect();
            for group in long_runs.into_iter().flat_map(|run| run.chunks(GROUP)) {
                enclose(editor, group);
            }
            Ok(())
        })
    }
}
