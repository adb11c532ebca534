use smalt_lang::sort;

use crate::kit::Editor;
use crate::sem::{ExprId, Exprs, Function, Module, index_of};
use crate::{Contract, Result, Transform};

/// Moves parts of a very deep expression into `let`s. Compilers that are built on Clang refuse
/// more than 256 nested brackets, and one level of WGSL can come to take six.
///
/// ```wgsl
/// let sum = a0 + a1 + /* ... */ + a59;
/// // becomes
/// let tmp = a0 + a1 + /* ... */ + a39;
/// let sum = tmp + a40 + /* ... */ + a59;
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct SplitDeepExpressions;

const DEEPEST: usize = Exprs::SHALLOW_LEVELS;

impl Transform for SplitDeepExpressions {
    type Output = ();

    fn name(&self) -> &'static str {
        "split_deep_expressions"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        let mut depths = Vec::new();
        let may_be_deep =
            |_: &Module, function: &Function| may_be_deep(&function.exprs, &mut depths);
        Editor::edit_each(module, may_be_deep, |editor| {
            let (function, mut cuts) = (&editor.function, Vec::new());
            function.stmts.walk(function.body, &mut |_, stmt| {
                stmt.exprs()
                    .for_each(|root| _ = depth_after_cuts(&function.exprs, root, &mut cuts));
            });
            if !cuts.is_empty() {
                sort::ascending(&mut cuts);
                editor.hoist(|_, id| cuts.binary_search(&id).is_ok());
            }
            Ok(())
        })
    }
}

/// One pass over the arena, which is much quicker than walking the trees. The resolver puts operands
/// first, and an operand that an edit has put later counts as deep.
fn may_be_deep(exprs: &Exprs, depths: &mut Vec<u8>) -> bool {
    if exprs.are_shallow() || exprs.bound() <= DEEPEST {
        return false;
    }
    depths.clear();
    depths.resize(exprs.bound(), u8::MAX);
    exprs.ids().any(|id| {
        let mut depth = 0;
        exprs.for_each_operand(id, |operand| depth = depth.max(depths[index_of(operand)]));
        depths[index_of(id)] = depth.saturating_add(1);
        usize::from(depth) >= DEEPEST
    })
}

/// How deep an expression is once the values in `cuts`, which this adds to, are names.
fn depth_after_cuts(exprs: &Exprs, id: ExprId, cuts: &mut Vec<ExprId>) -> usize {
    let mut depth = 0;
    exprs.for_each_operand(id, |operand| depth = depth.max(depth_after_cuts(exprs, operand, cuts)));
    if depth < DEEPEST || exprs.ty(id).view().is_some() {
        return depth + 1;
    }
    cuts.push(id);
    1
}
