use crate::kit::{Editor, Helpers, Root};
use crate::sem::{
    AddressSpace, ExprId, ExprKind, Function, Global, Module, Scalar, Stmt, TypeId, Uses,
};
use crate::{Contract, Result, Transform};

/// Reads a vector's component at a run-time index by selecting it.
///
/// ```wgsl
/// let x = v[i];
/// // becomes
/// let x = component(v, u32(i));
/// ```
///
/// FXC reads it by masks or by a dot product with a unit vector, and misfolds both. DXC 1.8 may
/// crash if the vector is in a `private` struct or array that has an initializer.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct SelectComponents {
    /// Whether to rewrite only what DXC may crash on.
    pub only_in_initialized: bool,
}

impl Transform for SelectComponents {
    type Output = ();

    fn name(&self) -> &'static str {
        "select_components"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        if self.only_in_initialized && !module.globals.values().any(is_initialized_aggregate) {
            return Ok(());
        }
        let has_several_invocations = |function: &Function| {
            function.entry_point.is_some_and(|entry| entry.fixed_workgroup_size() != Some([1; 3]))
        };
        let reads = Reads {
            only_in_initialized: self.only_in_initialized,
            is_workgroup_shared: module.functions.values().any(has_several_invocations),
        };
        let mut helpers = Helpers::default();
        let may_index =
            |_: &Module, function: &Function| function.uses().contains(Uses::DYNAMIC_INDEX);
        Editor::edit_each(module, may_index, |editor| {
            let updates = editor.find_stmts(|editor, stmt| {
                matches!(stmt, Stmt::Update { current, .. } if reads.parts_of(editor, current).is_some())
            });
            updates.into_iter().for_each(|stmt| editor.expand_update(stmt));
            reads.run_indices_first(editor);
            let is_read = |editor: &Editor, id| reads.parts_of(editor, id).is_some();
            for id in editor.find_using(Uses::DYNAMIC_INDEX, is_read) {
                let Some((vector, index)) = reads.parts_of(editor, id) else { continue };
                let ty = editor.ty(vector).store();
                let helper = helpers.get(editor.module, ty, |module| helper_for(module, ty))?;
                let index = editor.convert(index, Scalar::U32);
                editor.replace_with_call(id, helper, [vector, index]);
            }
            Ok(())
        })
    }
}

/// Which reads to rewrite.
struct Reads {
    only_in_initialized: bool,
    is_workgroup_shared: bool,
}

impl Reads {
    /// Memory is read after its indices have run, but an argument is read before the next one runs.
    fn run_indices_first(&self, editor: &mut Editor) {
        let effects = Uses::CALL | Uses::EFFECT;
        let may_be_written = |editor: &Editor, id| {
            self.parts_of(editor, id).is_some_and(|(vector, index)| {
                editor.ty(vector).is_reference()
                    && editor.function.exprs.uses_of(index).intersects(effects)
            })
        };
        editor.function.settle_uses();
        for hoisted in editor.hoist_using(effects, may_be_written) {
            editor.move_before(hoisted.stmt);
            editor.share(editor.function.exprs.unwrap_load(hoisted.expr));
        }
    }

    /// The vector and the run-time index, if an expression is a read to rewrite.
    fn parts_of(&self, editor: &Editor, id: ExprId) -> Option<(ExprId, ExprId)> {
        let exprs = &editor.function.exprs;
        let ExprKind::Index { base, index } = exprs[exprs.unwrap_load(id)].kind else {
            return None;
        };
        let is_component = !exprs.ty(id).is_reference()
            && exprs.ty(base).store().is_vector()
            && exprs.constant(index).is_none();
        let is_wanted = || match (Root::of(exprs, base), exprs.ty(base).space()) {
            (Some(Root::Global(variable)), _) if self.only_in_initialized => {
                is_initialized_aggregate(&editor.module.globals[variable])
            }
            _ if self.only_in_initialized => false,
            // A storage buffer has an address for each component.
            (_, Some(AddressSpace::Storage)) => false,
            // FXC cannot fold what invocations share, and may refuse a selected value as a race.
            (_, Some(AddressSpace::Workgroup)) => !self.is_workgroup_shared,
            _ => true,
        };
        (is_component && is_wanted()).then_some((base, index))
    }
}

fn is_initialized_aggregate(variable: &Global) -> bool {
    variable.initializer.is_some() && variable.ty.scalar().is_none()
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
