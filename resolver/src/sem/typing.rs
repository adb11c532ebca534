//! The type rules of operators, for operands that need no automatic conversion.

use super::{BinaryOp, Scalar, TypeId, UnaryOp};

/// The type of `op operand`, if WGSL has that operation.
#[inline]
pub fn unary_type(op: UnaryOp, operand: TypeId) -> Option<TypeId> {
    let scalar = operand.scalar().filter(|_| !operand.is_matrix())?;
    let allowed = match op {
        UnaryOp::Negate => scalar.is_signed(),
        UnaryOp::Not => scalar == Scalar::Bool,
        UnaryOp::Complement => scalar.is_integer(),
    };
    allowed.then_some(operand)
}

/// The type of `left op right`, if WGSL has that operation.
#[inline]
pub fn binary_type(op: BinaryOp, left: TypeId, right: TypeId) -> Option<TypeId> {
    use BinaryOp::*;
    let scalar = left.scalar()?;
    if op.is_shift() {
        return (scalar.is_integer() && right == left.with_scalar(Scalar::U32)).then_some(left);
    }
    if right.scalar()? != scalar {
        return None;
    }
    if left.is_matrix() || right.is_matrix() {
        return matrix_type(op, left, right, scalar);
    }
    let is_bool = scalar == Scalar::Bool;
    match op {
        Add | Subtract | Multiply | Divide | Remainder if is_bool => None,
        Add | Subtract | Multiply | Divide | Remainder if left.is_scalar() => Some(right),
        Add | Subtract | Multiply | Divide | Remainder if right.is_scalar() => Some(left),
        _ if left != right => None,
        Add | Subtract | Multiply | Divide | Remainder => Some(left),
        And | Or => (is_bool || scalar.is_integer()).then_some(left),
        Xor | ShiftLeft | ShiftRight => scalar.is_integer().then_some(left),
        LogicalAnd | LogicalOr => (left == TypeId::BOOL).then_some(left),
        Equal | NotEqual => Some(left.with_scalar(Scalar::Bool)),
        Less | LessEqual | Greater | GreaterEqual => {
            (!is_bool).then_some(left.with_scalar(Scalar::Bool))
        }
    }
}

fn matrix_type(op: BinaryOp, left: TypeId, right: TypeId, scalar: Scalar) -> Option<TypeId> {
    match op {
        BinaryOp::Add | BinaryOp::Subtract => (left == right).then_some(left),
        BinaryOp::Multiply => match (left.shape()?, right.shape()?) {
            ((1, 1), _) => Some(right),
            (_, (1, 1)) => Some(left),
            ((1, size), (columns, rows)) => (size == rows).then(|| TypeId::vector(columns, scalar)),
            ((inner, rows), (columns, right_rows)) => {
                (inner == right_rows).then(|| TypeId::matrix(columns, rows, scalar))
            }
        },
        _ => None,
    }
}

/// Whether `bitcast<to>` takes a value of type `from`.
pub fn can_bitcast(from: TypeId, to: TypeId) -> bool {
    let bytes = |ty: TypeId| {
        let scalar =
            ty.scalar().filter(|&scalar| scalar != Scalar::Bool && !scalar.is_abstract())?;
        Some(scalar.size() * ty.width()?)
    };
    let is_native = |ty: TypeId| ty.scalar().is_some_and(Scalar::is_native);
    let may_regroup = !is_native(from) && !is_native(to);
    bytes(from).is_some() && bytes(from) == bytes(to) && (may_regroup || from.width() == to.width())
}
