use crate::kit::Editor;
use crate::sem::{Function, Loop, Module, Stmt, StmtId, Uses};
use crate::{Contract, ForwardContinues, Guarantees, Result, Transform};

/// Leaves no `switch` with one body, which FXC drops (<https://crbug.com/tint/1188>), and with
/// [`ForwardContinues`] no `continue` inside a `switch`.
///
/// ```wgsl
/// switch n { default { b(); } }
/// // becomes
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
        ForwardContinues { only_nested: false }.apply(module)?;
        let may_switch = |_: &Module, function: &Function| function.uses().contains(Uses::SWITCH);
        Editor::edit_each(module, may_switch, |editor| {
            let switches = editor.find_stmts(|_, stmt| matches!(stmt, Stmt::Switch { .. }));
            for &switch in &switches {
                unwrap_lone_case(editor, switch);
            }
            editor.end_with_return();
            Ok(())
        })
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
