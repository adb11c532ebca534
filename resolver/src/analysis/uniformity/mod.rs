//! Uniformity analysis: proving that every invocation reaches a barrier, a derivative or a
//! subgroup operation together.
//!
//! Each function becomes a [`Graph`] in which an edge means "is uniform only if".
//! A path from something that must be uniform to a source of non-uniformity is a failure. Paths to
//! the function's own inputs become its [`Summary`], which stands in for it at each call.

mod expr;
mod graph;
mod report;
mod stmt;
mod summary;
mod variables;

use rustc_hash::FxHashMap;
use smalt_lang::{Severity, limits};

use super::{Analysis, Facts};
use crate::ImplicitLod;
use crate::sem::*;
use graph::{Graph, Label, Node};
use summary::Summary;
use variables::Variables;

/// One run of the analysis over the module.
#[derive(Clone, Copy)]
struct Pass {
    /// The kinds of builtin whose needs it checks.
    checks: BuiltinTraits,
    /// Whether uniform means within a subgroup, and not within a workgroup or a draw.
    is_subgroup_scope: bool,
    /// Whether sampling with an implicit level needs nothing, because it will read level 0.
    excuses_sampling: bool,
}

impl Pass {
    fn checks(self, builtin: Builtin) -> bool {
        builtin.is(self.checks) && !(self.excuses_sampling && builtin.is(BuiltinTraits::TEXTURE))
    }
}

/// Builds the graph of one function.
struct Walker<'a> {
    module: &'a Module,
    facts: &'a Facts,
    pass: Pass,
    id: FunctionId,
    function: &'a Function,
    summaries: &'a [Summary],
    graph: &'a mut Graph,
    variables: &'a mut Variables,
    /// What decides where each pointer `let`, and each pointer parameter that is not into
    /// `function` memory, points.
    addresses: FxHashMap<LocalId, Node>,
    /// The current control flow. Values leave out their dependence on it until they outlive it.
    flow: Node,
    /// What the function's result depends on.
    result: Node,
    /// For each pointer parameter into `function` memory, what it holds on return.
    outputs: Vec<(LocalId, Node)>,
}

impl Analysis<'_> {
    pub(super) fn check_uniformity(&mut self) {
        use BuiltinTraits as Traits;
        let used =
            self.order.iter().fold(Traits::empty(), |all, &id| all | self.facts.of(id).collectives);
        let mut checks = Traits::DERIVATIVE | Traits::BARRIER | Traits::SUBGROUP;
        if !used.intersects(checks | Traits::SUBGROUP_MATRIX) {
            return;
        }
        let everything = vec![true; self.order.len()];
        if used.contains(Traits::SUBGROUP_MATRIX) {
            let checks = Traits::SUBGROUP_MATRIX;
            let pass = Pass { checks, is_subgroup_scope: true, excuses_sampling: false };
            self.run_pass(pass, &everything);
        }
        if used.contains(Traits::SUBGROUP)
            && self.options.extensions.contains(Extension::SubgroupUniformity)
        {
            checks -= Traits::SUBGROUP;
            let pass =
                Pass { checks: Traits::SUBGROUP, is_subgroup_scope: true, excuses_sampling: false };
            self.run_pass(pass, &everything);
        }

        let pass = Pass { checks, is_subgroup_scope: false, excuses_sampling: false };
        if self.options.implicit_lod == ImplicitLod::Error {
            return self.run_pass(pass, &everything);
        }
        let stage = |id: FunctionId| self.module.functions[id].stage();
        let excused =
            self.with_callees(|id| stage(id).is_some_and(|stage| stage != Stage::Fragment));
        let others = self.with_callees(|id| !excused[index_of(id)]);
        self.run_pass(Pass { excuses_sampling: true, ..pass }, &excused);
        self.run_pass(pass, &others);
    }

    /// Marks the chosen functions and all that they call.
    fn with_callees(&self, is_chosen: impl Fn(FunctionId) -> bool) -> Vec<bool> {
        let mut marked = vec![false; self.order.len()];
        for &id in self.order.iter().rev() {
            if marked[index_of(id)] || is_chosen(id) {
                marked[index_of(id)] = true;
                self.facts
                    .footprints
                    .calls(id)
                    .iter()
                    .for_each(|call| marked[index_of(call.callee)] = true);
            }
        }
        marked
    }

    fn run_pass(&mut self, pass: Pass, is_included: &[bool]) {
        // Only a function that leads to a checked call, and what it calls, can matter.
        let mut has_needs = vec![false; self.order.len()];
        for &id in &self.order {
            has_needs[index_of(id)] = self.facts.of(id).collectives.intersects(pass.checks)
                || self
                    .facts
                    .footprints
                    .calls(id)
                    .iter()
                    .any(|call| has_needs[index_of(call.callee)]);
        }
        let matters = self.with_callees(|id| has_needs[index_of(id)] && is_included[index_of(id)]);

        let mut summaries = vec![Summary::default(); self.order.len()];
        let (mut graph, mut variables) = (Graph::default(), Variables::default());
        for index in 0..self.order.len() {
            let id = self.order[index];
            if !matters[index_of(id)] || self.has_given_up() {
                continue;
            }
            let function = &self.module.functions[id];
            graph.reset(function);
            let walker = Walker {
                module: self.module,
                facts: self.facts,
                pass,
                id,
                function,
                summaries: &summaries,
                result: graph.add(Label::Plain),
                graph: &mut graph,
                variables: &mut variables,
                addresses: FxHashMap::default(),
                flow: Node::START,
                outputs: Vec::new(),
            };
            let (result, outputs) = walker.walk();
            if graph.is_full() {
                return self.diagnostics.push(report::too_complex(function));
            }
            let (summary, failures) = Summary::of(&mut graph, function, result, &outputs);
            summaries[index_of(id)] = summary;
            for failure in failures {
                let diagnostic = report::explain(self.module, function, &failure);
                let has_room = diagnostic.severity == Severity::Error
                    || self.diagnostics.len() < limits::MESSAGES;
                if has_room && !self.has_given_up() && !self.diagnostics.contains(&diagnostic) {
                    self.diagnostics.push(diagnostic);
                }
            }
        }
    }
}
