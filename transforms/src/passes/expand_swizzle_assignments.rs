use crate::kit::Editor;
use crate::sem::{ExprId, ExprKind, Function, Module, Uses};
use crate::{Result, Transform};

/// Turns an assignment to a swizzle into one assignment for each component.
///
/// ```wgsl
/// v.zx = pair();
/// // becomes
/// let tmp = pair();
/// v.z = tmp.x;
/// v.x = tmp.y;
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct ExpandSwizzleAssignments;

impl Transform for ExpandSwizzleAssignments {
    type Output = ();

    fn name(&self) -> &'static str {
        "expand_swizzle_assignments"
    }

    fn apply(&self, module: &mut Module) -> Result {
        let may_assign = |_: &Module, it: &Function| it.uses().contains(Uses::SWIZZLE_ASSIGNMENT);
        Editor::edit_each(module, may_assign, |editor| {
            let assignments = editor.find_stores(|editor, target| {
                matches!(editor[target].kind, ExprKind::Swizzle { .. })
            });
            for stmt in assignments {
                let (target, value) = editor.expand_store(stmt);
                editor.share(target);
                editor.share(value);
                for position in 0..editor.ty(value).width().expect("a swizzle is a vector") {
                    let target = component(editor, target, position);
                    let value = editor.copy(value);
                    let value = editor.member(value, position);
                    editor.assign(target, value);
                }
                editor.remove(stmt);
            }
            Ok(())
        })
    }
}

/// A new reference to one component of a vector, or of a swizzle of one.
fn component(editor: &mut Editor, mut vector: ExprId, mut position: u32) -> ExprId {
    while let ExprKind::Swizzle { base, swizzle } = editor[vector].kind {
        (vector, position) = (base, swizzle.components()[position as usize].into());
    }
    let vector = editor.copy(vector);
    editor.member(vector, position)
}
