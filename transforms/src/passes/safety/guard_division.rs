use crate::kit::{Editor, Helpers, Ranges};
use crate::sem::{
    BinaryOp, Builtin, ExprId, ExprKind, Function, Literal, Module, Stmt, TypeId, Uses,
};
use crate::{Contract, Result, Transform};

/// Divides by 1 where an integer divisor is 0, or where the quotient would overflow. That gives
/// WGSL's results: `x / 0` is `x`, the least `i32` over -1 is itself, and both remainders are 0.
///
/// ```wgsl
/// let q = unsigned / d;
/// let r = signed % e;
/// // becomes
/// let q = unsigned / max(d, 1);
/// let r = remainder(signed, e);
/// ```
///
/// A constant divisor needs no guard, unless it is -1.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct GuardDivision {
    /// Leaves alone a divisor that provably is positive, such as a counter that starts at 1.
    pub range_analysis: bool,
}

impl Default for GuardDivision {
    fn default() -> Self {
        GuardDivision { range_analysis: true }
    }
}

impl Transform for GuardDivision {
    type Output = ();

    fn name(&self) -> &'static str {
        "guard_division"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        let mut helpers = Helpers::default();
        let may_divide = |_: &Module, function: &Function| function.uses().contains(Uses::DIVISION);
        Editor::edit_each(module, may_divide, |editor| {
            let updates = editor.find_stmts(|editor, stmt| {
                matches!(stmt, Stmt::Update { op, value, .. } if is_unsafe(editor, op, value))
            });
            updates.into_iter().for_each(|stmt| editor.expand_update(stmt));
            let unsafe_divisor = |id: ExprId| match editor[id].kind {
                ExprKind::Binary { op, right, .. } => is_unsafe(editor, op, right).then_some(right),
                _ => None,
            };
            if editor.function.exprs.iter().all(|(id, _)| unsafe_divisor(id).is_none()) {
                return Ok(());
            }
            let divisions =
                Ranges::find(editor.module, &editor.function, Uses::DIVISION, |ranges, id| {
                    unsafe_divisor(id)
                        .is_some_and(|divisor| !self.range_analysis || ranges.of(divisor).min < 1)
                });
            divisions.into_iter().try_for_each(|id| guard(editor, &mut helpers, id))
        })
    }
}

fn is_unsafe(editor: &Editor, op: BinaryOp, divisor: ExprId) -> bool {
    let is_harmless = |constant| {
        let mut components = editor.module.constants.components(constant);
        components.all(|component| !matches!(component.as_integer(), Some(0 | -1)))
    };
    op.is_division()
        && editor.ty(divisor).is_integer()
        && !editor.function.exprs.constant(divisor).is_some_and(is_harmless)
}

fn guard(editor: &mut Editor, helpers: &mut Helpers<(BinaryOp, TypeId)>, id: ExprId) -> Result {
    let ExprKind::Binary { op, left, right } = editor[id].kind else { return Ok(()) };
    let ty = editor.ty(id);
    let scalar = ty.scalar().expect("the quotient is an integer");
    if !scalar.is_signed() {
        let one = editor.splat(editor.ty(right), Literal::small(scalar, 1));
        editor.wrap(right, |editor, right| editor.builtin(Builtin::Max, [right, one]));
        return Ok(());
    }
    let helper = helpers.get(editor.module, (op, ty), |module| signed_helper(module, op, ty))?;
    let args = [left, right].map(|operand| {
        if editor.ty(operand) == ty { operand } else { editor.construct(ty, [operand]) }
    });
    editor.replace_with_call(id, helper, args);
    Ok(())
}

fn signed_helper(module: &Module, op: BinaryOp, ty: TypeId) -> String {
    let t = module.type_name(ty);
    let most = i64::MAX >> (64 - ty.scalar().expect("the quotient is an integer").bits());
    // Not every target defines `%` on negative numbers.
    let (name, result) = match op {
        BinaryOp::Divide => ("divide", "a / divisor"),
        _ => ("remainder", "a - a / divisor * divisor"),
    };
    format!(
        "fn {name}(a: {t}, b: {t}) -> {t} {{
            let overflows = (a == {t}(-{most} - 1)) & (b == {t}(-1));
            let divisor = select(b, {t}(1), (b == {t}()) | overflows);
            return {result};
        }}"
    )
}
