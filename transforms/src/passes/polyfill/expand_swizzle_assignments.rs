use smallvec::SmallVec;
use smalt_lang::sort;

use crate::kit::Editor;
use crate::sem::{ExprId, ExprKind, Function, Module, Uses};
use crate::{Contract, Result, Transform};

/// Turns an assignment to a swizzle into one for each component, or into one to the whole vector
/// if it names them all.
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

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        let may_assign =
            |_: &Module, function: &Function| function.uses().contains(Uses::SWIZZLE_ASSIGNMENT);
        Editor::edit_each(module, may_assign, |editor| {
            let assignments = editor.find_stores(|editor, target| {
                matches!(editor[target].kind, ExprKind::Swizzle { .. })
            });
            for stmt in assignments {
                let (target, value) = editor.expand_store(stmt);
                expand(editor, target, value);
                editor.remove(stmt);
            }
            Ok(())
        })
    }
}

fn expand(editor: &mut Editor, target: ExprId, value: ExprId) {
    let width = editor.ty(value).width().expect("a swizzle is a vector") as u8;
    let (mut vector, mut components) = (target, SmallVec::<[u8; 4]>::from_iter(0..width));
    while let ExprKind::Swizzle { base, swizzle } = editor[vector].kind {
        components
            .iter_mut()
            .for_each(|component| *component = swizzle.components()[usize::from(*component)]);
        vector = base;
    }
    if editor.ty(vector).store() == editor.ty(value) {
        let mut inverse = [0, 1, 2, 3];
        sort::by_key(&mut inverse[..components.len()], |&position| {
            components[usize::from(position)]
        });
        let reordered = editor.swizzle(value, &inverse[..components.len()]);
        editor.assign(vector, reordered);
        return;
    }
    editor.share(vector);
    editor.share(value);
    for (component, position) in components.into_iter().zip(0..) {
        let (vector, value) = (editor.copy(vector), editor.copy(value));
        let (target, value) =
            (editor.member(vector, component.into()), editor.member(value, position));
        editor.assign(target, value);
    }
}
