//! The analyses that span functions: aliasing and uniformity.
//!
//! They run on a module that has resolved without error, from the [`Facts`] that the resolver
//! noted on its way. None recurses over the call graph, which can be as deep as the source is long.

mod alias;
mod behavior;
mod facts;
mod post_order;
mod uniformity;

use smalt_lang::{Diagnostic, limits};

pub(crate) use behavior::Behavior;
pub(crate) use facts::{Facts, PointerArgument};
pub(crate) use post_order::post_order;

use crate::ResolveOptions;
use crate::rules;
use crate::sem::{FunctionId, Module};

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
    let Some(order) = rules::check_functions(module, &facts.footprints, &|_| 0, diagnostics) else {
        return;
    };
    let mut analysis = Analysis { module, facts, options, order, diagnostics };
    analysis.check_aliases();
    analysis.check_uniformity();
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
