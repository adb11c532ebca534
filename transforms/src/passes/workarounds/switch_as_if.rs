use crate::kit::Editor;
use crate::sem::{
    BinaryOp, ConstId, ExprId, Function, LocalId, Module, Selector, Stmt, StmtId, Uses,
};
use crate::{Contract, Result, Transform};

/// Picks the case of a `switch` by a row of `if`s. Imagination GPUs get a `switch` wrong if its cases
/// span a large range (<https://crbug.com/443906252>).
///
/// ```wgsl
/// switch n { case 1, 9000 { a(); } default { b(); } }
/// // becomes
/// let selector = n;
/// switch 0 { default { if (selector == 1) | (selector == 9000) { a(); break; } { b(); } } }
/// ```
///
/// The `switch` that is left has no cases, and gives `break` something to leave.
#[derive(Clone, Copy, Debug, Default)]
pub struct SwitchAsIf;

impl Transform for SwitchAsIf {
    type Output = ();

    fn name(&self) -> &'static str {
        "switch_as_if"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        let may_switch = |_: &Module, function: &Function| function.uses().contains(Uses::SWITCH);
        Editor::edit_each(module, may_switch, |editor| {
            let switches = editor.find_stmts(|editor, stmt| match stmt {
                Stmt::Switch { cases, .. } => editor.function.stmts[cases].len() > 1,
                _ => false,
            });
            switches.into_iter().for_each(|switch| rewrite(editor, switch));
            Ok(())
        })
    }
}

fn rewrite(editor: &mut Editor, switch: StmtId) {
    let Stmt::Switch { selector, cases } = editor[switch] else { return };
    editor.move_before(switch);
    let value = editor.declare_let("selector", selector);
    let row = editor.function.stmts.add_block();
    editor.in_block(row, |editor| {
        let mut default = None;
        for position in 0..editor.function.stmts[cases].len() {
            let case = editor.function.stmts[cases][position];
            let constant = |selector: &Selector| match *selector {
                Selector::Value(constant) => Some(constant),
                Selector::Default => None,
            };
            let constants: Option<Vec<_>> =
                editor.function.stmts.selectors(case).iter().map(constant).collect();
            let Some(constants) = constants else {
                default = Some(case.body);
                continue;
            };
            let condition = is_among(editor, value, &constants);
            let reject = editor.function.stmts.add_block();
            editor.emit(Stmt::If { condition, accept: case.body, reject });
            editor.in_block(case.body, |editor| editor.emit(Stmt::Break));
        }
        default.map(|body| editor.emit(Stmt::Block(body)))
    });
    let cases = editor.function.stmts.add_cases([(&[Selector::Default][..], row)]);
    let selector = editor.expr(0);
    editor.function.stmts.replace(switch, Stmt::Switch { selector, cases });
}

/// The tree is balanced, because a case can have thousands of selectors.
fn is_among(editor: &mut Editor, value: LocalId, constants: &[ConstId]) -> ExprId {
    if let [only] = *constants {
        return editor.binary(value, BinaryOp::Equal, only);
    }
    let (first, second) = constants.split_at(constants.len() / 2);
    let (first, second) = (is_among(editor, value, first), is_among(editor, value, second));
    editor.binary(first, BinaryOp::Or, second)
}
