//! Bounds on integers, to prove that an index is in range or that a loop ends.

mod counted_loops;
mod range;

pub(crate) use range::Range;
use range::binary;
use smalt_lang::sort;

use super::Root;
use crate::sem::{
    BlockId, Builtin, BuiltinValue, ConstId, ExprId, ExprKind, Function, GlobalId, Io, LocalKind,
    Module, Stmt, StmtId, Type, Uses, index_of,
};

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

impl<'a> Ranges<'a> {
    /// Calls `visit` with each statement, and what holds while its own expressions run. The last
    /// argument says whether the statement is a loop that provably ends.
    pub(crate) fn walk(
        module: &'a Module,
        function: &'a Function,
        visit: &mut dyn FnMut(&Ranges, StmtId, bool),
    ) {
        let locals = vec![LocalFacts::default(); function.locals.len()];
        let mut ranges = Ranges { module, function, locals };
        let mut steady_loops = Vec::new();
        if function.uses().contains(Uses::LOOP) {
            ranges.find_escapes();
            ranges.find_steady_loops(function.body, &mut steady_loops);
            sort::ascending(&mut steady_loops);
        }
        ranges.block(function.body, &steady_loops, visit);
    }

    /// The expressions that hold one of `uses` and that `wanted` accepts, operands first.
    pub(crate) fn find(
        module: &'a Module,
        function: &'a Function,
        uses: Uses,
        mut wanted: impl FnMut(&Ranges, ExprId) -> bool,
    ) -> Vec<ExprId> {
        let mut found = Vec::new();
        Ranges::walk(module, function, &mut |ranges, stmt, _| {
            for root in function.stmts[stmt].exprs() {
                function.exprs.walk_using(root, uses, &mut |id, _| {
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
            .is_some_and(|local| self.locals[index_of(local)].index_into == Some(variable))
    }

    /// The variable whose runtime-sized array has the length `id`, or at least that length.
    fn length_of(&self, mut id: ExprId) -> Option<GlobalId> {
        let exprs = &self.function.exprs;
        if let ExprKind::Convert(length) = exprs[id].kind
            && exprs.ty(id).is_standard_integer()
        {
            id = length;
        }
        match exprs[id].kind {
            ExprKind::Local(local) if exprs.ty(id).is_integer() => {
                self.locals[index_of(local)].length_of
            }
            ExprKind::Builtin { builtin: Builtin::ArrayLength, args } => {
                let Root::Global(global) = Root::of(exprs, exprs[args][0])? else { return None };
                // A `buffer` has as many arrays as it has views, and a binding array as it has buffers.
                let ty = self.module.types.get(self.module.globals[global].declared_type());
                (!matches!(ty, Type::Buffer(_) | Type::BindingArray { .. })).then_some(global)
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
            ExprKind::Binary { op, left, right } => {
                binary(op, self.of(left), self.of(right), exprs.ty(id).scalar()?.bits())
            }
            ExprKind::Builtin { builtin, args } => self.builtin(builtin, &exprs[args]),
            _ => None,
        }
    }

    #[inline(never)]
    fn constant(&self, value: ConstId) -> Option<Range> {
        if let Some(value) = self.module.constants.integer(value) {
            return Some(Range::new(value.into(), value.into()));
        }
        let values = || {
            self.module
                .constants
                .components(value)
                .filter_map(|component| component.as_wide_integer())
        };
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
        let size = self.function.entry_point?.fixed_workgroup_size()?.map(i128::from);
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
        visit: &mut dyn FnMut(&Ranges, StmtId, bool),
    ) {
        let stmts = &self.function.stmts;
        for id in stmts.iter(block) {
            let Stmt::Loop(parts) = stmts[id] else {
                visit(self, id, false);
                self.record_let(id);
                stmts.for_each_block(id, |inner| self.block(inner, steady_loops, visit));
                continue;
            };
            self.block(parts.initializer, steady_loops, visit);
            let counter = steady_loops.binary_search(&id).ok().and_then(|_| self.counter(parts));
            visit(self, id, counter.is_some());
            // A test in the body says nothing of the expressions in that very test.
            let known = counter.filter(|_| parts.condition.is_some());
            if let Some((counter, facts)) = known {
                self.locals[index_of(counter)] = facts;
            }
            self.block(parts.body, steady_loops, visit);
            if let Some((counter, _)) = known {
                self.locals[index_of(counter)] = LocalFacts::default();
            }
            self.block(parts.continuing, steady_loops, visit);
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
}
