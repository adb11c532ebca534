use crate::kit::Editor;
use crate::sem::{BlockId, Function, Loop, Module, Stmt, StmtId, TypeId, Uses};
use crate::{Contract, Guarantees, Result, Transform};

/// Leaves no `continue` inside a `switch`, which FXC refuses (<https://crbug.com/42250349>), and no
/// `switch` with one body, which it drops (<https://crbug.com/tint/1188>).
///
/// ```wgsl
/// switch n { case 1 { continue; } default { a(); } }
/// switch n { default { b(); } }
/// // becomes
/// var continues: bool;
/// switch n { case 1 { continues = true; break; } default { a(); } }
/// if continues { continue; }
/// let selector = n;
/// loop { b(); continuing { break if true; } }
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct SimplifySwitches;

impl Transform for SimplifySwitches {
    type Output = ();

    fn name(&self) -> &'static str {
        "simplify_switches"
    }

    fn contract(&self) -> Contract {
        Contract::default().precedes(Guarantees::C_LOOPS)
    }

    fn apply(&self, module: &mut Module) -> Result {
        let may_switch = |_: &Module, function: &Function| function.uses().contains(Uses::SWITCH);
        Editor::edit_each(module, may_switch, |editor| {
            let switches = editor.find_stmts(|_, stmt| matches!(stmt, Stmt::Switch { .. }));
            // An inner `switch` leaves a `continue` for the one around it.
            for &switch in switches.iter().rev() {
                forward_continues(editor, switch);
            }
            for &switch in &switches {
                unwrap_lone_case(editor, switch);
            }
            editor.end_with_return();
            Ok(())
        })
    }
}

fn forward_continues(editor: &mut Editor, switch: StmtId) {
    let mut continues = Vec::new();
    let function = &editor.function;
    function.stmts.for_each_block(switch, |block| find_continues(function, block, &mut continues));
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

/// A loop's are its own, and an inner `switch` has none left.
fn find_continues(function: &Function, block: BlockId, found: &mut Vec<StmtId>) {
    for id in function.stmts.iter(block) {
        match function.stmts[id] {
            Stmt::Continue => found.push(id),
            Stmt::Loop(_) | Stmt::Switch { .. } => {}
            _ => function.stmts.for_each_block(id, |inner| find_continues(function, inner, found)),
        }
    }
}

fn unwrap_lone_case(editor: &mut Editor, switch: StmtId) {
    let Stmt::Switch { selector, cases } = editor[switch] else { return };
    let [only] = editor.function.stmts[cases] else { return };
    if editor.function.exprs.constant(selector).is_none() {
        editor.move_before(switch);
        editor.declare_let("selector", selector);
    }
    let [initializer, continuing] = [(); 2].map(|()| editor.function.stmts.add_block());
    let break_if = Some(editor.value(true));
    let once = Loop { initializer, condition: None, body: only.body, continuing, break_if };
    editor.function.stmts.replace(switch, Stmt::Loop(once));
}
