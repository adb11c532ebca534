use rustc_hash::FxHashSet;

use crate::kit::Editor;
use crate::sem::{ExprKind, Function, Module, Uses};
use crate::{Contract, Result, Transform};

/// Moves a call out of the arguments of another, if that takes more than scalars and vectors. FXC has
/// one place for such a parameter, so an inner call of the same function overwrites it. DXC's DXIL is
/// wrong too, if the argument is a part of what the inner call returns.
///
/// ```wgsl
/// fold(first, fold(second, 0));
/// // becomes
/// let tmp = fold(second, 0);
/// fold(first, tmp);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct HoistNestedCalls;

impl Transform for HoistNestedCalls {
    type Output = ();

    fn name(&self) -> &'static str {
        "hoist_nested_calls"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        let may_call = |_: &Module, function: &Function| function.uses().contains(Uses::CALL);
        Editor::edit_each(module, may_call, |editor| {
            let mut nested = FxHashSet::default();
            for call in editor.calls() {
                let args = editor.operands(call);
                if args.iter().all(|&arg| editor.ty(arg).width().is_some()) {
                    continue;
                }
                for arg in args {
                    editor.function.exprs.walk_using(arg, Uses::CALL, &mut |id, expr| {
                        if matches!(expr.kind, ExprKind::Call { .. }) {
                            nested.insert(id);
                        }
                    });
                }
            }
            if !nested.is_empty() {
                editor.hoist_using(Uses::CALL, |_, id| nested.contains(&id));
            }
            Ok(())
        })
    }
}
