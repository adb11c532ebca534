//! The grammar's actions: building the tree, and the syntax rules that the grammar leaves out.

use std::ops::Range;

use la_arena::{Arena, Idx, IdxRange, RawIdx};

use crate::ast::*;
use crate::scanner::Spanned;
use crate::{BinaryOp, Diagnostic, Names, Span, UnaryOp, limits, number};

/// Where an unfinished list starts on its stack. Inner lists finish first, so one stack for each
/// type of item serves them all.
#[derive(Clone, Copy)]
pub struct Mark(u32);

/// Positions in the list of tokens. It holds at least one.
type TokenRange = Range<usize>;

pub struct Builder<'s> {
    source: &'s str,
    tokens: &'s [Spanned],
    pub(crate) ast: Ast,
    pub(crate) errors: Vec<Diagnostic>,
    unfinished: Lists,
    /// How many expressions and other nodes there were when the last declaration ended.
    declared: (usize, Counts),
    is_past_directives: bool,
}

impl Ast {
    /// An empty tree with room for the nodes that so many tokens are likely to give.
    pub(crate) fn with_room_for(tokens: usize) -> Ast {
        // Each divisor is a little under the tokens that dense shaders spend on one such node.
        let per = |count: usize| tokens / count + 4;
        Ast {
            names: Names::default(),
            directives: Vec::new(),
            declarations: Vec::with_capacity(per(24).min(256)),
            exprs: Arena::with_capacity(per(2)),
            stmts: Arena::with_capacity(per(8)),
            blocks: Arena::with_capacity(per(32)),
            variables: Arena::with_capacity(per(14)),
            lists: Lists {
                exprs: Vec::with_capacity(per(4)),
                stmts: Vec::with_capacity(per(8)),
                attributes: Vec::with_capacity(per(16).min(128)),
                fields: Vec::with_capacity(per(16).min(128)),
                cases: Vec::new(),
            },
        }
    }

    /// Adds a declaration that is made of the nodes added since there were `before`.
    #[inline]
    pub(crate) fn declare(&mut self, kind: DeclarationKind, (first, before): (usize, Counts)) {
        let (end, totals) = self.totals();
        let counts = Counts {
            statements: totals.statements - before.statements,
            blocks: totals.blocks - before.blocks,
            variables: totals.variables - before.variables,
            listed_exprs: totals.listed_exprs - before.listed_exprs,
        };
        let id = |index: usize| Idx::from_raw(RawIdx::from_u32(index as u32));
        let exprs = IdxRange::new(id(first)..id(end));
        self.declarations.push(Declaration { kind, exprs, counts });
    }

    pub(crate) fn totals(&self) -> (usize, Counts) {
        let counts = Counts {
            statements: self.stmts.len(),
            blocks: self.blocks.len(),
            variables: self.variables.len(),
            listed_exprs: self.lists.exprs.len(),
        };
        (self.exprs.len(), counts)
    }
}

impl<'s> Builder<'s> {
    /// A builder that adds the nodes of `tokens` to `ast`.
    pub(crate) fn new(source: &'s str, tokens: &'s [Spanned], ast: Ast) -> Self {
        let unfinished = Lists {
            exprs: Vec::with_capacity(32),
            stmts: Vec::with_capacity(tokens.len() / 8 + 4),
            fields: Vec::with_capacity(16),
            ..Lists::default()
        };
        let (declared, errors) = (ast.totals(), Vec::new());
        Builder { source, tokens, ast, errors, unfinished, declared, is_past_directives: false }
    }

    #[cold]
    pub(crate) fn report(&mut self, error: Diagnostic) {
        if self.errors.len() <= limits::MESSAGES {
            self.errors.push(error);
        }
    }

    #[inline]
    pub(crate) fn start<T: Listed>(&mut self, item: T) -> Mark {
        let mark = Mark(T::pool(&mut self.unfinished).len() as u32);
        self.push(mark, item)
    }

    #[inline]
    pub(crate) fn push<T: Listed>(&mut self, mark: Mark, item: T) -> Mark {
        T::pool(&mut self.unfinished).push(item);
        mark
    }

    #[inline]
    pub(crate) fn list<T: Listed>(&mut self, mark: Mark) -> List<T> {
        let (stack, pool) = (T::pool(&mut self.unfinished), T::pool(&mut self.ast.lists));
        let start = pool.len();
        pool.extend(stack.drain(mark.0 as usize..));
        List::new(start, pool.len())
    }

    /// The list that `last` ends, after the items since `mark`.
    #[inline]
    pub(crate) fn finish<T: Listed>(&mut self, mark: Mark, last: T) -> List<T> {
        self.push(mark, last);
        self.list(mark)
    }

    #[inline]
    pub(crate) fn single<T: Listed>(&mut self, item: T) -> List<T> {
        let pool = T::pool(&mut self.ast.lists);
        pool.push(item);
        List::new(pool.len() - 1, pool.len())
    }

    #[inline]
    pub(crate) fn span(&self, range: TokenRange) -> Span {
        Span::new(self.tokens[range.start].start, self.tokens[range.end - 1].end)
    }

    #[inline]
    pub(crate) fn ident(&self, at: usize) -> Ident {
        let token = self.tokens[at];
        Ident { symbol: token.symbol.expect("the token is a word"), span: token.span() }
    }

    #[inline]
    pub(crate) fn expr(&mut self, kind: ExprKind, range: TokenRange) -> ExprId {
        self.ast.exprs.alloc(Expr { kind, span: self.span(range) })
    }

    pub(crate) fn short_template(&mut self, at: usize) -> List<ExprId> {
        let Ident { symbol, span } = self.ident(at);
        let kind = ExprKind::Name { name: symbol, template: List::EMPTY };
        let name =
            self.ast.exprs.alloc(Expr { kind, span: Span::new(span.start + 1, span.end - 1) });
        self.single(name)
    }

    pub(crate) fn number(&mut self, at: usize) -> ExprId {
        let span = self.span(at..at + 1);
        let text = &self.source[span.range()];
        if let Some(number) = number::parse_short(text) {
            return self.ast.exprs.alloc(Expr { kind: ExprKind::Number(number), span });
        }
        let kind = number::parse(text).map(ExprKind::Number).unwrap_or_else(|reason| {
            self.report(Diagnostic::error(span, format!("`{text}` {reason}")));
            ExprKind::Broken
        });
        self.ast.exprs.alloc(Expr { kind, span })
    }

    /// The operator that a token spells, alone or in a compound assignment.
    #[inline]
    pub(crate) fn operator(&self, at: usize) -> BinaryOp {
        match &self.source.as_bytes()[self.span(at..at + 1).range()] {
            b"+" | b"+=" => BinaryOp::Add,
            b"-=" => BinaryOp::Subtract,
            b"*=" => BinaryOp::Multiply,
            b"/" | b"/=" => BinaryOp::Divide,
            b"%" | b"%=" => BinaryOp::Remainder,
            b"<<" | b"<<=" => BinaryOp::ShiftLeft,
            b">>" | b">>=" => BinaryOp::ShiftRight,
            b"&=" => BinaryOp::And,
            b"|" | b"|=" => BinaryOp::Or,
            b"^" | b"^=" => BinaryOp::Xor,
            b"&&" => BinaryOp::LogicalAnd,
            b"||" => BinaryOp::LogicalOr,
            b"==" => BinaryOp::Equal,
            b"!=" => BinaryOp::NotEqual,
            b"<" => BinaryOp::Less,
            b"<=" => BinaryOp::LessEqual,
            b">" => BinaryOp::Greater,
            b">=" => BinaryOp::GreaterEqual,
            _ => unreachable!("the lexer has no other operator"),
        }
    }

    pub(crate) fn negate(&mut self, operand: ExprId, range: TokenRange) -> ExprId {
        self.expr(ExprKind::Unary { op: UnaryOp::Negate, operand }, range)
    }

    /// The negation that the second half of a `--` stands for.
    pub(crate) fn second_negate(&mut self, operand: ExprId, range: TokenRange) -> ExprId {
        let id = self.negate(operand, range);
        self.ast.exprs[id].span.start += 1;
        id
    }

    #[inline]
    pub(crate) fn parenthesise(&mut self, id: ExprId) -> ExprId {
        if let ExprKind::Binary { parenthesised, .. } = &mut self.ast.exprs[id].kind {
            *parenthesised = true;
        }
        id
    }

    /// Extends the chain of operators `left` by `op right`; `range` covers them all.
    #[inline]
    pub(crate) fn binary(
        &mut self,
        left: ExprId,
        op: BinaryOp,
        right: ExprId,
        range: TokenRange,
    ) -> ExprId {
        self.extend_chain(left, op, right, self.span(range))
    }

    /// An operator that binds tighter than the root of `left` sinks into its right operand, which
    /// takes at most one step for each level of precedence.
    fn extend_chain(&mut self, left: ExprId, op: BinaryOp, right: ExprId, span: Span) -> ExprId {
        let mut is_mixed = false;
        if let ExprKind::Binary { op: root, parenthesised: false, right: second, .. } =
            self.ast[left].kind
        {
            if op.precedence() > root.precedence() {
                let inner = self.ast[second].span.to(span);
                let second = self.extend_chain(second, op, right, inner);
                let chain = &mut self.ast.exprs[left];
                chain.span = span;
                if let ExprKind::Binary { right, is_mixed, .. } = &mut chain.kind {
                    *right = second;
                    *is_mixed |= !root.accepts_right(op);
                }
                return left;
            }
            is_mixed = !op.accepts_left(root);
        }
        let kind = ExprKind::Binary { op, parenthesised: false, is_mixed, left, right };
        self.ast.exprs.alloc(Expr { kind, span })
    }

    #[inline]
    pub(crate) fn stmt(&mut self, kind: StmtKind, range: TokenRange) -> StmtId {
        self.ast.stmts.alloc(Stmt { kind, span: self.span(range) })
    }

    pub(crate) fn call_statement(&mut self, call: ExprId, range: TokenRange) -> StmtId {
        let (expr, span) = (self.ast[call], self.span(range.clone()));
        if !matches!(expr.kind, ExprKind::Call { .. }) || expr.span != span {
            let error = Diagnostic::error(span, "an expression cannot stand alone as a statement");
            self.report(error.with_help("to evaluate it and drop the result, write `_ = ...;`"));
            return self.stmt(StmtKind::Phony(call), range);
        }
        self.stmt(StmtKind::Call(call), range)
    }

    pub(crate) fn block(
        &mut self,
        attributes: List<Attribute>,
        statements: List<StmtId>,
        range: TokenRange,
    ) -> BlockId {
        self.ast.blocks.alloc(Block { attributes, statements, span: self.span(range) })
    }

    #[inline]
    pub(crate) fn variable(
        &mut self,
        kind: VariableKind,
        template: List<ExprId>,
        name: Ident,
        ty: Option<ExprId>,
        initializer: Option<ExprId>,
    ) -> VariableId {
        let attributes = List::EMPTY;
        self.ast.variables.alloc(Variable { attributes, kind, template, name, ty, initializer })
    }

    pub(crate) fn declare_variable(&mut self, attributes: List<Attribute>, id: VariableId) {
        self.ast.variables[id].attributes = attributes;
        self.declare(DeclarationKind::Variable(id));
    }

    pub(crate) fn declare(&mut self, kind: DeclarationKind) {
        let before = std::mem::replace(&mut self.declared, self.ast.totals());
        self.is_past_directives = true;
        self.ast.declare(kind, before);
    }

    pub(crate) fn end_directives(&mut self) {
        self.is_past_directives = true;
    }

    pub(crate) fn directive(&mut self, directive: Directive) {
        let (Directive::Enable(words) | Directive::Requires(words) | Directive::Diagnostic(words)) =
            directive;
        if self.is_past_directives {
            let span = self.ast[self.ast[words][0]].span;
            self.report(Diagnostic::error(span, "directives must come before all declarations"));
        }
        self.ast.directives.push(directive);
    }
}
