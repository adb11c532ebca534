//! The rules for expressions and calls.

use smallvec::SmallVec;

use super::Walker;
use super::graph::{Input, Label, Need, Node, Requirement, Source};
use super::summary::Dependencies;
use crate::analysis::facts::RootIdentifier;
use crate::sem::*;

impl Walker<'_> {
    /// What an expression depends on. For a reference or a pointer, that is only where it points.
    pub(super) fn value(&mut self, id: ExprId) -> Node {
        let exprs = &self.function.exprs;
        let Expr { kind, ty } = exprs[id];
        match kind {
            ExprKind::Const { .. } | ExprKind::Override(_) | ExprKind::Global(_) => Node::UNIFORM,
            ExprKind::Local(_) if ty.is_reference() => Node::UNIFORM,
            ExprKind::Local(local) if ty.is_pointer() => {
                self.addresses.get(&local).copied().unwrap_or(Node::UNIFORM)
            }
            ExprKind::Local(local) => self.variables.get(local),
            ExprKind::Load(reference) => {
                let address = self.value(reference);
                let contents = self.contents(reference);
                self.graph.both(address, contents)
            }
            ExprKind::Binary { op, left, right } if op.is_short_circuit() => {
                let before = self.flow;
                let first = self.branch_on(left);
                let second = self.value(right);
                self.flow = before;
                self.graph.both(first, second)
            }
            ExprKind::Call { function, args } => self.call(id, function, &exprs[args]),
            ExprKind::Builtin { builtin, args } if builtin.traits() != BuiltinTraits::CONST => {
                self.special_builtin(id, builtin, &exprs[args])
            }
            _ => {
                let mut all = Node::UNIFORM;
                exprs.for_each_operand(id, |operand| {
                    let operand = self.value(operand);
                    all = self.graph.both(all, operand);
                });
                all
            }
        }
    }

    /// Makes control flow depend on a condition, and gives the condition's value.
    pub(super) fn branch_on(&mut self, condition: ExprId) -> Node {
        let value = self.value(condition);
        if value != Node::UNIFORM {
            let branch = self.graph.add(Label::Branch(self.function.exprs.span(condition)));
            self.graph.link(branch, self.flow);
            self.graph.link(branch, value);
            self.flow = branch;
        }
        value
    }

    pub(super) fn source(&mut self, source: Source, span: Span) -> Node {
        self.graph.add(Label::Source(source, span))
    }

    /// What is in the memory that a reference or pointer leads to.
    fn contents(&mut self, view: ExprId) -> Node {
        let exprs = &self.function.exprs;
        let Some(View { space, .. }) = exprs.ty(view).view().filter(|view| view.access.can_write())
        else {
            return Node::UNIFORM;
        };
        match self.facts.origin(self.id, exprs, view).root {
            RootIdentifier::Local(local) if space == AddressSpace::Function => {
                self.variables.get(local)
            }
            RootIdentifier::Local(_) => self.source(Source::SharedMemory, exprs.span(view)),
            RootIdentifier::Global(global) => {
                self.source(Source::Variable(global), exprs.span(view))
            }
        }
    }

    /// Writes `value`, which includes where the view points, to the memory behind it.
    pub(super) fn store(&mut self, view: ExprId, value: Node) {
        let exprs = &self.function.exprs;
        if exprs.ty(view).space() != Some(AddressSpace::Function) {
            return;
        }
        let origin = self.facts.origin(self.id, exprs, view);
        let RootIdentifier::Local(local) = origin.root else { return };
        // Whatever uses the value later depends on the start anyway.
        let flow = if self.flow == Node::START { Node::UNIFORM } else { self.flow };
        let mut value = self.graph.both(value, flow);
        if !origin.is_whole {
            value = self.graph.both(value, self.variables.get(local));
        }
        self.variables.set(local, value);
    }

    #[inline(never)]
    fn call(&mut self, id: ExprId, callee: FunctionId, args: &[ExprId]) -> Node {
        let values: SmallVec<[Node; 8]> = args.iter().map(|&arg| self.value(arg)).collect();
        if self.graph.is_full() {
            Node::UNIFORM
        } else {
            self.apply_summary(id, callee, args, &values)
        }
    }

    #[inline(never)]
    fn apply_summary(
        &mut self,
        id: ExprId,
        callee: FunctionId,
        args: &[ExprId],
        values: &[Node],
    ) -> Node {
        let (exprs, summary) = (&self.function.exprs, &self.summaries[index_of(callee)]);
        let mut inputs = SmallVec::<[Node; 8]>::from_slice(values);
        for &position in summary.outputs.iter().flat_map(|(positions, _)| positions) {
            let contents = self.contents(args[position]);
            inputs[position] = self.graph.both(values[position], contents);
        }
        let flow = self.flow;
        let node_of = |input: Input| match input {
            Input::Flow => flow,
            Input::Parameter(position) => inputs[usize::from(position)],
        };

        for &(input, need) in &summary.needs {
            let argument = match input {
                Input::Flow => None,
                Input::Parameter(position) => Some(args[usize::from(position)]),
            };
            let node = self.graph.both(node_of(input), flow);
            let (span, is_argument) = (exprs.span(argument.unwrap_or(id)), argument.is_some());
            self.graph.requirements.push(Requirement {
                node,
                need,
                span,
                callee: Some(callee),
                is_argument,
            });
        }

        let combine = |this: &mut Self, of: &Dependencies, source: Source| {
            if of.may_be_non_uniform {
                return this.source(source, exprs.span(id));
            }
            of.inputs.iter().fold(Node::UNIFORM, |all, &input| this.graph.both(all, node_of(input)))
        };
        for (positions, output) in &summary.outputs {
            let written = combine(self, output, Source::Output(callee));
            for &position in positions {
                let written = self.graph.both(written, values[position]);
                self.store(args[position], written);
            }
        }
        combine(self, &summary.result, Source::Result(callee))
    }

    #[inline(never)]
    fn special_builtin(&mut self, id: ExprId, builtin: Builtin, args: &[ExprId]) -> Node {
        if self.pass.checks == BuiltinTraits::SUBGROUP_MATRIX && self.pass.checks(builtin) {
            return self.matrix_builtin(id, builtin, args);
        }
        let (mut all, mut last) = (Node::UNIFORM, Node::UNIFORM);
        for &arg in args {
            last = self.value(arg);
            all = self.graph.both(all, last);
        }
        if self.pass.checks(builtin) {
            self.require(id, builtin, args.last().map(|&arg| (arg, last)));
        }
        if self.varies(builtin, args) {
            self.source(Source::Builtin(builtin), self.function.exprs.span(id))
        } else {
            all
        }
    }

    /// Each of Chromium's functions needs all of its arguments to be uniform.
    #[cold]
    fn matrix_builtin(&mut self, id: ExprId, builtin: Builtin, args: &[ExprId]) -> Node {
        use Builtin::{CoopLoad, CoopLoadT, CoopMultiplyAdd, CoopStore, CoopStoreT};
        let values: SmallVec<[Node; 8]> = args.iter().map(|&arg| self.value(arg)).collect();
        self.require(id, builtin, None);
        if !matches!(builtin, CoopLoad | CoopLoadT | CoopStore | CoopStoreT | CoopMultiplyAdd)
            && let Some(severity) = self.facts.severity(self.id, id)
        {
            let exprs = &self.function.exprs;
            let need = Need { severity, builtin, span: exprs.span(id) };
            self.graph.requirements.extend(args.iter().zip(&values).map(|(&arg, &node)| {
                Requirement { node, need, span: exprs.span(arg), callee: None, is_argument: true }
            }));
        }
        values.into_iter().fold(Node::UNIFORM, |all, value| self.graph.both(all, value))
    }

    #[inline(never)]
    fn require(&mut self, call: ExprId, builtin: Builtin, last_argument: Option<(ExprId, Node)>) {
        use Builtin::*;
        let Some(severity) = self.facts.severity(self.id, call) else { return };
        let span = self.function.exprs.span(call);
        let need = Need { severity, builtin, span };
        let of_call = Requirement { node: self.flow, need, span, callee: None, is_argument: false };
        self.graph.requirements.push(of_call);
        if let (
            WorkgroupUniformLoad | SubgroupShuffleUp | SubgroupShuffleDown | SubgroupShuffleXor,
            Some((argument, node)),
        ) = (builtin, last_argument)
        {
            let span = self.function.exprs.span(argument);
            self.graph.requirements.push(Requirement { node, span, is_argument: true, ..of_call });
        }
    }

    /// Whether uniform arguments can give a non-uniform result.
    fn varies(&self, builtin: Builtin, args: &[ExprId]) -> bool {
        if builtin == Builtin::TextureLoad {
            let class = self
                .module
                .texture_of_call(&self.function.exprs, args)
                .map(|texture| texture.class);
            return matches!(
                class,
                Some(TextureClass::Storage(_, Access::ReadWrite | Access::Atomic))
            );
        }
        let is_shared = self.pass.is_subgroup_scope && builtin.is(BuiltinTraits::SUBGROUP_UNIFORM);
        let varying = BuiltinTraits::DERIVATIVE
            | BuiltinTraits::SUBGROUP
            | BuiltinTraits::ATOMIC
            | BuiltinTraits::RAY_QUERY;
        !is_shared && builtin.is(varying)
    }
}
