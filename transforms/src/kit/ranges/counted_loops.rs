//! Recognising loops that step a counter towards a bound.

use super::range::binary;
use super::{LocalFacts, Range, Ranges};
use crate::kit::Root;
use crate::sem::{
    BinaryOp, BlockId, ExprId, ExprKind, LocalId, Loop, Stmt, StmtId, TypeId, UnaryOp, Uses,
    index_of,
};

/// A loop that goes on while `counter test bound`, and ends each iteration by `counter op= step`.
struct CountedLoop {
    counter: LocalId,
    test: BinaryOp,
    bound: ExprId,
    op: BinaryOp,
    step: ExprId,
}

impl Ranges<'_> {
    /// The counter of a steady loop with what holds of it in the body, if the loop provably ends:
    /// each step moves towards the bound, and cannot wrap.
    #[inline(never)]
    pub(super) fn counter(&self, parts: Loop) -> Option<(LocalId, LocalFacts)> {
        use BinaryOp::*;
        let CountedLoop { counter, test, bound, op, step } = self.counted_loop(parts)?;
        let whole = Range::of_type(self.function.locals[counter].ty);
        let start = self.function.stmts.last(parts.initializer).map(|id| self.function.stmts[id]);
        let start = match start {
            Some(Stmt::Var { local, initializer }) if local == counter => {
                initializer.map_or(Range::new(0, 0), |value| self.of(value))
            }
            _ => whole,
        };
        let index_into = self.length_of(bound).filter(|_| test == Less && start.min >= 0);
        let known = |range| {
            (counter, LocalFacts { range: Some(range), index_into, ..LocalFacts::default() })
        };
        let (bound, step) = (self.of(bound), self.of(step));
        let inside = match test {
            Less => Range::new(start.min, bound.max - 1),
            LessEqual => Range::new(start.min, bound.max),
            Greater => Range::new(bound.min + 1, start.max),
            GreaterEqual => Range::new(bound.min, start.max),
            _ => return None,
        };
        if inside.min > inside.max {
            // The body never runs.
            return Some(known(start));
        }
        let advances = match (matches!(test, Less | LessEqual), op) {
            (true, Add) | (false, Subtract) => step.min >= 1,
            (true, Subtract) | (false, Add) => step.max <= -1,
            (true, Multiply) | (false, Divide) => inside.min >= 1 && step.min >= 2,
            (true, ShiftLeft) | (false, ShiftRight) => inside.min >= 1 && step.min >= 1,
            _ => false,
        };
        (advances && whole.contains(binary(op, inside, step, u32::BITS)?)).then(|| known(inside))
    }

    fn counted_loop(&self, parts: Loop) -> Option<CountedLoop> {
        let (stmts, exprs) = (&self.function.stmts, &self.function.exprs);
        let (condition, is_negated) = self.loop_test(parts)?;
        let ExprKind::Binary { op: test, left, right } = exprs[condition].kind else { return None };
        let test = if is_negated { negated(test)? } else { test };
        // The step may stand among a few other statements, as in a loop with two counters.
        stmts.iter(parts.continuing).find_map(|id| {
            let (counter, op, step) = match stmts[id] {
                Stmt::Update { current, op, value } => (self.variable(current)?, op, value),
                Stmt::Assign { target, value } => match exprs[value].kind {
                    ExprKind::Binary { op, left, right }
                        if self.variable(left) == self.variable(target) =>
                    {
                        (self.variable(target)?, op, right)
                    }
                    _ => return None,
                },
                _ => return None,
            };
            if self.variable(left) == Some(counter) {
                Some(CountedLoop { counter, test, bound: right, op, step })
            } else if self.variable(right) == Some(counter) {
                Some(CountedLoop { counter, test: mirrored(test)?, bound: left, op, step })
            } else {
                None
            }
        })
    }

    /// What must hold for an iteration to go on, and whether it is the negation that must.
    fn loop_test(&self, parts: Loop) -> Option<(ExprId, bool)> {
        let (stmts, exprs) = (&self.function.stmts, &self.function.exprs);
        let breaks = |block| stmts.only(block).is_some_and(|id| stmts[id] == Stmt::Break);
        let (mut test, mut is_negated) = match (parts.condition, stmts.first(parts.body)) {
            (Some(condition), _) => (condition, false),
            (None, first) => match stmts[first?] {
                Stmt::If { condition, accept, .. } if breaks(accept) => (condition, true),
                Stmt::If { condition, reject, .. } if breaks(reject) => (condition, false),
                _ => return None,
            },
        };
        loop {
            match exprs[test].kind {
                ExprKind::Unary { op: UnaryOp::Not, operand } => {
                    (test, is_negated) = (operand, !is_negated);
                }
                ExprKind::Binary { op: BinaryOp::LogicalAnd, left, .. } if !is_negated => {
                    test = left;
                }
                _ => return Some((test, is_negated)),
            }
        }
    }

    /// The integer `var` that an expression names or loads.
    pub(super) fn variable(&self, id: ExprId) -> Option<LocalId> {
        let reference = self.function.exprs[self.function.exprs.unwrap_load(id)];
        let is_integer = matches!(reference.ty.store(), TypeId::I32 | TypeId::U32);
        match reference.kind {
            ExprKind::Local(local) if is_integer && reference.ty.is_reference() => Some(local),
            _ => None,
        }
    }

    pub(super) fn find_escapes(&mut self) {
        if !self.function.uses().contains(Uses::POINTER) {
            return;
        }
        let exprs = &self.function.exprs;
        for (_, expr) in exprs.iter() {
            if let ExprKind::AddressOf(reference) = expr.kind
                && let Some(Root::Local(local)) = Root::of(exprs, reference)
            {
                self.locals[index_of(local)].escapes = true;
            }
        }
    }

    /// Finds the counted loops in which nothing but the step changes the counter.
    pub(super) fn find_steady_loops(&mut self, block: BlockId, found: &mut Vec<StmtId>) {
        let stmts = &self.function.stmts;
        for id in stmts.iter(block) {
            match stmts[id] {
                Stmt::Assign { target, .. } | Stmt::Update { current: target, .. } => {
                    if let Some(local) = self.variable(target) {
                        self.locals[index_of(local)].writes += 1;
                    }
                }
                Stmt::Var { local, .. } => self.locals[index_of(local)].writes += 1,
                Stmt::Loop(parts) => {
                    self.find_steady_loops(parts.initializer, found);
                    let counter = self.counted_loop(parts).map(|counted| index_of(counted.counter));
                    let before = counter.map(|counter| (counter, self.locals[counter].writes));
                    self.find_steady_loops(parts.body, found);
                    self.find_steady_loops(parts.continuing, found);
                    if let Some((counter, writes)) = before
                        && self.locals[counter].writes == writes + 1
                        && !self.locals[counter].escapes
                    {
                        found.push(id);
                    }
                }
                _ => stmts.for_each_block(id, |inner| self.find_steady_loops(inner, found)),
            }
        }
    }
}

/// The comparison that holds when `op` does not.
fn negated(op: BinaryOp) -> Option<BinaryOp> {
    match op {
        BinaryOp::Less => Some(BinaryOp::GreaterEqual),
        BinaryOp::LessEqual => Some(BinaryOp::Greater),
        BinaryOp::Greater => Some(BinaryOp::LessEqual),
        BinaryOp::GreaterEqual => Some(BinaryOp::Less),
        _ => None,
    }
}

/// The comparison that means the same with its operands exchanged.
fn mirrored(op: BinaryOp) -> Option<BinaryOp> {
    match op {
        BinaryOp::Less => Some(BinaryOp::Greater),
        BinaryOp::LessEqual => Some(BinaryOp::GreaterEqual),
        BinaryOp::Greater => Some(BinaryOp::Less),
        BinaryOp::GreaterEqual => Some(BinaryOp::LessEqual),
        _ => None,
    }
}
