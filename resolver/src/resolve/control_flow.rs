//! Branches, loops and jumps.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use smalt_lang::ast::{self, StmtKind};
use smalt_lang::{Diagnostic, limits};

use super::operand::Operand;
use super::{Fallible, Reported, Resolver};
use crate::Rule;
use crate::analysis::Behavior;
use crate::sem::*;

/// Where a jump at the current place would go.
#[derive(Clone, Copy, Default)]
pub(super) struct Jumps {
    for_break: Destination,
    for_continue: Destination,
    is_in_continuing: bool,
    /// The first `continue` of the innermost loop.
    first_continue: Option<Span>,
    /// The `continue` that skips the declarations which are now marked as skipped.
    pub skip: Span,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Destination {
    #[default]
    Nothing,
    Allowed,
    OutOfContinuing,
}

type Flow = (Fallible<Stmt>, Behavior);

impl Resolver<'_> {
    pub(super) fn control_flow(&mut self, source: &ast::Stmt) -> Flow {
        match source.kind {
            StmtKind::If { attributes, condition, accept, reject } => {
                self.statement_attributes(attributes);
                self.if_statement(condition, accept, reject)
            }
            StmtKind::Switch { attributes, selector, body_attributes, cases } => {
                self.statement_attributes(attributes);
                let selector = self.value(selector);
                self.statement_attributes(body_attributes);
                self.switch(selector, &self.ast[cases], source.span)
            }
            StmtKind::Loop { attributes, body } => {
                self.statement_attributes(attributes);
                self.loop_statement(body, source.span)
            }
            StmtKind::For { attributes, initializer, condition, update, body } => {
                self.statement_attributes(attributes);
                self.for_statement(initializer, condition, update, body, source.span)
            }
            _ => unreachable!("the statement has no control flow"),
        }
    }

    #[inline(never)]
    fn condition(&mut self, id: ast::ExprId) -> Fallible<ExprId> {
        let value = self.value(id)?;
        let value = self.coerce(value, TypeId::BOOL, "a condition")?;
        Ok(self.node(value))
    }

    fn if_statement(
        &mut self,
        condition: ast::ExprId,
        accept: ast::BlockId,
        otherwise: Option<ast::StmtId>,
    ) -> Flow {
        let condition = self.condition(condition);
        let (accept, first) = self.block(accept);
        let (reject, second) = match otherwise.map(|id| self.ast[id].kind) {
            Some(StmtKind::Block(block)) => self.block(block),
            _ => self.block_of(otherwise),
        };
        (condition.map(|condition| Stmt::If { condition, accept, reject }), first | second)
    }

    /// A new block of at most one statement, in the current scope.
    fn block_of(&mut self, statement: Option<ast::StmtId>) -> (BlockId, Behavior) {
        let block = self.body.stmts.add_block();
        (block, self.statements(statement.as_slice(), block))
    }

    #[inline(never)]
    fn switch(&mut self, selector: Fallible<Operand>, cases: &[ast::Case], span: Span) -> Flow {
        let checked = selector.and_then(|selector| self.selectors(selector, cases, span));
        let outer = std::mem::replace(&mut self.body.jumps.for_break, Destination::Allowed);
        let mut behavior = Behavior::empty();
        let mut bodies = SmallVec::<[BlockId; 8]>::new();
        for case in cases {
            let (body, of_body) = self.block(case.body);
            bodies.push(body);
            behavior |= of_body;
        }
        self.body.jumps.for_break = outer;

        let stmt = checked.map(|(selector, values)| {
            let mut rest = values.as_slice();
            let cases = cases.iter().zip(bodies).map(|(case, body)| {
                (rest.split_off(..self.ast[case.selectors].len()).unwrap_or_default(), body)
            });
            Stmt::Switch { selector, cases: self.body.stmts.add_cases(cases) }
        });
        (stmt, behavior.of_switch())
    }

    /// The selector, and the values of all the cases in order, converted to one type.
    #[inline(never)]
    fn selectors(
        &mut self,
        selector: Operand,
        cases: &[ast::Case],
        span: Span,
    ) -> Fallible<(ExprId, Vec<Selector>)> {
        let ast = self.ast;
        let sources = || cases.iter().flat_map(|case| &ast[case.selectors]).copied();
        let is_default = |id: &ast::ExprId| matches!(ast[*id].kind, ast::ExprKind::Default);
        if sources().count() > limits::CASE_SELECTORS {
            return Err(self.over_limit(span, limits::CASE_SELECTORS, "case selectors"));
        }
        if !(selector.ty.is_scalar() && selector.ty.is_standard_integer()) {
            let message =
                format!("a `switch` needs an `i32` or `u32`, not `{}`", self.show(selector.ty));
            return Err(self.error(selector.span, message));
        }
        let mut operands = vec![selector];
        for id in sources().filter(|id| !is_default(id)) {
            operands.push(self.value(id)?);
        }
        let ty = self.common_type(&operands, "the selector and cases of a `switch`")?;
        let ty = self.concrete_type(ty);
        let selector = self.coerce(selector, ty, "a `switch`")?;
        if !ty.is_standard_integer() {
            return Err(self.error(span, "the cases of a `switch` must be `i32` or `u32`"));
        }

        let mut operands = operands.into_iter().skip(1);
        let mut values = Vec::new();
        let mut seen = FxHashMap::default();
        for id in sources() {
            let span = ast[id].span;
            let operand = if is_default(&id) { None } else { operands.next() };
            let value = match operand {
                None => None,
                Some(operand) => match self.convert(operand, ty)?.constant() {
                    None => return Err(self.error(span, "a case needs a const-expression")),
                    value => value,
                },
            };
            if let Some(first) = seen.insert(value, span) {
                let value = value.and_then(|value| self.module.constants.literal(value));
                let case = value.map_or("default".to_owned(), |value| format!("case {value}"));
                return Err(self.clash(span, first, format!("this `switch` has `{case}` twice")));
            }
            values.push(value.map_or(Selector::Default, Selector::Value));
        }
        if !seen.contains_key(&None) {
            return Err(self.error(selector.span, "this `switch` needs a `default` case"));
        }
        Ok((self.node(selector), values))
    }

    /// Starts a loop's body, and gives the jumps to put back after the loop.
    fn enter_loop(&mut self) -> Jumps {
        let outer = self.body.jumps;
        let (for_break, for_continue) = (Destination::Allowed, Destination::Allowed);
        self.body.jumps = Jumps { for_break, for_continue, first_continue: None, ..outer };
        outer
    }

    #[inline(never)]
    fn loop_statement(&mut self, source: ast::BlockId, span: Span) -> Flow {
        let ast = self.ast;
        let (statements, continuing) = match ast[ast[source].statements].split_last() {
            Some((&last, rest)) if let StmtKind::Continuing(block) = ast[last].kind => {
                (rest, Some(block))
            }
            _ => (&ast[ast[source].statements], None),
        };
        let [initializer, body, block] = [(); 3].map(|()| self.body.stmts.add_block());
        self.body.stmts.set_block_span(body, ast[source].span);
        let (outer, scope) = (self.enter_loop(), self.scopes.open());
        self.statement_attributes(ast[source].attributes);
        let behavior = self.statements(statements, body);
        if let Some(jump) = self.body.jumps.first_continue {
            self.body.jumps.skip = jump;
            self.scopes.skip_after(scope, jump);
        }
        let break_if = continuing.and_then(|source| self.continuing(source, block));
        self.scopes.close(scope);
        self.body.jumps = outer;

        let behavior = self.check_exit(behavior.of_loop(break_if.is_some()), span);
        let stmt = break_if.transpose().map(|break_if| {
            Stmt::Loop(Loop { initializer, condition: None, body, continuing: block, break_if })
        });
        (stmt, behavior)
    }

    /// Resolves a `continuing` block into `block`, and gives the condition of its `break if`.
    fn continuing(&mut self, source: ast::BlockId, block: BlockId) -> Option<Fallible<ExprId>> {
        let ast = self.ast;
        let (statements, break_if) = match ast[ast[source].statements].split_last() {
            Some((&last, rest)) if let StmtKind::BreakIf(condition) = ast[last].kind => {
                (rest, Some(condition))
            }
            _ => (&ast[ast[source].statements], None),
        };
        self.body.stmts.set_block_span(block, ast[source].span);
        let jumps = &mut self.body.jumps;
        (jumps.for_break, jumps.for_continue) =
            (Destination::OutOfContinuing, Destination::OutOfContinuing);
        jumps.is_in_continuing = true;
        let scope = self.scopes.open();
        self.statement_attributes(ast[source].attributes);
        self.statements(statements, block);
        let break_if = break_if.map(|condition| self.condition(condition));
        self.scopes.close(scope);
        break_if
    }

    #[inline(never)]
    fn for_statement(
        &mut self,
        initializer: Option<ast::StmtId>,
        condition: Option<ast::ExprId>,
        update: Option<ast::StmtId>,
        body: ast::BlockId,
        span: Span,
    ) -> Flow {
        let scope = self.scopes.open();
        let (initializer, _) = self.block_of(initializer);
        let condition = condition.map(|condition| self.condition(condition));
        let (continuing, _) = self.block_of(update);
        let outer = self.enter_loop();
        let (body, mut behavior) = self.block(body);
        self.body.jumps = outer;
        self.scopes.close(scope);

        if condition.is_some() {
            behavior |= Behavior::BREAK;
        }
        let behavior = self.check_exit(behavior.of_loop(false), span);
        let stmt = condition.transpose().map(|condition| {
            Stmt::Loop(Loop { initializer, condition, body, continuing, break_if: None })
        });
        (stmt, behavior)
    }

    fn check_exit(&mut self, behavior: Behavior, span: Span) -> Behavior {
        if !behavior.is_empty() {
            return behavior;
        }
        if !self.body.has_gaps {
            let error = Diagnostic::error(span, "this loop never ends");
            _ = self.tolerate(Rule::EndlessLoop, error.with_help("add a `break` or a `return`"));
        }
        Behavior::RETURN
    }

    pub(super) fn break_statement(&mut self, span: Span) -> Fallible<Stmt> {
        match self.body.jumps.for_break {
            Destination::Allowed => Ok(Stmt::Break),
            Destination::Nothing => {
                Err(self.error(span, "`break` must be in a loop or a `switch`"))
            }
            Destination::OutOfContinuing => {
                let help = "end the block with `break if ...;`";
                Err(self.error_with_help(span, "`break` cannot leave a `continuing` block", help))
            }
        }
    }

    pub(super) fn continue_statement(&mut self, span: Span) -> Fallible<Stmt> {
        self.body.jumps.first_continue.get_or_insert(span);
        match self.body.jumps.for_continue {
            Destination::Allowed => Ok(Stmt::Continue),
            Destination::Nothing => Err(self.error(span, "`continue` must be in a loop")),
            Destination::OutOfContinuing => {
                Err(self.error(span, "`continue` cannot leave a `continuing` block"))
            }
        }
    }

    pub(super) fn return_statement(
        &mut self,
        value: Option<ast::ExprId>,
        span: Span,
    ) -> Fallible<Stmt> {
        if self.body.jumps.is_in_continuing {
            return Err(self.error(span, "`return` cannot leave a `continuing` block"));
        }
        let function = &self.module.functions[self.body.function.ok_or(Reported)?];
        let (result, declared) = (function.result, function.span);
        match value.map(|value| self.value(value)).transpose()? {
            _ if self.body.has_unknown_result => Err(Reported),
            None if result == TypeId::VOID => Ok(Stmt::Return(None)),
            None => {
                Err(self
                    .error(span, format!("`return` needs a value of type `{}`", self.show(result))))
            }
            Some(value) if result == TypeId::VOID => {
                let ty = self.concrete_type(value.ty);
                let error = Diagnostic::error(value.span, "this function returns no value")
                    .with_note(declared, "it is declared here")
                    .with_help(format!("add `-> {}` after its parameters", self.show(ty)));
                Err(self.report(error))
            }
            Some(value) => {
                let value = self.coerce(value, result, "the function's result")?;
                Ok(Stmt::Return(Some(self.node(value))))
            }
        }
    }
}
