//! The syntax tree. Nodes live in arenas, so a tree of any depth is dropped without recursion.
//!
//! It has what the semantic module resolves away: `const`s, aliases, assertions and attributes,
//! each with its place. It follows WGSL's grammar, so it gains variants as WGSL does.

#![allow(missing_docs, reason = "most nodes and fields have the names that WGSL's grammar gives")]

use std::marker::PhantomData;
use std::ops::Index;

use half::f16;
use la_arena::{Arena, Idx, IdxRange};

use crate::{BinaryOp, Names, Span, Symbol, UnaryOp};

pub type ExprId = Idx<Expr>;
pub type StmtId = Idx<Stmt>;
pub type BlockId = Idx<Block>;
pub type VariableId = Idx<Variable>;

/// A parsed module, or all the files of a [`Files`](crate::Files). Index it with an id for the node, or with a [`List`] for a slice.
#[derive(Debug, Default)]
pub struct Ast {
    pub names: Names,
    pub directives: Vec<Directive>,
    pub declarations: Vec<Declaration>,
    pub exprs: Arena<Expr>,
    pub(crate) stmts: Arena<Stmt>,
    pub(crate) blocks: Arena<Block>,
    pub(crate) variables: Arena<Variable>,
    pub(crate) lists: Lists,
}

/// A name with its place.
#[derive(Clone, Copy, Debug)]
pub struct Ident {
    pub symbol: Symbol,
    pub span: Span,
}

/// A directive. Its list holds [`ExprKind::Word`]s.
#[derive(Clone, Copy, Debug)]
pub enum Directive {
    Enable(List<ExprId>),
    Requires(List<ExprId>),
    Diagnostic(List<ExprId>),
}

/// A module-scope declaration or assertion.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub kind: DeclarationKind,
    /// Every expression in it, to find what it depends on without a walk.
    pub exprs: IdxRange<Expr>,
    pub counts: Counts,
}

/// How many nodes of some kinds there are, to size arenas with.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    pub statements: usize,
    pub blocks: usize,
    pub variables: usize,
    pub listed_exprs: usize,
}

#[derive(Clone, Copy, Debug)]
pub enum DeclarationKind {
    Variable(VariableId),
    Alias { name: Ident, ty: ExprId },
    Struct { name: Ident, members: List<Field> },
    Function(Function),
    Assert(ExprId),
}

#[derive(Clone, Copy, Debug)]
pub struct Function {
    pub attributes: List<Attribute>,
    pub name: Ident,
    pub params: List<Field>,
    pub result_attributes: List<Attribute>,
    pub result: Option<ExprId>,
    pub body: BlockId,
}

/// A struct member or a parameter.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub attributes: List<Attribute>,
    pub name: Ident,
    pub ty: ExprId,
}

/// A `var`, `let`, `const` or `override`, at either scope.
#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub attributes: List<Attribute>,
    pub kind: VariableKind,
    /// The address space and access mode of a `var`.
    pub template: List<ExprId>,
    pub name: Ident,
    pub ty: Option<ExprId>,
    pub initializer: Option<ExprId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VariableKind {
    Var,
    Let,
    Const,
    Override,
}

#[derive(Clone, Copy, Debug)]
pub struct Attribute {
    pub name: Symbol,
    /// `None` when there are no parentheses.
    pub args: Option<List<ExprId>>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub attributes: List<Attribute>,
    pub statements: List<StmtId>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum StmtKind {
    Empty,
    Declare(VariableId),
    Assign {
        target: ExprId,
        value: ExprId,
    },
    /// A compound assignment; `++` and `--` have no value.
    Update {
        target: ExprId,
        op: BinaryOp,
        value: Option<ExprId>,
    },
    Phony(ExprId),
    Call(ExprId),
    Block(BlockId),
    /// `reject` is a `Block`, or an `If` for `else if`.
    If {
        attributes: List<Attribute>,
        condition: ExprId,
        accept: BlockId,
        reject: Option<StmtId>,
    },
    Switch {
        attributes: List<Attribute>,
        selector: ExprId,
        body_attributes: List<Attribute>,
        cases: List<Case>,
    },
    Loop {
        attributes: List<Attribute>,
        body: BlockId,
    },
    /// `for`, or `while`, which has only a condition.
    For {
        attributes: List<Attribute>,
        initializer: Option<StmtId>,
        condition: Option<ExprId>,
        update: Option<StmtId>,
        body: BlockId,
    },
    Continuing(BlockId),
    Break,
    BreakIf(ExprId),
    Continue,
    Return(Option<ExprId>),
    Discard,
    Assert(ExprId),
}

#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub selectors: List<ExprId>,
    pub body: BlockId,
}

/// An expression or a type. Parentheses leave no node.
#[derive(Clone, Copy, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    Bool(bool),
    Number(Number),
    /// The format of `debugPrintf`. Its text is that of its span, between the quotes.
    String,
    /// A name that resolves to a declaration.
    Name {
        name: Symbol,
        template: List<ExprId>,
    },
    /// A context-dependent name, which resolves to nothing. A diagnostic rule can have two parts.
    Word(Symbol, Option<Symbol>),
    /// The case selector `default`.
    Default,
    /// `callee` is a `Name`.
    Call {
        callee: ExprId,
        args: List<ExprId>,
    },
    Unary {
        op: UnaryOp,
        operand: ExprId,
    },
    AddressOf(ExprId),
    Deref(ExprId),
    Binary {
        op: BinaryOp,
        parenthesised: bool,
        /// Whether an operand is an operation that WGSL wants in parentheses here. The tree is
        /// then shaped as in C, and the resolver decides whether that is an error.
        is_mixed: bool,
        left: ExprId,
        right: ExprId,
    },
    Index {
        base: ExprId,
        index: ExprId,
    },
    Member {
        base: ExprId,
        name: Symbol,
    },
    /// `base.` with no name after the dot. Only a tree with syntax errors has one.
    UnfinishedMember {
        base: ExprId,
    },
    /// The place of text that could not be parsed. Only a tree with syntax errors has one.
    Broken,
}

impl Ast {
    /// The name in a `Name` or a `Member`, with the place of that name alone.
    pub fn name_in(&self, expr: Expr) -> Option<Ident> {
        let Span { start, end } = expr.span;
        let length = |symbol: Symbol| self.names[symbol].len() as u32;
        match expr.kind {
            ExprKind::Name { name, .. } => {
                Some(Ident { symbol: name, span: Span::new(start, start + length(name)) })
            }
            ExprKind::Member { name, .. } => {
                Some(Ident { symbol: name, span: Span::new(end - length(name), end) })
            }
            _ => None,
        }
    }

    /// The name that a declaration declares. An assertion has none.
    pub fn name_of(&self, declaration: &Declaration) -> Option<Ident> {
        match declaration.kind {
            DeclarationKind::Variable(id) => Some(self[id].name),
            DeclarationKind::Alias { name, .. } | DeclarationKind::Struct { name, .. } => {
                Some(name)
            }
            DeclarationKind::Function(function) => Some(function.name),
            DeclarationKind::Assert(_) => None,
        }
    }

    /// Adds `const name = value;`, which has no place in the source.
    pub fn declare_constant(&mut self, name: Symbol, value: ExprKind) {
        let (before, span) = (self.totals(), Span::NONE);
        let id = self.variables.alloc(Variable {
            attributes: List::EMPTY,
            kind: VariableKind::Const,
            template: List::EMPTY,
            name: Ident { symbol: name, span },
            ty: None,
            initializer: Some(self.exprs.alloc(Expr { kind: value, span })),
        });
        self.declare(DeclarationKind::Variable(id), before);
    }

    /// Every `var`, `let`, `const` and `override`, at either scope.
    pub fn variables(&self) -> impl Iterator<Item = &Variable> {
        self.variables.values()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    AbstractInt(i64),
    AbstractFloat(f64),
    I32(i32),
    U32(u32),
    F32(f32),
    F16(f16),
    I64(i64),
    U64(u64),
    F64(f64),
}

/// A run of items in one of the tree's pools.
#[derive(Clone, Copy, Debug)]
pub struct List<T> {
    start: u32,
    end: u32,
    item: PhantomData<T>,
}

impl<T> List<T> {
    pub const EMPTY: List<T> = List::new(0, 0);

    pub(crate) const fn new(start: usize, end: usize) -> Self {
        List { start: start as u32, end: end as u32, item: PhantomData }
    }

    pub fn is_empty(&self) -> bool {
        self.start == self.end
    }
}

/// One vector for each type that lists hold.
#[derive(Debug, Default)]
pub(crate) struct Lists {
    pub exprs: Vec<ExprId>,
    pub stmts: Vec<StmtId>,
    pub attributes: Vec<Attribute>,
    pub fields: Vec<Field>,
    pub cases: Vec<Case>,
}

pub(crate) trait Listed: Copy {
    fn pool(lists: &mut Lists) -> &mut Vec<Self>;
}

macro_rules! pools {
    ($($field:ident: $item:ty),*) => {$(
        impl Listed for $item {
            #[inline]
            fn pool(lists: &mut Lists) -> &mut Vec<Self> {
                &mut lists.$field
            }
        }

        impl Index<List<$item>> for Ast {
            type Output = [$item];

            #[inline]
            fn index(&self, list: List<$item>) -> &[$item] {
                &self.lists.$field[list.start as usize..list.end as usize]
            }
        }
    )*};
}

pools!(exprs: ExprId, stmts: StmtId, attributes: Attribute, fields: Field, cases: Case);

macro_rules! arenas {
    ($($field:ident: $node:ty),*) => {$(
        impl Index<Idx<$node>> for Ast {
            type Output = $node;

            #[inline]
            fn index(&self, id: Idx<$node>) -> &$node {
                &self.$field[id]
            }
        }
    )*};
}

arenas!(exprs: Expr, stmts: Stmt, blocks: Block, variables: Variable);
