//! Which variable or parameter a texture, a sampler or a pointer to a whole variable stands for.

use smalt_resolver::sem::{
    AddressSpace, ExprId, ExprKind, Exprs, Function, GlobalId, Stmt, index_of,
};

#[derive(Clone, Copy)]
pub(super) enum Origin {
    Global(GlobalId),
    /// The parameter at this position.
    Param(usize),
}

/// The origins of one function's expressions.
pub(super) struct Origins<'a> {
    exprs: &'a Exprs,
    of_local: Vec<Option<Origin>>,
}

impl<'a> Origins<'a> {
    pub fn new(function: &'a Function) -> Self {
        let of_local = vec![None; function.locals.len()];
        let mut origins = Origins { exprs: &function.exprs, of_local };
        for (position, param) in function.params.iter().enumerate() {
            origins.of_local[index_of(param.local)] = Some(Origin::Param(position));
        }
        function.stmts.walk(function.body, &mut |_, stmt| {
            if let Stmt::Let { local, value } = *stmt {
                origins.of_local[index_of(local)] = origins.of(value);
            }
        });
        origins
    }

    pub fn of(&self, expr: ExprId) -> Option<Origin> {
        match self.exprs[expr].kind {
            ExprKind::Global(global) => Some(Origin::Global(global)),
            ExprKind::Local(local) => self.of_local[index_of(local)],
            // Every resource of a binding array counts as the array.
            ExprKind::Index { base, .. }
                if self.exprs.ty(base).space() == Some(AddressSpace::Handle) =>
            {
                self.of(base)
            }
            ExprKind::Load(inner) | ExprKind::AddressOf(inner) | ExprKind::Deref(inner) => {
                self.of(inner)
            }
            _ => None,
        }
    }
}
