use smalt_lang::sort;

use crate::kit::Editor;
use crate::sem::{Count, ExprId, ExprKind, Function, Module, Uses};
use crate::{Contract, Result, Transform};

/// Indexes an array of one element with the constant 0. DXC 1.8 crashes on a dynamic index into
/// nested arrays of one element.
///
/// ```wgsl
/// let m = only[next()];
/// // becomes
/// let tmp = next();
/// let m = only[0];
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct IndexSingleElements;

impl Transform for IndexSingleElements {
    type Output = ();

    fn name(&self) -> &'static str {
        "index_single_elements"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        let may_index = |module: &Module, function: &Function| {
            function.uses().contains(Uses::DYNAMIC_INDEX)
                && function.exprs.ids().any(|id| needless_index(module, function, id).is_some())
        };
        Editor::edit_each(module, may_index, |editor| {
            let mut indices = find_indices(editor);
            indices.retain(|&index| {
                editor.function.exprs.uses_of(index).intersects(Uses::CALL | Uses::EFFECT)
            });
            sort::ascending(&mut indices);
            editor.hoist_using(Uses::DYNAMIC_INDEX, |_, id| indices.binary_search(&id).is_ok());
            for index in find_indices(editor) {
                let zero = editor.zero(editor.ty(index));
                editor.replace(index, zero);
            }
            Ok(())
        })
    }
}

fn find_indices(editor: &Editor) -> Vec<ExprId> {
    let mut indices = Vec::new();
    editor.function.walk_exprs_using(Uses::DYNAMIC_INDEX, |id, _| {
        indices.extend(needless_index(editor.module, &editor.function, id));
    });
    indices
}

#[inline]
fn needless_index(module: &Module, function: &Function, access: ExprId) -> Option<ExprId> {
    let exprs = &function.exprs;
    let ExprKind::Index { base, index } = exprs[access].kind else { return None };
    let (_, count) = module.types.indexed(exprs.ty(base).store())?;
    (count == Count::Fixed(1) && exprs.constant(index).is_none()).then_some(index)
}
