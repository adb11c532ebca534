//! Expressions.

use std::fmt::{self, Write};

use la_arena::Idx;

use super::{
    BinaryOp, Builtin, ConstId, ExprList, FunctionId, GlobalId, LocalId, OverrideId, Symbol,
    TypeId, UnaryOp,
};

/// Identifies an [`Expr`] within its [`Exprs`](super::Exprs).
pub type ExprId = Idx<Expr>;

/// An expression with its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Expr {
    /// What it does.
    pub kind: ExprKind,
    /// What it gives: a value, a pointer, a reference, or [`TypeId::VOID`].
    pub ty: TypeId,
}

/// What an [`Expr`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExprKind {
    /// A constant. The resolver folds every const-expression into one.
    Const {
        /// The value.
        value: ConstId,
        /// The `const` declaration that the source named here, as a hint for writers.
        name: Option<Symbol>,
    },
    /// The value of an override.
    Override(OverrideId),
    /// A reference to a module-scope variable.
    Global(GlobalId),
    /// A reference to a local `var`, or the value of a `let` or a parameter.
    Local(LocalId),
    /// The value that a reference refers to: WGSL's load rule, made explicit. Textures and
    /// samplers are loaded like any other value.
    Load(ExprId),
    /// `&e`: a reference as a pointer.
    AddressOf(ExprId),
    /// `*e`: a pointer as a reference. `p.x` and `p[i]` get one too.
    Deref(ExprId),
    /// A struct member or one vector component: a reference if `base` is one, else a value.
    Member {
        /// The struct or vector.
        base: ExprId,
        /// The position of the member or component.
        index: u32,
    },
    /// `base[index]`: a reference if `base` is one, else a value. A constant index into a type of
    /// fixed size is in range.
    Index {
        /// The array, matrix or vector.
        base: ExprId,
        /// An `i32` or `u32`.
        index: ExprId,
    },
    /// Two to four components of a vector value. Only as the target of an assignment is `base`,
    /// and so the swizzle, a reference; its components are then distinct.
    Swizzle {
        /// The vector.
        base: ExprId,
        /// The components.
        swizzle: Swizzle,
    },
    /// A unary operator.
    Unary {
        /// The operator.
        op: UnaryOp,
        /// Its operand.
        operand: ExprId,
    },
    /// A binary operator. Arithmetic may mix a scalar with a vector or matrix, as in WGSL.
    Binary {
        /// The operator.
        op: BinaryOp,
        /// The operand that runs first.
        left: ExprId,
        /// The other operand.
        right: ExprId,
    },
    /// A composite from its parts: a vector from one scalar or from scalars and vectors, a matrix
    /// from columns or from scalars, an array or a struct from all of its parts.
    Construct(ExprList),
    /// A scalar, vector or matrix converted to another component type.
    Convert(ExprId),
    /// A call of a function of the module. A pointer to a `buffer` may be passed for a pointer to
    /// a smaller or runtime-sized one; all other arguments have their parameter's type.
    Call {
        /// The function.
        function: FunctionId,
        /// The arguments.
        args: ExprList,
    },
    /// A call of a builtin function. The expression's type implies any template argument.
    Builtin {
        /// The function.
        builtin: Builtin,
        /// The arguments.
        args: ExprList,
    },
}

impl ExprKind {
    /// A constant with no name.
    #[inline]
    pub fn constant(value: ConstId) -> ExprKind {
        ExprKind::Const { value, name: None }
    }
}

/// The components that a swizzle picks, each from 0 to 3.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Swizzle {
    size: u8,
    components: [u8; 4],
}

impl Swizzle {
    /// A swizzle of one to four components.
    #[inline]
    pub fn new(picks: &[u8]) -> Swizzle {
        assert!(picks.len() <= 4, "a swizzle has at most four components");
        let components = std::array::from_fn(|index| picks.get(index).copied().unwrap_or(0));
        Swizzle { size: picks.len() as u8, components }
    }

    /// The components, in order.
    #[inline]
    pub fn components(&self) -> &[u8] {
        &self.components[..self.size.into()]
    }
}

/// Shows the swizzle with the letters `xyzw`.
impl fmt::Display for Swizzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = |&component: &u8| char::from(b"xyzw"[usize::from(component)]);
        self.components().iter().map(letter).try_for_each(|letter| f.write_char(letter))
    }
}

#[cfg(test)]
mod tests {
    use crate::sem::{Expr, Local, Stmt};

    #[test]
    fn nodes_stay_small() {
        assert_eq!(size_of::<Expr>(), 16);
        assert_eq!(size_of::<Stmt>(), 28);
        assert_eq!(size_of::<Local>(), 20);
    }
}
