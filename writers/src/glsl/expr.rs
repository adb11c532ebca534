//! Literals, operators and elements.

use smalt_transforms::sem::{
    BinaryOp, ExprId, ExprKind, Exprs, Literal, Scalar, TypeId, UnaryOp, Uses,
};

use super::dialect::Printer;
use crate::c_like::{Form, Spelling};

/// How GLSL spells a binary operation.
#[derive(Clone, Copy)]
enum Operation {
    Operator(BinaryOp),
    Call(Spelling),
}

impl Operation {
    #[inline]
    fn of(exprs: &Exprs, op: BinaryOp, [left, right]: [ExprId; 2]) -> Operation {
        use BinaryOp::*;
        use Spelling::{Intrinsic, Pattern};
        let ty = exprs.ty(left);
        // A derivative is undefined where only some invocations reach it.
        let may_skip =
            || ty.is_scalar() && !exprs.uses_of(right).intersects(Uses::CALL | Uses::BUILTIN);
        Operation::Call(match op {
            And if is_boolean(ty) && may_skip() => return Operation::Operator(LogicalAnd),
            Or if is_boolean(ty) && may_skip() => return Operation::Operator(LogicalOr),
            And if is_boolean(ty) => Pattern("$A($U($0) & $U($1))"),
            Or if is_boolean(ty) => Pattern("$A($U($0) | $U($1))"),
            Equal if ty.is_vector() => Intrinsic("equal"),
            NotEqual if ty.is_vector() => Intrinsic("notEqual"),
            Less if ty.is_vector() => Intrinsic("lessThan"),
            LessEqual if ty.is_vector() => Intrinsic("lessThanEqual"),
            Greater if ty.is_vector() => Intrinsic("greaterThan"),
            GreaterEqual if ty.is_vector() => Intrinsic("greaterThanEqual"),
            _ => return Operation::Operator(op),
        })
    }
}

/// Whether a type is `bool` or a vector of them.
#[inline]
pub(super) fn is_boolean(ty: TypeId) -> bool {
    ty.scalar() == Some(Scalar::Bool)
}

impl Printer<'_> {
    pub(super) fn suffixed_literal(&mut self, literal: Literal) {
        match literal {
            Literal::Bool(value) => self.out.push(if value { "true" } else { "false" }),
            // The sign is an operator, and the digits alone do not fit an `int`.
            Literal::I32(i32::MIN) => self.out.push("(-2147483647 - 1)"),
            Literal::I32(value) => self.out.integer(value),
            Literal::U32(value) => {
                self.out.integer(value);
                self.out.push("u");
            }
            Literal::F32(value) => self.out.float(value),
            Literal::F64(value) => {
                self.out.float(value);
                self.out.push("lf");
            }
            Literal::I64(_) | Literal::U64(_) => self.long_literal(literal),
            other => unreachable!("GLSL has no `{}`", other.scalar()),
        }
    }

    #[cold]
    fn long_literal(&mut self, literal: Literal) {
        self.dialect.require_extension(super::types::INT64);
        match literal {
            Literal::I64(i64::MIN) => self.out.push("(-9223372036854775807l - 1l)"),
            Literal::I64(value) => write!(self.out, "{value}l"),
            Literal::U64(value) => write!(self.out, "{value}ul"),
            other => unreachable!("`{}` is no long integer", other.scalar()),
        }
    }

    #[inline(never)]
    pub(super) fn binary(&mut self, exprs: &Exprs, op: BinaryOp, operands: [ExprId; 2]) {
        match Operation::of(exprs, op, operands) {
            Operation::Operator(op) => self.infix(exprs, op, operands),
            Operation::Call(spelling) => {
                self.spell(exprs, (op.symbol(), spelling), &operands, TypeId::VOID);
            }
        }
    }

    #[inline(never)]
    pub(super) fn element(&mut self, exprs: &Exprs, base: ExprId, index: ExprId) {
        // Mesa 26.2 takes `v.yx[0]` for `v[0]`. A builtin's spelling may end in a swizzle too.
        match exprs[base].kind {
            ExprKind::Swizzle { .. } | ExprKind::Builtin { .. } if exprs.ty(base).is_vector() => {
                self.composite(exprs, exprs.ty(base), &[base]);
            }
            _ => self.primary(exprs, base),
        }
        // The host sets the constants as a plain array, whatever else has their type.
        let is_constants = || matches!(exprs[base].kind, ExprKind::Global(id) if Some(id) == self.dialect.constants);
        if self.as_wrapped_array(exprs.ty(base).store()).is_some() && !is_constants() {
            self.out.push(".items");
        }
        self.out.push("[");
        self.expr(exprs, index);
        self.out.push("]");
    }

    /// Writes an integer scalar or vector in `scalar`, which GLSL does not convert to by itself.
    pub(super) fn converted(&mut self, exprs: &Exprs, id: ExprId, scalar: Scalar) {
        let ty = exprs.ty(id);
        let small = exprs.constant(id).and_then(|value| self.module.constants.integer(value));
        match small.and_then(|value| u8::try_from(value).ok()) {
            Some(value) => self.literal(Literal::small(scalar, value.into())),
            None if ty.scalar() == Some(scalar) => self.expr(exprs, id),
            None => self.composite(exprs, ty.with_scalar(scalar), &[id]),
        }
    }

    #[inline(always)]
    pub(super) fn form(&self, exprs: &Exprs, id: ExprId) -> Form {
        match exprs[id].kind {
            ExprKind::Binary { op, left, right } => match Operation::of(exprs, op, [left, right]) {
                Operation::Operator(op) => Form::Binary(op),
                Operation::Call(_) => Form::Primary,
            },
            ExprKind::Unary { op: UnaryOp::Not, .. } if exprs.ty(id).is_vector() => Form::Primary,
            _ => self.form_in_c(exprs, id),
        }
    }
}
