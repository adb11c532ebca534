//! Types, and the ids that stand for them.

use std::fmt;

use super::{OverrideId, Scalar, StructId, SubgroupMatrix, Texture};
use crate::keywords::keywords;

keywords! {
    /// Where a variable lives. `handle` holds textures and samplers, and is never written.
    #[non_exhaustive]
    pub enum AddressSpace {
        Function = "function",
        Private = "private",
        Workgroup = "workgroup",
        Uniform = "uniform",
        Storage = "storage",
        Immediate = "immediate",
        Handle = "handle",
    }
}

impl AddressSpace {
    /// The access mode when the source gives none.
    pub fn default_access(self) -> Access {
        match self {
            Self::Function | Self::Private | Self::Workgroup => Access::ReadWrite,
            Self::Uniform | Self::Storage | Self::Immediate | Self::Handle => Access::Read,
        }
    }

    /// Whether the host sees its memory, so that layout matters.
    pub fn is_host_shared(self) -> bool {
        match self {
            Self::Uniform | Self::Storage | Self::Immediate => true,
            Self::Function | Self::Private | Self::Workgroup | Self::Handle => false,
        }
    }
}

keywords! {
    /// What may be done to memory or to a storage texture. Only a texture can be `atomic`.
    #[non_exhaustive]
    pub enum Access {
        Read = "read",
        Write = "write",
        ReadWrite = "read_write",
        Atomic = "atomic",
    }
}

impl Access {
    /// Whether it allows reading.
    pub fn can_read(self) -> bool {
        self != Access::Write
    }

    /// Whether it allows writing.
    pub fn can_write(self) -> bool {
        self != Access::Read
    }
}

/// What a reference or pointer refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct View {
    /// Where the memory is.
    pub space: AddressSpace,
    /// What may be done to it.
    pub access: Access,
    /// The type of the value in it.
    pub store: TypeId,
}

impl View {
    /// A view with the address space's default access mode.
    pub fn new(space: AddressSpace, store: TypeId) -> View {
        View { space, access: space.default_access(), store }
    }
}

/// An array's element count, a buffer's size in bytes, or one dimension of a workgroup.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Count {
    /// Known now.
    Fixed(u32),
    /// Known once a pipeline gives overrides their values.
    Override(OverrideId),
    /// Known only from the size of the bound buffer.
    Runtime,
}

impl Count {
    /// The number, if it is known now.
    pub fn fixed(self) -> Option<u32> {
        match self {
            Count::Fixed(count) => Some(count),
            _ => None,
        }
    }
}

/// A type taken apart. [`Types::get`](super::Types::get) gives the one behind an id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Type {
    /// The result of a function that returns nothing.
    Void,
    /// A scalar.
    Scalar(Scalar),
    /// `vecN<T>`
    Vector {
        /// From 2 to 4.
        size: u32,
        /// The component type.
        scalar: Scalar,
    },
    /// `matCxR<T>`
    Matrix {
        /// From 2 to 4.
        columns: u32,
        /// From 2 to 4.
        rows: u32,
        /// The component type.
        scalar: Scalar,
    },
    /// `atomic<T>`
    Atomic(Scalar),
    /// `array<T, N>` or `array<T>`
    Array {
        /// The element type.
        element: TypeId,
        /// How many elements there are.
        count: Count,
    },
    /// A structure.
    Struct(StructId),
    /// `buffer<N>` or `buffer`
    Buffer(Count),
    /// `sampler` or `sampler_comparison`
    Sampler {
        /// Whether it is `sampler_comparison`.
        comparison: bool,
    },
    /// Any texture or texel buffer.
    Texture(Texture),
    /// `binding_array<T, N>` or `binding_array<T>`; see [`Global::array`](super::Global::array).
    BindingArray {
        /// The type of each resource.
        element: TypeId,
        /// How many there are. It is never an override.
        count: Count,
    },
    /// `acceleration_structure`
    AccelerationStructure {
        /// Whether it is `acceleration_structure<vertex_return>`.
        vertex_return: bool,
    },
    /// `ray_query`
    RayQuery {
        /// Whether it is `ray_query<vertex_return>`.
        vertex_return: bool,
    },
    /// A matrix that is spread over a subgroup.
    SubgroupMatrix(SubgroupMatrix),
    /// `ptr<AS, T, AM>`
    Pointer(View),
    /// The type of an expression that names memory.
    Reference(View),
}

/// A type. Two types are the same exactly when their ids are equal.
///
/// Scalars, vectors, matrices, references and pointers are spelt out in the id's bits, so the
/// commonest questions about a type need no table. The rest are in [`Types`](super::Types).
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TypeId(u32);

// The low 24 bits are a value type. Below `NUMERIC_END` they are `scalar columns-1:2 rows-1:2`;
// from `FIRST_INTERNED` they index the table. The top byte is zero for a value, and otherwise
// `is_pointer:1 is_reference:1 access:2 space:4`.
const NUMERIC_END: u32 = (Scalar::ALL.len() as u32) << 4;
const FIRST_INTERNED: u32 = NUMERIC_END + 1;
const STORE_MASK: u32 = (1 << 24) - 1;
const SPACE_SHIFT: u32 = 24;
const ACCESS_SHIFT: u32 = 28;
const REFERENCE: u32 = 1 << 30;
const POINTER: u32 = 1 << 31;

// A new scalar, address space or access mode that an id cannot hold stops the build here.
const _: () = {
    assert!(AddressSpace::ALL.len() <= 16 && Access::ALL.len() <= 4);
    assert!(TypeId::VOID.scalar().is_none());
    let mut index = 0;
    while index < Scalar::ALL.len() {
        let decoded = TypeId::of(Scalar::ALL[index]).scalar();
        assert!(matches!(decoded, Some(scalar) if scalar as usize == index));
        index += 1;
    }
};

impl TypeId {
    /// The result of a function that returns nothing.
    pub const VOID: TypeId = TypeId(NUMERIC_END);
    /// `bool`
    pub const BOOL: TypeId = TypeId::of(Scalar::Bool);
    /// `i32`
    pub const I32: TypeId = TypeId::of(Scalar::I32);
    /// `u32`
    pub const U32: TypeId = TypeId::of(Scalar::U32);
    /// `f32`
    pub const F32: TypeId = TypeId::of(Scalar::F32);
    /// `f16`
    pub const F16: TypeId = TypeId::of(Scalar::F16);

    /// A scalar type.
    #[inline]
    pub const fn of(scalar: Scalar) -> TypeId {
        TypeId::vector(1, scalar)
    }

    /// `vecN<T>`, or the scalar itself when `size` is 1.
    #[inline]
    pub const fn vector(size: u32, scalar: Scalar) -> TypeId {
        TypeId::matrix(1, size, scalar)
    }

    /// `matCxR<T>`
    #[inline]
    pub const fn matrix(columns: u32, rows: u32, scalar: Scalar) -> TypeId {
        debug_assert!(matches!(columns, 1..=4) && matches!(rows, 1..=4));
        TypeId((scalar as u32) << 4 | (columns - 1) << 2 | (rows - 1))
    }

    /// A reference to `view`.
    #[inline]
    pub fn reference(view: View) -> TypeId {
        TypeId(REFERENCE | Self::view_bits(view))
    }

    /// A pointer to `view`.
    #[inline]
    pub fn pointer(view: View) -> TypeId {
        TypeId(POINTER | Self::view_bits(view))
    }

    #[inline]
    fn view_bits(view: View) -> u32 {
        debug_assert!(view.store.view().is_none(), "memory cannot hold a pointer");
        (view.access as u32) << ACCESS_SHIFT | (view.space as u32) << SPACE_SHIFT | view.store.0
    }

    /// The component type of a scalar, vector or matrix.
    #[inline]
    pub const fn scalar(self) -> Option<Scalar> {
        // Unlike a table, a `match` lets the optimiser see that this is the bits themselves.
        match self.0 >> 4 {
            0 => Some(Scalar::Bool),
            1 => Some(Scalar::AbstractInt),
            2 => Some(Scalar::AbstractFloat),
            3 => Some(Scalar::I32),
            4 => Some(Scalar::U32),
            5 => Some(Scalar::F32),
            6 => Some(Scalar::F16),
            7 => Some(Scalar::I64),
            8 => Some(Scalar::U64),
            9 => Some(Scalar::F64),
            10 => Some(Scalar::I16),
            11 => Some(Scalar::U16),
            _ => None,
        }
    }

    /// Whether it is a scalar.
    #[inline]
    pub fn is_scalar(self) -> bool {
        self.width() == Some(1)
    }

    /// Whether it is a vector.
    #[inline]
    pub fn is_vector(self) -> bool {
        self.width().is_some_and(|width| width > 1)
    }

    /// Whether it is a matrix.
    #[inline]
    pub fn is_matrix(self) -> bool {
        self.matrix_shape().is_some()
    }

    /// Whether it is an integer or a vector of them.
    #[inline]
    pub fn is_integer(self) -> bool {
        self.scalar().is_some_and(Scalar::is_integer)
    }

    /// Whether it is one of standard WGSL's integers, or a vector of them.
    #[inline]
    pub fn is_standard_integer(self) -> bool {
        matches!(self.scalar(), Some(Scalar::AbstractInt | Scalar::I32 | Scalar::U32))
    }

    /// Whether it is a float, or a vector or matrix of them.
    #[inline]
    pub fn is_float(self) -> bool {
        self.scalar().is_some_and(Scalar::is_float)
    }

    /// A vector's size, or 1 for a scalar.
    #[inline]
    pub fn width(self) -> Option<u32> {
        self.shape().and_then(|(columns, rows)| (columns == 1).then_some(rows))
    }

    /// A matrix's columns and rows.
    #[inline]
    pub fn matrix_shape(self) -> Option<(u32, u32)> {
        self.shape().filter(|&(columns, _)| columns > 1)
    }

    /// Columns and rows, counting a vector as one column and a scalar as one row of it.
    #[inline]
    pub(crate) fn shape(self) -> Option<(u32, u32)> {
        (self.0 < NUMERIC_END).then_some(((self.0 >> 2 & 3) + 1, (self.0 & 3) + 1))
    }

    /// This scalar, vector or matrix with another component type.
    #[inline]
    #[must_use]
    pub fn with_scalar(self, scalar: Scalar) -> TypeId {
        debug_assert!(self.0 < NUMERIC_END);
        TypeId((scalar as u32) << 4 | (self.0 & 15))
    }

    /// Whether it is a reference.
    #[inline]
    pub fn is_reference(self) -> bool {
        self.0 & REFERENCE != 0
    }

    /// Whether it is a pointer.
    #[inline]
    pub fn is_pointer(self) -> bool {
        self.0 & POINTER != 0
    }

    /// What a reference or pointer refers to.
    #[inline]
    pub fn view(self) -> Option<View> {
        (self.0 > STORE_MASK).then(|| View {
            space: AddressSpace::ALL[(self.0 >> SPACE_SHIFT & 15) as usize],
            access: Access::ALL[(self.0 >> ACCESS_SHIFT & 3) as usize],
            store: self.store(),
        })
    }

    /// The address space of a reference or pointer.
    #[inline]
    pub fn space(self) -> Option<AddressSpace> {
        self.view().map(|view| view.space)
    }

    /// The store type of a reference, or the type itself when it is not one.
    ///
    /// This is the type that a [`Load`](super::ExprKind::Load) gives, and the twin of
    /// [`Exprs::unwrap_load`](super::Exprs::unwrap_load). A pointer is a value, and stays as it is.
    ///
    /// ```
    /// use smalt_resolver::sem::{AddressSpace, TypeId, View};
    ///
    /// let view = View::new(AddressSpace::Private, TypeId::F32);
    /// assert_eq!(TypeId::reference(view).unwrap_ref(), TypeId::F32);
    /// assert_eq!(TypeId::pointer(view).unwrap_ref(), TypeId::pointer(view));
    /// ```
    #[inline]
    #[must_use]
    pub fn unwrap_ref(self) -> TypeId {
        if self.is_reference() { self.store() } else { self }
    }

    /// The store type of a reference or pointer, or the type itself when it is neither.
    #[inline]
    #[must_use]
    pub fn store(self) -> TypeId {
        TypeId(self.0 & STORE_MASK)
    }

    /// The same kind of reference or pointer to another store type; for a value, `store` itself.
    #[inline]
    #[must_use]
    pub fn with_store(self, store: TypeId) -> TypeId {
        TypeId(self.0 & !STORE_MASK | store.0)
    }

    /// The type of `&e`, where this is the type of the reference `e`.
    #[inline]
    #[must_use]
    pub fn to_pointer(self) -> TypeId {
        debug_assert!(self.view().is_some());
        TypeId(self.0 & !REFERENCE | POINTER)
    }

    /// The type of `*e`, where this is the type of the pointer `e`.
    #[inline]
    #[must_use]
    pub fn to_reference(self) -> TypeId {
        debug_assert!(self.view().is_some());
        TypeId(self.0 & !POINTER | REFERENCE)
    }

    /// A small number for the store type, below [`Types::bound`](super::Types::bound), to index
    /// side tables with.
    #[inline]
    pub fn index(self) -> usize {
        self.store().0 as usize
    }

    pub(super) const fn interned(slot: usize) -> TypeId {
        TypeId(FIRST_INTERNED + slot as u32)
    }

    /// Where the store type is in the table, unless the id spells it out.
    #[inline]
    pub(super) fn slot(self) -> Option<usize> {
        self.index().checked_sub(FIRST_INTERNED as usize)
    }

    /// The type, if the id spells it out.
    #[inline]
    pub(super) fn decode(self) -> Option<Type> {
        if let (Some(scalar), Some(shape)) = (self.scalar(), self.shape()) {
            return Some(match shape {
                (1, 1) => Type::Scalar(scalar),
                (1, size) => Type::Vector { size, scalar },
                (columns, rows) => Type::Matrix { columns, rows, scalar },
            });
        }
        match self.view() {
            Some(view) if self.is_pointer() => Some(Type::Pointer(view)),
            Some(view) => Some(Type::Reference(view)),
            None => (self == TypeId::VOID).then_some(Type::Void),
        }
    }
}

impl fmt::Debug for TypeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.decode() {
            Some(ty) => ty.fmt(f),
            None => write!(f, "TypeId({})", self.0),
        }
    }
}
