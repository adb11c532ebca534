use rustc_hash::FxHashSet;

use crate::kit::{Editor, Root};
use crate::sem::{
    AddressSpace, ExprId, ExprKind, Exprs, Function, LocalId, LocalKind, Module, Stmt, StmtId, Uses,
};
use crate::{Contract, Guarantees, Result, Transform};

/// Copies a struct or array into a variable that was zeroed first, if its source can change.
///
/// ```wgsl
/// let old = cells;
/// draw(light);
/// // becomes
/// var old: array<i32, 2>;
/// old = cells;
/// var tmp: Light;
/// tmp = light;
/// draw(tmp);
/// ```
///
/// DXC 1.8 and 1.9 drop a copy whose destination is written only by that copy, so later writes to
/// the source show through it in the DXIL. A destination with two stores is kept.
#[derive(Clone, Copy, Debug, Default)]
pub struct ProtectCopies;

impl Transform for ProtectCopies {
    type Output = ();

    fn name(&self) -> &'static str {
        "protect_copies"
    }

    /// Sequencing makes copies of its own, so this comes after it.
    fn contract(&self) -> Contract {
        Contract::default().precedes(Guarantees::C_LOOPS)
    }

    fn apply(&self, module: &mut Module) -> Result {
        let may_copy = |_: &Module, function: &Function| function.uses().contains(Uses::COPY);
        Editor::edit_each(module, may_copy, |editor| {
            protect(editor);
            Ok(())
        })
    }
}

fn protect(editor: &mut Editor) {
    let (mut copies, variables) = endangered_copies(&editor.function);
    for stmt in variables {
        if let Stmt::Var { local, initializer: Some(value) } = editor[stmt] {
            copies.remove(&value);
            zero_then_assign(editor, stmt, local, value);
        }
    }
    if copies.is_empty() {
        return;
    }
    let mut turned = FxHashSet::default();
    for hoisted in editor.hoist_using(Uses::COPY, |_, id| copies.contains(&id)) {
        if let Stmt::Let { local, value } = editor[hoisted.stmt] {
            turned.insert(local);
            editor.function.locals[local].kind = LocalKind::Var;
            zero_then_assign(editor, hoisted.stmt, local, value);
        }
    }
    // What named a `let` now loads the variable.
    for id in editor.function.exprs.ids() {
        if let ExprKind::Local(local) = editor[id].kind
            && turned.contains(&local)
            && !editor.ty(id).is_reference()
        {
            let value = editor.value(local);
            editor.replace(id, value);
        }
    }
}

fn zero_then_assign(editor: &mut Editor, declaration: StmtId, local: LocalId, value: ExprId) {
    editor.function.stmts.replace(declaration, Stmt::Var { local, initializer: None });
    editor.move_after(declaration);
    editor.assign(local, value);
}

/// The loads whose source may be written while the value lives, and the declarations of the
/// variables that one of them initializes.
///
/// Hoisting moves a load only to put it before a write, so each load that it moves is among them.
fn endangered_copies(function: &Function) -> (FxHashSet<ExprId>, Vec<StmtId>) {
    let exprs = &function.exprs;
    let written = written_locals(function);
    let is_own = |local: LocalId| function.locals[local].kind == LocalKind::Var;
    let (mut copies, mut variables) = (FxHashSet::default(), Vec::new());
    function.stmts.walk(function.body, &mut |id, stmt| {
        for root in stmt.exprs() {
            exprs.walk_using(root, Uses::COPY, &mut |copy, _| {
                let is_endangered = match (source_of(exprs, copy), *stmt) {
                    (None, _) => false,
                    // The target has been written before.
                    (_, Stmt::Assign { value, .. }) if value == copy => false,
                    // A function's own variable ends with the call.
                    (Some(Root::Local(local)), Stmt::Return(_)) if root == copy => !is_own(local),
                    (Some(Root::Local(local)), _) => !is_own(local) || written.contains(&local),
                    (Some(Root::Global(_)), _) => true,
                };
                if is_endangered {
                    copies.insert(copy);
                    if matches!(stmt, Stmt::Var { .. }) && root == copy {
                        variables.push(id);
                    }
                }
            });
        }
    });
    (copies, variables)
}

/// The variable or pointer that an expression copies a struct or array from.
fn source_of(exprs: &Exprs, id: ExprId) -> Option<Root> {
    let ExprKind::Load(from) = exprs[id].kind else { return None };
    let is_own_memory =
        matches!(exprs.ty(from).space(), Some(AddressSpace::Function | AddressSpace::Private));
    Root::of(exprs, from).filter(|_| is_own_memory && exprs.ty(id).scalar().is_none())
}

/// The structs and arrays that are stored to after their declaration, or that a pointer is taken to.
fn written_locals(function: &Function) -> FxHashSet<LocalId> {
    let exprs = &function.exprs;
    let targets = function.stmts.all().filter_map(|(_, stmt)| stmt.target(exprs));
    let pointed_to = exprs.iter().filter_map(|(_, expr)| match expr.kind {
        ExprKind::AddressOf(place) => Some(place),
        _ => None,
    });
    let local_of = |place| match Root::of(exprs, place)? {
        Root::Local(local) if function.locals[local].ty.scalar().is_none() => Some(local),
        _ => None,
    };
    targets.chain(pointed_to).filter_map(local_of).collect()
}
