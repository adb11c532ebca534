use crate::kit::{Editor, Hoisted};
use crate::sem::{AddressSpace, ExprId, ExprKind, Function, Module, Traits, TypeId, Uses, View};
use crate::{Contract, Result, Transform};

/// Passes a value that is or holds a matrix through a pointer to a copy. Qualcomm's drivers for
/// Android miscompile a matrix that is passed by value (<https://crbug.com/tint/2045>).
///
/// ```wgsl
/// fn apply(m: mat4x4f) -> vec4f { return m[3]; }
/// let origin = apply(a * b);
/// // becomes
/// fn apply(m_1: ptr<function, mat4x4f>) -> vec4f { let m = *m_1; return m[3]; }
/// var argument = a * b;
/// let origin = apply(&argument);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct MatricesByPointer;

impl Transform for MatricesByPointer {
    type Output = ();

    fn name(&self) -> &'static str {
        "matrices_by_pointer"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        Editor::edit_each(
            module,
            |_, function| function.entry_point.is_none(),
            |editor| {
                for param in editor.function.params.clone() {
                    let ty = editor.function.locals[param.local].ty;
                    if holds_matrix(editor.module, ty) {
                        let pointer = TypeId::pointer(View::new(AddressSpace::Function, ty));
                        editor.map_input(param.local, (pointer, param.io), |editor, pointer| {
                            let copy = editor.deref(pointer);
                            editor.value(copy)
                        });
                    }
                }
                Ok(())
            },
        )?;
        let may_call = |_: &Module, function: &Function| function.uses().contains(Uses::CALL);
        Editor::edit_each(module, may_call, |editor| {
            let calls = editor.hoist_using(Uses::CALL, passes_matrix);
            calls.into_iter().for_each(|call| pass_copies(editor, call));
            Ok(())
        })
    }
}

fn holds_matrix(module: &Module, ty: TypeId) -> bool {
    module.types.has(ty, Traits::HAS_MATRIX)
}

fn passes_matrix(editor: &Editor, id: ExprId) -> bool {
    matches!(editor[id].kind, ExprKind::Call { .. })
        && editor.operands(id).iter().any(|&arg| holds_matrix(editor.module, editor.ty(arg)))
}

fn pass_copies(editor: &mut Editor, Hoisted { stmt, expr }: Hoisted) {
    editor.move_before(stmt);
    for arg in editor.operands(expr) {
        if holds_matrix(editor.module, editor.ty(arg)) {
            editor.wrap(arg, |editor, value| {
                let copy = editor.declare_var("argument", value);
                editor.address_of(copy)
            });
        } else {
            editor.share(arg);
        }
    }
}
