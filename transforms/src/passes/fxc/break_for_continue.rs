use crate::kit::{Editor, enclose_continues};
use crate::sem::{AddressSpace, Function, Module, Stmt, Uses};
use crate::{Contract, ForwardContinues, Guarantees, Result, Transform};

/// Leaves no `continue` in a module that has workgroup memory. FXC loses track of that memory at a
/// `continue`: it drops a store, reads an old value, or stops with an internal error.
///
/// ```wgsl
/// for (var i = 0; i < n; i++) { if skip(i) { continue; } tile[i] = 1; }
/// // becomes
/// for (var i = 0; i < n; i++) {
///     loop { if skip(i) { break; } tile[i] = 1; continuing { break if true; } }
/// }
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct BreakForContinue;

impl Transform for BreakForContinue {
    type Output = ();

    fn name(&self) -> &'static str {
        "break_for_continue"
    }

    fn contract(&self) -> Contract {
        Contract::default().precedes(Guarantees::C_LOOPS)
    }

    fn apply(&self, module: &mut Module) -> Result {
        if !module.globals.values().any(|global| global.space == AddressSpace::Workgroup) {
            return Ok(());
        }
        // Inside a `switch`, a `break` would leave only that.
        ForwardContinues::default().apply(module)?;
        let may_continue =
            |_: &Module, function: &Function| function.uses().contains(Uses::CONTINUE);
        Editor::edit_each(module, may_continue, |editor| {
            for id in editor.find_stmts(|_, stmt| matches!(stmt, Stmt::Loop(_))) {
                let Stmt::Loop(parts) = editor[id] else { continue };
                for jump in enclose_continues(editor, parts.body) {
                    editor.function.stmts.replace(jump, Stmt::Break);
                }
            }
            editor.end_with_return();
            Ok(())
        })
    }
}
