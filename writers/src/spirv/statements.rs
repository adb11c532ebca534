//! Statements and structured control flow.

use smalt_transforms::sem::{
    AddressSpace, BinaryOp, BlockId, CaseList, ExprId, ExprKind, LocalId, Loop, Selector, Span,
    Stmt, Traits, index_of,
};
use spirv::{Capability, LoopControl, Op, SelectionControl, StorageClass};

use super::function::FunctionWriter;
use super::operators::Value;
use super::section::Id;
use super::writer::Words;

/// Where `break` and `continue` go.
#[derive(Clone, Copy, Default)]
pub(super) struct Jumps {
    exit: Target,
    /// There is no label outside a loop.
    continuing: Target,
    /// Whether `break` leaves a loop, as opposed to a `switch`.
    breaks_a_loop: bool,
    is_in_continuing: bool,
}

#[derive(Clone, Copy, Default)]
struct Target {
    label: Id,
    is_reached: bool,
}

impl Target {
    fn new(label: Id) -> Target {
        Target { label, is_reached: false }
    }

    /// The label, for a jump to it.
    fn reach(&mut self) -> Id {
        self.is_reached = true;
        self.label
    }
}

impl FunctionWriter<'_, '_> {
    pub(super) fn statements(&mut self, block: BlockId) {
        self.in_scope(block, |this| this.statements_in_scope(block));
    }

    fn statements_in_scope(&mut self, block: BlockId) {
        let stmts = &self.function.stmts;
        for id in stmts.iter(block) {
            if self.block.is_none() {
                return;
            }
            self.mark_line(stmts.span(id));
            match stmts[id] {
                Stmt::If { condition, accept, reject } => {
                    self.if_statement(condition, accept, reject)
                }
                Stmt::Switch { selector, cases } => self.switch(selector, cases),
                Stmt::Loop(parts) => {
                    self.in_scope(parts.initializer, |this| this.loop_statement(parts))
                }
                Stmt::Block(inner) => self.statements(inner),
                simple => self.simple_statement(simple),
            }
        }
    }

    #[inline(never)]
    fn simple_statement(&mut self, stmt: Stmt) {
        match stmt {
            Stmt::Let { local, value } => self.let_statement(local, value),
            Stmt::Var { local, initializer } => self.var_statement(local, initializer),
            Stmt::Assign { target, value } => {
                let (pointer, value) = (self.pointer(target), self.value(value));
                self.store(self.function.exprs.ty(target), pointer, value);
            }
            Stmt::Update { current, op, value } => self.update(current, op, value),
            Stmt::Evaluate(value) => {
                self.value(value);
            }
            Stmt::Break => {
                let label = self.jumps.exit.reach();
                self.jump(Op::Branch, [label]);
            }
            Stmt::Continue => {
                let label = self.jumps.continuing.reach();
                self.jump(Op::Branch, [label]);
            }
            Stmt::Return(value) => self.return_statement(value),
            Stmt::Discard if self.writer.device.demote_to_helper => {
                self.writer.require(Capability::DemoteToHelperInvocation);
                self.writer.functions.push(Op::DemoteToHelperInvocation, []);
            }
            Stmt::Discard => self.jump(Op::Kill, []),
            other => unreachable!("{other:?} is not a simple statement"),
        }
    }

    fn let_statement(&mut self, local: LocalId, value: ExprId) {
        let id = self.value(value);
        self.scratch.locals[index_of(local)] = id;
        self.describe_local(local);
        let local = &self.function.locals[local];
        // A constant or another local is shared, and must not take this name.
        let is_new =
            !matches!(self.function.exprs[value].kind, ExprKind::Const { .. } | ExprKind::Local(_));
        if is_new && local.span != Span::NONE {
            self.writer.name(id, local.name);
        }
    }

    fn var_statement(&mut self, id: LocalId, initializer: Option<ExprId>) {
        let local = &self.function.locals[id];
        let is_constant =
            initializer.is_none_or(|value| self.function.exprs.constant(value).is_some());
        let value = match initializer {
            Some(value) => Some(self.value(value)),
            // A ray query has no zero value.
            None if !self.module.types.has(local.ty, Traits::CONSTRUCTIBLE) => None,
            None => Some(self.writer.zero(local.ty)),
        };
        let ty = self.writer.pointer_type(AddressSpace::Function, local.ty);
        let variable = self.writer.new_id();
        let class = StorageClass::Function as u32;
        // The variable's own initializer runs once, which will not do in a loop.
        match value {
            Some(value) if is_constant && self.jumps.continuing.label == 0 => {
                self.scratch.variables.push(Op::Variable, [ty, variable, class, value]);
            }
            _ => {
                self.scratch.variables.push(Op::Variable, [ty, variable, class]);
                if let Some(value) = value {
                    self.writer.functions.push(Op::Store, [variable, value]);
                }
            }
        }
        self.writer.name(variable, local.name);
        self.scratch.locals[index_of(id)] = variable;
        self.describe_local(id);
    }

    fn update(&mut self, current: ExprId, op: BinaryOp, value: ExprId) {
        let target = self.function.exprs.unwrap_load(current);
        let reference = self.function.exprs.ty(target);
        let pointer = self.pointer(target);
        let left = Value::new(self.load(reference, pointer), reference.store());
        let result = if self.wraps(op, left.ty) {
            let (bits, right) = (self.as_unsigned(left), self.unsigned_value(value));
            let result = self.binary(op, bits, right, bits.ty);
            self.convert(Value::new(result, bits.ty), left.ty)
        } else {
            let right = self.typed_value(value);
            self.binary(op, left, right, left.ty)
        };
        self.store(reference, pointer, result);
    }

    fn return_statement(&mut self, value: Option<ExprId>) {
        match value.map(|value| self.value(value)) {
            Some(value) if self.function.entry_point.is_some() => {
                self.store_outputs(value);
                self.jump(Op::Return, []);
            }
            Some(value) => self.jump(Op::ReturnValue, [value]),
            None => self.jump(Op::Return, []),
        }
    }

    fn if_statement(&mut self, condition: ExprId, accept: BlockId, reject: BlockId) {
        let condition = self.value(condition);
        let stmts = &self.function.stmts;
        if self.conditional_break(condition, accept, reject) {
            return;
        }
        let mut merge = Target::new(self.writer.new_id());
        // The two labels must differ, so `accept` gets a block even when both arms are empty.
        let has_reject = !stmts.is_empty(reject);
        let has_accept = !stmts.is_empty(accept) || !has_reject;
        let [on_true, on_false] = [has_accept, has_reject]
            .map(|has| if has { self.writer.new_id() } else { merge.reach() });
        self.writer
            .functions
            .push(Op::SelectionMerge, [merge.label, SelectionControl::NONE.bits()]);
        self.jump(Op::BranchConditional, [condition, on_true, on_false]);
        for (label, block) in [(on_true, accept), (on_false, reject)] {
            if label != merge.label {
                self.begin_block(label);
                self.statements(block);
                self.fall_into(&mut merge);
            }
        }
        self.begin_merge(merge);
    }

    /// Writes an `if` that only leaves a loop, which needs no merge block. Says whether it is one.
    #[inline(never)]
    fn conditional_break(&mut self, condition: Id, accept: BlockId, reject: BlockId) -> bool {
        let stmts = &self.function.stmts;
        let only_breaks = |block, other| {
            stmts.is_empty(other)
                && stmts.only(block).is_some_and(|only| stmts[only] == Stmt::Break)
        };
        let (if_true, if_false) = (only_breaks(accept, reject), only_breaks(reject, accept));
        if !self.jumps.breaks_a_loop || !(if_true || if_false) {
            return false;
        }
        self.break_when(condition, if_true);
        true
    }

    fn break_when(&mut self, condition: Id, is: bool) {
        let (exit, next) = (self.jumps.exit.reach(), self.writer.new_id());
        let (on_true, on_false) = if is { (exit, next) } else { (next, exit) };
        self.jump(Op::BranchConditional, [condition, on_true, on_false]);
        self.begin_block(next);
    }

    fn switch(&mut self, selector: ExprId, cases: CaseList) {
        let (merge, labels) = self.switch_header(selector, cases);
        let outer = self.jumps;
        (self.jumps.exit, self.jumps.breaks_a_loop) = (Target::new(merge), false);
        for (case, label) in self.function.stmts[cases].iter().zip(labels) {
            self.begin_block(label);
            self.statements(case.body);
            if self.block.is_some() {
                self.simple_statement(Stmt::Break);
            }
        }
        let merge = self.jumps.exit;
        self.jumps = Jumps { continuing: self.jumps.continuing, ..outer };
        self.begin_merge(merge);
    }

    /// Writes the `OpSwitch`, and gives the labels of the merge block and of each case.
    #[inline(never)]
    fn switch_header(&mut self, selector: ExprId, cases: CaseList) -> (Id, Vec<Id>) {
        let (stmts, selector) = (&self.function.stmts, self.value(selector));
        let merge = self.writer.new_id();
        let labels: Vec<_> = stmts[cases].iter().map(|_| self.writer.new_id()).collect();
        let (mut default, mut targets) = (merge, Words::new());
        for (&case, &label) in stmts[cases].iter().zip(&labels) {
            for &selector in stmts.selectors(case) {
                match selector {
                    Selector::Default => default = label,
                    Selector::Value(value) => {
                        let value = self.module.constants.integer(value).expect("it is an integer");
                        targets.extend([value as u32, label]);
                    }
                }
            }
        }
        self.writer.functions.push(Op::SelectionMerge, [merge, SelectionControl::NONE.bits()]);
        self.writer.functions.push_list(Op::Switch, [selector, default], &targets);
        (merge, labels)
    }

    fn loop_statement(&mut self, parts: Loop) {
        self.statements_in_scope(parts.initializer);
        let [header, body, continuing, merge] = self.new_labels();
        self.jump(Op::Branch, [header]);
        self.begin_block(header);
        self.writer.functions.push(Op::LoopMerge, [merge, continuing, LoopControl::NONE.bits()]);
        self.jump(Op::Branch, [body]);
        self.begin_block(body);

        let outer = self.jumps;
        let (exit, continuing) = (Target::new(merge), Target::new(continuing));
        self.jumps = Jumps { exit, continuing, breaks_a_loop: true, ..outer };
        if let Some(condition) = parts.condition {
            let condition = self.value(condition);
            self.break_when(condition, false);
        }
        self.statements(parts.body);
        let mut continuing = self.jumps.continuing;
        self.fall_into(&mut continuing);

        // The back edge must be there even when nothing reaches it.
        self.begin_block(continuing.label);
        if continuing.is_reached {
            self.jumps.is_in_continuing = true;
            self.statements(parts.continuing);
        }
        match parts.break_if.filter(|_| continuing.is_reached) {
            Some(condition) => {
                let (condition, exit) = (self.value(condition), self.jumps.exit.reach());
                self.jump(Op::BranchConditional, [condition, exit, header]);
            }
            None => self.jump(Op::Branch, [header]),
        }
        let merge = std::mem::replace(&mut self.jumps, outer).exit;
        self.begin_merge(merge);
    }

    fn fall_into(&mut self, target: &mut Target) {
        if self.block.is_some() {
            self.jump(Op::Branch, [target.reach()]);
        }
    }

    fn begin_merge(&mut self, merge: Target) {
        self.begin_block(merge.label);
        // Every path through a `continuing` block must lead to the back edge.
        if !merge.is_reached && !self.jumps.is_in_continuing {
            self.jump(Op::Unreachable, []);
        }
    }
}
