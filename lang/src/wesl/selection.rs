//! Copying declarations into a tree of their own, without what conditions leave out.

use rustc_hash::FxHashMap;

use super::{Excluded, SEPARATOR};
use crate::ast::*;
use crate::{Diagnostic, Span, Symbol, limits};

/// Deeper than any tree that the resolver accepts, and shallow enough for any thread's stack.
const DEEPEST: u32 = limits::EXPRESSION_DEPTH + limits::STATEMENT_DEPTH + 16;

/// Copies from the tree of a set of files into the tree of one shader. Every span stays as it is.
pub struct Selection<'a> {
    from: &'a Ast,
    into: &'a mut Ast,
    excluded: &'a Excluded,
    errors: &'a mut Vec<Diagnostic>,
    /// The locals in scope, innermost last, and how many of them have each name.
    locals: Vec<Symbol>,
    local_counts: FxHashMap<Symbol, u32>,
    free_names: Vec<ExprId>,
    depth: u32,
}

impl<'a> Selection<'a> {
    /// A selection from a file that leaves out `excluded`.
    pub fn new(
        from: &'a Ast,
        excluded: &'a Excluded,
        into: &'a mut Ast,
        errors: &'a mut Vec<Diagnostic>,
    ) -> Self {
        let (locals, local_counts, free_names) = Default::default();
        Selection { from, into, excluded, errors, locals, local_counts, free_names, depth: 0 }
    }

    /// Copies a directive.
    pub fn directive(&mut self, directive: Directive) {
        let copy = match directive {
            Directive::Enable(words) => Directive::Enable(self.exprs(words)),
            Directive::Requires(words) => Directive::Requires(self.exprs(words)),
            Directive::Diagnostic(words) => Directive::Diagnostic(self.exprs(words)),
        };
        self.into.directives.push(copy);
    }

    /// Copies a declaration under the name `symbol`, and gives each `Name` in the copy that no
    /// local explains. A function gets `filters`, the arguments of its file's `diagnostic`
    /// directives, as attributes.
    pub fn declaration(
        mut self,
        declaration: &Declaration,
        symbol: Option<Symbol>,
        filters: &[List<ExprId>],
    ) -> Vec<ExprId> {
        let before = self.into.totals();
        let rename = |name: Ident| Ident { symbol: symbol.unwrap_or(name.symbol), ..name };
        let kind = match declaration.kind {
            DeclarationKind::Variable(id) => {
                let id = self.variable(id);
                self.into.variables[id].name = rename(self.into[id].name);
                DeclarationKind::Variable(id)
            }
            DeclarationKind::Alias { name, ty } => {
                DeclarationKind::Alias { name: rename(self.declared(name)), ty: self.expr(ty) }
            }
            DeclarationKind::Struct { name, members } => DeclarationKind::Struct {
                name: rename(self.declared(name)),
                members: self.fields(members),
            },
            DeclarationKind::Function(function) => {
                let function = self.function(function, filters);
                DeclarationKind::Function(Function { name: rename(function.name), ..function })
            }
            DeclarationKind::Assert(condition) => DeclarationKind::Assert(self.expr(condition)),
        };
        self.into.declare(kind, before);
        self.free_names
    }

    fn function(&mut self, function: Function, filters: &[List<ExprId>]) -> Function {
        let attributes = self.function_attributes(function.attributes, filters);
        let (name, params) = (self.declared(function.name), self.fields(function.params));
        let result_attributes = self.attributes(function.result_attributes);
        let result = function.result.map(|ty| self.expr(ty));
        for index in 0..self.into[params].len() {
            self.enter_local(self.into[params][index].name.symbol);
        }
        let body = self.block(function.body);
        Function { attributes, name, params, result_attributes, result, body }
    }

    fn function_attributes(
        &mut self,
        own: List<Attribute>,
        filters: &[List<ExprId>],
    ) -> List<Attribute> {
        let from = self.from;
        let rule = |words: List<ExprId>| match from[*from[words].last()?].kind {
            ExprKind::Word(first, second) => Some((first, second)),
            _ => None,
        };
        let mut rules: Vec<_> = from[own].iter().filter_map(|given| rule(given.args?)).collect();
        let mut copies: Vec<_> = from[own].iter().map(|&given| self.attribute(given)).collect();
        for &words in filters {
            if let Some(rule) = rule(words).filter(|rule| !rules.contains(rule)) {
                rules.push(rule);
                let name = self.into.names.intern("diagnostic");
                let span = from[from[words][0]].span;
                copies.push(Attribute { name, args: Some(self.exprs(words)), span });
            }
        }
        self.list(copies)
    }

    fn fields(&mut self, fields: List<Field>) -> List<Field> {
        let (from, excluded) = (self.from, self.excluded);
        let kept = from[fields].iter().filter(|field| !excluded.contains(field.name.span));
        let copies = kept.map(|field| Field {
            attributes: self.attributes(field.attributes),
            name: self.declared(field.name),
            ty: self.expr(field.ty),
        });
        let copies = copies.collect();
        self.list(copies)
    }

    fn variable(&mut self, id: VariableId) -> VariableId {
        let variable = self.from[id];
        let copy = Variable {
            attributes: self.attributes(variable.attributes),
            kind: variable.kind,
            template: self.exprs(variable.template),
            name: self.declared(variable.name),
            ty: variable.ty.map(|ty| self.expr(ty)),
            initializer: variable.initializer.map(|value| self.expr(value)),
        };
        self.into.variables.alloc(copy)
    }

    fn attributes(&mut self, attributes: List<Attribute>) -> List<Attribute> {
        let copies = self.from[attributes].iter().map(|&given| self.attribute(given)).collect();
        self.list(copies)
    }

    fn attribute(&mut self, Attribute { name, args, span }: Attribute) -> Attribute {
        Attribute { name: self.symbol(name), args: args.map(|args| self.exprs(args)), span }
    }

    fn block(&mut self, id: BlockId) -> BlockId {
        let Block { attributes, statements, span } = self.from[id];
        let (attributes, outer) = (self.attributes(attributes), self.locals.len());
        let copies = self.from[statements].iter().filter_map(|&id| self.statement(id)).collect();
        self.leave_locals(outer);
        let statements = self.list(copies);
        self.into.blocks.alloc(Block { attributes, statements, span })
    }

    fn statement(&mut self, id: StmtId) -> Option<StmtId> {
        let Stmt { kind, span } = self.from[id];
        if self.excluded.contains(span) || !self.descend(span) {
            return None;
        }
        let kind = self.statement_kind(kind);
        self.depth -= 1;
        Some(self.into.stmts.alloc(Stmt { kind, span }))
    }

    fn statement_kind(&mut self, kind: StmtKind) -> StmtKind {
        use StmtKind::*;
        match kind {
            Empty | Break | Continue | Discard => kind,
            Declare(id) => {
                let id = self.variable(id);
                self.enter_local(self.into[id].name.symbol);
                Declare(id)
            }
            Assign { target, value } => {
                Assign { target: self.expr(target), value: self.expr(value) }
            }
            Update { target, op, value } => {
                Update { target: self.expr(target), op, value: value.map(|id| self.expr(id)) }
            }
            Phony(value) => Phony(self.expr(value)),
            Call(call) => Call(self.expr(call)),
            Block(block) => Block(self.block(block)),
            If { attributes, condition, accept, reject } => If {
                attributes: self.attributes(attributes),
                condition: self.expr(condition),
                accept: self.block(accept),
                reject: reject.and_then(|id| self.statement(id)),
            },
            Switch { attributes, selector, body_attributes, cases } => Switch {
                attributes: self.attributes(attributes),
                selector: self.expr(selector),
                body_attributes: self.attributes(body_attributes),
                cases: self.cases(cases),
            },
            Loop { attributes, body } => {
                Loop { attributes: self.attributes(attributes), body: self.block(body) }
            }
            For { attributes, initializer, condition, update, body } => {
                let outer = self.locals.len();
                let copy = For {
                    attributes: self.attributes(attributes),
                    initializer: initializer.and_then(|id| self.statement(id)),
                    condition: condition.map(|id| self.expr(id)),
                    update: update.and_then(|id| self.statement(id)),
                    body: self.block(body),
                };
                self.leave_locals(outer);
                copy
            }
            Continuing(block) => Continuing(self.block(block)),
            BreakIf(condition) => BreakIf(self.expr(condition)),
            Return(value) => Return(value.map(|id| self.expr(id))),
            Assert(condition) => Assert(self.expr(condition)),
        }
    }

    fn cases(&mut self, cases: List<Case>) -> List<Case> {
        let (from, excluded) = (self.from, self.excluded);
        let kept = from[cases].iter().filter(|case| !excluded.contains(from[case.body].span));
        let copies = kept
            .map(|case| Case { selectors: self.exprs(case.selectors), body: self.block(case.body) })
            .collect();
        self.list(copies)
    }

    fn exprs(&mut self, list: List<ExprId>) -> List<ExprId> {
        let copies = self.from[list].iter().map(|&id| self.expr(id)).collect();
        self.list(copies)
    }

    fn expr(&mut self, id: ExprId) -> ExprId {
        let Expr { kind, span } = self.from[id];
        if !self.descend(span) {
            return self.into.exprs.alloc(Expr { kind: ExprKind::Broken, span });
        }
        let kind = self.expr_kind(kind);
        self.depth -= 1;
        let copy = self.into.exprs.alloc(Expr { kind, span });
        if let ExprKind::Name { name, .. } = kind
            && self.local_counts.get(&name).is_none_or(|&count| count == 0)
        {
            self.free_names.push(copy);
        }
        copy
    }

    fn expr_kind(&mut self, kind: ExprKind) -> ExprKind {
        use ExprKind::*;
        match kind {
            Bool(_) | Number(_) | String | Default | Broken => kind,
            Name { name, template } => {
                Name { name: self.symbol(name), template: self.exprs(template) }
            }
            Word(first, second) => Word(self.symbol(first), second.map(|word| self.symbol(word))),
            Call { callee, .. } if self.depth >= DEEPEST => self.too_deep(self.from[callee].span),
            Call { callee, args } => Call { callee: self.expr(callee), args: self.exprs(args) },
            Unary { op, operand } => Unary { op, operand: self.expr(operand) },
            AddressOf(operand) => AddressOf(self.expr(operand)),
            Deref(operand) => Deref(self.expr(operand)),
            Binary { op, parenthesised, is_mixed, left, right } => {
                let (left, right) = (self.expr(left), self.expr(right));
                Binary { op, parenthesised, is_mixed, left, right }
            }
            Index { base, index } => Index { base: self.expr(base), index: self.expr(index) },
            Member { base, name } => Member { base: self.expr(base), name: self.symbol(name) },
            UnfinishedMember { base } => UnfinishedMember { base: self.expr(base) },
        }
    }

    /// Goes one level down, unless that is too deep.
    fn descend(&mut self, span: Span) -> bool {
        if self.depth >= DEEPEST {
            self.too_deep(span);
            return false;
        }
        self.depth += 1;
        true
    }

    #[cold]
    fn too_deep(&mut self, span: Span) -> ExprKind {
        if self.errors.is_empty() {
            let message = format!("this is over the limit of {DEEPEST} levels of nesting");
            self.errors.push(Diagnostic::error(span, message));
        }
        ExprKind::Broken
    }

    fn enter_local(&mut self, name: Symbol) {
        self.locals.push(name);
        *self.local_counts.entry(name).or_default() += 1;
    }

    fn leave_locals(&mut self, outer: usize) {
        for name in self.locals.drain(outer..) {
            *self.local_counts.entry(name).or_default() -= 1;
        }
    }

    /// The name in a declaration, which the parser cannot tell from a path.
    fn declared(&mut self, name: Ident) -> Ident {
        if self.from.names[name.symbol].contains(SEPARATOR) {
            self.errors.push(Diagnostic::error(name.span, "expected a name, found a path"));
        }
        Ident { symbol: self.symbol(name.symbol), span: name.span }
    }

    fn symbol(&mut self, symbol: Symbol) -> Symbol {
        self.into.names.intern(&self.from.names[symbol])
    }

    fn list<T: Listed>(&mut self, items: Vec<T>) -> List<T> {
        let pool = T::pool(&mut self.into.lists);
        let start = pool.len();
        pool.extend(items);
        List::new(start, pool.len())
    }
}
