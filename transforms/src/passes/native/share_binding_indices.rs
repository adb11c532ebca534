use smalt_lang::sort;

use crate::kit::Editor;
use crate::sem::{ExprId, ExprKind, Module, Uses};
use crate::{Contract, Result, Transform};

/// Gives each computed index into a binding array a `let`. Other transforms repeat a texture or a
/// buffer to ask for its size, and an index must run once.
///
/// ```wgsl
/// let texel = textureLoad(textures[next()], at, 0);
/// // becomes
/// let tmp = next();
/// let texel = textureLoad(textures[tmp], at, 0);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct ShareBindingIndices;

impl Transform for ShareBindingIndices {
    type Output = ();

    fn name(&self) -> &'static str {
        "share_binding_indices"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        if !module.has_binding_arrays() {
            return Ok(());
        }
        let indexes = Uses::DYNAMIC_INDEX | Uses::GLOBAL;
        Editor::edit_each(
            module,
            |_, function| function.uses().contains(indexes),
            |editor| {
                let mut indices: Vec<_> = (editor.function.exprs.ids())
                    .filter_map(|id| computed_index(editor, id))
                    .collect();
                sort::ascending(&mut indices);
                if !indices.is_empty() {
                    editor.hoist(|_, id| indices.binary_search(&id).is_ok());
                }
                Ok(())
            },
        )
    }
}

fn computed_index(editor: &Editor, id: ExprId) -> Option<ExprId> {
    let ExprKind::Index { base, index } = editor[id].kind else { return None };
    let is_array = editor.module.types.is_binding_array(editor.ty(base).store());
    (is_array && !editor.is_free_to_copy(index)).then_some(index)
}
