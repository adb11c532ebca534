//! The analyses that span functions: aliasing and uniformity.
//!
//! They run on a module that has resolved without error, from the [`Facts`] that the resolver
//! noted on its way. None recurses over the call graph, which can be as deep as the source is long.

mod alias;
mod behavior;
mod facts;
mod post_order;
mod uniformity;

use smalt_lang::{Diagnostic, limits, sort};

pub(crate) use behavior::Behavior;
pub(crate) use facts::{Facts, PointerArgument};
pub(crate) use post_order::post_order;

use crate::sem::{FunctionId, Module, Span};
use crate::{ResolveOptions, Rule, rules};

/// The most steps of a chain, such as one of calls, that a message shows.
pub(crate) const MOST_NOTES: usize = 12;

struct Analysis<'a> {
    module: &'a Module,
    facts: &'a Facts,
    options: &'a ResolveOptions,
    /// Every function, after those that it calls.
    order: Vec<FunctionId>,
    diagnostics: &'a mut Vec<Diagnostic>,
    /// For [`Module::aliased_calls`].
    aliased_calls: Vec<(FunctionId, Span)>,
}

pub(crate) fn run(
    module: &mut Module,
    facts: &Facts,
    options: &ResolveOptions,
    diagnostics: &mut Vec<Diagnostic>,
) {
    if diagnostics.iter().any(Diagnostic::is_error) {
        return;
    }
    let Some(order) = rules::check_functions(module, &facts.footprints, &|_| 0, diagnostics) else {
        return;
    };
    if module.allows_vertex_writes {
        let warnings = rules::vertex_writes(module, &facts.footprints, &order);
        let graded = warnings.filter_map(|write| options.grade(Rule::VertexWrites, write));
        diagnostics.extend(graded.take(limits::MESSAGES / 2));
    }
    let aliased_calls = Vec::new();
    let mut analysis = Analysis { module, facts, options, order, diagnostics, aliased_calls };
    analysis.check_aliases();
    analysis.check_uniformity();
    module.aliased_calls = analysis.aliased_calls;
    sort::ascending(&mut module.aliased_calls);
}

/// Whether there are so many errors that no more would be shown.
pub(crate) fn has_given_up(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.len() > limits::MESSAGES && diagnostics.last().is_some_and(Diagnostic::is_error)
}

impl<'a> Analysis<'a> {
    fn name(&self, function: FunctionId) -> &'a str {
        &self.module.names[self.module.functions[function].name]
    }

    fn has_given_up(&self) -> bool {
        has_given_up(self.diagnostics)
    }
}
