use crate::kit::{Editor, escaping};
use crate::sem::{BlockId, Function, Module, Stmt, StmtId, Stmts, TypeId, Uses};
use crate::{Contract, Guarantees, Result, Transform};

/// Moves each `continue` out of its `switch`. FXC refuses one there (<https://crbug.com/42250349>),
/// and Mesa 26.2's GLSL compiler skips a case that has one, if its `switch` is inside another.
///
/// ```wgsl
/// switch n { case 1 { continue; } default { a(); } }
/// // becomes
/// var continues: bool;
/// switch n { case 1 { continues = true; break; } default { a(); } }
/// if continues { continue; }
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ForwardContinues {
    /// Whether to leave alone a `switch` that has no other between it and its loop.
    pub only_nested: bool,
}

impl Transform for ForwardContinues {
    type Output = ();

    fn name(&self) -> &'static str {
        "forward_continues"
    }

    fn contract(&self) -> Contract {
        Contract::default().precedes(Guarantees::C_LOOPS)
    }

    fn apply(&self, module: &mut Module) -> Result {
        let may_need = |_: &Module, function: &Function| {
            function.uses().contains(Uses::SWITCH | Uses::CONTINUE)
        };
        Editor::edit_each(module, may_need, |editor| {
            let mut switches = Vec::new();
            self.find_switches(&editor.function.stmts, editor.function.body, false, &mut switches);
            if !switches.is_empty() {
                // An inner `switch` leaves a `continue` for the one around it.
                switches.into_iter().rev().for_each(|switch| forward_continues(editor, switch));
                editor.end_with_return();
            }
            Ok(())
        })
    }
}

impl ForwardContinues {
    /// Finds those to rewrite, outer ones first.
    fn find_switches(
        &self,
        stmts: &Stmts,
        block: BlockId,
        in_switch: bool,
        found: &mut Vec<StmtId>,
    ) {
        for id in stmts.iter(block) {
            let is_switch = matches!(stmts[id], Stmt::Switch { .. });
            if is_switch && (in_switch || !self.only_nested) {
                found.push(id);
            }
            let in_switch = is_switch || (in_switch && !matches!(stmts[id], Stmt::Loop(_)));
            stmts.for_each_block(id, |inner| self.find_switches(stmts, inner, in_switch, found));
        }
    }
}

fn forward_continues(editor: &mut Editor, switch: StmtId) {
    let continues = escaping(&editor.function.stmts, [switch], Stmt::Continue);
    if continues.is_empty() {
        return;
    }
    editor.move_before(switch);
    let flag = editor.declare_zeroed_var("continues", TypeId::BOOL);
    for stmt in continues {
        editor.move_before(stmt);
        editor.assign(flag, true);
        editor.function.stmts.replace(stmt, Stmt::Break);
    }
    editor.move_after(switch);
    editor.if_then(flag, |editor| editor.emit(Stmt::Continue));
}
