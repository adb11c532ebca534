//! Functions and entry points.

use la_arena::{Arena, Idx};
use smalt_lang::Severity;

use super::exprs::ExprVisitor;
use super::{
    AddressSpace, BlockId, Builtin, BuiltinTraits, Count, Expr, ExprId, Exprs, Io, Span, Stage,
    Stmts, Symbol, TypeId, Uses, View,
};
use crate::keywords::keywords;

/// Identifies a [`Function`] within its module.
pub type FunctionId = Idx<Function>;

/// Identifies a [`Local`] within its function.
pub type LocalId = Idx<Local>;

/// A function. It owns its expressions, statements and locals, so a clone is complete.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Function {
    /// Its name. An entry point's is the name that a pipeline asks for.
    pub name: Symbol,
    /// Its parameters, in order.
    pub params: Vec<Param>,
    /// The type that it returns, or [`TypeId::VOID`].
    pub result: TypeId,
    /// The attributes of an entry point's result, unless that is a struct.
    pub result_io: Io,
    /// Set when it is an entry point.
    pub entry_point: Option<EntryPoint>,
    /// Whether it has `@must_use`.
    pub must_use: bool,
    /// The `@diagnostic` attributes that it needs to be valid.
    pub filters: UniformityFilters,
    /// Its outermost block.
    pub body: BlockId,
    /// Its expressions.
    pub exprs: Exprs,
    /// Its statements.
    pub stmts: Stmts,
    /// Its parameters, `let`s and `var`s.
    pub locals: Arena<Local>,
    /// Where its name is declared.
    pub span: Span,
}

impl Function {
    /// A function with no parameters, no result and an empty body.
    pub fn new(name: Symbol) -> Function {
        Function::with_arenas(name, Exprs::default(), Stmts::default(), Arena::new())
    }

    pub(crate) fn with_arenas(
        name: Symbol,
        exprs: Exprs,
        mut stmts: Stmts,
        locals: Arena<Local>,
    ) -> Function {
        Function {
            name,
            params: Vec::new(),
            result: TypeId::VOID,
            result_io: Io::default(),
            entry_point: None,
            must_use: false,
            filters: UniformityFilters::default(),
            body: stmts.add_block(),
            exprs,
            stmts,
            locals,
            span: Span::NONE,
        }
    }

    /// Adds a parameter after the others.
    pub fn add_param(&mut self, name: Symbol, ty: TypeId, io: Io) -> LocalId {
        let local = self.locals.alloc(Local::new(name, LocalKind::Param, ty));
        self.params.push(Param { local, io });
        local
    }

    /// The stage that it is an entry point for.
    pub fn stage(&self) -> Option<Stage> {
        self.entry_point.map(|entry_point| entry_point.stage)
    }

    /// What it may contain.
    #[inline]
    pub fn uses(&self) -> Uses {
        self.exprs.uses() | self.stmts.uses()
    }

    /// Whether it may call `builtin` directly. As with [`Uses`], only `false` is a promise.
    #[inline]
    pub fn may_call(&self, builtin: Builtin) -> bool {
        self.exprs.may_call(builtin)
    }

    /// Whether it may directly call a builtin function that has any of `traits`.
    #[inline]
    pub fn may_call_any(&self, traits: BuiltinTraits) -> bool {
        self.exprs.builtin_traits().intersects(traits)
    }

    /// After an edit has put calls in, a search for calls looks at every expression. This makes
    /// it quick again. Every expression that is to be used again must be in the body.
    #[doc(hidden)]
    pub fn settle_uses(&mut self) {
        if self.exprs.unnoted_uses().contains(Uses::CALL) {
            self.exprs.settle_uses(|mut visit| self.stmts.walk_roots(self.body, &mut visit));
        }
    }

    /// Whether no edit has left dead nodes, so that a pass over the arena can stand for a walk.
    pub(super) fn is_as_resolved(&self) -> bool {
        self.exprs.are_as_resolved() && !self.stmts.has_lost_any
    }

    /// Calls `visit` with each expression of the body, operands before what uses them.
    pub fn walk_exprs(&self, mut visit: impl FnMut(ExprId, &Expr)) {
        self.walk_body(&mut visit);
    }

    /// As [`walk_exprs`](Self::walk_exprs), but it passes over each tree that has none of `uses`.
    pub fn walk_exprs_using(&self, uses: Uses, mut visit: impl FnMut(ExprId, &Expr)) {
        if self.uses().intersects(uses) {
            self.walk_body_using(uses, &mut visit);
        }
    }

    fn walk_body(&self, visit: ExprVisitor) {
        self.stmts.walk_roots(self.body, &mut |root| self.exprs.walk_tree(root, visit));
    }

    fn walk_body_using(&self, uses: Uses, visit: ExprVisitor) {
        self.stmts.walk_roots(self.body, &mut |root| self.exprs.walk_tree_using(root, uses, visit));
    }
}

/// A parameter of a [`Function`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Param {
    /// Its name and type, and what expressions refer to it by.
    pub local: LocalId,
    /// Its attributes in an entry point, unless it is a struct.
    pub io: Io,
}

/// How a [`Local`] is declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LocalKind {
    /// As a parameter.
    Param,
    /// By [`Stmt::Let`](super::Stmt::Let).
    Let,
    /// By [`Stmt::Var`](super::Stmt::Var).
    Var,
}

/// A parameter, `let` or `var`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Local {
    /// Its name.
    pub name: Symbol,
    /// How it is declared.
    pub kind: LocalKind,
    /// The type of its value; for a `var`, the store type.
    pub ty: TypeId,
    /// Where its name is declared.
    pub span: Span,
}

impl Local {
    /// A local with no place in the source.
    pub fn new(name: Symbol, kind: LocalKind, ty: TypeId) -> Local {
        Local { name, kind, ty, span: Span::NONE }
    }

    /// The type of an expression that names it: a reference for a `var`.
    #[inline]
    pub fn expr_type(&self) -> TypeId {
        match self.kind {
            LocalKind::Var => TypeId::reference(View::new(AddressSpace::Function, self.ty)),
            LocalKind::Param | LocalKind::Let => self.ty,
        }
    }
}

/// What makes a [`Function`] an entry point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EntryPoint {
    /// Its stage.
    pub stage: Stage,
    /// `@workgroup_size`, with ones for what the source leaves out and outside compute.
    pub workgroup_size: [Count; 3],
    /// `@subgroup_size`
    pub subgroup_size: Option<Count>,
    /// `@early_depth_test`
    pub early_depth_test: Option<EarlyDepthTest>,
}

keywords! {
    /// The argument of `@early_depth_test`: an order to test before shading, or a promise about
    /// `frag_depth`.
    #[non_exhaustive]
    pub enum EarlyDepthTest {
        Force = "force",
        GreaterEqual = "greater_equal",
        LessEqual = "less_equal",
        Unchanged = "unchanged",
    }
}

impl EntryPoint {
    /// An entry point whose workgroup, if it has one, is a single invocation.
    pub fn new(stage: Stage) -> EntryPoint {
        EntryPoint {
            stage,
            workgroup_size: [Count::Fixed(1); 3],
            subgroup_size: None,
            early_depth_test: None,
        }
    }

    /// The workgroup size, unless an override still decides it.
    pub fn fixed_workgroup_size(&self) -> Option<[u32; 3]> {
        let [x, y, z] = self.workgroup_size;
        Some([x.fixed()?, y.fixed()?, z.fixed()?])
    }
}

/// The severity of each uniformity rule; `None` is `off`. In a [`Function`] it is the mildest
/// that the source sets for any of the calls in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UniformityFilters {
    /// `derivative_uniformity`
    pub derivative: Option<Severity>,
    /// `subgroup_uniformity`
    pub subgroup: Option<Severity>,
    /// `chromium.subgroup_matrix_uniformity`
    pub subgroup_matrix: Option<Severity>,
}

impl Default for UniformityFilters {
    fn default() -> Self {
        let error = Some(Severity::Error);
        UniformityFilters { derivative: error, subgroup: error, subgroup_matrix: error }
    }
}
