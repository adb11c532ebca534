//! Blocks, and the statements that run straight through.

use smalt_lang::ast::{self, StmtKind, Variable, VariableKind};
use smalt_lang::limits;

use super::{Fallible, Meaning, Resolver};
use crate::analysis::Behavior;
use crate::sem::*;

impl Resolver<'_> {
    /// Resolves a block, in a scope of its own, into a new block.
    pub(super) fn block(&mut self, id: ast::BlockId) -> (BlockId, Behavior) {
        let (ast, block) = (self.ast, self.body.stmts.add_block());
        self.body.stmts.set_block_span(block, ast[id].span);
        let (filters, scope) = (self.filters, self.scopes.open());
        self.statement_attributes(ast[id].attributes);
        let behavior = self.statements(&ast[ast[id].statements], block);
        self.scopes.close(scope);
        self.filters = filters;
        (block, behavior)
    }

    pub(super) fn statements(&mut self, statements: &[ast::StmtId], block: BlockId) -> Behavior {
        let mut behavior = Behavior::NEXT;
        for (index, &id) in statements.iter().enumerate() {
            let was_reached = behavior.contains(Behavior::NEXT);
            behavior = behavior.then(self.statement(id, block));
            if was_reached && !behavior.contains(Behavior::NEXT) && index + 1 < statements.len() {
                self.report_unreachable(id, &statements[index + 1..]);
            }
        }
        behavior
    }

    /// Adds a statement to `block`. One with an error still behaves as its keyword says.
    pub(super) fn statement(&mut self, id: ast::StmtId, block: BlockId) -> Behavior {
        let source = &self.ast[id];
        if self.has_given_up() {
            return Behavior::RETURN;
        }
        if self.body.depth > limits::STATEMENT_DEPTH {
            let limit = limits::STATEMENT_DEPTH as usize;
            self.over_limit(source.span, limit, "levels of nested statements and `else if`");
            return Behavior::RETURN;
        }
        self.body.depth += 1;
        let filters = self.filters;
        let (stmt, behavior) = match source.kind {
            StmtKind::Block(inner) => {
                let (inner, behavior) = self.block(inner);
                (Ok(Some(Stmt::Block(inner))), behavior)
            }
            StmtKind::If { .. }
            | StmtKind::Switch { .. }
            | StmtKind::Loop { .. }
            | StmtKind::For { .. } => {
                let (stmt, behavior) = self.control_flow(source);
                (stmt.map(Some), behavior)
            }
            StmtKind::Break => (self.simple_statement(source), Behavior::BREAK),
            StmtKind::Continue => (self.simple_statement(source), Behavior::CONTINUE),
            StmtKind::Return(_) => (self.simple_statement(source), Behavior::RETURN),
            StmtKind::BreakIf(_) | StmtKind::Continuing(_) => {
                (self.simple_statement(source), Behavior::NEXT | Behavior::BREAK)
            }
            _ => (self.simple_statement(source), Behavior::NEXT),
        };
        self.filters = filters;
        self.body.depth -= 1;
        if let Ok(Some(stmt)) = stmt {
            self.body.stmts.push(block, stmt, source.span);
        }
        behavior
    }

    /// A statement with no block in it. Some leave nothing to run.
    #[inline(never)]
    fn simple_statement(&mut self, source: &ast::Stmt) -> Fallible<Option<Stmt>> {
        let span = source.span;
        let stmt = match source.kind {
            StmtKind::Empty => return Ok(None),
            StmtKind::Assert(condition) => return self.const_assert(condition).map(|()| None),
            StmtKind::Declare(id) => return Ok(self.local_declaration(&self.ast[id])),
            StmtKind::Assign { target, value } => self.assignment(target, value)?,
            StmtKind::Update { target, op, value } => self.update(target, op, value, span)?,
            StmtKind::Phony(value) => {
                let value = self.value(value)?;
                // An abstract value need not fit any concrete type here, and has no effect.
                if value.constant().is_some() {
                    return Ok(None);
                }
                Stmt::Evaluate(self.node(value))
            }
            StmtKind::Call(call) => Stmt::Evaluate(self.call_statement(call)?),
            StmtKind::Break => self.break_statement(span)?,
            StmtKind::Continue => self.continue_statement(span)?,
            StmtKind::Return(value) => self.return_statement(value, span)?,
            StmtKind::Discard => {
                self.facts.footprints.record_discard(span);
                Stmt::Discard
            }
            StmtKind::BreakIf(_) => {
                let message = "`break if` must be the last statement of a `continuing` block";
                return Err(self.error_with_help(
                    span,
                    message,
                    "elsewhere, write `if ... { break; }`",
                ));
            }
            _ => {
                return Err(self.error(span, "`continuing` must be the last statement of a `loop`"));
            }
        };
        Ok(Some(stmt))
    }

    fn local_declaration(&mut self, variable: &Variable) -> Option<Stmt> {
        self.expect_use(variable.name);
        if variable.kind == VariableKind::Const {
            let meaning = self.constant(variable);
            self.declare(variable.name, meaning);
            return None;
        }
        let declared = self.local(variable);
        self.declare(variable.name, declared.map(|(local, _)| Meaning::Local(local)));
        Some(match declared.ok()? {
            (local, Some(value)) if variable.kind == VariableKind::Let => {
                Stmt::Let { local, value }
            }
            (local, initializer) => Stmt::Var { local, initializer },
        })
    }

    fn local(&mut self, variable: &Variable) -> Fallible<(LocalId, Option<ExprId>)> {
        let span = variable.name.span;
        if let Some((space, _)) = self.var_template(variable)?
            && space != AddressSpace::Function
        {
            return Err(self.error(span, format!("a `var<{space}>` must be at module scope")));
        }
        let (ty, mut value) = self.type_and_value(variable)?;
        let kind = if variable.kind == VariableKind::Let { LocalKind::Let } else { LocalKind::Var };
        if kind == LocalKind::Var {
            if !self.is_ray_query(ty) {
                self.check_constructible(ty, self.type_span(variable), "a function's `var`")?;
            }
            // The declaration has the rules of the constructor that it implies.
            if value.is_none() && self.module.types.has(ty, Traits::HAS_SUBGROUP_MATRIX) {
                value = Some(self.construct_matrix(ty, &mut [], span)?);
            }
        } else if self.module.types.has(ty, Traits::HANDLE) {
            self.require(Extension::TextureAndSamplerLet, span, "a texture or sampler in a `let`");
        }

        let name = self.intern(variable.name.symbol);
        let local = self.body.locals.alloc(Local { name, kind, ty, span });
        let value = value.map(|value| self.node(value));
        if let (true, Some(function), Some(value)) = (ty.is_pointer(), self.body.function, value) {
            self.facts.record_pointer_let(function, local, &self.exprs, value);
        }
        Ok((local, value))
    }
}
