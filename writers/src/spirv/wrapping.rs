//! Signed arithmetic, computed as unsigned. SPIR-V says that it wraps either way, but Intel's and
//! NVIDIA's drivers assume that signed values do not overflow (<https://crbug.com/426999765>).

use smalt_transforms::sem::{BinaryOp, ExprId, ExprKind, Literal, Scalar, TypeId, UnaryOp};
use spirv::Op;

use super::function::FunctionWriter;
use super::operators::Value;
use super::section::Id;

impl FunctionWriter<'_, '_> {
    /// Whether `op` could overflow where its result has the type `ty`.
    #[inline]
    pub(super) fn wraps(&self, op: BinaryOp, ty: TypeId) -> bool {
        use BinaryOp::*;
        matches!(op, Add | Subtract | Multiply | ShiftLeft) && self.computes_as_unsigned(ty)
    }

    #[inline]
    pub(super) fn computes_as_unsigned(&self, ty: TypeId) -> bool {
        matches!(ty.scalar(), Some(Scalar::I32 | Scalar::I64 | Scalar::I16))
            && self.writer.workarounds.unsigned_arithmetic
    }

    /// The value of a signed operation that may wrap.
    #[inline(never)]
    pub(super) fn wrapping_value(&mut self, id: ExprId) -> Id {
        let bits = self.unsigned_value(id);
        self.convert(bits, self.function.exprs.ty(id))
    }

    /// The bits of an integer. A chain of operations stays unsigned from end to end.
    pub(super) fn unsigned_value(&mut self, id: ExprId) -> Value {
        let expr = self.function.exprs[id];
        let ty = unsigned(expr.ty);
        match expr.kind {
            ExprKind::Binary { op, left, right } if self.wraps(op, expr.ty) => {
                let (left, right) = (self.unsigned_value(left), self.unsigned_value(right));
                Value::new(self.binary(op, left, right, ty), ty)
            }
            ExprKind::Unary { op: UnaryOp::Negate, operand } => {
                let operand = self.unsigned_value(operand);
                self.negated(operand)
            }
            ExprKind::Convert(operand) if self.function.exprs.ty(operand) == ty => {
                self.typed_value(operand)
            }
            _ if ty == TypeId::U32
                && let Some(constant) = self.constant_index(id) =>
            {
                Value { id: self.writer.literal(Literal::U32(constant)), ty, is_constant: true }
            }
            _ => {
                let value = self.typed_value(id);
                self.as_unsigned(value)
            }
        }
    }

    pub(super) fn as_unsigned(&mut self, value: Value) -> Value {
        let ty = unsigned(value.ty);
        Value::new(self.convert(value, ty), ty)
    }

    pub(super) fn negated(&mut self, bits: Value) -> Value {
        let zero = self.writer.zero(bits.ty);
        Value::new(self.op(Op::ISub, bits.ty, &[zero, bits.id]), bits.ty)
    }
}

/// An integer type's unsigned twin.
#[inline]
pub(super) fn unsigned(ty: TypeId) -> TypeId {
    ty.with_scalar(ty.scalar().expect("the type is an integer").unsigned())
}
