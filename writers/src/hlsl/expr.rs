//! Literals, operators and conversions.

use smalt_transforms::sem::{
    BinaryOp, ConstValue, ExprId, ExprKind, Exprs, Literal, Scalar, TypeId, UnaryOp,
};

use super::dialect::Printer;
use crate::c_like::{Form, Spelling};

/// How HLSL spells a binary operation.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Operation {
    Operator,
    /// DXC assumes that `int` arithmetic does not overflow, so it is done in `uint`
    /// (crbug.com/429211395). DXC assumes nothing of vectors.
    Wrapping,
    /// Likewise for the signed integers of other widths.
    WrappingNative,
    MatrixProduct,
}

impl Operation {
    #[inline]
    fn of(op: BinaryOp, left: TypeId, right: TypeId) -> Operation {
        use BinaryOp::*;
        match op {
            Add | Subtract | Multiply if left == TypeId::I32 && right == TypeId::I32 => {
                Operation::Wrapping
            }
            Add | Subtract | Multiply if is_native_signed(left) && left == right => {
                Operation::WrappingNative
            }
            Multiply if left.is_scalar() || right.is_scalar() => Operation::Operator,
            Multiply if left.is_matrix() || right.is_matrix() => Operation::MatrixProduct,
            _ => Operation::Operator,
        }
    }
}

#[inline]
fn is_native_signed(ty: TypeId) -> bool {
    ty == TypeId::of(Scalar::I64) || ty == TypeId::of(Scalar::I16)
}

impl Printer<'_> {
    /// An `int` literal has no suffix, and so no type of its own; see [`typed`](Self::typed).
    pub(super) fn suffixed_literal(&mut self, literal: Literal) {
        match literal {
            Literal::Bool(value) => self.out.push(if value { "true" } else { "false" }),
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
                self.dialect.uses_16_bits = true;
                self.out.float(value.to_f32());
                self.out.push("h");
            }
            Literal::F64(value) => {
                self.out.float(value);
                self.out.push("L");
            }
            // For SPIR-V, DXC gives a literal with a single `l` 32 bits.
            Literal::U64(value) => write!(self.out, "uint64_t({value}ull)"),
            // Its magnitude is no `int64_t`.
            Literal::I64(i64::MIN) => self.out.push("int64_t(0x8000000000000000ull)"),
            Literal::I64(value) => write!(self.out, "int64_t({value}ll)"),
            Literal::I16(_) | Literal::U16(_) => {
                self.ty(TypeId::of(literal.scalar()));
                write!(self.out, "({literal})");
            }
            other => unreachable!("HLSL has no `{}`", other.scalar()),
        }
    }

    /// Writes `(T)`.
    pub(super) fn cast(&mut self, ty: TypeId) {
        self.out.push("(");
        self.ty(ty);
        self.out.push(")");
    }

    /// Writes an expression where its context does not give it a type. There DXC would take a bare
    /// integer literal for a 64-bit one (crbug.com/368092875).
    pub(super) fn typed(&mut self, exprs: &Exprs, id: ExprId) {
        match self.bare_integer(exprs, id) {
            Some(value) => write!(self.out, "int({value})"),
            None => self.expr(exprs, id),
        }
    }

    pub(super) fn typed_primary(&mut self, exprs: &Exprs, id: ExprId) {
        match exprs[id].kind {
            // DXC cannot take a part of `(T)0`.
            ExprKind::Const { value, name } if exprs.ty(id).scalar().is_none() => {
                self.named_constant(value, name);
            }
            ExprKind::Const { .. } if self.bare_integer(exprs, id).is_some() => {
                self.typed(exprs, id)
            }
            _ => self.operand(exprs, id, self.form(exprs, id) != Form::Primary),
        }
    }

    /// Writes an integer scalar as a `uint` that may be the `is_left` or right operand of `parent`.
    pub(super) fn unsigned(&mut self, exprs: &Exprs, id: ExprId, parent: Option<(BinaryOp, bool)>) {
        let needs_parentheses = |inner| parent.is_some_and(|parent| !accepts(parent, inner));
        if exprs.ty(id) == TypeId::U32 {
            let needs = matches!(self.form(exprs, id), Form::Binary(op) if needs_parentheses(op));
            return self.operand(exprs, id, needs);
        }
        match (self.bare_integer(exprs, id), exprs[id].kind) {
            (Some(value @ 0..), _) => self.literal(Literal::U32(value as u32)),
            (_, ExprKind::Convert(operand)) if exprs.ty(operand) == TypeId::U32 => {
                self.unsigned(exprs, operand, parent);
            }
            (_, ExprKind::Binary { op, left, right })
                if Operation::of(op, exprs.ty(left), exprs.ty(right)) == Operation::Wrapping =>
            {
                self.out.push(if needs_parentheses(op) { "(" } else { "" });
                self.unsigned(exprs, left, Some((op, true)));
                self.operator(op);
                self.unsigned(exprs, right, Some((op, false)));
                self.out.push(if needs_parentheses(op) { ")" } else { "" });
            }
            _ => {
                self.out.push("uint");
                self.builtin_arguments(exprs, &[id]);
            }
        }
    }

    #[inline(never)]
    pub(super) fn unary(&mut self, exprs: &Exprs, op: UnaryOp, operand: ExprId) {
        if op == UnaryOp::Negate && is_native_signed(exprs.ty(operand)) {
            let negation = ("negate", Spelling::Pattern("$T($W(0) - $W($0))"));
            return self.spell(exprs, negation, &[operand], exprs.ty(operand));
        }
        if op != UnaryOp::Negate || exprs.ty(operand) != TypeId::I32 {
            return self.prefix(exprs, op, operand);
        }
        if let Some(value) = self.bare_integer(exprs, operand) {
            return write!(self.out, "int({})", (value as i32).wrapping_neg());
        }
        self.out.push("int(0u - ");
        self.unsigned(exprs, operand, Some((BinaryOp::Subtract, false)));
        self.out.push(")");
    }

    #[inline(never)]
    pub(super) fn binary(
        &mut self,
        exprs: &Exprs,
        id: ExprId,
        op: BinaryOp,
        [left, right]: [ExprId; 2],
    ) {
        match Operation::of(op, exprs.ty(left), exprs.ty(right)) {
            Operation::Operator => {
                let right_gives_type = !op.is_shift() && self.bare_integer(exprs, right).is_none();
                if right_gives_type || self.bare_integer(exprs, left).is_none() {
                    return self.infix(exprs, op, [left, right]);
                }
                self.typed(exprs, left);
                self.operator_and_right(exprs, op, right);
            }
            Operation::Wrapping => {
                self.out.push("int(");
                self.unsigned(exprs, id, None);
                self.out.push(")");
            }
            Operation::WrappingNative => {
                let pattern = Spelling::Pattern(match op {
                    BinaryOp::Add => "$T($W($0) + $W($1))",
                    BinaryOp::Subtract => "$T($W($0) - $W($1))",
                    _ => "$T($W($0) * $W($1))",
                });
                self.spell(exprs, ("wrap", pattern), &[left, right], exprs.ty(id));
            }
            Operation::MatrixProduct => {
                self.out.push("mul");
                self.builtin_arguments(exprs, &[right, left]);
            }
        }
    }

    /// Writes a compound assignment.
    pub(super) fn update(&mut self, exprs: &Exprs, current: ExprId, op: BinaryOp, value: ExprId) {
        self.update_start(exprs, current, op);
        match Operation::of(op, exprs.ty(current), exprs.ty(value)) {
            Operation::Wrapping => self.unsigned(exprs, value, None),
            Operation::WrappingNative => {
                self.spell(exprs, ("bits", Spelling::Pattern("$W($0)")), &[value], TypeId::VOID);
            }
            _ => self.expr(exprs, value),
        }
    }

    /// A conversion is a cast. Of `float2(int2(x))`, DXC's SPIR-V back end skips the inner call.
    #[inline(never)]
    pub(super) fn convert(&mut self, exprs: &Exprs, ty: TypeId, operand: ExprId) {
        if ty.scalar() == Some(Scalar::F16) && exprs.ty(operand).is_integer() {
            // Given casts alone, DXC's SPIR-V back end cuts the integer to 16 bits first.
            let by_way_of_f32 = Spelling::Helper(&["$F wide = $F(a);", "return $T(wide);"]);
            self.spell(exprs, ("to_f16", by_way_of_f32), &[operand], ty);
        } else {
            self.cast(ty);
            self.primary(exprs, operand);
        }
    }

    /// The value of an `i32` constant that is written as digits.
    #[inline]
    fn bare_integer(&self, exprs: &Exprs, id: ExprId) -> Option<i64> {
        match exprs[id].kind {
            ExprKind::Const { value, name: None } if exprs.ty(id) == TypeId::I32 => {
                self.module.constants.integer(value)
            }
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn form(&self, exprs: &Exprs, id: ExprId) -> Form {
        match exprs[id].kind {
            ExprKind::Const { value, name } if !self.is_named(value, name) => {
                match self.module.constants.get(value) {
                    ConstValue::Parts(_) => Form::Primary,
                    _ => Form::Unary,
                }
            }
            ExprKind::Unary { op: UnaryOp::Negate, .. } if exprs.ty(id) == TypeId::I32 => {
                Form::Primary
            }
            ExprKind::Unary { .. } | ExprKind::Convert(_) => Form::Unary,
            ExprKind::Construct(args) if exprs[args].len() == 1 => Form::Unary,
            ExprKind::Binary { op, left, right } => {
                match Operation::of(op, exprs.ty(left), exprs.ty(right)) {
                    Operation::Operator => Form::Binary(op),
                    _ => Form::Primary,
                }
            }
            _ => Form::Primary,
        }
    }
}

fn accepts((parent, is_left): (BinaryOp, bool), inner: BinaryOp) -> bool {
    if is_left { parent.accepts_left(inner) } else { parent.accepts_right(inner) }
}
