//! Resolved expressions, and operations on them: each is folded, or else gets a node.

use smallvec::SmallVec;

use super::{Fallible, Resolver};
use crate::eval::{Argument, Evaluator, Operation};
use crate::sem::*;

/// When the value of an expression is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Phase {
    Const,
    Override,
    Runtime,
}

/// A resolved expression. A constant becomes a node only when something that is not constant uses
/// it, so folding leaves nothing behind in the arena.
#[derive(Clone, Copy, Debug)]
pub(super) struct Operand {
    pub form: Form,
    pub ty: TypeId,
    pub phase: Phase,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Form {
    /// A value, and the `const` declaration that the source named for it.
    Const(ConstId, Option<Symbol>),
    Node(ExprId),
}

pub(super) type Operands = SmallVec<[Operand; 4]>;

impl Operand {
    #[inline]
    pub fn of_constant(value: ConstId, ty: TypeId, span: Span) -> Operand {
        Operand { form: Form::Const(value, None), ty, phase: Phase::Const, span }
    }

    #[inline]
    pub fn constant(self) -> Option<ConstId> {
        match self.form {
            Form::Const(value, _) => Some(value),
            Form::Node(_) => None,
        }
    }
}

impl Resolver<'_> {
    /// The node of an operand.
    #[inline]
    pub(super) fn node(&mut self, operand: Operand) -> ExprId {
        match operand.form {
            Form::Node(id) => id,
            Form::Const(value, name) => self.constant_node(value, name, operand.ty, operand.span),
        }
    }

    #[inline(never)]
    fn constant_node(
        &mut self,
        value: ConstId,
        name: Option<Symbol>,
        ty: TypeId,
        span: Span,
    ) -> ExprId {
        self.exprs.add(ExprKind::Const { value, name }, ty, span)
    }

    #[inline(always)]
    pub(super) fn emit(&mut self, kind: ExprKind, ty: TypeId, phase: Phase, span: Span) -> Operand {
        Operand { form: Form::Node(self.exprs.add(kind, ty, span)), ty, phase, span }
    }

    pub(super) fn node_list(&mut self, operands: &[Operand]) -> ExprList {
        let mut nodes = SmallVec::<[ExprId; 8]>::new();
        operands.iter().for_each(|&operand| nodes.push(self.node(operand)));
        self.exprs.add_list(&nodes)
    }

    /// Applies an operation to operands of the right types: folds it if it can, or adds its node.
    ///
    /// An optimised build inlines it, and keeps only the arm for the caller's operation. In an
    /// unoptimised one, inlining would make the stack frames too large for the deepest expression.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn apply(
        &mut self,
        operation: Operation,
        operands: &[Operand],
        ty: TypeId,
        span: Span,
    ) -> Fallible<Operand> {
        let earliest = if operation.is_const() { Phase::Const } else { Phase::Runtime };
        let phase = operands.iter().map(|operand| operand.phase).fold(earliest, Phase::max);
        if phase == Phase::Const {
            return self.fold(operation, operands, ty, span);
        }
        if operation.has_checks() {
            self.check_operands(operation, operands, ty, span)?;
        }
        // Each arm adds its own node, so that its kind is known there.
        Ok(match operation {
            Operation::Unary(op) => {
                let operand = self.node(operands[0]);
                self.emit(ExprKind::Unary { op, operand }, ty, phase, span)
            }
            Operation::Binary(op) => {
                let (left, right) = (self.node(operands[0]), self.node(operands[1]));
                self.emit(ExprKind::Binary { op, left, right }, ty, phase, span)
            }
            Operation::Member(index) => {
                let base = self.node(operands[0]);
                self.emit(ExprKind::Member { base, index }, ty, phase, span)
            }
            Operation::Index => {
                let (base, index) = (self.node(operands[0]), self.node(operands[1]));
                self.emit(ExprKind::Index { base, index }, ty, phase, span)
            }
            Operation::Swizzle(swizzle) => {
                let base = self.node(operands[0]);
                self.emit(ExprKind::Swizzle { base, swizzle }, ty, phase, span)
            }
            Operation::Construct => {
                let parts = self.node_list(operands);
                self.emit(ExprKind::Construct(parts), ty, phase, span)
            }
            Operation::Convert => {
                let operand = self.node(operands[0]);
                self.emit(ExprKind::Convert(operand), ty, phase, span)
            }
            Operation::Builtin(builtin) => {
                let args = self.node_list(operands);
                self.emit(ExprKind::Builtin { builtin, args }, ty, phase, span)
            }
        })
    }

    #[inline(never)]
    fn fold(
        &mut self,
        operation: Operation,
        operands: &[Operand],
        ty: TypeId,
        span: Span,
    ) -> Fallible<Operand> {
        let values: SmallVec<[ConstId; 8]> =
            operands.iter().filter_map(|operand| operand.constant()).collect();
        let outcome = Evaluator::new(self.module).fold(operation, &values, ty);
        self.evaluated(outcome, ty, span)
    }

    /// The operand for what the evaluator gave.
    #[inline]
    pub(super) fn evaluated(
        &mut self,
        outcome: Result<ConstId, String>,
        ty: TypeId,
        span: Span,
    ) -> Fallible<Operand> {
        let value = outcome.or_else(|message| {
            self.evaluation_error(message, span).map(|()| self.module.constants.zero(ty))
        })?;
        Ok(Operand::of_constant(value, ty, span))
    }

    /// Makes the checks that constant operands allow, when some others are not constant.
    #[inline(never)]
    pub(super) fn check_operands(
        &mut self,
        operation: Operation,
        operands: &[Operand],
        ty: TypeId,
        span: Span,
    ) -> Fallible<()> {
        let args: SmallVec<[Argument; 4]> = operands
            .iter()
            .map(|operand| Argument { ty: operand.ty, value: operand.constant() })
            .collect();
        operation
            .check(self.module, &args, ty)
            .or_else(|message| self.evaluation_error(message, span))
    }

    #[cold]
    fn evaluation_error(&mut self, message: String, span: Span) -> Fallible<()> {
        if self.is_unevaluated {
            self.ignored_errors += 1;
            return Ok(());
        }
        Err(self.error(span, message))
    }
}
