//! Scalar types and their values.

#![warn(clippy::wildcard_enum_match_arm)]

use std::fmt;
use std::hash::{Hash, Hasher};

use half::f16;

use crate::keywords::keywords;

keywords! {
    /// A scalar type. The abstract ones appear only while resolving, never in a finished module.
    #[non_exhaustive]
    pub enum Scalar {
        Bool = "bool",
        AbstractInt = "abstract-int",
        AbstractFloat = "abstract-float",
        I32 = "i32",
        U32 = "u32",
        F32 = "f32",
        F16 = "f16",
        I64 = "i64",
        U64 = "u64",
        F64 = "f64",
        I16 = "i16",
        U16 = "u16",
    }
}

impl Scalar {
    /// Whether it is an integer, abstract or of any width.
    #[inline]
    pub const fn is_integer(self) -> bool {
        use Scalar::*;
        match self {
            AbstractInt | I32 | U32 | I64 | U64 | I16 | U16 => true,
            Bool | AbstractFloat | F32 | F16 | F64 => false,
        }
    }

    /// Whether it is a float, abstract or of any width.
    #[inline]
    pub const fn is_float(self) -> bool {
        use Scalar::*;
        match self {
            AbstractFloat | F32 | F16 | F64 => true,
            Bool | AbstractInt | I32 | U32 | I64 | U64 | I16 | U16 => false,
        }
    }

    /// Whether it is one of wgpu's, and not in standard WGSL.
    #[inline]
    pub const fn is_native(self) -> bool {
        use Scalar::*;
        match self {
            I64 | U64 | F64 | I16 | U16 => true,
            Bool | AbstractInt | AbstractFloat | I32 | U32 | F32 | F16 => false,
        }
    }

    /// The unsigned integer of its size.
    #[inline]
    pub const fn unsigned(self) -> Scalar {
        match self.size() {
            2 => Scalar::U16,
            8 => Scalar::U64,
            _ => Scalar::U32,
        }
    }

    /// Whether it is the type of a number without a suffix.
    #[inline]
    pub const fn is_abstract(self) -> bool {
        matches!(self, Scalar::AbstractInt | Scalar::AbstractFloat)
    }

    /// Whether it has negative values, as floats and signed integers do.
    #[inline]
    pub const fn is_signed(self) -> bool {
        use Scalar::*;
        match self {
            AbstractInt | AbstractFloat | I32 | F32 | F16 | I64 | F64 | I16 => true,
            Bool | U32 | U64 | U16 => false,
        }
    }

    /// Its width in bits. A `bool` takes 32 in memory.
    #[inline]
    pub const fn bits(self) -> u32 {
        use Scalar::*;
        match self {
            F16 | I16 | U16 => 16,
            Bool | I32 | U32 | F32 => 32,
            AbstractInt | AbstractFloat | I64 | U64 | F64 => 64,
        }
    }

    /// Its size in memory, in bytes. An abstract type counts as the type that it becomes.
    #[inline]
    pub const fn size(self) -> u32 {
        self.concrete().bits() / 8
    }

    /// The type that it becomes where nothing asks for another.
    #[inline]
    pub(crate) const fn concrete(self) -> Scalar {
        use Scalar::*;
        match self {
            AbstractInt => I32,
            AbstractFloat => F32,
            Bool | I32 | U32 | F32 | F16 | I64 | U64 | F64 | I16 | U16 => self,
        }
    }

    /// Whether WGSL converts it to `target` automatically.
    #[inline]
    pub(crate) fn converts_to(self, target: Scalar) -> bool {
        use Scalar::*;
        match self {
            AbstractInt => target != Bool,
            AbstractFloat => target.is_float(),
            Bool | I32 | U32 | F32 | F16 | I64 | U64 | F64 | I16 | U16 => self == target,
        }
    }

    /// The one of the two that the other converts to automatically.
    #[inline]
    pub(crate) fn common(self, other: Scalar) -> Option<Scalar> {
        if self.converts_to(other) { Some(other) } else { other.converts_to(self).then_some(self) }
    }
}

/// A scalar value. Floats are finite, and compare by their bits.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Literal {
    /// A `bool`.
    Bool(bool),
    /// An integer without a suffix.
    AbstractInt(i64),
    /// A float without a suffix.
    AbstractFloat(f64),
    /// An `i32`.
    I32(i32),
    /// A `u32`.
    U32(u32),
    /// An `f32`.
    F32(f32),
    /// An `f16`.
    F16(f16),
    /// An `i64`.
    I64(i64),
    /// A `u64`.
    U64(u64),
    /// An `f64`.
    F64(f64),
    /// An `i16`.
    I16(i16),
    /// A `u16`.
    U16(u16),
}

impl Literal {
    /// A small whole number as a value of type `scalar`; for `bool`, whether it is not zero.
    pub fn small(scalar: Scalar, value: i16) -> Literal {
        match scalar {
            Scalar::Bool => Literal::Bool(value != 0),
            Scalar::AbstractInt => Literal::AbstractInt(value.into()),
            Scalar::AbstractFloat => Literal::AbstractFloat(value.into()),
            Scalar::I32 => Literal::I32(value.into()),
            Scalar::U32 => Literal::U32(value as u32),
            Scalar::F32 => Literal::F32(value.into()),
            Scalar::F16 => Literal::F16(f16::from_f32(value.into())),
            Scalar::I64 => Literal::I64(value.into()),
            Scalar::U64 => Literal::U64(value as u64),
            Scalar::F64 => Literal::F64(value.into()),
            Scalar::I16 => Literal::I16(value),
            Scalar::U16 => Literal::U16(value as u16),
        }
    }

    /// Its type.
    #[inline]
    pub fn scalar(self) -> Scalar {
        match self {
            Literal::Bool(_) => Scalar::Bool,
            Literal::AbstractInt(_) => Scalar::AbstractInt,
            Literal::AbstractFloat(_) => Scalar::AbstractFloat,
            Literal::I32(_) => Scalar::I32,
            Literal::U32(_) => Scalar::U32,
            Literal::F32(_) => Scalar::F32,
            Literal::F16(_) => Scalar::F16,
            Literal::I64(_) => Scalar::I64,
            Literal::U64(_) => Scalar::U64,
            Literal::F64(_) => Scalar::F64,
            Literal::I16(_) => Scalar::I16,
            Literal::U16(_) => Scalar::U16,
        }
    }

    /// Its bit pattern, padded with zeros.
    #[inline]
    pub fn bits(self) -> u64 {
        match self {
            Literal::Bool(value) => value.into(),
            Literal::AbstractInt(value) | Literal::I64(value) => value as u64,
            Literal::AbstractFloat(value) | Literal::F64(value) => value.to_bits(),
            Literal::I32(value) => (value as u32).into(),
            Literal::U32(value) => value.into(),
            Literal::F32(value) => value.to_bits().into(),
            Literal::F16(value) => value.to_bits().into(),
            Literal::U64(value) => value,
            Literal::I16(value) => (value as u16).into(),
            Literal::U16(value) => value.into(),
        }
    }

    /// Its value, if it is an integer that `i64` can hold. Only a `u64` can be larger.
    #[inline]
    pub fn as_integer(self) -> Option<i64> {
        self.as_wide_integer()?.try_into().ok()
    }

    /// Its value, if it is an integer.
    #[inline]
    pub fn as_wide_integer(self) -> Option<i128> {
        use Literal::*;
        match self {
            AbstractInt(value) | I64(value) => Some(value.into()),
            I32(value) => Some(value.into()),
            U32(value) => Some(value.into()),
            U64(value) => Some(value.into()),
            I16(value) => Some(value.into()),
            U16(value) => Some(value.into()),
            Bool(_) | AbstractFloat(_) | F32(_) | F16(_) | F64(_) => None,
        }
    }

    /// The nearest `f64`; 0 or 1 for a `bool`.
    #[inline]
    pub fn to_f64(self) -> f64 {
        match self {
            Literal::Bool(value) => u8::from(value).into(),
            Literal::AbstractInt(value) | Literal::I64(value) => value as f64,
            Literal::AbstractFloat(value) | Literal::F64(value) => value,
            Literal::I32(value) => value.into(),
            Literal::U32(value) => value.into(),
            Literal::F32(value) => value.into(),
            Literal::F16(value) => value.into(),
            Literal::U64(value) => value as f64,
            Literal::I16(value) => value.into(),
            Literal::U16(value) => value.into(),
        }
    }
}

impl PartialEq for Literal {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.scalar() == other.scalar() && self.bits() == other.bits()
    }
}

impl Eq for Literal {}

impl Hash for Literal {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.bits());
        state.write_u8(self.scalar() as u8);
    }
}

/// Shows the value without a suffix, with enough digits to read it back exactly.
impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Literal::Bool(value) => write!(f, "{value}"),
            Literal::AbstractInt(value) | Literal::I64(value) => write!(f, "{value}"),
            Literal::AbstractFloat(value) | Literal::F64(value) => write!(f, "{value:?}"),
            Literal::I32(value) => write!(f, "{value}"),
            Literal::U32(value) => write!(f, "{value}"),
            Literal::F32(value) => write!(f, "{value:?}"),
            Literal::F16(value) => write!(f, "{:?}", value.to_f32()),
            Literal::U64(value) => write!(f, "{value}"),
            Literal::I16(value) => write!(f, "{value}"),
            Literal::U16(value) => write!(f, "{value}"),
        }
    }
}

macro_rules! literal_from {
    ($($type:ty => $variant:ident),*) => {$(
        impl From<$type> for Literal {
            #[inline]
            fn from(value: $type) -> Literal {
                Literal::$variant(value)
            }
        }
    )*};
}

literal_from!(bool => Bool, i32 => I32, u32 => U32, f32 => F32, f16 => F16);
