//! `@if`, `@elif` and `@else`: reading their conditions, and finding what they leave out.

use super::cursor::Cursor;
use crate::ast::Ident;
use crate::{Diagnostic, Span};

/// An `@if`, `@elif` or `@else`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Guard {
    /// The attribute and all of what it is on.
    pub extent: Span,
    /// For `@elif` and `@else`, the index of the guard before it in its chain.
    pub(super) previous: Option<usize>,
    pub(super) condition: Condition,
}

#[derive(Clone, Debug)]
pub(super) enum Condition {
    Literal(bool),
    Feature(Ident),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

impl Condition {
    /// It asks for every name, so that one which is not defined is found whatever the others are.
    fn holds(&self, feature: &mut dyn FnMut(Ident) -> bool) -> bool {
        match self {
            Condition::Literal(value) => *value,
            Condition::Feature(name) => feature(*name),
            Condition::Not(inner) => !inner.holds(feature),
            Condition::All(terms) => terms.iter().filter(|term| !term.holds(feature)).count() == 0,
            Condition::Any(terms) => terms.iter().filter(|term| term.holds(feature)).count() > 0,
        }
    }
}

/// The parts of a file that its conditions leave out.
#[derive(Clone, Debug, Default)]
pub struct Excluded {
    /// In source order, and none inside another.
    spans: Vec<Span>,
}

impl Excluded {
    /// Evaluates a file's guards. `feature` gives the value of each name in them.
    pub fn new(guards: &[Guard], mut feature: impl FnMut(Ident) -> bool) -> Excluded {
        let mut excluded = Excluded::default();
        // For each guard, whether it or an earlier one of its chain holds.
        let mut is_settled = vec![false; guards.len()];
        for (index, guard) in guards.iter().enumerate() {
            if excluded.contains(guard.extent) {
                continue;
            }
            let was_settled = guard.previous.is_some_and(|previous| is_settled[previous]);
            let holds = guard.condition.holds(&mut feature);
            is_settled[index] = was_settled || holds;
            if was_settled || !holds {
                excluded.spans.push(guard.extent);
            }
        }
        excluded
    }

    /// Whether `span` starts in a part that is left out.
    pub fn contains(&self, span: Span) -> bool {
        let after = self.spans.partition_point(|excluded| excluded.start <= span.start);
        self.spans[..after].last().is_some_and(|excluded| span.start < excluded.end)
    }

    /// The parts, in source order.
    pub fn spans(&self) -> &[Span] {
        &self.spans
    }
}

impl Cursor<'_> {
    /// Reads the argument of `@if` or `@elif`, with its parentheses.
    pub(super) fn condition(&mut self) -> Result<Condition, Diagnostic> {
        self.expect("(")?;
        let condition = self.chain(0)?;
        self.eat(",");
        self.close_condition().map(|()| condition)
    }

    fn chain(&mut self, depth: usize) -> Result<Condition, Diagnostic> {
        let mut terms = vec![self.term(depth)?];
        let operator = if self.text() == "||" { "||" } else { "&&" };
        while self.eat(operator) {
            terms.push(self.term(depth)?);
        }
        if matches!(self.text(), "&&" | "||") {
            return Err(Diagnostic::error(self.span(), "mixing `&&` and `||` needs parentheses"));
        }
        Ok(if operator == "||" { Condition::Any(terms) } else { Condition::All(terms) })
    }

    fn term(&mut self, depth: usize) -> Result<Condition, Diagnostic> {
        self.check_depth(depth, "levels in a condition")?;
        if self.eat("!") {
            Ok(Condition::Not(Box::new(self.term(depth + 1)?)))
        } else if self.eat("(") {
            let inner = self.chain(depth + 1)?;
            self.close_condition().map(|()| inner)
        } else if self.eat("true") {
            Ok(Condition::Literal(true))
        } else if self.eat("false") {
            Ok(Condition::Literal(false))
        } else {
            self.name("the name of a condition").map(Condition::Feature)
        }
    }

    fn close_condition(&mut self) -> Result<(), Diagnostic> {
        self.expect(")").map_err(|error| {
            error.with_help("a condition is made of names, `true`, `false`, `!`, `&&` and `||`")
        })
    }
}
