//! The rules for statements.

use smalt_lang::sort;

use super::Walker;
use super::graph::{Input, Label, Node, Source};
use super::variables::{Join, Variables};
use crate::analysis::Behavior;
use crate::analysis::facts::RootIdentifier;
use crate::sem::*;

impl Walker<'_> {
    /// Builds the graph, and gives the nodes of the result and of the pointer parameters' outputs.
    pub(super) fn walk(mut self) -> (Node, Vec<(LocalId, Node)>) {
        self.variables.reset(self.function.locals.len());
        for (position, param) in self.function.params.iter().enumerate() {
            let value = self.parameter(position as u8, param);
            self.variables.declare(param.local, value);
        }
        if self.block(self.function.body).contains(Behavior::NEXT) {
            self.leave();
        }
        (self.result, self.outputs)
    }

    fn parameter(&mut self, position: u8, param: &Param) -> Node {
        let Local { ty, span, .. } = self.function.locals[param.local];
        if let Some(stage) = self.function.stage() {
            let is_uniform = match self.module.types.as_struct(ty) {
                Some(definition) => {
                    definition.members.iter().all(|member| self.is_uniform_input(member.io, stage))
                }
                None => self.is_uniform_input(param.io, stage),
            };
            return if is_uniform {
                Node::UNIFORM
            } else {
                self.source(Source::StageInput(param.local), span)
            };
        }
        let input = self.graph.add(Label::Input(Input::Parameter(position)));
        match ty.space() {
            Some(AddressSpace::Function) => self.outputs.push((param.local, Node::UNIFORM)),
            Some(_) => _ = self.addresses.insert(param.local, input),
            None => {}
        }
        input
    }

    fn is_uniform_input(&self, io: Io, stage: Stage) -> bool {
        use BuiltinValue::*;
        match io.builtin {
            Some(WorkgroupId | NumWorkgroups | NumSubgroups) => true,
            Some(SubgroupSize) => stage == Stage::Compute,
            Some(SubgroupId) => self.pass.is_subgroup_scope,
            _ => false,
        }
    }

    fn leave(&mut self) {
        for (param, output) in &mut self.outputs {
            *output = self.graph.both(*output, self.variables.get(*param));
        }
    }

    /// What cannot be reached is not analysed.
    fn block(&mut self, block: BlockId) -> Behavior {
        let mut behavior = Behavior::NEXT;
        for id in self.function.stmts.iter(block) {
            behavior = behavior.then(self.statement(id));
            if !behavior.contains(Behavior::NEXT) {
                break;
            }
        }
        behavior
    }

    fn statement(&mut self, id: StmtId) -> Behavior {
        let stmts = &self.function.stmts;
        match stmts[id] {
            Stmt::Let { local, value } if self.function.locals[local].ty.is_pointer() => {
                let address = self.value(value);
                self.addresses.insert(local, address);
            }
            Stmt::Let { local, value } | Stmt::Var { local, initializer: Some(value) } => {
                let value = self.value(value);
                self.variables.declare(local, value);
            }
            Stmt::Var { local, initializer: None } => self.variables.declare(local, Node::UNIFORM),
            Stmt::Assign { target: first, value } | Stmt::Update { current: first, value, .. } => {
                let (address_or_old, value) = (self.value(first), self.value(value));
                let value = self.graph.both(address_or_old, value);
                self.store(self.function.exprs.unwrap_load(first), value);
            }
            Stmt::Evaluate(value) => _ = self.value(value),
            Stmt::Discard => {}
            Stmt::Block(block) => return self.block(block),
            Stmt::If { condition, accept, reject } => {
                return self.branches(condition, [accept, reject].into_iter(), false);
            }
            Stmt::Switch { selector, cases } => {
                return self.branches(selector, stmts[cases].iter().map(|case| case.body), true);
            }
            Stmt::Loop(parts) => return self.repeat(parts),
            Stmt::Break => {
                self.jump(|variables| &mut variables.breaks);
                return Behavior::BREAK;
            }
            Stmt::Continue => {
                self.jump(|variables| &mut variables.continues);
                return Behavior::CONTINUE;
            }
            Stmt::Return(value) => {
                let value = value.map_or(Node::UNIFORM, |value| self.value(value));
                self.graph.link(self.result, value);
                self.graph.link(self.result, self.flow);
                self.leave();
                return Behavior::RETURN;
            }
        }
        Behavior::NEXT
    }

    /// Brings the current values to the innermost of `targets`.
    fn jump(&mut self, targets: fn(&mut Variables) -> &mut Vec<Join>) {
        let mut join = targets(self.variables).pop().expect("the resolver checks jumps");
        self.variables.arrive(&mut join, self.graph);
        targets(self.variables).push(join);
    }

    /// An `if`, or a `switch`, which `break` can leave.
    fn branches(
        &mut self,
        condition: ExprId,
        arms: impl Iterator<Item = BlockId>,
        is_switch: bool,
    ) -> Behavior {
        let before = self.flow;
        self.branch_on(condition);
        let (inside, mut after) = (self.flow, Node::UNIFORM);
        let mut join = self.variables.join();
        let mut behavior = Behavior::empty();
        for arm in arms {
            self.flow = inside;
            let of_arm;
            if is_switch {
                self.variables.breaks.push(join);
                of_arm = self.block(arm);
                join = self.variables.breaks.pop().expect("it was pushed above");
            } else {
                of_arm = self.block(arm);
            }
            if of_arm.contains(Behavior::NEXT) {
                self.variables.arrive(&mut join, self.graph);
            }
            self.variables.rewind(&join);
            after = self.graph.both(after, self.flow);
            behavior |= of_arm;
        }
        self.variables.resume(join);
        let behavior = if is_switch { behavior.of_switch() } else { behavior };
        self.flow = if behavior == Behavior::NEXT { before } else { after };
        behavior
    }

    fn repeat(&mut self, parts: Loop) -> Behavior {
        self.block(parts.initializer);
        let before = self.flow;
        let header = self.graph.add(Label::Plain);
        self.graph.link(header, before);
        self.flow = header;
        let carried = self.carry_variables(parts);

        let exit = self.variables.join();
        self.variables.breaks.push(exit);
        let mut behavior = self.exit_on(parts.condition);
        let next = self.variables.join_within_scope();
        self.variables.continues.push(next);
        behavior = behavior.then(self.block(parts.body));
        if behavior.contains(Behavior::NEXT) {
            self.jump(|variables| &mut variables.continues);
        }
        let next = self.variables.continues.pop().expect("it was pushed above");
        self.variables.resume(next);

        if behavior.intersects(Behavior::NEXT | Behavior::CONTINUE) {
            self.block(parts.continuing);
            self.exit_on(parts.break_if);
            self.graph.link(header, self.flow);
            for (local, at_header) in carried {
                self.graph.link(at_header, self.variables.get(local));
            }
        }
        let exit = self.variables.breaks.pop().expect("it was pushed above");
        self.variables.resume(exit);
        if !behavior.contains(Behavior::RETURN) {
            self.flow = before;
        }
        behavior.of_loop(parts.break_if.is_some())
    }

    /// A loop's condition or `break if`.
    fn exit_on(&mut self, condition: Option<ExprId>) -> Behavior {
        let Some(condition) = condition else { return Behavior::NEXT };
        self.branch_on(condition);
        self.jump(|variables| &mut variables.breaks);
        Behavior::NEXT | Behavior::BREAK
    }

    /// Gives each outer variable that the loop may write a node for its value at the loop's start.
    #[inline(never)]
    fn carry_variables(&mut self, parts: Loop) -> Vec<(LocalId, Node)> {
        if self.graph.is_full() {
            return Vec::new();
        }
        let Function { exprs, stmts, .. } = self.function;
        let mut written = Vec::new();
        let mut note = |view: ExprId| {
            if exprs.ty(view).space() == Some(AddressSpace::Function)
                && let RootIdentifier::Local(local) = self.facts.origin(self.id, exprs, view).root
                && self.variables.is_declared(local)
            {
                written.push(local);
            }
        };
        let passes_pointers = !self.facts.pointer_arguments(self.id).is_empty();
        let mut visit = |stmt: &Stmt| {
            if let Stmt::Assign { target: first, .. } | Stmt::Update { current: first, .. } = *stmt
            {
                note(exprs.unwrap_load(first));
            }
            for root in stmt.exprs().filter(|_| passes_pointers) {
                exprs.walk(root, &mut |_, expr| {
                    if let ExprKind::Call { args, .. } = expr.kind {
                        exprs[args].iter().copied().for_each(&mut note);
                    }
                });
            }
        };
        visit(&Stmt::Loop(parts));
        for block in [parts.body, parts.continuing] {
            stmts.walk(block, &mut |_, stmt| visit(stmt));
        }

        sort::ascending(&mut written);
        written.dedup();
        let carry = |local| {
            let at_header = self.graph.add(Label::Plain);
            self.graph.link(at_header, self.variables.get(local));
            self.variables.set(local, at_header);
            (local, at_header)
        };
        written.into_iter().map(carry).collect()
    }
}
