use rustc_hash::FxHashSet;

use crate::kit::{Editor, calls_any};
use crate::sem::{Builtin, ExprId, ExprKind, LocalId, Module, Stmt, Uses};
use crate::{Contract, Result, Transform};

/// Drops a `subgroupMin` or `subgroupMax` of the result of another, which is the same in every lane
/// already. It crashes AMD drivers for Windows before 31.0.22000 (<https://crbug.com/508265321>).
///
/// ```wgsl
/// let top = subgroupMin(subgroupMax(x));
/// // becomes
/// let top = subgroupMax(x);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct CollapseSubgroupMinMax;

impl Transform for CollapseSubgroupMinMax {
    type Output = ();

    fn name(&self) -> &'static str {
        "collapse_subgroup_min_max"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        Editor::edit_each(
            module,
            |_, function| calls_any(&EXTREMES)(function),
            |editor| {
                let mut extremes = FxHashSet::default();
                editor.function.stmts.walk(editor.function.body, &mut |_, stmt| {
                    if let Stmt::Let { local, value } = *stmt
                        && is_extreme(editor, &extremes, value)
                    {
                        extremes.insert(local);
                    }
                });
                for call in editor.find_using(Uses::BUILTIN, is_reduction) {
                    let argument = editor.operands(call)[0];
                    if is_extreme(editor, &extremes, argument) {
                        editor.replace(call, argument);
                    }
                }
                Ok(())
            },
        )
    }
}

const EXTREMES: [Builtin; 2] = [Builtin::SubgroupMin, Builtin::SubgroupMax];

fn is_reduction(editor: &Editor, id: ExprId) -> bool {
    editor.called_builtin(id).is_some_and(|builtin| EXTREMES.contains(&builtin))
}

/// Whether a value is such a call, or one of the `lets` that hold the result of one.
fn is_extreme(editor: &Editor, lets: &FxHashSet<LocalId>, id: ExprId) -> bool {
    is_reduction(editor, id)
        || matches!(editor[id].kind, ExprKind::Local(local) if lets.contains(&local))
}
