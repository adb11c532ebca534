use crate::kit::Editor;
use crate::sem::{BlockId, Function, Module, Stmt, Stmts, TypeId};
use crate::{Contract, Result, Transform};

/// Adds a `return` to each function with a result that does not plainly end in one, for a compiler
/// that cannot see that its end is never reached.
///
/// ```wgsl
/// fn first() -> i32 { loop { if ready() { return 1; } } }
/// // becomes
/// fn first() -> i32 { loop { if ready() { return 1; } } return 0; }
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct EndWithReturn;

impl Transform for EndWithReturn {
    type Output = ();

    fn name(&self) -> &'static str {
        "end_with_return"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        let may_seem_to_end = |_: &Module, function: &Function| {
            function.result != TypeId::VOID && !ends_in_return(&function.stmts, function.body)
        };
        Editor::edit_each(module, may_seem_to_end, |editor| {
            editor.end_with_return();
            Ok(())
        })
    }
}

fn ends_in_return(stmts: &Stmts, block: BlockId) -> bool {
    stmts.last(block).is_some_and(|last| match stmts[last] {
        Stmt::If { accept, reject, .. } => {
            ends_in_return(stmts, accept) && ends_in_return(stmts, reject)
        }
        stmt => matches!(stmt, Stmt::Return(_)),
    })
}
