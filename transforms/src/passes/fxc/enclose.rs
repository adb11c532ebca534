//! The loop of one turn, with which two passes keep FXC from working across stores.

use crate::kit::Editor;
use crate::sem::{Stmt, StmtId};

/// Moves neighbouring statements into a loop of one turn.
pub(super) fn enclose(editor: &mut Editor, stores: &[StmtId]) {
    // The loop is built apart, so that it has no place in the source. That keeps it rolled.
    let apart = editor.function.stmts.add_block();
    editor.move_to_end(apart);
    editor.for_range(0u32, 1, 1, |_, _| {});
    let stmts = &mut editor.function.stmts;
    let once = stmts.first(apart).expect("the loop is there");
    let Stmt::Loop(parts) = stmts[once] else { unreachable!("it is a loop") };
    stmts.relocate(once, stmts.block_of(stores[0]), Some(stores[0]));
    stores.iter().for_each(|&store| stmts.relocate(store, parts.body, None));
}
