//! Functions of bit patterns.

use half::f16;

use super::{Components, Outcome, convert_literal};
use crate::sem::{Builtin, Literal, Scalar, TypeId};

/// One component of a bit-counting or bit-field function. The field is within the word.
pub(super) fn evaluate(builtin: Builtin, args: &[Literal]) -> u32 {
    let arg = |index: usize| args[index].bits() as u32;
    let scalar = args[0].scalar();
    assert_eq!(scalar.bits(), u32::BITS, "`{builtin}` is not defined for `{scalar}`");
    let (word, is_signed) = (arg(0), scalar.is_signed());
    match builtin {
        Builtin::CountLeadingZeros => word.leading_zeros(),
        Builtin::CountOneBits => word.count_ones(),
        Builtin::CountTrailingZeros => word.trailing_zeros(),
        Builtin::ReverseBits => word.reverse_bits(),
        Builtin::FirstTrailingBit if word == 0 => u32::MAX,
        Builtin::FirstTrailingBit => word.trailing_zeros(),
        Builtin::FirstLeadingBit => {
            let magnitude = if is_signed && word.cast_signed() < 0 { !word } else { word };
            magnitude.checked_ilog2().unwrap_or(u32::MAX)
        }
        Builtin::ExtractBits if arg(2) == 0 => 0,
        Builtin::ExtractBits => {
            let (offset, unused) = (arg(1), 32 - arg(2));
            let top = word << (unused - offset);
            if is_signed { (top.cast_signed() >> unused).cast_unsigned() } else { top >> unused }
        }
        Builtin::InsertBits if arg(3) == 0 => word,
        Builtin::InsertBits => {
            let (offset, count) = (arg(2), arg(3));
            let mask = u32::MAX >> (32 - count) << offset;
            (word & !mask) | (arg(1) << offset & mask)
        }
        _ => unreachable!("`{builtin}` does not work on bits"),
    }
}

pub(super) fn bitcast(source: &[Literal], ty: TypeId) -> Outcome<Components> {
    let target = ty.scalar().expect("the type is numeric");
    if source[0].scalar() == Scalar::AbstractInt {
        // The specification refuses a negative number here, but Tint takes its `i32` bits.
        let word = |&value: &Literal| {
            let fitting = if value.to_f64() < 0.0 { Scalar::I32 } else { Scalar::U32 };
            convert_literal(value, fitting).map(|fitted| Literal::U32(fitted.bits() as u32))
        };
        return source.iter().map(word).collect();
    }
    let bits = source
        .iter()
        .rfold(0u128, |bits, part| bits << part.scalar().bits() | u128::from(part.bits()));
    let component = |index: u32| from_bits(target, (bits >> (target.bits() * index)) as u32);
    (0..ty.width().unwrap_or(1)).map(component).collect()
}

/// The value that the low bits of `bits` stand for.
pub(super) fn from_bits(scalar: Scalar, bits: u32) -> Outcome<Literal> {
    let literal = match scalar {
        Scalar::I32 => Literal::I32(bits.cast_signed()),
        Scalar::F32 => Literal::F32(f32::from_bits(bits)),
        Scalar::F16 => Literal::F16(f16::from_bits(bits as u16)),
        Scalar::U32 => Literal::U32(bits),
        Scalar::Bool | Scalar::AbstractInt | Scalar::AbstractFloat => {
            unreachable!("`{scalar}` has no bit pattern")
        }
    };
    if literal.to_f64().is_finite() {
        Ok(literal)
    } else {
        Err(format!("the bits {:#x} are an infinity or a NaN as `{scalar}`", literal.bits()))
    }
}
