use smalt_resolver::evaluate;

use crate::kit::Editor;
use crate::sem::{BinaryOp, ConstId, ExprId, ExprKind, Literal, Module, Stmt, index_of};
use crate::{Result, Transform};

/// Evaluates each operation whose operands are constants, and each use of a `let` that holds one.
/// Another transform that puts a constant in place of a variable leaves such operations.
///
/// ```wgsl
/// let fog = 0.0;
/// let is_foggy = fog * 2 > 0 && is_far();
/// // becomes
/// let fog = 0.0;
/// let is_foggy = false;
/// ```
///
/// What WGSL would call an error in a constant expression, such as a division by zero or an index
/// out of range, is left to run.
#[derive(Clone, Copy, Debug, Default)]
pub struct FoldConstants;

impl Transform for FoldConstants {
    type Output = ();

    fn name(&self) -> &'static str {
        "fold_constants"
    }

    fn apply(&self, module: &mut Module) -> Result {
        Editor::edit_each(
            module,
            |_, _| true,
            |editor| {
                let mut lets = vec![None; editor.function.locals.len()];
                for id in editor.find_stmts(|_, _| true) {
                    let stmt = editor[id];
                    match stmt {
                        // The condition may name a `let` of the loop, which has not been reached yet.
                        Stmt::Loop(_) => {}
                        _ => stmt.exprs().for_each(|root| fold(editor, &lets, root)),
                    }
                    if let Stmt::Let { local, value } = stmt {
                        lets[index_of(local)] = editor.function.exprs.constant(value);
                    }
                }
                for id in editor.find_stmts(|_, stmt| matches!(stmt, Stmt::Loop(_))) {
                    editor[id].exprs().for_each(|root| fold(editor, &lets, root));
                }
                Ok(())
            },
        )
    }
}

fn fold(editor: &mut Editor, lets: &[Option<ConstId>], id: ExprId) {
    let expr = editor[id];
    let operands = editor.operands(id);
    if let ExprKind::Index { base, index } = expr.kind {
        fold(editor, lets, base);
        fold_index(editor, lets, base, index);
    } else {
        operands.iter().for_each(|&operand| fold(editor, lets, operand));
    }
    let value = match expr.kind {
        ExprKind::Const { .. } => return,
        ExprKind::Local(local) => lets[index_of(local)],
        ExprKind::Binary { op, left, right } if op.is_short_circuit() => {
            let first = editor
                .function
                .exprs
                .constant(left)
                .and_then(|value| editor.module.constants.literal(value));
            match first {
                Some(first) if first == Literal::Bool(op == BinaryOp::LogicalOr) => {
                    editor.replace(id, left)
                }
                Some(_) => editor.replace(id, right),
                None => {}
            }
            return;
        }
        _ => evaluate(editor.module, &editor.function, id),
    };
    if let Some(value) = value {
        let constant = editor.expr(value);
        editor.replace(id, constant);
    }
}

/// A constant index must be in range, so one that is not stays as it was written.
fn fold_index(editor: &mut Editor, lets: &[Option<ConstId>], base: ExprId, index: ExprId) {
    let exprs = &editor.function.exprs;
    let mut can_be_constant = true;
    exprs.walk(index, &mut |_, expr| {
        can_be_constant &= !matches!(expr.kind, ExprKind::Load(_) | ExprKind::Call { .. });
    });
    if !can_be_constant {
        return fold(editor, lets, index);
    }
    let folded = editor.copy(index);
    fold(editor, lets, folded);
    let count = editor.module.types.part_count(editor.ty(base).store()).unwrap_or(u32::MAX);
    if editor.integer(folded).is_none_or(|value| (0..count.into()).contains(&value)) {
        editor.replace(index, folded);
    }
}
