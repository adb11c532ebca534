//! Operators and conversions.

use smalt_transforms::sem::{BinaryOp, Scalar, TypeId, UnaryOp};
use spirv::Op;

use super::function::FunctionWriter;
use super::section::Id;
use super::writer::Words;

/// A value that has been worked out.
#[derive(Clone, Copy)]
pub(super) struct Value {
    pub(super) id: Id,
    pub(super) ty: TypeId,
    pub(super) is_constant: bool,
}

impl Value {
    pub(super) fn new(id: Id, ty: TypeId) -> Value {
        Value { id, ty, is_constant: false }
    }

    pub(super) fn scalar(self) -> Scalar {
        self.ty.scalar().expect("the value is numeric")
    }
}

/// Picks among the forms of an operation for floats, signed integers and unsigned integers.
pub(super) fn by_scalar<T>(scalar: Scalar, float: T, signed: T, unsigned: T) -> T {
    match scalar {
        Scalar::I32 | Scalar::I64 | Scalar::I16 => signed,
        Scalar::U32 | Scalar::U64 | Scalar::U16 => unsigned,
        Scalar::F32 | Scalar::F16 | Scalar::F64 => float,
        other => unreachable!("SPIR-V has no arithmetic on `{other}`"),
    }
}

impl FunctionWriter<'_, '_> {
    #[inline(never)]
    pub(super) fn unary(&mut self, op: UnaryOp, operand: Id, ty: TypeId) -> Id {
        let op = match op {
            UnaryOp::Negate if ty.is_float() => Op::FNegate,
            UnaryOp::Negate => Op::SNegate,
            UnaryOp::Not => Op::LogicalNot,
            UnaryOp::Complement => Op::Not,
        };
        self.op(op, ty, &[operand])
    }

    #[inline(never)]
    pub(super) fn binary(&mut self, op: BinaryOp, left: Value, right: Value, ty: TypeId) -> Id {
        let scalar = left.scalar();
        if op == BinaryOp::Multiply
            && scalar.is_float()
            && let Some((op, operands)) = product(left, right)
        {
            return self.op(op, ty, &operands);
        }
        if ty.is_matrix() {
            return self.by_column(opcode(op, scalar), &[left, right], ty);
        }
        let operands = [self.splat(left, ty), self.splat(right, ty)];
        if op == BinaryOp::Remainder && scalar.is_integer() && scalar.is_signed() {
            // Vulkan leaves `OpSRem` undefined for negative operands.
            let quotient = self.op(Op::SDiv, ty, &operands);
            let multiple = self.op(Op::IMul, ty, &[quotient, operands[1]]);
            return self.op(Op::ISub, ty, &[operands[0], multiple]);
        }
        self.op(opcode(op, scalar), ty, &operands)
    }

    /// A scalar as a vector as wide as `like`. Anything else stays as it is.
    #[inline]
    pub(super) fn splat(&mut self, value: Value, like: TypeId) -> Id {
        if !value.ty.is_scalar() || !like.is_vector() {
            return value.id;
        }
        let ty = like.with_scalar(value.scalar());
        if value.is_constant {
            return self.writer.splat_constant(ty, value.id);
        }
        self.op(Op::CompositeConstruct, ty, &[value.id; 4][..ty.width().unwrap_or(1) as usize])
    }

    /// A component, column or member.
    pub(super) fn extract(&mut self, composite: Value, index: u32) -> Id {
        let ty = self.module.types.part(composite.ty, index).expect("the value has this part");
        self.op(Op::CompositeExtract, ty, &[composite.id, index])
    }

    /// Applies `op` to the columns of matrices, or to the components of vectors.
    pub(super) fn by_column(&mut self, op: Op, operands: &[Value], ty: TypeId) -> Id {
        let (part, count) = self.module.types.indexed(ty).expect("it is a matrix or vector");
        let mut results = Words::new();
        for index in 0..count.fixed().unwrap_or(0) {
            let parts: Words = operands.iter().map(|&matrix| self.extract(matrix, index)).collect();
            results.push(self.op(op, part, &parts));
        }
        self.op(Op::CompositeConstruct, ty, &results)
    }

    /// Converts a scalar, vector or matrix. A float must be in the range of an integer.
    #[inline(never)]
    pub(super) fn convert(&mut self, value: Value, ty: TypeId) -> Id {
        let (from, to) = (value.scalar(), ty.scalar().expect("the type is numeric"));
        let op = match (from, to) {
            _ if from == to => return value.id,
            _ if ty.is_matrix() => return self.by_column(Op::FConvert, &[value], ty),
            (Scalar::Bool, _) => {
                let (one, zero) = (self.writer.small(ty, 1), self.writer.zero(ty));
                return self.op(Op::Select, ty, &[value.id, one, zero]);
            }
            (_, Scalar::Bool) => {
                let zero = self.writer.zero(value.ty);
                return self.op(opcode(BinaryOp::NotEqual, from), ty, &[value.id, zero]);
            }
            _ if from.is_float() => by_scalar(to, Op::FConvert, Op::ConvertFToS, Op::ConvertFToU),
            _ if to.is_float() => by_scalar(from, Op::FConvert, Op::ConvertSToF, Op::ConvertUToF),
            _ if from.size() == to.size() => Op::Bitcast,
            // An integer widens by its own sign, and `OpUConvert` gives only unsigned ones.
            _ if from.is_signed() => Op::SConvert,
            _ if !to.is_signed() => Op::UConvert,
            _ => {
                let resized = self.op(Op::UConvert, ty.with_scalar(to.unsigned()), &[value.id]);
                return self.op(Op::Bitcast, ty, &[resized]);
            }
        };
        self.op(op, ty, &[value.id])
    }
}

/// The instruction for a product of floats that is not component by component.
fn product(left: Value, right: Value) -> Option<(Op, [Id; 2])> {
    let rank = |value: Value| u8::from(!value.ty.is_scalar()) + u8::from(value.ty.is_matrix());
    let (in_order, swapped) = ([left.id, right.id], [right.id, left.id]);
    match (rank(left), rank(right)) {
        (1, 0) => Some((Op::VectorTimesScalar, in_order)),
        (0, 1) => Some((Op::VectorTimesScalar, swapped)),
        (2, 0) => Some((Op::MatrixTimesScalar, in_order)),
        (0, 2) => Some((Op::MatrixTimesScalar, swapped)),
        (2, 1) => Some((Op::MatrixTimesVector, in_order)),
        (1, 2) => Some((Op::VectorTimesMatrix, in_order)),
        (2, 2) => Some((Op::MatrixTimesMatrix, in_order)),
        _ => None,
    }
}

/// The instruction for an operator, component by component, on operands of type `scalar`.
fn opcode(op: BinaryOp, scalar: Scalar) -> Op {
    use BinaryOp::*;
    let pick = |float, signed, unsigned| by_scalar(scalar, float, signed, unsigned);
    let is_bool = scalar == Scalar::Bool;
    match op {
        Add => pick(Op::FAdd, Op::IAdd, Op::IAdd),
        Subtract => pick(Op::FSub, Op::ISub, Op::ISub),
        Multiply => pick(Op::FMul, Op::IMul, Op::IMul),
        Divide => pick(Op::FDiv, Op::SDiv, Op::UDiv),
        Remainder => pick(Op::FRem, Op::SRem, Op::UMod),
        ShiftLeft => Op::ShiftLeftLogical,
        ShiftRight if scalar.is_signed() => Op::ShiftRightArithmetic,
        ShiftRight => Op::ShiftRightLogical,
        And | LogicalAnd if is_bool => Op::LogicalAnd,
        Or | LogicalOr if is_bool => Op::LogicalOr,
        And | LogicalAnd => Op::BitwiseAnd,
        Or | LogicalOr => Op::BitwiseOr,
        Xor => Op::BitwiseXor,
        Equal if is_bool => Op::LogicalEqual,
        NotEqual if is_bool => Op::LogicalNotEqual,
        Equal => pick(Op::FOrdEqual, Op::IEqual, Op::IEqual),
        NotEqual => pick(Op::FUnordNotEqual, Op::INotEqual, Op::INotEqual),
        Less => pick(Op::FOrdLessThan, Op::SLessThan, Op::ULessThan),
        LessEqual => pick(Op::FOrdLessThanEqual, Op::SLessThanEqual, Op::ULessThanEqual),
        Greater => pick(Op::FOrdGreaterThan, Op::SGreaterThan, Op::UGreaterThan),
        GreaterEqual => {
            pick(Op::FOrdGreaterThanEqual, Op::SGreaterThanEqual, Op::UGreaterThanEqual)
        }
    }
}
