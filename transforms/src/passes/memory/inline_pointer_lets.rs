use crate::kit::Editor;
use crate::sem::{ExprId, ExprKind, Function, Module, Stmt, Traits, TypeId, Uses, index_of};
use crate::{Budget, Contract, Result, Transform};

/// Removes each `let` of a pointer, texture or sampler, and repeats its value at each use. The
/// indices still run once, where the `let` was.
///
/// ```wgsl
/// let p = &items[next()];
/// (*p).count += 1;
/// // becomes
/// let tmp = next();
/// items[tmp].count += 1;
/// ```
///
/// It also removes `*&` and `&*`, and statements that only drop a pointer or a handle.
#[derive(Clone, Copy, Debug, Default)]
pub struct InlinePointerLets;

impl Transform for InlinePointerLets {
    type Output = ();

    fn name(&self) -> &'static str {
        "inline_pointer_lets"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        let is_alias =
            |module: &Module, ty: TypeId| ty.is_pointer() || module.types.has(ty, Traits::HANDLE);
        let may_have_alias = |module: &Module, function: &Function| {
            function.uses().contains(Uses::DEREFERENCE)
                || function.stmts.all().any(|(_, stmt)| match *stmt {
                    Stmt::Let { value, .. } | Stmt::Evaluate(value) => {
                        let ty = function.exprs.ty(value);
                        ty.scalar().is_none() && is_alias(module, ty)
                    }
                    _ => false,
                })
        };
        let mut budget = Budget::for_module(module);
        Editor::edit_each(module, may_have_alias, |editor| {
            inline_lets(editor, &mut budget, &is_alias)
        })
    }
}

/// Inlines the `let`s of the pointer or handle types that `wanted` accepts.
pub(crate) fn inline_lets(
    editor: &mut Editor,
    budget: &mut Budget,
    wanted: &dyn Fn(&Module, TypeId) -> bool,
) -> Result {
    let mut values: Vec<Option<ExprId>> = Vec::new();
    let mut uses = Vec::new();
    let is_wanted = |editor: &Editor, stmt| match stmt {
        Stmt::Let { value, .. } | Stmt::Evaluate(value) => wanted(editor.module, editor.ty(value)),
        _ => false,
    };
    for stmt in editor.find_stmts(is_wanted) {
        if let Stmt::Let { value, .. } | Stmt::Evaluate(value) = editor[stmt] {
            // The value may name earlier `let`s, and its indices may be about to move.
            editor.function.exprs.walk(value, &mut |id, _| uses.push(id));
            uses.drain(..).try_for_each(|id| substitute(editor, budget, &values, id))?;
            editor.move_before(stmt);
            editor.share(value);
            editor.remove(stmt);
            if let Stmt::Let { local, .. } = editor[stmt] {
                values.resize(editor.function.locals.len(), None);
                values[index_of(local)] = Some(value);
            }
        }
    }
    let may_change = |editor: &Editor, id: ExprId| match editor[id].kind {
        ExprKind::Local(local) => matches!(values.get(index_of(local)), Some(Some(_))),
        kind => matches!(kind, ExprKind::Deref(_) | ExprKind::AddressOf(_)),
    };
    editor.find(may_change).into_iter().try_for_each(|id| substitute(editor, budget, &values, id))
}

/// Replaces the name of an inlined `let` with its value, and `*&e` or `&*e` with `e`.
fn substitute(
    editor: &mut Editor,
    budget: &mut Budget,
    values: &[Option<ExprId>],
    id: ExprId,
) -> Result {
    match editor[id].kind {
        ExprKind::Local(local) => {
            if let Some(&Some(value)) = values.get(index_of(local)) {
                let before = editor.function.exprs.bound();
                let copy = editor.copy(value);
                let (added, span) =
                    (editor.function.exprs.bound() - before, editor.function.exprs.span(id));
                budget.spend_on(added, span, "repeating this pointer at each of its uses")?;
                editor.replace(id, copy);
            }
        }
        ExprKind::Deref(inner) | ExprKind::AddressOf(inner) => {
            if let ExprKind::Deref(original) | ExprKind::AddressOf(original) = editor[inner].kind {
                editor.replace(id, original);
            }
        }
        _ => {}
    }
    Ok(())
}
