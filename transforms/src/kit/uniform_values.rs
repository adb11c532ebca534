//! Which values are plainly the same for every invocation of a draw or a dispatch.

use crate::sem::{AddressSpace, BuiltinTraits, ExprId, ExprKind, Exprs, Function, Stmt, index_of};

/// Knows the values of a function that come from constants, uniform buffers and immediate data
/// alone, directly or through `let`s.
pub struct UniformValues {
    is_uniform_local: Vec<bool>,
}

impl UniformValues {
    /// Reads the `let`s of a function.
    pub fn new(function: &Function) -> UniformValues {
        let mut known = UniformValues { is_uniform_local: vec![false; function.locals.len()] };
        function.stmts.walk(function.body, &mut |_, stmt| {
            if let Stmt::Let { local, value } = *stmt {
                known.is_uniform_local[index_of(local)] = known.contains(&function.exprs, value);
            }
        });
        known
    }

    /// Whether an expression of that function is such a value.
    pub fn contains(&self, exprs: &Exprs, root: ExprId) -> bool {
        let mut is_uniform = true;
        exprs.walk(root, &mut |_, expr| {
            is_uniform &= match expr.kind {
                ExprKind::Local(local) => self.is_uniform_local[index_of(local)],
                ExprKind::Global(_) => {
                    matches!(expr.ty.space(), Some(AddressSpace::Uniform | AddressSpace::Immediate))
                }
                ExprKind::Builtin { builtin, .. } => builtin.is(BuiltinTraits::CONST),
                ExprKind::Call { .. } => false,
                _ => true,
            };
        });
        is_uniform
    }
}
