use crate::kit::Editor;
use crate::sem::{BlockId, Function, Module, Stmt, StmtId, Stmts, TypeId};
use crate::{Contract, Result, Transform};

/// Cuts a long chain of `else if` into short ones that follow each other. FXC counts each link as a
/// level of nesting, and allows 64 (<https://github.com/gpuweb/gpuweb/issues/3527>).
///
/// ```wgsl
/// if a { .. } /* 7 more */ else if i { .. } else { .. }
/// // becomes
/// var undecided: bool;
/// if a { .. } /* 7 more */ else { undecided = true; }
/// if undecided { undecided = false; if i { .. } else { .. } }
/// ```
///
/// It must come before the transforms that put statements in front of a condition.
#[derive(Clone, Copy, Debug, Default)]
pub struct FlattenElseChains;

/// The most conditions in one chain.
const LONGEST_CHAIN: usize = 8;

impl Transform for FlattenElseChains {
    type Output = ();

    fn name(&self) -> &'static str {
        "flatten_else_chains"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        let may_chain = |_: &Module, function: &Function| function.stmts.bound() > LONGEST_CHAIN;
        Editor::edit_each(module, may_chain, |editor| {
            // Each cut ends a chain, so the links that come later start no long one.
            for first in editor.find_stmts(|_, stmt| matches!(stmt, Stmt::If { .. })) {
                flatten(editor, first);
            }
            editor.end_with_return();
            Ok(())
        })
    }
}

fn flatten(editor: &mut Editor, first: StmtId) {
    let Some(mut cut) = find_cut(&editor.function.stmts, first) else { return };
    editor.move_before(first);
    let undecided = editor.declare_zeroed_var("undecided", TypeId::BOOL);
    editor.move_after(first);
    loop {
        let (otherwise, rest) = cut;
        let [accept, reject] = [(); 2].map(|()| editor.function.stmts.add_block());
        let condition = editor.value(undecided);
        editor.emit(Stmt::If { condition, accept, reject });
        editor.in_block(accept, |editor| editor.assign(undecided, false));
        editor.function.stmts.relocate(rest, accept, None);
        editor.in_block(otherwise, |editor| editor.assign(undecided, true));
        match find_cut(&editor.function.stmts, rest) {
            Some(next) => cut = next,
            None => return,
        }
    }
}

/// The `else` block that holds the first link too many, and that link.
fn find_cut(stmts: &Stmts, first: StmtId) -> Option<(BlockId, StmtId)> {
    let next_link = |link: StmtId| match stmts[link] {
        Stmt::If { reject, .. } => {
            stmts.only(reject).filter(|&only| matches!(stmts[only], Stmt::If { .. }))
        }
        _ => None,
    };
    let link = std::iter::successors(Some(first), |&link| next_link(link)).nth(LONGEST_CHAIN)?;
    Some((stmts.block_of(link), link))
}
