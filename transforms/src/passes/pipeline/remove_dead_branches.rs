use crate::kit::Editor;
use crate::sem::{BlockId, ExprId, Function, Literal, Module, Selector, Stmt, StmtId};
use crate::{Result, Transform};

/// Removes the code that a constant condition keeps from running. Overrides and
/// [`FoldConstants`](crate::FoldConstants) leave such conditions.
///
/// ```wgsl
/// if false { fog(); } else { shade(); }
/// while false { step(); }
/// // becomes
/// { shade(); }
/// ```
///
/// [`RemoveUnused`](crate::RemoveUnused) then drops what only that code used.
#[derive(Clone, Copy, Debug, Default)]
pub struct RemoveDeadBranches;

impl Transform for RemoveDeadBranches {
    type Output = ();

    fn name(&self) -> &'static str {
        "remove_dead_branches"
    }

    fn apply(&self, module: &mut Module) -> Result {
        let may_have_one = |_: &Module, function: &Function| {
            function.stmts.all().any(|(_, &stmt)| has_constant_condition(function, stmt))
        };
        Editor::edit_each(module, may_have_one, |editor| {
            let decided = |editor: &Editor, stmt| has_constant_condition(&editor.function, stmt);
            editor.find_stmts(decided).into_iter().for_each(|id| prune(editor, id));
            Ok(())
        })
    }
}

fn has_constant_condition(function: &Function, stmt: Stmt) -> bool {
    let condition = match stmt {
        Stmt::If { condition, .. } | Stmt::Switch { selector: condition, .. } => Some(condition),
        Stmt::Loop(parts) => parts.condition,
        _ => None,
    };
    condition.is_some_and(|condition| function.exprs.constant(condition).is_some())
}

fn prune(editor: &mut Editor, id: StmtId) {
    match editor[id] {
        Stmt::If { condition, accept, reject } => {
            keep_only(editor, id, if is_true(editor, condition) { accept } else { reject });
        }
        Stmt::Loop(parts) if parts.condition.is_some_and(|test| !is_true(editor, test)) => {
            keep_only(editor, id, parts.initializer);
        }
        // The `switch` stays, since a `break` may leave it.
        Stmt::Switch { selector, cases } => {
            let stmts = &mut editor.function.stmts;
            let with =
                |wanted| stmts[cases].iter().find(|&&case| stmts.selectors(case).contains(&wanted));
            let value = editor.function.exprs.constant(selector).map(Selector::Value);
            if let Some(body) =
                value.and_then(with).or(with(Selector::Default)).map(|case| case.body)
            {
                let cases = stmts.add_cases([(&[Selector::Default][..], body)]);
                stmts.replace(id, Stmt::Switch { selector, cases });
            }
        }
        _ => {}
    }
}

fn keep_only(editor: &mut Editor, id: StmtId, block: BlockId) {
    if editor.function.stmts.is_empty(block) {
        editor.remove(id);
    } else {
        editor.function.stmts.replace(id, Stmt::Block(block));
    }
}

fn is_true(editor: &Editor, condition: ExprId) -> bool {
    let value = editor.function.exprs.constant(condition);
    value.and_then(|value| editor.module.constants.literal(value)) == Some(Literal::Bool(true))
}
