//! The order in which to resolve the module-scope declarations that are not functions.

use smalt_lang::Diagnostic;
use smalt_lang::ast::{DeclarationKind, ExprKind};

use super::{Meaning, Reported, Resolver};
use crate::analysis::{MOST_NOTES, post_order};
use crate::sem::Span;

impl Resolver<'_> {
    /// The indices of those declarations, each after the ones that it names.
    pub(super) fn dependency_order(&mut self) -> Vec<usize> {
        let (ast, scopes) = (self.ast, &self.scopes);
        let is_wanted = |index: usize| !self.is_function(index);
        let dependencies = |index: usize| {
            self.input.declarations[index].exprs.clone().filter_map(|id| {
                let ExprKind::Name { name, .. } = ast[id].kind else { return None };
                let Meaning::Pending(used) = scopes.get(name) else { return None };
                is_wanted(used as usize).then_some((used as usize, ast[id].span))
            })
        };
        let count = self.input.declarations.len();
        let (order, cycles) =
            post_order(count, (0..count).filter(|&index| is_wanted(index)), dependencies);
        for cycle in cycles {
            self.report_cycle(&cycle);
        }
        order
    }

    pub(super) fn is_function(&self, index: usize) -> bool {
        matches!(self.input.declarations[index].kind, DeclarationKind::Function(_))
    }

    /// Each step is a declaration, and the place where the one before it names it.
    fn report_cycle(&mut self, cycle: &[(usize, Span)]) {
        let name = |index: usize| {
            self.name_of(&self.input.declarations[index]).expect("only a name can be depended on")
        };
        let first = name(cycle[cycle.len() - 1].0);
        let message = format!("`{}` depends on itself", self.text(first.symbol));
        let mut error = Diagnostic::error(first.span, message);
        for &(index, span) in cycle.iter().take(MOST_NOTES) {
            error = error.with_note(span, format!("through `{}`", self.text(name(index).symbol)));
        }
        self.report(error);
        for &(index, _) in cycle {
            self.define(index, Err(Reported));
        }
    }
}
