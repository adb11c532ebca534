use crate::kit::{CallGraph, Editor, Root};
use crate::sem::{
    AddressSpace, ExprId, ExprKind, Exprs, Function, Global, Module, Stmt, Uses, index_of,
};
use crate::{Contract, Result, Transform};

/// Sets a `private` variable at the start of each entry point, in place of its initializer, if a
/// struct or array may be copied into it.
///
/// ```wgsl
/// var<private> light = Light(1, 2);
/// fn main() { light = other; }
/// // becomes
/// var<private> light: Light;
/// fn main() { light = Light(1, 2); light = other; }
/// ```
///
/// Where a `static` variable is copied into once, DXC forgets its initializer and reads the source
/// of that copy, even before the copy has run. Overrides must have been substituted.
#[derive(Clone, Copy, Debug, Default)]
pub struct InitializeOnEntry;

impl Transform for InitializeOnEntry {
    type Output = ();

    fn name(&self) -> &'static str {
        "initialize_on_entry"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        let may_need =
            |global: &Global| global.space == AddressSpace::Private && global.ty.scalar().is_none();
        if !module.globals.values().any(may_need) {
            return Ok(());
        }
        let mut is_copied_into = vec![false; module.globals.bound()];
        for function in
            module.functions.values().filter(|function| function.uses().contains(Uses::GLOBAL))
        {
            find_copies(function, &mut is_copied_into);
        }
        if !is_copied_into.contains(&true) {
            return Ok(());
        }
        let mut values = vec![None; module.globals.bound()];
        for (id, global) in
            module.globals.iter_mut().filter(|(id, _)| is_copied_into[index_of(*id)])
        {
            values[index_of(id)] = match global.initializer {
                Some(value) => module.exprs.constant(value).inspect(|_| global.initializer = None),
                None => Some(module.constants.zero(global.ty)),
            };
        }

        let mut calls = CallGraph::new(module);
        for id in module.entry_points().map(|(id, _)| id).collect::<Vec<_>>() {
            Editor::edit(module, id, |editor| {
                editor.move_to_start(editor.function.body);
                for global in calls.globals_reached(id) {
                    if let Some(value) = values[index_of(global)] {
                        editor.assign(global, value);
                    }
                }
            });
        }
        Ok(())
    }
}

/// Marks the variables that `function` assigns a struct or array in, or takes a pointer to one in.
fn find_copies(function: &Function, is_copied_into: &mut [bool]) {
    let exprs = &function.exprs;
    let mut mark = |place| {
        if let Some(Root::Global(global)) = private_composite(exprs, place) {
            is_copied_into[index_of(global)] = true;
        }
    };
    function.stmts.walk(function.body, &mut |_, stmt| {
        if let Stmt::Assign { target, .. } = *stmt {
            mark(target);
        }
    });
    function.walk_exprs_using(Uses::POINTER, |_, expr| {
        if let ExprKind::AddressOf(place) = expr.kind {
            mark(place);
        }
    });
}

fn private_composite(exprs: &Exprs, place: ExprId) -> Option<Root> {
    let view = exprs.ty(place).view()?;
    let is_wanted = view.space == AddressSpace::Private && view.store.scalar().is_none();
    is_wanted.then(|| Root::of(exprs, place))?
}
