//! Bounds on integers, to prove that an index is in range or that a loop ends.

use smallvec::SmallVec;

use super::Root;
use crate::sem::{
    BinaryOp, BlockId, Builtin, BuiltinValue, ConstId, ExprId, ExprKind, Function, GlobalId, Io,
    LocalId, LocalKind, Loop, Module, Scalar, Stmt, StmtId, Type, TypeId, UnaryOp, Uses, index_of,
};

/// The least and the greatest value that an integer, or any component of a vector, can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Range {
    pub(crate) min: i64,
    pub(crate) max: i64,
}

impl Range {
    fn new(min: i64, max: i64) -> Range {
        Range { min, max }
    }

    fn of_type(ty: TypeId) -> Range {
        match ty.scalar() {
            Some(Scalar::U32) => Range::new(0, u32::MAX.into()),
            _ => Range::new(i32::MIN.into(), i32::MAX.into()),
        }
    }

    fn contains(self, other: Range) -> bool {
        self.min <= other.min && other.max <= self.max
    }

    /// Whether every value is an index into `count` elements.
    pub(crate) fn is_below(self, count: u32) -> bool {
        self.min >= 0 && self.max < count.into()
    }
}

/// What is known of a function's integers at one statement.
pub(crate) struct Ranges<'a> {
    module: &'a Module,
    function: &'a Function,
    locals: Vec<LocalFacts>,
}

#[derive(Clone, Copy, Default)]
struct LocalFacts {
    range: Option<Range>,
    /// The variable with a runtime-sized array, whose length this `let` holds.
    length_of: Option<GlobalId>,
    /// The variable with a runtime-sized array, whose length this counter is now below.
    index_into: Option<GlobalId>,
    /// How many of the statements seen so far assign to it.
    writes: u32,
    /// Whether a pointer to it exists, through which anything might write.
    escapes: bool,
}

/// A loop that goes on while `counter test bound`, and ends each iteration by `counter op= step`.
struct CountedLoop {
    counter: LocalId,
    test: BinaryOp,
    bound: ExprId,
    op: BinaryOp,
    step: ExprId,
}

impl<'a> Ranges<'a> {
    /// Calls `visit` with each statement, and what holds while its own expressions run. The last
    /// argument says whether the statement is a loop that provably ends.
    pub(crate) fn walk(
        module: &'a Module,
        function: &'a Function,
        mut visit: impl FnMut(&Ranges, StmtId, bool),
    ) {
        let locals = vec![LocalFacts::default(); function.locals.len()];
        let mut ranges = Ranges { module, function, locals };
        let mut steady_loops = Vec::new();
        if function.uses().contains(Uses::LOOP) {
            ranges.find_escapes();
            ranges.find_steady_loops(function.body, &mut steady_loops);
            steady_loops.sort_unstable();
        }
        ranges.block(function.body, &steady_loops, &mut visit);
    }

    /// The expressions that `wanted` accepts, operands before what uses them.
    pub(crate) fn find(
        module: &'a Module,
        function: &'a Function,
        mut wanted: impl FnMut(&Ranges, ExprId) -> bool,
    ) -> Vec<ExprId> {
        let mut found = Vec::new();
        Ranges::walk(module, function, |ranges, stmt, _| {
            for root in function.stmts[stmt].exprs() {
                function.exprs.walk(root, &mut |id, _| {
                    if wanted(ranges, id) {
                        found.push(id);
                    }
                });
            }
        });
        found
    }

    /// Whether `index` is the counter of a loop over the runtime-sized array of `variable`.
    pub(crate) fn is_index_into(&self, index: ExprId, variable: GlobalId) -> bool {
        self.variable(index)
            .is_some_and(|it| self.locals[index_of(it)].index_into == Some(variable))
    }

    /// The variable whose runtime-sized array has the length `id`, or at least that length.
    fn length_of(&self, mut id: ExprId) -> Option<GlobalId> {
        let exprs = &self.function.exprs;
        if let ExprKind::Convert(length) = exprs[id].kind {
            id = length;
        }
        match exprs[id].kind {
            ExprKind::Local(local) if exprs.ty(id).is_integer() => {
                self.locals[index_of(local)].length_of
            }
            ExprKind::Builtin { builtin: Builtin::ArrayLength, args } => {
                let Root::Global(global) = Root::of(exprs, exprs[args][0])? else { return None };
                // A `buffer` has as many arrays as it has views.
                let ty = self.module.types.get(self.module.globals[global].ty);
                (!matches!(ty, Type::Buffer(_))).then_some(global)
            }
            _ => None,
        }
    }

    /// The range of an integer or a vector of them.
    pub(crate) fn of(&self, id: ExprId) -> Range {
        let whole = Range::of_type(self.function.exprs.ty(id));
        // A result outside the type wraps, and might then be anything.
        self.unwrapped(id).filter(|&range| whole.contains(range)).unwrap_or(whole)
    }

    fn unwrapped(&self, id: ExprId) -> Option<Range> {
        let exprs = &self.function.exprs;
        match exprs[id].kind {
            ExprKind::Const { value, .. } => self.constant(value),
            ExprKind::Local(local) => {
                self.locals[index_of(local)].range.or_else(|| self.input(id, None))
            }
            ExprKind::Load(variable) => match exprs[variable].kind {
                ExprKind::Local(local) => self.locals[index_of(local)].range,
                _ => None,
            },
            ExprKind::Member { base, index } if exprs.ty(base).is_vector() => {
                self.input(base, Some(index)).or_else(|| Some(self.of(base)))
            }
            ExprKind::Member { .. } => self.input(id, None),
            ExprKind::Swizzle { base, .. } | ExprKind::Convert(base) => {
                exprs.ty(base).is_integer().then(|| self.of(base))
            }
            ExprKind::Binary { op, left, right } => binary(op, self.of(left), self.of(right)),
            ExprKind::Builtin { builtin, args } => self.builtin(builtin, &exprs[args]),
            _ => None,
        }
    }

    #[inline(never)]
    fn constant(&self, value: ConstId) -> Option<Range> {
        let values = || self.module.constants.components(value).filter_map(|it| it.as_integer());
        Some(Range::new(values().min()?, values().max()?))
    }

    #[inline(never)]
    fn builtin(&self, builtin: Builtin, args: &[ExprId]) -> Option<Range> {
        let min = |a: Range, b: Range| Range::new(a.min.min(b.min), a.max.min(b.max));
        let max = |a: Range, b: Range| Range::new(a.min.max(b.min), a.max.max(b.max));
        let arg = |position: usize| self.of(args[position]);
        match builtin {
            Builtin::Min => Some(min(arg(0), arg(1))),
            Builtin::Max => Some(max(arg(0), arg(1))),
            Builtin::Clamp => Some(min(max(arg(0), arg(1)), arg(2))),
            Builtin::Select => {
                let (reject, accept) = (arg(0), arg(1));
                Some(Range::new(reject.min.min(accept.min), reject.max.max(accept.max)))
            }
            _ => None,
        }
    }

    /// The range of an input that the workgroup size limits, or of one `component` of it.
    #[inline(never)]
    fn input(&self, id: ExprId, component: Option<u32>) -> Option<Range> {
        let size = self.function.entry_point?.fixed_workgroup_size()?.map(i64::from);
        let count = match (self.io(id)?.builtin?, component) {
            (BuiltinValue::LocalInvocationIndex, _) => {
                size[0].checked_mul(size[1])?.checked_mul(size[2])?
            }
            (BuiltinValue::LocalInvocationId, Some(component)) => size[component as usize],
            (BuiltinValue::LocalInvocationId, None) => size.into_iter().max()?,
            _ => return None,
        };
        Some(Range::new(0, count - 1))
    }

    fn io(&self, id: ExprId) -> Option<Io> {
        let exprs = &self.function.exprs;
        let param = |id: ExprId| match exprs[id].kind {
            ExprKind::Local(local) if self.function.locals[local].kind == LocalKind::Param => {
                self.function.params.iter().find(|param| param.local == local)
            }
            _ => None,
        };
        match exprs[id].kind {
            ExprKind::Member { base, index } => {
                param(base)?;
                Some(self.module.types.as_struct(exprs.ty(base))?.members[index as usize].io)
            }
            _ => Some(param(id)?.io),
        }
    }

    fn block(
        &mut self,
        block: BlockId,
        steady_loops: &[StmtId],
        visit: &mut impl FnMut(&Ranges, StmtId, bool),
    ) {
        let stmts = &self.function.stmts;
        for id in stmts.iter(block) {
            let Stmt::Loop(it) = stmts[id] else {
                visit(self, id, false);
                self.record_let(id);
                stmts.for_each_block(id, |inner| self.block(inner, steady_loops, visit));
                continue;
            };
            self.block(it.initializer, steady_loops, visit);
            let counter = steady_loops.binary_search(&id).ok().and_then(|_| self.counter(it));
            visit(self, id, counter.is_some());
            // A test in the body says nothing of the expressions in that very test.
            let known = counter.filter(|_| it.condition.is_some());
            if let Some((counter, facts)) = known {
                self.locals[index_of(counter)] = facts;
            }
            self.block(it.body, steady_loops, visit);
            if let Some((counter, _)) = known {
                self.locals[index_of(counter)] = LocalFacts::default();
            }
            self.block(it.continuing, steady_loops, visit);
        }
    }

    fn record_let(&mut self, id: StmtId) {
        if let Stmt::Let { local, value } = self.function.stmts[id]
            && self.function.exprs.ty(value).is_integer()
        {
            let (range, length_of) = (Some(self.of(value)), self.length_of(value));
            self.locals[index_of(local)] = LocalFacts { range, length_of, ..LocalFacts::default() };
        }
    }

    /// The counter of a steady loop with what holds of it in the body, if the loop provably ends:
    /// each step moves towards the bound, and cannot wrap.
    #[inline(never)]
    fn counter(&self, it: Loop) -> Option<(LocalId, LocalFacts)> {
        use BinaryOp::*;
        let CountedLoop { counter, test, bound, op, step } = self.counted_loop(it)?;
        let whole = Range::of_type(self.function.locals[counter].ty);
        let start = self.function.stmts.last(it.initializer).map(|id| self.function.stmts[id]);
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
        (advances && whole.contains(binary(op, inside, step)?)).then(|| known(inside))
    }

    fn counted_loop(&self, it: Loop) -> Option<CountedLoop> {
        let (stmts, exprs) = (&self.function.stmts, &self.function.exprs);
        let (condition, is_negated) = self.loop_test(it)?;
        let ExprKind::Binary { op: test, left, right } = exprs[condition].kind else { return None };
        let test = if is_negated { negated(test)? } else { test };
        // The step may stand among a few other statements, as in a loop with two counters.
        stmts.iter(it.continuing).find_map(|id| {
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
    fn loop_test(&self, it: Loop) -> Option<(ExprId, bool)> {
        let (stmts, exprs) = (&self.function.stmts, &self.function.exprs);
        let breaks = |block| stmts.only(block).is_some_and(|id| stmts[id] == Stmt::Break);
        let (mut test, mut is_negated) = match (it.condition, stmts.first(it.body)) {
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
    fn variable(&self, id: ExprId) -> Option<LocalId> {
        let reference = self.function.exprs[self.function.exprs.unwrap_load(id)];
        let is_integer = matches!(reference.ty.store(), TypeId::I32 | TypeId::U32);
        match reference.kind {
            ExprKind::Local(local) if is_integer && reference.ty.is_reference() => Some(local),
            _ => None,
        }
    }

    fn find_escapes(&mut self) {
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
    fn find_steady_loops(&mut self, block: BlockId, found: &mut Vec<StmtId>) {
        let stmts = &self.function.stmts;
        for id in stmts.iter(block) {
            match stmts[id] {
                Stmt::Assign { target, .. } | Stmt::Update { current: target, .. } => {
                    if let Some(local) = self.variable(target) {
                        self.locals[index_of(local)].writes += 1;
                    }
                }
                Stmt::Var { local, .. } => self.locals[index_of(local)].writes += 1,
                Stmt::Loop(it) => {
                    self.find_steady_loops(it.initializer, found);
                    let counter = self.counted_loop(it).map(|it| index_of(it.counter));
                    let before = counter.map(|counter| (counter, self.locals[counter].writes));
                    self.find_steady_loops(it.body, found);
                    self.find_steady_loops(it.continuing, found);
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

/// The range of `left op right` in exact arithmetic.
#[inline(never)]
fn binary(op: BinaryOp, left: Range, right: Range) -> Option<Range> {
    use BinaryOp::*;
    let is_natural = left.min >= 0 && right.min >= 0;
    let is_count = is_natural && right.max < 32;
    Some(match op {
        Add => Range::new(left.min + right.min, left.max + right.max),
        Subtract => Range::new(left.min - right.max, left.max - right.min),
        Multiply => {
            let mut corners = SmallVec::<[i64; 4]>::new();
            for factor in [left.min, left.max] {
                corners.extend([factor.checked_mul(right.min)?, factor.checked_mul(right.max)?]);
            }
            Range::new(*corners.iter().min()?, *corners.iter().max()?)
        }
        // Division by zero is left out, because its guard can be turned off.
        Divide if is_natural && right.min > 0 => {
            Range::new(left.min / right.max, left.max / right.min)
        }
        Remainder if is_natural && right.min > 0 => Range::new(0, left.max.min(right.max - 1)),
        ShiftLeft if is_count => Range::new(left.min << right.min, left.max << right.max),
        ShiftRight if is_count => Range::new(left.min >> right.max, left.max >> right.min),
        And if is_natural => Range::new(0, left.max.min(right.max)),
        And if left.min >= 0 => Range::new(0, left.max),
        And if right.min >= 0 => Range::new(0, right.max),
        _ => return None,
    })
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
