use crate::kit::{Editor, Ranges};
use crate::sem::{BinaryOp, Builtin, Function, Module, Scalar, Stmt, StmtId, TypeId, Uses};
use crate::{Budget, Contract, Result, Transform};

/// Ends every loop after 2⁶⁴ iterations. A driver may assume that loops end, and would otherwise
/// be free to remove the checks around one that does not.
///
/// ```wgsl
/// while busy() {}
/// // becomes
/// var fuel = vec2(0xffffffffu);
/// while busy() {
///     if all(fuel == vec2u()) { break; }
///     fuel -= vec2(u32(fuel.y == 0), 1);
/// }
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BoundLoops {
    /// Leaves alone a loop that provably ends: its counter moves towards its bound and cannot wrap.
    pub range_analysis: bool,
}

/// The nodes that bounding one loop adds.
const BOUND_COST: usize = 24;

impl Default for BoundLoops {
    fn default() -> Self {
        BoundLoops { range_analysis: true }
    }
}

impl Transform for BoundLoops {
    type Output = ();

    fn name(&self) -> &'static str {
        "bound_loops"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        let mut budget = Budget::for_module(module);
        let may_loop = |_: &Module, function: &Function| function.uses().contains(Uses::LOOP);
        Editor::edit_each(module, may_loop, |editor| {
            let mut loops = Vec::new();
            Ranges::walk(editor.module, &editor.function, &mut |_, id, ends| {
                if may_repeat(&editor.function, id) && !(ends && self.range_analysis) {
                    loops.push(id);
                }
            });
            budget.spend_on(
                BOUND_COST * loops.len(),
                editor.function.span,
                "bounding these loops",
            )?;
            loops.iter().for_each(|&id| bound(editor, id));
            if !loops.is_empty() {
                // A loop that only `return` could leave may now fall off the end of the function.
                editor.end_with_return();
            }
            Ok(())
        })
    }
}

/// Whether a statement is a loop that can reach its second iteration.
fn may_repeat(function: &Function, id: StmtId) -> bool {
    let Stmt::Loop(parts) = function.stmts[id] else { return false };
    let last = function.stmts.last(parts.body).map(|last| function.stmts[last]);
    function.uses().contains(Uses::CONTINUE) || !matches!(last, Some(Stmt::Break | Stmt::Return(_)))
}

fn bound(editor: &mut Editor, id: StmtId) {
    let Stmt::Loop(parts) = editor[id] else { return };
    let ty = TypeId::vector(2, Scalar::U32);
    editor.move_before(id);
    // Counting up hangs some of Intel's drivers (https://crbug.com/392088332).
    let full = editor.splat(ty, u32::MAX);
    let fuel = editor.declare_var("fuel", full);

    editor.move_to_start(parts.body);
    let zero = editor.zero(ty);
    let is_zero = editor.binary(fuel, BinaryOp::Equal, zero);
    let is_empty = editor.builtin(Builtin::All, [is_zero]);
    editor.if_then(is_empty, |editor| editor.emit(Stmt::Break));

    let low = editor.member(fuel, 1);
    let borrows = editor.binary(low, BinaryOp::Equal, 0u32);
    let borrow = editor.convert(borrows, Scalar::U32);
    let step = editor.construct(ty, (borrow, 1u32));
    editor.update(fuel, BinaryOp::Subtract, step);
}
