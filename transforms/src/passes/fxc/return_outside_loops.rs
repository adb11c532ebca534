use crate::kit::Editor;
use crate::passes::control_flow::merge_returns;
use crate::sem::{BlockId, Function, Module, Stmt, Uses};
use crate::{Contract, Result, Transform};

/// Does as [`MergeReturns`](crate::MergeReturns) to each called function that returns from a loop
/// within a loop. FXC may go on to run what follows those loops. What later becomes a loop of one
/// turn counts too: a `switch`, and a body that may `continue`.
///
/// ```wgsl
/// fn find() { loop { loop { return; } } note(); }
/// // becomes
/// fn find() {
///     var has_returned = false;
///     switch 0 { default {
///         loop { loop { has_returned = true; break; } if has_returned { break; } }
///         if has_returned { break; }
///         note();
///     } }
/// }
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct ReturnOutsideLoops;

impl Transform for ReturnOutsideLoops {
    type Output = ();

    fn name(&self) -> &'static str {
        "return_outside_loops"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        let is_at_risk = |_: &Module, function: &Function| {
            function.entry_point.is_none()
                && function.uses().intersects(Uses::LOOP | Uses::SWITCH)
                && returns_from_depth(function, function.body, 0)
        };
        Editor::edit_each(module, is_at_risk, |editor| {
            merge_returns(editor);
            Ok(())
        })
    }
}

/// Whether a block that is inside so many `loops` has a `return` that is inside two.
fn returns_from_depth(function: &Function, block: BlockId, loops: usize) -> bool {
    let stmts = &function.stmts;
    stmts.iter(block).any(|id| {
        let mut found = loops >= 2 && matches!(stmts[id], Stmt::Return(_));
        let inner_loops = loops + loops_for(function, stmts[id]);
        stmts.for_each_block(id, |inner| found |= returns_from_depth(function, inner, inner_loops));
        found
    })
}

/// How many loops FXC may see around what is inside a statement.
fn loops_for(function: &Function, stmt: Stmt) -> usize {
    match stmt {
        Stmt::Loop(_) => 1 + usize::from(function.uses().contains(Uses::CONTINUE)),
        Stmt::Switch { .. } => 1,
        _ => 0,
    }
}
