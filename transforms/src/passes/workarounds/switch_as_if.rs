use crate::kit::{Editor, escaping};
use crate::sem::{
    BinaryOp, Case, ConstId, ExprId, Function, LocalId, Module, Selector, Stmt, StmtId, Stmts,
    UnaryOp, Uses,
};
use crate::{Contract, Result, Transform};

/// Picks the case of a `switch` by a row of `if`s. Imagination GPUs get a `switch` wrong if its cases
/// span a large range (<https://crbug.com/443906252>). FXC loses a store to workgroup memory that is
/// not in the first case or the default, and may take the wrong case for a selector that it knows.
///
/// ```wgsl
/// switch n { case 1, 9000 { a(); } default { b(); } }
/// // becomes
/// let selector = n;
/// if (selector == 1) | (selector == 9000) { a(); }
/// if !((selector == 1) | (selector == 9000)) { b(); }
/// ```
///
/// If a case has a `break` before its end, the row is in a `switch 0`, for that to leave.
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
            // It no longer shows that one of the cases runs.
            editor.end_with_return();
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
        let (mut default, mut named) = (None, Vec::new());
        for position in 0..editor.function.stmts[cases].len() {
            let case = editor.function.stmts[cases][position];
            match constants_of(&editor.function.stmts, case) {
                Some(constants) => {
                    emit_case(editor, case, |editor| is_among(editor, value, &constants));
                    named.extend(constants);
                }
                None => default = Some(case),
            }
        }
        emit_case(editor, default.expect("a switch has a default"), |editor| {
            let is_named = is_among(editor, value, &named);
            editor.unary(UnaryOp::Not, is_named)
        });
    });
    let stmts = &editor.function.stmts;
    let has_break = !escaping(stmts, stmts.iter(row), Stmt::Break).is_empty();
    let replacement = if has_break {
        let cases = editor.function.stmts.add_cases([(&[Selector::Default][..], row)]);
        Stmt::Switch { selector: editor.expr(0), cases }
    } else {
        Stmt::Block(row)
    };
    editor.function.stmts.replace(switch, replacement);
}

/// What selects a case, unless it is the default.
fn constants_of(stmts: &Stmts, case: Case) -> Option<Vec<ConstId>> {
    let constant = |selector: &Selector| match *selector {
        Selector::Value(constant) => Some(constant),
        Selector::Default => None,
    };
    stmts.selectors(case).iter().map(constant).collect()
}

fn emit_case(editor: &mut Editor, case: Case, condition: impl FnOnce(&mut Editor) -> ExprId) {
    let stmts = &mut editor.function.stmts;
    if let Some(last) = stmts.last(case.body).filter(|&last| stmts[last] == Stmt::Break) {
        stmts.remove(last);
    }
    if !stmts.is_empty(case.body) {
        let reject = stmts.add_block();
        let condition = condition(editor);
        editor.emit(Stmt::If { condition, accept: case.body, reject });
    }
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
