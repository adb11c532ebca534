//! Literals, operators, loads and stores.

use smalt_transforms::sem::{
    AddressSpace, BinaryOp, ExprId, ExprKind, Exprs, Literal, Scalar, TypeId, UnaryOp,
};

use super::dialect::Printer;
use super::layout::is_packable;
use crate::c_like::Form;

/// How MSL spells a binary operation.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Operation {
    Operator,
    /// Signed overflow is undefined in C++, so it is done in unsigned integers.
    Wrapping,
    /// `&` and `|` promote a `bool` to an `int`, so the result is converted back.
    Boolean,
    FloatRemainder,
    /// On integers of 16 or 64 bits. C++ would promote the former to `int`, where they can overflow.
    Native,
}

impl Operation {
    #[inline]
    fn of(op: BinaryOp, result: TypeId) -> Operation {
        use BinaryOp::*;
        match op {
            Add | Subtract | Multiply | ShiftLeft if is_signed(result) => Operation::Wrapping,
            And | Or | Xor if result == TypeId::BOOL => Operation::Boolean,
            _ if is_native(result) => Operation::Native,
            Remainder if result.is_float() => Operation::FloatRemainder,
            _ => Operation::Operator,
        }
    }
}

#[inline]
fn is_signed(ty: TypeId) -> bool {
    ty.scalar() == Some(Scalar::I32)
}

#[inline]
fn is_native(ty: TypeId) -> bool {
    ty.scalar().is_some_and(Scalar::is_native)
}

/// The type in which an operation on a native integer wraps.
fn wrapping_scalar(ty: TypeId) -> Scalar {
    if ty.scalar().is_some_and(|scalar| scalar.size() == 8) { Scalar::U64 } else { Scalar::U32 }
}

impl Printer<'_> {
    pub(super) fn suffixed_literal(&mut self, literal: Literal) {
        match literal {
            Literal::Bool(value) => self.out.push(if value { "true" } else { "false" }),
            // Its magnitude is no `int`.
            Literal::I32(i32::MIN) => self.out.push("(-2147483647 - 1)"),
            Literal::I32(value) => self.out.integer(value),
            Literal::U32(value) => {
                self.out.integer(value);
                self.out.push("u");
            }
            Literal::F32(value) => {
                self.out.float(value);
                self.out.push("f");
            }
            Literal::F16(value) => {
                self.out.float(value.to_f32());
                self.out.push("h");
            }
            Literal::I64(i64::MIN) => self.out.push("(-9223372036854775807L - 1)"),
            Literal::I64(value) => write!(self.out, "{value}L"),
            Literal::U64(value) => write!(self.out, "{value}UL"),
            Literal::I16(value) => write!(self.out, "short({value})"),
            Literal::U16(value) => write!(self.out, "ushort({value})"),
            other => unreachable!("MSL has no `{}`", other.scalar()),
        }
    }

    #[inline(always)]
    pub(super) fn form(&self, exprs: &Exprs, id: ExprId) -> Form {
        let ty = exprs.ty(id);
        match exprs[id].kind {
            ExprKind::Unary { op: UnaryOp::Negate, .. } if is_signed(ty) => Form::Primary,
            ExprKind::Binary { op, .. } if Operation::of(op, ty) != Operation::Operator => {
                Form::Primary
            }
            _ => self.form_in_c(exprs, id),
        }
    }

    /// Writes `ty(...)` around what `write` prints.
    fn converted(&mut self, ty: TypeId, write: impl FnOnce(&mut Self)) {
        self.ty(ty);
        self.out.push("(");
        write(self);
        self.out.push(")");
    }

    /// Writes an integer or a vector of them as unsigned. It may be the `is_left` or right operand
    /// of `parent`.
    pub(super) fn unsigned(&mut self, exprs: &Exprs, id: ExprId, parent: Option<(BinaryOp, bool)>) {
        let ty = exprs.ty(id);
        let is_loose = |inner| parent.is_some_and(|parent| !accepts(parent, inner));
        match exprs[id].kind {
            _ if !is_signed(ty) => {
                let is_loose = matches!(self.form(exprs, id), Form::Binary(op) if is_loose(op));
                self.operand(exprs, id, is_loose);
            }
            ExprKind::Const { value, name: None }
                if let Some(value @ 0..) = self.module.constants.integer(value) =>
            {
                self.literal(Literal::U32(value as u32));
            }
            ExprKind::Convert(operand) if exprs.ty(operand).scalar() == Some(Scalar::U32) => {
                self.unsigned(exprs, operand, parent);
            }
            ExprKind::Binary { op, left, right }
                if Operation::of(op, ty) == Operation::Wrapping =>
            {
                self.out.push(if is_loose(op) { "(" } else { "" });
                self.unsigned_operation(exprs, op, [left, right]);
                self.out.push(if is_loose(op) { ")" } else { "" });
            }
            _ => self.converted(ty.with_scalar(Scalar::U32), |printer| printer.expr(exprs, id)),
        }
    }

    /// Writes an operand with `scalar` as its component type.
    fn operand_as(&mut self, exprs: &Exprs, id: ExprId, scalar: Scalar) {
        match exprs.ty(id).with_scalar(scalar) {
            ty if ty == exprs.ty(id) => self.primary(exprs, id),
            ty => self.converted(ty, |printer| printer.expr(exprs, id)),
        }
    }

    fn unsigned_operation(&mut self, exprs: &Exprs, op: BinaryOp, [left, right]: [ExprId; 2]) {
        self.unsigned(exprs, left, Some((op, true)));
        self.operator(op);
        self.unsigned(exprs, right, Some((op, false)));
    }

    #[inline(never)]
    pub(super) fn unary(&mut self, exprs: &Exprs, op: UnaryOp, operand: ExprId) {
        let ty = exprs.ty(operand);
        if is_native(ty) {
            return self.converted(ty, |printer| {
                printer.out.push(op.symbol());
                printer.operand_as(exprs, operand, wrapping_scalar(ty));
            });
        }
        if op != UnaryOp::Negate || !is_signed(ty) {
            return self.prefix(exprs, op, operand);
        }
        self.converted(ty, |printer| {
            printer.out.push("0u - ");
            printer.unsigned(exprs, operand, Some((BinaryOp::Subtract, false)));
        });
    }

    #[inline(never)]
    pub(super) fn binary(
        &mut self,
        exprs: &Exprs,
        result: TypeId,
        op: BinaryOp,
        operands: [ExprId; 2],
    ) {
        match Operation::of(op, result) {
            Operation::Operator => self.infix(exprs, op, operands),
            Operation::Wrapping => {
                self.converted(result, |printer| printer.unsigned_operation(exprs, op, operands));
            }
            Operation::Boolean => {
                self.converted(result, |printer| printer.infix(exprs, op, operands));
            }
            Operation::Native => self.converted(result, |printer| {
                use BinaryOp::{Add, Multiply, ShiftLeft, Subtract};
                let scalar = match op {
                    Add | Subtract | Multiply | ShiftLeft => wrapping_scalar(result),
                    _ => result.scalar().expect("the result is an integer"),
                };
                printer.operand_as(exprs, operands[0], scalar);
                printer.operator(op);
                printer.operand_as(exprs, operands[1], scalar);
            }),
            Operation::FloatRemainder => {
                self.out.push("fmod(");
                for (position, operand) in operands.into_iter().enumerate() {
                    self.out.separate(position);
                    if exprs.ty(operand) == result {
                        self.expr(exprs, operand);
                    } else {
                        self.composite(exprs, result, &[operand]);
                    }
                }
                self.out.push(")");
            }
        }
    }

    /// Writes a compound assignment. Lowering has left a target that is safe to repeat.
    pub(super) fn update(&mut self, exprs: &Exprs, current: ExprId, op: BinaryOp, value: ExprId) {
        let (ty, target) = (exprs.ty(current), exprs.unwrap_load(current));
        match Operation::of(op, ty) {
            Operation::Operator | Operation::Boolean
                if !ty.is_matrix() && !self.is_packed(exprs, target) =>
            {
                self.update_start(exprs, current, op);
                self.expr(exprs, value);
            }
            // With a `uint` on the right, C++ computes in `uint`.
            Operation::Wrapping if ty.is_scalar() && !op.is_shift() => {
                self.update_start(exprs, current, op);
                self.unsigned(exprs, value, None);
            }
            _ => {
                self.expr(exprs, target);
                self.out.push(" = ");
                self.binary(exprs, ty, op, [current, value]);
            }
        }
    }

    pub(super) fn matrix_of_scalars(&mut self, exprs: &Exprs, ty: TypeId, scalars: &[ExprId]) {
        let column = self.module.types.part(ty, 0).expect("a matrix has columns");
        let rows = column.width().expect("a column is a vector");
        self.converted(ty, |printer| {
            for (position, parts) in scalars.chunks(rows as usize).enumerate() {
                printer.out.separate(position);
                printer.composite(exprs, column, parts);
            }
        });
    }

    /// Whether a reference is to a packed vector.
    #[inline]
    fn is_packed(&self, exprs: &Exprs, reference: ExprId) -> bool {
        let ty = exprs.ty(reference);
        is_packable(ty.store())
            && match exprs[reference].kind {
                ExprKind::Member { base, .. } => self.dialect.is_laid_out[exprs.ty(base).index()],
                ExprKind::Global(_) => ty.space().is_some_and(AddressSpace::is_host_shared),
                _ => false,
            }
    }

    /// A packed vector is converted as it is read, since few operations take one.
    #[inline(never)]
    pub(super) fn load(&mut self, exprs: &Exprs, reference: ExprId) {
        if self.is_packed(exprs, reference) {
            self.converted(exprs.ty(reference).store(), |printer| printer.expr(exprs, reference));
        } else {
            self.expr(exprs, reference);
        }
    }

    /// The member of a value has no load, so a packed one is converted here.
    #[inline(never)]
    pub(super) fn member(&mut self, exprs: &Exprs, base: ExprId, index: u32) {
        let owner = exprs.ty(base);
        if !owner.is_reference()
            && self.dialect.is_laid_out[owner.index()]
            && let Some(ty) = self.module.types.part(owner, index).filter(|&ty| is_packable(ty))
        {
            return self.converted(ty, |printer| printer.dotted(exprs, base, index));
        }
        self.dotted(exprs, base, index);
    }

    /// Writes the left side of an assignment. In a buffer, a `vec3` that is an element or a column
    /// is written as a packed one, which leaves the padding after it alone.
    #[inline]
    pub(super) fn store_target(&mut self, exprs: &Exprs, target: ExprId) {
        let is_padded = |id: ExprId| {
            is_packable(exprs.ty(id).store()) && matches!(exprs[id].kind, ExprKind::Index { .. })
        };
        match exprs[target].kind {
            _ if exprs.ty(target).space() != Some(AddressSpace::Storage) => {
                self.expr(exprs, target)
            }
            _ if is_padded(target) => self.as_packed(exprs, target),
            ExprKind::Member { base, index } if is_padded(base) => {
                self.as_packed(exprs, base);
                self.out.push([".x", ".y", ".z"][index as usize]);
            }
            ExprKind::Index { base, index } if is_padded(base) => {
                self.as_packed(exprs, base);
                self.out.push("[");
                self.expr(exprs, index);
                self.out.push("]");
            }
            _ => self.expr(exprs, target),
        }
    }

    fn as_packed(&mut self, exprs: &Exprs, vector: ExprId) {
        self.out.push("(*reinterpret_cast<device ");
        self.packed_type(exprs.ty(vector).store());
        self.out.push("*>(&");
        self.expr(exprs, vector);
        self.out.push("))");
    }
}

fn accepts((parent, is_left): (BinaryOp, bool), inner: BinaryOp) -> bool {
    if is_left { parent.accepts_left(inner) } else { parent.accepts_right(inner) }
}
