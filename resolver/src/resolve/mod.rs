//! One walk over the syntax tree that checks it and builds the semantic module.
//!
//! A construct that fails gives [`Reported`], and a declaration that fails keeps its name with the
//! meaning [`Meaning::Failed`]. Code that uses either fails without a message of its own, so that
//! one mistake gives one message.

mod access;
mod assign;
mod attributes;
mod builtin_call;
mod call;
mod construct;
mod control_flow;
mod conversion;
mod directives;
mod entry_point;
mod expr;
mod function;
mod globals;
mod io;
mod lints;
mod memory;
mod mentions;
mod native;
mod operand;
mod operators;
mod order;
mod predeclared;
mod scope;
mod stmt;
mod structs;
mod types;
mod unknown_name;

use la_arena::Arena;
use rustc_hash::{FxHashMap, FxHashSet};
use smalt_lang::ast::{self, Ast, DeclarationKind};
use smalt_lang::{Damage, Diagnostic, Severity, limits};

pub use attributes::ATTRIBUTE_NAMES;
use directives::Filters;
pub(crate) use entry_point::check_subgroup_size;
pub(crate) use memory::check_value_size;
pub use predeclared::{ADDRESS_SPACES, TYPE_NAMES};
use scope::{Meaning, Scopes};

use crate::analysis::Facts;
use crate::eval::Conversions;
use crate::link::Linked;
use crate::sem::*;
use crate::wording::clash;
use crate::{Item, Mention, ResolveOptions, Rule};

/// Proof that an error has been reported.
#[derive(Clone, Copy, Debug)]
struct Reported;

type Fallible<T> = Result<T, Reported>;

/// The part of a tree that makes one shader.
#[derive(Clone, Copy)]
pub(crate) struct Input<'a> {
    pub text: &'a str,
    pub ast: &'a Ast,
    pub directives: &'a [ast::Directive],
    pub declarations: &'a [ast::Declaration],
    pub damage: &'a Damage,
    /// Set if the linker made the tree.
    pub linked: Option<&'a Linked>,
}

impl<'a> Input<'a> {
    pub fn whole(text: &'a str, ast: &'a Ast, damage: &'a Damage) -> Self {
        Input {
            text,
            ast,
            directives: &ast.directives,
            declarations: &ast.declarations,
            damage,
            linked: None,
        }
    }
}

/// What the walk gives beside the module.
pub(crate) struct Findings {
    pub facts: Facts,
    pub diagnostics: Vec<Diagnostic>,
    pub mentions: Vec<Mention>,
    pub unfinished_members: Vec<(Span, TypeId)>,
    pub constants: Vec<(Symbol, ConstId)>,
}

pub(crate) struct Resolver<'a> {
    input: Input<'a>,
    ast: &'a Ast,
    module: &'a mut Module,
    options: ResolveOptions,
    /// Whether the tree is added to an existing module. Such a module has names of its own, and
    /// not the tree's, as has one that is made from a linked tree.
    is_import: bool,
    enabled: Extensions,
    /// Whether the lack of wgpu's dialect has been reported.
    has_missed_dialect: bool,
    diagnostics: Vec<Diagnostic>,
    facts: Facts,
    scopes: Scopes,
    filters: Filters,
    /// Where new expressions go: the function's arena, or the module's.
    exprs: Exprs,
    body: Body,
    expression_depth: u32,
    /// Set on the right of a `&&` or `||` that the left side decides.
    is_unevaluated: bool,
    /// How many evaluation errors have been ignored there.
    ignored_errors: u32,
    conversions: Conversions,
    member_indices: FxHashMap<(TypeId, Symbol), u32>,
    override_ids: FxHashMap<u16, Span>,
    has_uniform_layout: FxHashSet<TypeId>,
    /// Kept only for an editor, or to find unused declarations.
    mentions: Option<Vec<Mention>>,
    unfinished_members: Vec<(Span, TypeId)>,
    /// The declarations to report if nothing mentions them.
    must_be_used: Vec<(ast::Ident, Severity)>,
}

/// The function whose body is being resolved.
#[derive(Default)]
struct Body {
    /// `None` at module scope, and in the types and attributes of a function's signature.
    function: Option<FunctionId>,
    stmts: Stmts,
    locals: Arena<Local>,
    has_pointer_params: bool,
    /// Whether the function's result type has an error.
    has_unknown_result: bool,
    /// Whether a syntax error has taken a statement, which may have been a `return` or a `break`.
    has_gaps: bool,
    has_deep_expression: bool,
    depth: u32,
    jumps: control_flow::Jumps,
}

impl<'a> Resolver<'a> {
    pub fn new(input: Input<'a>, module: &'a mut Module, options: &ResolveOptions) -> Self {
        let ast = input.ast;
        Resolver {
            input,
            ast,
            exprs: std::mem::take(&mut module.exprs),
            module,
            options: *options,
            is_import: false,
            enabled: Extensions::NONE,
            has_missed_dialect: false,
            diagnostics: input.damage.errors.clone(),
            facts: Facts::default(),
            scopes: Scopes::new(ast.names.len()),
            filters: Filters::default(),
            body: Body::default(),
            expression_depth: 0,
            is_unevaluated: false,
            ignored_errors: 0,
            conversions: Conversions::default(),
            member_indices: FxHashMap::default(),
            override_ids: FxHashMap::default(),
            has_uniform_layout: FxHashSet::default(),
            mentions: None,
            unfinished_members: Vec::new(),
            must_be_used: Vec::new(),
        }
    }

    /// Resolves a user's shader into an empty module that has the tree's names. It adds to
    /// `mentions`, if it is given any.
    pub fn shader(mut self, mentions: Option<Vec<Mention>>) -> Findings {
        self.mentions = mentions;
        self.apply_host_filters();
        self.reserve();
        self.module.has_strict_uniform_layout =
            !self.options.extensions.contains(Extension::UniformBufferStandardLayout);
        self.module.implicit_lod = self.options.implicit_lod;
        self.module.dialect = self.options.dialect;
        self.module.allows_vertex_writes =
            self.options.severity(Rule::VertexWrites) != Some(Severity::Error);
        self.directives();
        self.declarations();
        self.report_unused();
        let constants = self.declared_constants();
        let Resolver { facts, diagnostics, mentions, unfinished_members, .. } = self;
        let mentions = mentions.unwrap_or_default();
        Findings { facts, diagnostics, mentions, unfinished_members, constants }
    }

    fn declared_constants(&mut self) -> Vec<(Symbol, ConstId)> {
        let (ast, declarations) = (self.ast, self.input.declarations);
        let names = declarations.iter().filter_map(|declaration| ast.name_of(declaration));
        let constants = names.filter_map(|name| match self.scopes.get(name.symbol) {
            Meaning::Const(value) => Some((self.intern(name.symbol), value)),
            _ => None,
        });
        constants.collect()
    }

    /// Sizes the tables for the shader, since growing them costs more than filling them.
    fn reserve(&mut self) {
        let ast = self.ast;
        let (mut variables, mut structs, mut members) = (0, 0, 0);
        for declaration in self.input.declarations {
            match declaration.kind {
                DeclarationKind::Variable(_) => variables += 1,
                DeclarationKind::Struct { members: fields, .. } => {
                    structs += 1;
                    members += ast[fields].len();
                }
                _ => {}
            }
        }
        self.module.constants.reserve((ast.exprs.len() / 8).clamp(16, 512));
        self.module.types.reserve(structs + 12, structs + 2);
        self.module.globals.reserve(variables);
        self.member_indices.reserve(members);
        self.facts.reserve(self.input.declarations.len() - variables - structs, ast.exprs.len());
    }

    /// Resolves text of our own, or of a transform's, into an existing module.
    pub fn import(mut self, known: &[(&str, Item)]) -> Result<Vec<Item>, Vec<Diagnostic>> {
        self.is_import = true;
        self.enabled = Extensions::ALL;
        for &(name, item) in known {
            if let Some(symbol) = self.ast.names.get(name) {
                self.scopes.set(symbol, Meaning::from(item));
            }
        }
        self.declarations();
        if self.diagnostics.iter().any(Diagnostic::is_error) {
            return Err(self.diagnostics);
        }
        let names =
            self.input.declarations.iter().filter_map(|declaration| self.name_of(declaration));
        Ok(names.filter_map(|name| self.scopes.get(name.symbol).item()).collect())
    }

    fn declarations(&mut self) {
        let ast = self.ast;
        self.declare_module_names();
        for index in self.dependency_order() {
            let declaration = &self.input.declarations[index];
            let meaning = match declaration.kind {
                _ if self.has_given_up() => Err(Reported),
                DeclarationKind::Variable(id) => self.module_variable(&ast[id]),
                DeclarationKind::Alias { ty, .. } => self.ty(ty).map(Meaning::Type),
                DeclarationKind::Struct { name, members } => self.structure(name, &ast[members]),
                DeclarationKind::Assert(condition) => {
                    _ = self.const_assert(condition);
                    continue;
                }
                DeclarationKind::Function(_) => unreachable!("functions come after the rest"),
            };
            self.define(index, meaning);
        }
        self.functions();
        self.module.exprs = std::mem::take(&mut self.exprs);
    }

    fn name_of(&self, declaration: &ast::Declaration) -> Option<ast::Ident> {
        self.ast.name_of(declaration)
    }

    #[cold]
    fn report(&mut self, diagnostic: Diagnostic) -> Reported {
        if !self.has_given_up() {
            self.diagnostics.push(diagnostic);
        }
        Reported
    }

    /// Reports a warning. Warnings get only half of the room, so they cannot crowd out an error.
    #[cold]
    fn warn(&mut self, warning: Diagnostic) {
        if self.diagnostics.len() < limits::MESSAGES / 2 {
            self.diagnostics.push(warning);
        }
    }

    #[cold]
    fn error(&mut self, span: Span, message: impl Into<String>) -> Reported {
        self.report(Diagnostic::error(span, message))
    }

    #[cold]
    fn error_with_help(
        &mut self,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Reported {
        self.report(Diagnostic::error(span, message).with_help(help))
    }

    /// Reports something that clashes with what is at `first`.
    #[cold]
    fn clash(&mut self, span: Span, first: Span, message: impl Into<String>) -> Reported {
        self.report(clash(span, first, message))
    }

    #[cold]
    fn over_limit(&mut self, span: Span, limit: usize, what: &str) -> Reported {
        self.error(span, format!("this is over the limit of {limit} {what}"))
    }

    /// Whether there are so many messages that no more would be shown.
    #[inline]
    fn has_given_up(&self) -> bool {
        self.diagnostics.len() > limits::MESSAGES
    }

    /// The text of a name in the tree.
    #[inline]
    fn text(&self, symbol: Symbol) -> &'a str {
        &self.ast.names[symbol]
    }

    /// The module's symbol for a name in the tree.
    #[inline]
    fn intern(&mut self, symbol: Symbol) -> Symbol {
        if self.is_import || self.input.linked.is_some() {
            self.intern_text(symbol)
        } else {
            symbol
        }
    }

    #[inline(never)]
    fn intern_text(&mut self, symbol: Symbol) -> Symbol {
        let renamed = self.input.linked.and_then(|linked| linked.output_names.get(&symbol));
        self.module.names.intern(renamed.map_or(self.text(symbol), String::as_str))
    }

    /// The source at `span` for a suggestion, or `...` if it is too long for one.
    #[cold]
    fn quote(&self, span: Span) -> &'a str {
        const LONGEST: usize = 32;
        let text = &self.input.text[span.range()];
        let is_balanced = || text.matches('(').count() == text.matches(')').count();
        if text.len() <= LONGEST && !text.contains(char::is_control) && is_balanced() {
            text
        } else {
            "..."
        }
    }

    /// A type, for a message.
    #[cold]
    fn show(&self, ty: TypeId) -> String {
        self.module.type_name(ty).to_string()
    }
}
