//! Finding the `break`s and `continue`s that leave some code, and giving them a nearer target.

use super::Editor;
use crate::sem::{BlockId, Loop, Stmt, StmtId, Stmts, TypeId};

/// The statements within `among` that are `jump`, a `break` or a `continue`, and that are for a
/// loop or `switch` around them all.
pub(crate) fn escaping(
    stmts: &Stmts,
    among: impl IntoIterator<Item = StmtId>,
    jump: Stmt,
) -> Vec<StmtId> {
    fn search(stmts: &Stmts, id: StmtId, jump: Stmt, found: &mut Vec<StmtId>) {
        match stmts[id] {
            stmt if stmt == jump => found.push(id),
            Stmt::Loop(_) => {}
            Stmt::Switch { .. } if jump == Stmt::Break => {}
            _ => stmts.for_each_block(id, |block| {
                stmts.iter(block).for_each(|inner| search(stmts, inner, jump, found));
            }),
        }
    }
    let mut found = Vec::new();
    among.into_iter().for_each(|id| search(stmts, id, jump, &mut found));
    found
}

/// Moves the statements of a loop's `body`, from the first that may `continue`, into a loop that
/// runs once. Gives the `continue`s, which now end that loop.
///
/// WGSL forbids a `continue` before a declaration that `continuing` uses, so all of those stay in
/// scope.
pub(crate) fn enclose_continues(editor: &mut Editor, body: BlockId) -> Vec<StmtId> {
    let stmts = &mut editor.function.stmts;
    let goes_on = |&id: &StmtId| escaping(stmts, [id], Stmt::Continue).is_empty();
    let moved: Vec<_> = stmts.iter(body).skip_while(goes_on).collect();
    if moved.is_empty() {
        return Vec::new();
    }
    let [initializer, once, continuing] = [(); 3].map(|()| stmts.add_block());
    moved.into_iter().for_each(|id| stmts.relocate(id, once, None));
    let breaks = escaping(stmts, stmts.iter(once), Stmt::Break);
    let continues = escaping(stmts, stmts.iter(once), Stmt::Continue);

    editor.move_to_end(body);
    let done = (!breaks.is_empty()).then(|| editor.declare_zeroed_var("done", TypeId::BOOL));
    let break_if = Some(editor.value(true));
    editor.emit(Stmt::Loop(Loop {
        initializer,
        condition: None,
        body: once,
        continuing,
        break_if,
    }));
    if let Some(done) = done {
        editor.if_then(done, |editor| editor.emit(Stmt::Break));
        for exit in breaks {
            editor.move_before(exit);
            editor.assign(done, true);
        }
    }
    continues
}
