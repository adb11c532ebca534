use crate::kit::Editor;
use crate::sem::{BinaryOp, ExprId, ExprKind, Function, Module, Stmt, Uses};
use crate::{Result, Transform};

/// Takes the count of each shift modulo 32, as WGSL does and its targets need not.
///
/// ```wgsl
/// bits <<= n;
/// // becomes
/// bits <<= n & 31;
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct MaskShifts;

impl Transform for MaskShifts {
    type Output = ();

    fn name(&self) -> &'static str {
        "mask_shifts"
    }

    fn apply(&self, module: &mut Module) -> Result {
        let may_shift = |_: &Module, function: &Function| function.uses().contains(Uses::SHIFT);
        Editor::edit_each(module, may_shift, |editor| {
            let mut counts = Vec::new();
            editor.function.walk_exprs_using(Uses::SHIFT, |_, expr| match expr.kind {
                ExprKind::Binary { op, right, .. } if op.is_shift() => counts.push(right),
                _ => {}
            });
            if editor.function.uses().contains(Uses::UPDATE) {
                editor.function.stmts.walk(editor.function.body, &mut |_, &stmt| match stmt {
                    Stmt::Update { op, value, .. } if op.is_shift() => counts.push(value),
                    _ => {}
                });
            }
            counts.retain(|&count| !is_in_range(editor, count));
            for count in counts {
                let mask = editor.splat(editor.ty(count), 31u32);
                editor.wrap(count, |editor, count| editor.binary(count, BinaryOp::And, mask));
            }
            Ok(())
        })
    }
}

fn is_in_range(editor: &Editor, count: ExprId) -> bool {
    match editor[count].kind {
        ExprKind::Const { value, .. } => {
            editor.module.constants.components(value).all(|it| it.bits() < 32)
        }
        ExprKind::Binary { op: BinaryOp::And, right, .. } => is_in_range(editor, right),
        ExprKind::Binary { op: BinaryOp::Remainder, right, .. } => {
            matches!(editor.integer(right), Some(1..=32))
        }
        _ => false,
    }
}
