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
    }
}

impl Scalar {
    /// Whether it is `i32`, `u32` or the abstract integer.
    #[inline]
    pub const fn is_integer(self) -> bool {
        use Scalar::*;
        match self {
            AbstractInt | I32 | U32 => true,
            Bool | AbstractFloat | F32 | F16 => false,
        }
    }

    /// Whether it is `f32`, `f16` or the abstract float.
    #[inline]
    pub const fn is_float(self) -> bool {
        use Scalar::*;
        match self {
            AbstractFloat | F32 | F16 => true,
            Bool | AbstractInt | I32 | U32 => false,
        }
    }

    /// Whether it is the type of a number without a suffix.
    #[inline]
    pub const fn is_abstract(self) -> bool {
        matches!(self, Scalar::AbstractInt | Scalar::AbstractFloat)
    }

    /// Whether it has negative values, as floats and all integers but `u32` do.
    #[inline]
    pub const fn is_signed(self) -> bool {
        use Scalar::*;
        match self {
            AbstractInt | AbstractFloat | I32 | F32 | F16 => true,
            Bool | U32 => false,
        }
    }

    /// Its width in bits. A `bool` takes 32 in memory.
    #[inline]
    pub const fn bits(self) -> u32 {
        use Scalar::*;
        match self {
            F16 => 16,
            Bool | I32 | U32 | F32 => 32,
            AbstractInt | AbstractFloat => 64,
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
        match self {
            Scalar::AbstractInt => Scalar::I32,
            Scalar::AbstractFloat => Scalar::F32,
            Scalar::Bool | Scalar::I32 | Scalar::U32 | Scalar::F32 | Scalar::F16 => self,
        }
    }

    /// Whether WGSL converts it to `target` automatically.
    #[inline]
    pub(crate) fn converts_to(self, target: Scalar) -> bool {
        match self {
            Scalar::AbstractInt => target != Scalar::Bool,
            Scalar::AbstractFloat => target.is_float(),
            Scalar::Bool | Scalar::I32 | Scalar::U32 | Scalar::F32 | Scalar::F16 => self == target,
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
        }
    }

    /// Its bit pattern, padded with zeros.
    #[inline]
    pub fn bits(self) -> u64 {
        match self {
            Literal::Bool(value) => value.into(),
            Literal::AbstractInt(value) => value as u64,
            Literal::AbstractFloat(value) => value.to_bits(),
            Literal::I32(value) => (value as u32).into(),
            Literal::U32(value) => value.into(),
            Literal::F32(value) => value.to_bits().into(),
            Literal::F16(value) => value.to_bits().into(),
        }
    }

    /// Its value, if it is an integer.
    #[inline]
    pub fn as_integer(self) -> Option<i64> {
        match self {
            Literal::AbstractInt(value) => Some(value),
            Literal::I32(value) => Some(value.into()),
            Literal::U32(value) => Some(value.into()),
            Literal::Bool(_) | Literal::AbstractFloat(_) | Literal::F32(_) | Literal::F16(_) => {
                None
            }
        }
    }

    /// The nearest `f64`; 0 or 1 for a `bool`.
    #[inline]
    pub fn to_f64(self) -> f64 {
        match self {
            Literal::Bool(value) => u8::from(value).into(),
            Literal::AbstractInt(value) => value as f64,
            Literal::AbstractFloat(value) => value,
            Literal::I32(value) => value.into(),
            Literal::U32(value) => value.into(),
            Literal::F32(value) => value.into(),
            Literal::F16(value) => value.into(),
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
            Literal::AbstractInt(value) => write!(f, "{value}"),
            Literal::AbstractFloat(value) => write!(f, "{value:?}"),
            Literal::I32(value) => write!(f, "{value}"),
            Literal::U32(value) => write!(f, "{value}"),
            Literal::F32(value) => write!(f, "{value:?}"),
            Literal::F16(value) => write!(f, "{:?}", value.to_f32()),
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
