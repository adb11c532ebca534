//! The rules that span functions: recursion, stages, bindings, aliasing and uniformity.
//!
//! They run on a module that has resolved without error, from the [`Facts`] that the resolver
//! noted on its way. None recurses over the call graph, which can be as deep as the source is long.

mod alias;
mod behavior;
mod facts;
mod interface;
mod post_order;
mod stage;
mod uniformity;

use smalt_lang::{Diagnostic, limits};

pub(crate) use behavior::Behavior;
pub(crate) use facts::Facts;
pub(crate) use post_order::post_order;

use crate::ResolveOptions;
use crate::sem::{FunctionId, Module, Span, index_of};

/// The most steps of a chain, such as one of calls, that a message shows.
pub(crate) const MOST_NOTES: usize = 12;

struct Analysis<'a> {
    module: &'a Module,
    facts: &'a Facts,
    options: &'a ResolveOptions,
    /// Every function, after those that it calls.
    order: Vec<FunctionId>,
    diagnostics: &'a mut Vec<Diagnostic>,
}

pub(crate) fn run(
    module: &Module,
    facts: &Facts,
    options: &ResolveOptions,
    diagnostics: &mut Vec<Diagnostic>,
) {
    if diagnostics.iter().any(Diagnostic::is_error) {
        return;
    }
    let count = module.functions.bound();
    let callees = |index| {
        let calls = facts.calls(function_id(index)).iter();
        calls.map(|call| (index_of(call.callee), call.span))
    };
    let (order, cycles) = post_order(count, 0..count, callees);
    let order = order.into_iter().map(function_id).collect();
    let mut analysis = Analysis { module, facts, options, order, diagnostics };
    if !cycles.is_empty() {
        return cycles.iter().for_each(|cycle| analysis.report_recursion(cycle));
    }
    analysis.check_stages();
    analysis.check_interfaces();
    analysis.check_aliases();
    analysis.check_uniformity();
}

fn function_id(index: usize) -> FunctionId {
    FunctionId::from_raw((index as u32).into())
}

impl<'a> Analysis<'a> {
    fn report_recursion(&mut self, cycle: &[(usize, Span)]) {
        let first = function_id(cycle[cycle.len() - 1].0);
        let message = format!("`{}` calls itself, and WGSL has no recursion", self.name(first));
        let mut error = Diagnostic::error(self.module.functions[first].span, message);
        for &(callee, span) in cycle.iter().take(MOST_NOTES) {
            error = error.with_note(span, format!("through `{}`", self.name(function_id(callee))));
        }
        self.diagnostics.push(error);
    }

    fn name(&self, function: FunctionId) -> &'a str {
        &self.module.names[self.module.functions[function].name]
    }

    /// Whether there are so many errors that no more would be shown.
    fn has_given_up(&self) -> bool {
        self.diagnostics.len() > limits::MESSAGES
            && self.diagnostics.last().is_some_and(Diagnostic::is_error)
    }
}
