use crate::kit::{Editor, Helpers};
use crate::sem::{AddressSpace, ExprId, ExprKind, Exprs, Function, Module, Scalar, TypeId, Uses};
use crate::{Contract, Result, Transform};

/// Reads a vector's component at a run-time index by selecting it. FXC reads it by masks or by a
/// dot product with a unit vector. It misfolds both, and the product makes NaN of an infinity in
/// another component.
///
/// ```wgsl
/// let x = v[i];
/// // becomes
/// let x = component(v, u32(i));
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct SelectComponents;

impl Transform for SelectComponents {
    type Output = ();

    fn name(&self) -> &'static str {
        "select_components"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        let mut helpers = Helpers::default();
        let may_index =
            |_: &Module, function: &Function| function.uses().contains(Uses::DYNAMIC_INDEX);
        Editor::edit_each(module, may_index, |editor| {
            editor.function.settle_uses();
            run_indices_first(editor);
            let is_read = |editor: &Editor, id| parts_of(&editor.function.exprs, id).is_some();
            for id in editor.find_using(Uses::DYNAMIC_INDEX, is_read) {
                let Some((vector, index)) = parts_of(&editor.function.exprs, id) else { continue };
                let ty = editor.ty(vector).store();
                let helper = helpers.get(editor.module, ty, |module| helper_for(module, ty))?;
                let index = editor.convert(index, Scalar::U32);
                editor.replace_with_call(id, helper, [vector, index]);
            }
            Ok(())
        })
    }
}

/// Memory is read after its indices have run, but an argument is read before the next one runs.
fn run_indices_first(editor: &mut Editor) {
    let effects = Uses::CALL | Uses::EFFECT;
    let may_be_written = |editor: &Editor, id| {
        let exprs = &editor.function.exprs;
        parts_of(exprs, id).is_some_and(|(vector, index)| {
            exprs.ty(vector).is_reference() && exprs.uses_of(index).intersects(effects)
        })
    };
    for hoisted in editor.hoist_using(effects, may_be_written) {
        editor.move_before(hoisted.stmt);
        editor.share(editor.function.exprs.unwrap_load(hoisted.expr));
    }
}

/// The vector and the run-time index, if an expression is the value of such a component. A storage
/// buffer has an address for each component.
fn parts_of(exprs: &Exprs, id: ExprId) -> Option<(ExprId, ExprId)> {
    let ExprKind::Index { base, index } = exprs[exprs.unwrap_load(id)].kind else { return None };
    let is_wanted = !exprs.ty(id).is_reference()
        && exprs.ty(base).store().is_vector()
        && exprs.ty(base).space() != Some(AddressSpace::Storage)
        && exprs.constant(index).is_none();
    is_wanted.then_some((base, index))
}

fn helper_for(module: &Module, vector: TypeId) -> String {
    let last = vector.width().expect("it is a vector") - 1;
    let choice = (0..last).rev().fold(format!("v[{last}]"), |rest, position| {
        format!("select({rest}, v[{position}], i == {position})")
    });
    let scalar = TypeId::of(vector.scalar().expect("it is a vector"));
    let (v, t) = (module.type_name(vector), module.type_name(scalar));
    format!("fn component(v: {v}, i: u32) -> {t} {{ return {choice}; }}")
}
