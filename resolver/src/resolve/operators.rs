//! Unary and binary operators.

use smalt_lang::{Diagnostic, ast};

use super::operand::{Form, Operand, Phase};
use super::{Fallible, Reported, Resolver};
use crate::Rule;
use crate::eval::Operation;
use crate::sem::*;

impl Resolver<'_> {
    #[inline(never)]
    pub(super) fn unary(
        &mut self,
        op: UnaryOp,
        operand: ast::ExprId,
        span: Span,
    ) -> Fallible<Operand> {
        let operand = self.value(operand)?;
        match unary_type(op, operand.ty) {
            Some(ty) => self.apply(Operation::Unary(op), &[operand], ty, span),
            None => Err(self.no_unary_operator(op, operand.ty, span)),
        }
    }

    #[cold]
    fn no_unary_operator(&mut self, op: UnaryOp, ty: TypeId, span: Span) -> Reported {
        let help = match (op, ty.scalar()) {
            (UnaryOp::Not, _) if ty.is_integer() => {
                Some("write `~` to flip bits, or `== 0` to test")
            }
            (UnaryOp::Complement, Some(Scalar::Bool)) => Some("write `!` to negate a `bool`"),
            (UnaryOp::Negate, Some(Scalar::U32)) => {
                Some("convert it to `i32`, or subtract it from `0u`")
            }
            (UnaryOp::Negate, _) if ty.is_matrix() => Some("multiply it by `-1.0`"),
            _ => None,
        };
        let message = format!("cannot apply `{}` to `{}`", op.symbol(), self.show(ty));
        self.report(Diagnostic::error(span, message).with_optional_help(help))
    }

    #[inline]
    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        left: ast::ExprId,
        right: ast::ExprId,
        span: Span,
    ) -> Fallible<Operand> {
        match (&mut self.value(left), &mut self.value(right)) {
            (Ok(left), Ok(right)) => self.apply_binary(op, left, right, span),
            (Err(reported), _) | (_, Err(reported)) => Err(*reported),
        }
    }

    /// An operation with an operand that WGSL wants in parentheses.
    #[cold]
    pub(super) fn mixed(
        &mut self,
        op: BinaryOp,
        left: ast::ExprId,
        right: ast::ExprId,
        span: Span,
    ) -> Fallible<Operand> {
        let bare = |id: ast::ExprId| match self.ast[id].kind {
            ast::ExprKind::Binary { op, parenthesised: false, .. } => Some(op),
            _ => None,
        };
        let (first, second) = match bare(left).filter(|&inner| !op.accepts_left(inner)) {
            Some(inner) => (inner, op),
            None => (op, bare(right).unwrap_or(op)),
        };
        self.tolerate(Rule::MixedOperators, mixed_operators(first, second, span))?;
        if op.is_short_circuit() {
            self.short_circuit(op, left, right, span)
        } else {
            self.binary(op, left, right, span)
        }
    }

    #[inline(never)]
    fn apply_binary(
        &mut self,
        op: BinaryOp,
        left: &mut Operand,
        right: &mut Operand,
        span: Span,
    ) -> Fallible<Operand> {
        let Some(ty) = self.match_operands(op, left, right)? else {
            return self.other_binary(op, [*left, *right], span);
        };
        self.apply(Operation::Binary(op), &[*left, *right], ty, span)
    }

    #[inline(never)]
    pub(super) fn short_circuit(
        &mut self,
        op: BinaryOp,
        left: ast::ExprId,
        right: ast::ExprId,
        span: Span,
    ) -> Fallible<Operand> {
        let left = self.value(left);
        let known = left.ok().and_then(|left| self.module.constants.literal(left.constant()?));
        let decides = known == Some(Literal::Bool(op == BinaryOp::LogicalOr));

        let (was_unevaluated, ignored) = (self.is_unevaluated, self.ignored_errors);
        self.is_unevaluated |= decides;
        let right = self.value(right);
        self.is_unevaluated = was_unevaluated;

        let (mut left, mut right) = (left?, right?);
        if self.ignored_errors > ignored && right.phase != Phase::Const && right.ty == TypeId::BOOL
        {
            // The right side never runs, and holds what no target would accept.
            let value = ExprKind::constant(self.module.constants.scalar(false));
            right = self.emit(value, TypeId::BOOL, right.phase, right.span);
        }
        self.apply_binary(op, &mut left, &mut right, span)
    }

    /// Converts the operands of `op` as it needs, and gives the type of its result, unless
    /// it is no operation on numbers.
    #[inline]
    pub(super) fn match_operands(
        &mut self,
        op: BinaryOp,
        left: &mut Operand,
        right: &mut Operand,
    ) -> Fallible<Option<TypeId>> {
        let Some((left_type, right_type, ty)) = overload(op, left, right) else { return Ok(None) };
        self.convert_in_place(left, left_type)?;
        self.convert_in_place(right, right_type)?;
        Ok(Some(ty))
    }

    /// An operation that is not on numbers: one on wgpu's subgroup matrices, or a mistake.
    #[cold]
    pub(super) fn other_binary(
        &mut self,
        op: BinaryOp,
        operands: [Operand; 2],
        span: Span,
    ) -> Fallible<Operand> {
        match self.matrix_operator(op, operands) {
            Some((builtin, mut args)) => self.overloaded_call(builtin, None, &mut args, span),
            None => Err(self.no_binary_operator(op, operands, span)),
        }
    }

    #[cold]
    fn no_binary_operator(&mut self, op: BinaryOp, operands: [Operand; 2], span: Span) -> Reported {
        let (symbol, [left, right]) = (op.symbol(), operands.map(|operand| operand.ty));
        let help = match (left.scalar(), right.scalar()) {
            _ if left.is_pointer() || right.is_pointer() => {
                Some("read through the pointer with `*`".to_owned())
            }
            (Some(first), Some(_)) if op.is_shift() => first.is_integer().then(|| {
                format!("the amount must be `{}`", self.show(left.with_scalar(Scalar::U32)))
            }),
            (Some(_), Some(_)) if op.is_short_circuit() => Some(format!(
                "`{symbol}` takes two `bool`s; `{}` takes integers and vectors",
                &symbol[1..]
            )),
            _ if let Some(help) = self.suffix_help(operands) => Some(help),
            (Some(first), Some(second)) if first.common(second).is_none() => {
                let (side, ty, scalar) = if second.is_float() && !first.is_float() {
                    ("left", left, second)
                } else {
                    ("right", right, first)
                };
                let ty = self.show(ty.with_scalar(scalar.concrete()));
                Some(format!(
                    "WGSL does not mix number types; convert the {side} side with `{ty}(...)`"
                ))
            }
            (_, Some(scalar))
                if op == BinaryOp::Multiply
                    && let Some((columns, _)) = left.matrix_shape() =>
            {
                self.resize_help(operands[1], TypeId::vector(columns, scalar.concrete()))
            }
            (Some(scalar), _)
                if op == BinaryOp::Multiply
                    && let Some((_, rows)) = right.matrix_shape() =>
            {
                self.resize_help(operands[0], TypeId::vector(rows, scalar.concrete()))
            }
            (Some(Scalar::Bool), _) if op == BinaryOp::Xor => {
                Some("write `!=` for two `bool`s".to_owned())
            }
            (Some(_), Some(_))
                if !left.is_matrix()
                    && !right.is_matrix()
                    && left.is_scalar() != right.is_scalar() =>
            {
                let size = left.width().max(right.width()).unwrap_or(1);
                Some(format!("make the scalar a vector with `vec{size}(...)`"))
            }
            _ => None,
        };
        let message =
            format!("cannot apply `{symbol}` to `{}` and `{}`", self.show(left), self.show(right));
        self.report(Diagnostic::error(span, message).with_optional_help(help))
    }

    /// Advice for a local that meets a `u32`, and is an `i32` only because it starts as a number
    /// without a suffix.
    fn suffix_help(&self, operands: [Operand; 2]) -> Option<String> {
        let signed = match operands.map(|operand| operand.ty) {
            [TypeId::I32, TypeId::U32] => operands[0],
            [TypeId::U32, TypeId::I32] => operands[1],
            _ => return None,
        };
        let Form::Node(node) = signed.form else { return None };
        let ExprKind::Local(local) = self.exprs[self.exprs.unwrap_load(node)].kind else {
            return None;
        };
        let declared = self.body.locals[local].span;
        let variable = self.ast.variables().find(|variable| variable.name.span == declared)?;
        let initializer = self.ast[variable.initializer.filter(|_| variable.ty.is_none())?];
        let ast::ExprKind::Number(ast::Number::AbstractInt(_)) = initializer.kind else {
            return None;
        };
        let (name, number) = (self.text(variable.name.symbol), self.quote(initializer.span));
        Some(format!("write `{number}u` where `{name}` is declared, to make it a `u32`"))
    }
}

/// The types of the two operands, after conversion, and of the result.
#[inline]
fn overload(op: BinaryOp, left: &Operand, right: &Operand) -> Option<(TypeId, TypeId, TypeId)> {
    let (mut first, mut second) = (left.ty.scalar()?, right.ty.scalar()?);
    if op.is_shift() {
        if right.phase != Phase::Const {
            first = first.concrete();
        }
        second = second.common(Scalar::U32)?;
    } else if first != second {
        first = first.common(second)?;
        second = first;
    }
    let (left, right) = (left.ty.with_scalar(first), right.ty.with_scalar(second));
    Some((left, right, binary_type(op, left, right)?))
}

fn mixed_operators(first: BinaryOp, second: BinaryOp, span: Span) -> Diagnostic {
    let (one, two) = (first.symbol(), second.symbol());
    if first.is_comparison() && second.is_comparison() {
        return Diagnostic::error(span, "comparisons cannot be chained")
            .with_help(format!("write `a {one} b && b {two} c`, or add parentheses"));
    }
    let verb = if first == second { "chaining" } else { "mixing" };
    Diagnostic::error(span, format!("{verb} `{one}` and `{two}` needs parentheses"))
        .with_help(format!("write `(a {one} b) {two} c` or `a {one} (b {two} c)`"))
}
