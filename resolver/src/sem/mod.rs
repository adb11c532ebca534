//! The semantic module: a typed, structured tree in arenas, edited in place.
//!
//! The invariants that transforms may rely on, and must keep:
//!
//! - Every expression has a concrete type and exactly one parent. Only `let` shares a value.
//! - Operands run left to right. Arena order means nothing, and an arena may hold nodes that the
//!   tree no longer reaches.
//! - Naming a variable gives a reference, and only [`ExprKind::Load`] reads through one.
//! - Declarations are identified by id. Names are hints: they may repeat or shadow a builtin, and
//!   a writer makes them unique.

mod constant;
mod expr;
mod exprs;
mod extension;
mod function;
mod io;
mod layout;
mod module;
mod native;
mod scalar;
mod stmt;
mod structs;
mod subgroup_matrix;
mod table;
mod texture;
mod type_name;
mod type_table;
mod types;
mod typing;
mod uses;

pub use constant::{ConstId, ConstValue, Constants};
pub use expr::{Expr, ExprId, ExprKind, Swizzle};
pub use exprs::{ExprList, Exprs};
pub use extension::{Extension, Extensions};
pub use function::{
    EarlyDepthTest, EntryPoint, Function, FunctionId, Local, LocalId, LocalKind, Param,
    UniformityFilters,
};
pub use io::{BuiltinValue, DepthMode, Interpolation, InterpolationKind, Io, Sampling, Stage};
pub use layout::Traits;
pub use module::{BindingPoint, Global, GlobalId, Module, Override, OverrideId, Reachable};
pub use native::{NativeFeature, NativeVisitor};
pub use scalar::{Literal, Scalar};
pub use smalt_lang::{BinaryOp, Names, Span, Symbol, UnaryOp};
pub use stmt::{BlockId, Case, CaseList, Loop, Selector, Stmt, StmtId, Stmts};
pub use structs::{Member, Predeclared, Struct, StructId};
pub use subgroup_matrix::{MatrixElement, MatrixRole, SubgroupMatrix};
pub use table::Table;
pub use texture::{
    AddressMode, Coordinates, Dimension, Filter, SamplerState, TexelFormat, Texture, TextureArgs,
    TextureClass,
};
pub use type_table::Types;
pub use types::{Access, AddressSpace, Count, Type, TypeId, View};
pub use typing::{binary_type, can_bitcast, unary_type};
pub use uses::Uses;

pub use crate::builtins::{Builtin, BuiltinTraits, Signature};

/// A dense number for an id, to index side tables with.
#[inline]
pub fn index_of<T>(id: la_arena::Idx<T>) -> usize {
    id.into_raw().into_u32() as usize
}
