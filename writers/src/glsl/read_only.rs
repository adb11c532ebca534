//! Deciding whether buffers can safely be declared `readonly`.
//!
//! Mesa 26.2 takes a copy out of a `readonly` buffer for something that it may reorder. If the copy
//! goes to another buffer, Mesa lifts that store out of its loop, or drops it as a repeat.

use smalt_transforms::kit::Root;
use smalt_transforms::sem::{
    Access, AddressSpace, Builtin, ExprId, ExprKind, Exprs, Function, LocalKind, Module, Stmt,
    index_of,
};

/// Whether no value can get from a read-only buffer to another buffer by copies alone.
pub(super) fn may_mark_buffers_read_only(module: &Module) -> bool {
    let has_buffer = |access| {
        let mut globals = module.globals.values();
        globals.any(|global| global.space == AddressSpace::Storage && global.access == access)
    };
    !has_buffer(Access::Read)
        || !has_buffer(Access::ReadWrite)
        || module.functions.values().all(stores_only_computed_values)
}

fn stores_only_computed_values(function: &Function) -> bool {
    let exprs = &function.exprs;
    let mut computed_locals = None;
    function.stmts.all().all(|(_, stmt)| match *stmt {
        Stmt::Assign { target, value }
            if exprs.ty(target).space() == Some(AddressSpace::Storage) =>
        {
            let locals = computed_locals.get_or_insert_with(|| find_computed_locals(function));
            is_computed(exprs, value, locals)
        }
        _ => true,
    })
}

/// For each local, whether it is only ever given computed values.
fn find_computed_locals(function: &Function) -> Vec<bool> {
    let exprs = &function.exprs;
    let locals = function.locals.values();
    let mut computed: Vec<_> = locals.map(|local| local.kind != LocalKind::Param).collect();
    let local_of = |reference| match Root::of(exprs, reference)? {
        Root::Local(local) => Some(local),
        Root::Global(_) => None,
    };
    for (_, stmt) in function.stmts.all() {
        let (local, value) = match *stmt {
            Stmt::Let { local, value } | Stmt::Var { local, initializer: Some(value) } => {
                (local, value)
            }
            Stmt::Assign { target, value } if let Some(local) = local_of(target) => (local, value),
            _ => continue,
        };
        computed[index_of(local)] &= is_computed(exprs, value, &[]);
    }
    for (_, expr) in exprs.iter() {
        if let ExprKind::AddressOf(reference) = expr.kind
            && let Some(local) = local_of(reference)
        {
            computed[index_of(local)] = false;
        }
    }
    computed
}

/// Whether a value is surely the result of some operation, and no copy.
fn is_computed(exprs: &Exprs, id: ExprId, computed_locals: &[bool]) -> bool {
    let is_computed = |operand| is_computed(exprs, operand, computed_locals);
    match exprs[id].kind {
        ExprKind::Const { .. } | ExprKind::Unary { .. } | ExprKind::Binary { .. } => true,
        ExprKind::Local(local) => computed_locals.get(index_of(local)) == Some(&true),
        ExprKind::Convert(operand) => exprs.ty(operand) != exprs.ty(id) || is_computed(operand),
        ExprKind::Load(base)
        | ExprKind::Member { base, .. }
        | ExprKind::Index { base, .. }
        | ExprKind::Swizzle { base, .. } => is_computed(base),
        ExprKind::Construct(parts)
        | ExprKind::Builtin { builtin: Builtin::Select | Builtin::Bitcast, args: parts } => {
            exprs[parts].iter().copied().all(is_computed)
        }
        ExprKind::Builtin { .. } => true,
        _ => false,
    }
}
