//! Structs and their members.

use la_arena::Idx;

use super::{Io, Scalar, Span, Symbol, TypeId};

/// Identifies a [`Struct`].
pub type StructId = Idx<Struct>;

/// A structure type.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Struct {
    /// Its name.
    pub name: Symbol,
    /// Its members, in order.
    pub members: Vec<Member>,
    /// Set when the shader does not declare it.
    pub predeclared: Option<Predeclared>,
    /// Where its name is declared.
    pub span: Span,
}

impl Struct {
    /// A struct for [`Types::add_struct`](super::Types::add_struct), which works out the offsets.
    pub fn new(name: Symbol, members: Vec<Member>) -> Struct {
        Struct { name, members, predeclared: None, span: Span::NONE }
    }
}

/// A struct that a builtin function returns or takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Predeclared {
    /// `{ fract, exp }`, for an argument of this type.
    Frexp(TypeId),
    /// `{ fract, whole }`, for an argument of this type.
    Modf(TypeId),
    /// `{ old_value, exchanged }`, for an atomic of this type.
    CompareExchange(Scalar),
    /// `RayDesc`
    RayDesc,
    /// `RayIntersection`
    RayIntersection,
}

impl Predeclared {
    /// Whether WGSL source can name it.
    pub fn has_name(self) -> bool {
        matches!(self, Predeclared::RayDesc | Predeclared::RayIntersection)
    }
}

/// A member of a [`Struct`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Member {
    /// Its name.
    pub name: Symbol,
    /// Its type.
    pub ty: TypeId,
    /// Bytes from the start of the struct.
    pub offset: u32,
    /// Its `@align` attribute.
    pub align: Option<u32>,
    /// Its `@size` attribute.
    pub size: Option<u32>,
    /// Its meaning when the struct is an entry point's input or output.
    pub io: Io,
    /// Where its name is declared.
    pub span: Span,
}

impl Member {
    /// A member without attributes.
    pub fn new(name: Symbol, ty: TypeId) -> Member {
        Member { name, ty, offset: 0, align: None, size: None, io: Io::default(), span: Span::NONE }
    }
}
