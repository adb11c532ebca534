//! Unary and binary operators.

use std::cmp::Ordering;

use super::real::Real;
use super::{Components, Evaluator, Outcome};
use crate::sem::{BinaryOp, ConstId, Literal, Scalar, TypeId, UnaryOp};

impl Evaluator<'_> {
    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        left: ConstId,
        right: ConstId,
        ty: TypeId,
    ) -> Outcome<ConstId> {
        let (left_type, right_type) =
            (self.module.constants.ty(left), self.module.constants.ty(right));
        let is_linear_algebra = op == BinaryOp::Multiply
            && (left_type.is_matrix() || right_type.is_matrix())
            && !(left_type.is_scalar() || right_type.is_scalar());
        if !is_linear_algebra {
            return self.map(&[left, right], ty, |args| binary(op, args[0], args[1]));
        }

        // A vector is a row on the left, and a column on the right.
        let (left, right) = (self.components(left), self.components(right));
        let rows = left_type.matrix_shape().map_or(1, |(_, rows)| rows as usize);
        let mut product = Components::new();
        for column in right.chunks(left.len() / rows) {
            for row in 0..rows {
                let row: Components = left[row..].iter().step_by(rows).copied().collect();
                product.push(dot(&row, column)?);
            }
        }
        Ok(self.assemble(ty, &product))
    }
}

pub(super) fn dot(left: &[Literal], right: &[Literal]) -> Outcome<Literal> {
    let first = binary(BinaryOp::Multiply, left[0], right[0])?;
    left.iter().zip(right).skip(1).try_fold(first, |sum, (&left, &right)| {
        binary(BinaryOp::Add, sum, binary(BinaryOp::Multiply, left, right)?)
    })
}

pub(super) fn unary(op: UnaryOp, operand: Literal) -> Literal {
    match operand {
        Literal::Bool(value) => Literal::Bool(!value),
        Literal::AbstractFloat(value) => Literal::AbstractFloat(-value),
        Literal::F32(value) => Literal::F32(-value),
        Literal::F16(value) => Literal::F16(-value),
        Literal::F64(value) => Literal::F64(-value),
        Literal::AbstractInt(_)
        | Literal::I32(_)
        | Literal::U32(_)
        | Literal::I64(_)
        | Literal::U64(_)
        | Literal::I16(_)
        | Literal::U16(_) => {
            let value = integer(operand);
            wrapped(operand.scalar(), if op == UnaryOp::Negate { -value } else { !value })
        }
    }
}

/// Division by zero and overlong shifts of concrete types have been refused already.
fn binary(op: BinaryOp, left: Literal, right: Literal) -> Outcome<Literal> {
    use BinaryOp::*;
    let result = match (op, left, right) {
        (Equal, ..) => Some(compare(left, right).is_eq().into()),
        (NotEqual, ..) => Some(compare(left, right).is_ne().into()),
        (Less, ..) => Some(compare(left, right).is_lt().into()),
        (LessEqual, ..) => Some(compare(left, right).is_le().into()),
        (Greater, ..) => Some(compare(left, right).is_gt().into()),
        (GreaterEqual, ..) => Some(compare(left, right).is_ge().into()),
        (And | LogicalAnd, Literal::Bool(left), Literal::Bool(right)) => {
            Some((left & right).into())
        }
        (_, Literal::Bool(left), Literal::Bool(right)) => Some((left | right).into()),
        _ if left.scalar().is_float() => float_arithmetic(op, left.into(), right.into()),
        _ => integer_arithmetic(op, left.scalar(), integer(left), integer(right)),
    };
    result.ok_or_else(|| {
        format!("`{left} {} {right}` cannot be represented as `{}`", op.symbol(), left.scalar())
    })
}

fn float_arithmetic(op: BinaryOp, left: Real, right: Real) -> Option<Literal> {
    let result = match op {
        BinaryOp::Add => left + right,
        BinaryOp::Subtract => left - right,
        BinaryOp::Multiply => left * right,
        BinaryOp::Divide => left / right,
        _ => left.with(left.value % right.value),
    };
    result.literal()
}

fn integer_arithmetic(op: BinaryOp, scalar: Scalar, left: i128, right: i128) -> Option<Literal> {
    use BinaryOp::*;
    let fits = |exact: i128| integer(wrapped(scalar, exact)) == exact;
    let exact = match op {
        Add => left + right,
        Subtract => left - right,
        // Only two `u64`s can overflow here, and their product wraps anyway.
        Multiply => left.wrapping_mul(right),
        Divide => left.checked_div(right)?,
        Remainder => {
            left.checked_div(right).filter(|&quotient| fits(quotient)).map(|_| left % right)?
        }
        ShiftLeft => left << right.min(64),
        ShiftRight => left >> right.min(64),
        And => left & right,
        Or => left | right,
        _ => left ^ right,
    };
    let may_wrap = !scalar.is_abstract() && matches!(op, Add | Subtract | Multiply);
    (may_wrap || fits(exact)).then(|| wrapped(scalar, exact))
}

/// Orders two values of one type. The two zeros are equal.
pub(super) fn compare(left: Literal, right: Literal) -> Ordering {
    match (left.as_wide_integer(), right.as_wide_integer()) {
        (Some(left), Some(right)) => left.cmp(&right),
        _ => left.to_f64().partial_cmp(&right.to_f64()).unwrap_or(Ordering::Equal),
    }
}

pub(super) fn integer(literal: Literal) -> i128 {
    literal.as_wide_integer().unwrap_or_default()
}

/// The low bits of `value` as an integer of type `scalar`.
pub(super) fn wrapped(scalar: Scalar, value: i128) -> Literal {
    match scalar {
        Scalar::I32 => Literal::I32(value as i32),
        Scalar::U32 => Literal::U32(value as u32),
        Scalar::AbstractInt => Literal::AbstractInt(value as i64),
        Scalar::I64 => Literal::I64(value as i64),
        Scalar::U64 => Literal::U64(value as u64),
        Scalar::I16 => Literal::I16(value as i16),
        Scalar::U16 => Literal::U16(value as u16),
        Scalar::Bool | Scalar::AbstractFloat | Scalar::F32 | Scalar::F16 | Scalar::F64 => {
            unreachable!("`{scalar}` is not an integer")
        }
    }
}
