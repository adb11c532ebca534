//! Arithmetic in one of WGSL's floating-point types.

use std::iter::Sum;
use std::ops::{Add, Div, Mul, Neg, Sub};

use half::f16;

use crate::sem::{Literal, Scalar};

/// The scalars that are floats.
#[derive(Clone, Copy)]
pub(super) enum Float {
    Abstract,
    F32,
    F16,
    F64,
}

impl Float {
    pub fn of(scalar: Scalar) -> Float {
        use Scalar::*;
        match scalar {
            AbstractFloat => Float::Abstract,
            F32 => Float::F32,
            F16 => Float::F16,
            F64 => Float::F64,
            Bool | AbstractInt | I32 | U32 | I64 | U64 | I16 | U16 => {
                unreachable!("`{scalar}` is not a float")
            }
        }
    }

    pub fn largest(self) -> f64 {
        match self {
            Float::Abstract | Float::F64 => f64::MAX,
            Float::F32 => f32::MAX.into(),
            Float::F16 => f16::MAX.into(),
        }
    }

    /// The exponent of the least power of two that overflows.
    pub fn max_exponent(self) -> i32 {
        match self {
            Float::Abstract | Float::F64 => f64::MAX_EXP,
            Float::F32 => f32::MAX_EXP,
            Float::F16 => f16::MAX_EXP,
        }
    }

    /// The bits of its significand.
    pub fn precision(self) -> u32 {
        match self {
            Float::Abstract | Float::F64 => f64::MANTISSA_DIGITS,
            Float::F32 => f32::MANTISSA_DIGITS,
            Float::F16 => f16::MANTISSA_DIGITS,
        }
    }
}

/// A float that is rounded to its type after every step. A step that overflows or is undefined
/// gives a NaN, which spreads to the result, so formulas need no check of their own.
#[derive(Clone, Copy)]
pub(super) struct Real {
    pub value: f64,
    ty: Float,
}

impl Real {
    pub fn new(ty: Float, exact: f64) -> Real {
        let rounded = match ty {
            Float::F32 => f64::from(exact as f32),
            Float::F16 => f16::from_f64(exact).into(),
            Float::Abstract | Float::F64 => exact,
        };
        Real { value: if rounded.is_finite() { rounded } else { f64::NAN }, ty }
    }

    /// Another number of the same type.
    pub fn with(self, exact: f64) -> Real {
        Real::new(self.ty, exact)
    }

    pub fn map(self, function: impl FnOnce(f64) -> f64) -> Real {
        self.with(function(self.value))
    }

    /// The value, unless a step on the way to it failed.
    pub fn literal(self) -> Option<Literal> {
        self.value.is_finite().then(|| match self.ty {
            Float::F32 => Literal::F32(self.value as f32),
            Float::F16 => Literal::F16(f16::from_f64(self.value)),
            Float::F64 => Literal::F64(self.value),
            Float::Abstract => Literal::AbstractFloat(self.value),
        })
    }
}

impl From<Literal> for Real {
    fn from(literal: Literal) -> Real {
        Real { value: literal.to_f64(), ty: Float::of(literal.scalar()) }
    }
}

macro_rules! arithmetic {
    ($($trait:ident::$method:ident),*) => {$(
        impl $trait for Real {
            type Output = Real;

            fn $method(self, other: Real) -> Real {
                self.with(self.value.$method(other.value))
            }
        }
    )*};
}

arithmetic!(Add::add, Sub::sub, Mul::mul, Div::div);

impl Neg for Real {
    type Output = Real;

    fn neg(self) -> Real {
        self.with(-self.value)
    }
}

impl Sum for Real {
    fn sum<I: Iterator<Item = Real>>(terms: I) -> Real {
        terms.reduce(Add::add).unwrap_or(Real::new(Float::Abstract, 0.0))
    }
}

/// `value * 2^exponent`, in steps that cannot overflow before the result does.
pub(super) fn scale(value: f64, exponent: i64) -> f64 {
    let exponent = exponent.clamp(-3000, 3000) as i32;
    let third = exponent / 3;
    value * 2f64.powi(third) * 2f64.powi(third) * 2f64.powi(exponent - 2 * third)
}

/// A fraction with a magnitude in `[0.5, 1)`, and the power of two that scales it to `value`.
pub(super) fn split_exponent(value: f64) -> (f64, i64) {
    if value == 0.0 {
        return (value, 0);
    }
    if value.is_subnormal() {
        let (fraction, exponent) = split_exponent(scale(value, 64));
        return (fraction, exponent - 64);
    }
    let exponent = (value.to_bits() >> 52 & 0x7ff) as i64 - 1022;
    (scale(value, -exponent), exponent)
}
