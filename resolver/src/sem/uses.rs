//! A summary of what code does, so that a transform pays only where it has something to do.

use bitflags::bitflags;

use super::{AddressSpace, BinaryOp, BuiltinTraits, Expr, ExprKind, ExprList, Exprs, Stmt};

bitflags! {
    /// What a function or an expression may contain. Adding or replacing a node sets its flags and
    /// nothing clears them, so a missing flag is a promise, and a present one only a hint.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Uses: u32 {
        /// An index that is not a constant, or any index into memory that may be runtime-sized.
        const DYNAMIC_INDEX = 1 << 0;
        /// `/` on integers, or any `%`, `/=` or `%=`.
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
        /// A call of a builtin function.
        const BUILTIN = 1 << 16;
        /// A call of a texture function.
        const TEXTURE_CALL = 1 << 17;
        /// A call of a builtin function that writes memory or waits for other invocations.
        const EFFECT = 1 << 18;
        /// A struct or array that is built from its parts.
        const AGGREGATE = 1 << 19;
        /// A variable in the `uniform` address space.
        const UNIFORM = 1 << 20;
        /// A load of a whole struct, array or matrix from memory that other invocations see.
        const COMPOSITE_LOAD = 1 << 21;
        /// A load of a whole struct or array from the `function` or `private` address space.
        const COPY = 1 << 22;
    }
}

impl Uses {
    /// What an expression contains, with its operands.
    #[inline(always)]
    pub(super) fn of_expr(exprs: &Exprs, expr: Expr) -> Uses {
        let of = |operand| exprs.noted_uses(operand);
        let of_list =
            |list: ExprList| exprs[list].iter().fold(Uses::empty(), |all, &item| all | of(item));
        match expr.kind {
            ExprKind::Const { .. } | ExprKind::Local(_) => Uses::empty(),
            ExprKind::Load(from) if expr.ty.width().is_none() => {
                use AddressSpace::{Function, Handle, Private};
                let is_shared =
                    !matches!(exprs.ty(from).space(), Some(Function | Private | Handle));
                let is_own = matches!(exprs.ty(from).space(), Some(Function | Private));
                of(from)
                    | Uses::COMPOSITE_LOAD.when(is_shared)
                    | Uses::COPY.when(is_own && !expr.ty.is_matrix())
            }
            ExprKind::Load(only)
            | ExprKind::Member { base: only, .. }
            | ExprKind::Unary { operand: only, .. } => of(only),
            ExprKind::Index { base, index } => {
                use AddressSpace::{Storage, Uniform, Workgroup};
                // Outside storage, only a buffer view gives a runtime-sized array.
                let may_be_unsized = match expr.ty.space() {
                    Some(Uniform | Workgroup) => exprs.uses().contains(Uses::POINTER),
                    space => space == Some(Storage),
                };
                let is_dynamic = may_be_unsized || exprs.constant(index).is_none();
                of(base) | of(index) | Uses::DYNAMIC_INDEX.when(is_dynamic)
            }
            ExprKind::Binary { op, left, right } => {
                let is_float_division = op == BinaryOp::Divide && !expr.ty.is_integer();
                of(left) | of(right) | Uses::of_operator(op).when(!is_float_division)
            }
            ExprKind::Convert(only) => {
                of(only)
                    | Uses::FLOAT_TO_INTEGER.when(expr.ty.is_integer() && exprs.ty(only).is_float())
            }
            ExprKind::Swizzle { base, .. } => {
                of(base) | Uses::SWIZZLE_ASSIGNMENT.when(expr.ty.is_reference())
            }
            ExprKind::AddressOf(only) => of(only) | Uses::POINTER,
            ExprKind::Deref(only) => of(only) | Uses::POINTER | Uses::DEREFERENCE,
            ExprKind::Override(_) => Uses::OVERRIDE,
            ExprKind::Global(_) => {
                Uses::GLOBAL | Uses::UNIFORM.when(expr.ty.space() == Some(AddressSpace::Uniform))
            }
            ExprKind::Construct(parts) => {
                of_list(parts) | Uses::AGGREGATE.when(expr.ty.scalar().is_none())
            }
            ExprKind::Call { args, .. } => of_list(args) | Uses::CALL,
            ExprKind::Builtin { builtin, args } => {
                of_list(args)
                    | Uses::BUILTIN
                    | Uses::TEXTURE_CALL.when(builtin.is(BuiltinTraits::TEXTURE))
                    | Uses::EFFECT.when(builtin.is(BuiltinTraits::EFFECT))
            }
        }
    }

    /// What an expression may have become, now that its operand is `new` and not `old`.
    pub(super) fn of_parent(old: Expr, new: Expr) -> Uses {
        let was_constant = matches!(old.kind, ExprKind::Const { .. });
        Uses::DYNAMIC_INDEX.when(was_constant)
            | (Uses::COMPOSITE_LOAD | Uses::FLOAT_TO_INTEGER).when(new.ty != old.ty)
    }

    #[inline]
    pub(super) fn of_stmt(stmt: Stmt) -> Uses {
        match stmt {
            Stmt::Update { op, .. } => Uses::UPDATE | Uses::of_operator(op),
            Stmt::Loop(_) => Uses::LOOP,
            Stmt::Switch { .. } => Uses::SWITCH,
            Stmt::Continue => Uses::CONTINUE,
            Stmt::Discard => Uses::DISCARD,
            Stmt::Let { .. }
            | Stmt::Var { .. }
            | Stmt::Assign { .. }
            | Stmt::Evaluate(_)
            | Stmt::If { .. }
            | Stmt::Block(_)
            | Stmt::Break
            | Stmt::Return(_) => Uses::empty(),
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
