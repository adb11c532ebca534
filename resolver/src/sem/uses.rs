//! A summary of what a function does, so that a transform with nothing to do costs nothing.

use bitflags::bitflags;

use super::{AddressSpace, BinaryOp, Expr, ExprKind, Exprs, Stmt};

bitflags! {
    /// What a function may contain. Adding or replacing a node sets its flags and nothing clears
    /// them, so a missing flag is a promise, and a present one only a hint.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Uses: u32 {
        /// An index that is not a constant, or any index into memory that may be runtime-sized.
        const DYNAMIC_INDEX = 1 << 0;
        /// `/` or `%` on integers, or any `/=` or `%=`.
        const DIVISION = 1 << 1;
        /// `<<` or `>>`, or their compound assignments.
        const SHIFT = 1 << 2;
        /// A conversion from floats to integers.
        const FLOAT_TO_INTEGER = 1 << 3;
        /// `&&` or `||`.
        const SHORT_CIRCUIT = 1 << 4;
        /// An assignment to a swizzle of several components.
        const SWIZZLE_ASSIGNMENT = 1 << 5;
        /// `&e` or `*e`.
        const POINTER = 1 << 6;
        /// An override.
        const OVERRIDE = 1 << 7;
        /// A module-scope variable.
        const GLOBAL = 1 << 8;
        /// A call of a function of the module.
        const CALL = 1 << 9;
        /// A loop.
        const LOOP = 1 << 10;
        /// A `switch`.
        const SWITCH = 1 << 11;
        /// `continue`
        const CONTINUE = 1 << 12;
        /// `discard`
        const DISCARD = 1 << 13;
        /// A compound assignment, increment or decrement.
        const UPDATE = 1 << 14;
        /// `*e`
        const DEREFERENCE = 1 << 15;
    }
}

impl Uses {
    #[inline]
    pub(super) fn of_expr(exprs: &Exprs, expr: Expr) -> Uses {
        match expr.kind {
            ExprKind::Index { index, .. } => {
                use AddressSpace::{Storage, Uniform, Workgroup};
                // Outside storage, only a buffer view gives a runtime-sized array.
                let may_be_unsized = match expr.ty.space() {
                    Some(Uniform | Workgroup) => exprs.uses().contains(Uses::POINTER),
                    space => space == Some(Storage),
                };
                Uses::DYNAMIC_INDEX.when(may_be_unsized || exprs.constant(index).is_none())
            }
            ExprKind::Binary { op, .. } if op.is_division() => {
                Uses::DIVISION.when(expr.ty.is_integer())
            }
            ExprKind::Binary { op, .. } => Uses::of_operator(op),
            ExprKind::Convert(operand) => {
                Uses::FLOAT_TO_INTEGER.when(expr.ty.is_integer() && exprs.ty(operand).is_float())
            }
            ExprKind::Swizzle { .. } => Uses::SWIZZLE_ASSIGNMENT.when(expr.ty.is_reference()),
            ExprKind::AddressOf(_) => Uses::POINTER,
            ExprKind::Deref(_) => Uses::POINTER | Uses::DEREFERENCE,
            ExprKind::Override(_) => Uses::OVERRIDE,
            ExprKind::Global(_) => Uses::GLOBAL,
            ExprKind::Call { .. } => Uses::CALL,
            _ => Uses::empty(),
        }
    }

    #[inline]
    pub(super) fn of_stmt(stmt: Stmt) -> Uses {
        match stmt {
            Stmt::Update { op, .. } => Uses::UPDATE | Uses::of_operator(op),
            Stmt::Loop(_) => Uses::LOOP,
            Stmt::Switch { .. } => Uses::SWITCH,
            Stmt::Continue => Uses::CONTINUE,
            Stmt::Discard => Uses::DISCARD,
            _ => Uses::empty(),
        }
    }

    #[inline]
    fn of_operator(op: BinaryOp) -> Uses {
        Uses::DIVISION.when(op.is_division())
            | Uses::SHIFT.when(op.is_shift())
            | Uses::SHORT_CIRCUIT.when(op.is_short_circuit())
    }

    #[inline]
    fn when(self, condition: bool) -> Uses {
        if condition { self } else { Uses::empty() }
    }
}
