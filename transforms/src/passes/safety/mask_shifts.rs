use crate::kit::Editor;
use crate::sem::{BinaryOp, ExprId, ExprKind, Function, Module, Stmt, TypeId, Uses};
use crate::{Contract, Result, Transform};

/// Takes the count of each shift modulo the width of what is shifted, as WGSL does and its targets need not.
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

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        let may_shift = |_: &Module, function: &Function| function.uses().contains(Uses::SHIFT);
        Editor::edit_each(module, may_shift, |editor| {
            let mut counts = Vec::new();
            editor.function.walk_exprs_using(Uses::SHIFT, |_, expr| match expr.kind {
                ExprKind::Binary { op, right, .. } if op.is_shift() => {
                    counts.push((right, bits_of(expr.ty)))
                }
                _ => {}
            });
            if editor.function.uses().contains(Uses::UPDATE) {
                editor.function.stmts.walk(editor.function.body, &mut |_, &stmt| match stmt {
                    Stmt::Update { current, op, value } if op.is_shift() => {
                        counts.push((value, bits_of(editor.ty(current))))
                    }
                    _ => {}
                });
            }
            counts.retain(|&(count, bits)| !is_below(editor, count, bits));
            for (count, bits) in counts {
                let mask = editor.splat(editor.ty(count), bits - 1);
                editor.wrap(count, |editor, count| editor.binary(count, BinaryOp::And, mask));
            }
            Ok(())
        })
    }
}

fn bits_of(ty: TypeId) -> u32 {
    ty.scalar().expect("only integers are shifted").bits()
}

fn is_below(editor: &Editor, count: ExprId, bits: u32) -> bool {
    match editor[count].kind {
        ExprKind::Const { value, .. } => {
            editor.module.constants.components(value).all(|part| part.bits() < bits.into())
        }
        ExprKind::Binary { op: BinaryOp::And, right, .. } => is_below(editor, right, bits),
        ExprKind::Binary { op: BinaryOp::Remainder, right, .. } => {
            editor.integer(right).is_some_and(|divisor| (1..=bits.into()).contains(&divisor))
        }
        _ => false,
    }
}
