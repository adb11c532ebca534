//! The rules that a module must still obey after a transform: no recursion, what each stage may
//! do, its inputs and outputs, distinct bindings, and finite constants.
//!
//! The rules that span functions read [`Footprints`]. The resolver fills those in on its way, and
//! [`check`] with one walk of the module.

mod bindings;
mod finite;
mod footprints;
mod stage_io;
mod stages;

use smalt_lang::Diagnostic;

pub(crate) use footprints::Footprints;
pub(crate) use stage_io::{check_distinct_locations, check_stage_io};
pub(crate) use stages::vertex_writes;

use crate::analysis::{MOST_NOTES, has_given_up, post_order};
use crate::sem::{FunctionId, Global, Module, Span, index_of};

/// Checks the rules that an edit can break while every type stays right: recursion, what each
/// stage may use, the inputs and outputs of entry points, two resources of one entry point at one
/// binding, and constants that are infinite or not a number.
///
/// It takes one walk of the module. Types, aliasing and uniformity are not checked.
///
/// # Errors
///
/// The first rule that the module breaks, in the words that a shader's author would get.
pub fn check(module: &Module) -> Result<(), Diagnostic> {
    check_with_binding_classes(module, &|_| 0)
}

/// As [`check`], for a target where resources of different classes may share a binding, as
/// Direct3D's `b0` and `t0` do. `class_of` gives each class a number of its own.
///
/// # Errors
///
/// As for [`check`].
pub fn check_with_binding_classes(
    module: &Module,
    class_of: &dyn Fn(&Global) -> u32,
) -> Result<(), Diagnostic> {
    finite::check_constants(module)?;
    for (_, function) in module.entry_points() {
        check_stage_io(module, function, function.span)?;
    }
    let mut errors = Vec::new();
    check_functions(module, &Footprints::of(module)?, class_of, &mut errors);
    errors.into_iter().next().map_or(Ok(()), Err)
}

/// Checks the rules that span functions. Unless there is recursion, it gives every function, each
/// after those that it calls.
pub(crate) fn check_functions(
    module: &Module,
    footprints: &Footprints,
    class_of: &dyn Fn(&Global) -> u32,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Vec<FunctionId>> {
    let count = module.functions.bound();
    let callees = |index| {
        let calls = footprints.calls(function_id(index)).iter();
        calls.map(|call| (index_of(call.callee), call.span))
    };
    let (order, cycles) = post_order(count, 0..count, callees);
    let order = order.into_iter().map(function_id).collect();
    let mut rules = Rules { module, footprints, order, diagnostics };
    if !cycles.is_empty() {
        cycles.iter().for_each(|cycle| rules.report_recursion(cycle));
        return None;
    }
    rules.check_stages();
    rules.check_bindings(class_of);
    Some(rules.order)
}

struct Rules<'a> {
    module: &'a Module,
    footprints: &'a Footprints,
    /// Every function's id, after the ids of those that it calls. Some may have been removed.
    order: Vec<FunctionId>,
    diagnostics: &'a mut Vec<Diagnostic>,
}

fn function_id(index: usize) -> FunctionId {
    FunctionId::from_raw((index as u32).into())
}

impl<'a> Rules<'a> {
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

    fn has_given_up(&self) -> bool {
        has_given_up(self.diagnostics)
    }
}
