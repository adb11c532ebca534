use crate::kit::Editor;
use crate::sem::{BinaryOp, ExprId, ExprKind, Module, Scalar};
use crate::{Contract, Result, Transform};

/// Tests an unsigned integer for zero by `<`. Samsung Xclipse drivers before version 25 misoptimise
/// `== 0` beside bit operations and `select` (<https://crbug.com/543420711>).
///
/// ```wgsl
/// let is_clear = (flags & 4) == 0;
/// // becomes
/// let is_clear = (flags & 4) < 1;
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct NoUnsignedEqualsZero;

impl Transform for NoUnsignedEqualsZero {
    type Output = ();

    fn name(&self) -> &'static str {
        "no_unsigned_equals_zero"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        Editor::edit_each(
            module,
            |_, _| true,
            |editor| {
                for test in editor.find(|editor, id| compared_with_zero(editor, id).is_some()) {
                    let Some(value) = compared_with_zero(editor, test) else { continue };
                    let one = editor.splat(editor.ty(value), 1u32);
                    let is_below_one = editor.binary(value, BinaryOp::Less, one);
                    editor.replace(test, is_below_one);
                }
                Ok(())
            },
        )
    }
}

fn compared_with_zero(editor: &Editor, id: ExprId) -> Option<ExprId> {
    let ExprKind::Binary { op: BinaryOp::Equal, left, right } = editor[id].kind else {
        return None;
    };
    let value = match (editor.is_zero(left), editor.is_zero(right)) {
        (_, true) => left,
        (true, _) => right,
        _ => return None,
    };
    (editor.ty(value).scalar() == Some(Scalar::U32)).then_some(value)
}
