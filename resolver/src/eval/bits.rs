//! Functions of bit patterns.

use half::f16;

use super::operators::integer;
use super::{Components, Outcome, convert_literal};
use crate::sem::{Builtin, Literal, Scalar, TypeId};

/// One component of a bit-counting or bit-field function. The field is within the word.
pub(super) fn evaluate(builtin: Builtin, args: &[Literal]) -> u64 {
    let arg = |index: usize| args[index].bits();
    let scalar = args[0].scalar();
    let (word, is_signed, spare) = (arg(0), scalar.is_signed(), 64 - scalar.bits());
    match builtin {
        Builtin::CountLeadingZeros => (word.leading_zeros() - spare).into(),
        Builtin::CountOneBits => word.count_ones().into(),
        Builtin::CountTrailingZeros => word.trailing_zeros().min(scalar.bits()).into(),
        Builtin::ReverseBits => word.reverse_bits() >> spare,
        Builtin::FirstTrailingBit if word == 0 => u64::MAX,
        Builtin::FirstTrailingBit => word.trailing_zeros().into(),
        Builtin::FirstLeadingBit => {
            let value = integer(args[0]);
            let magnitude = if value < 0 { !value } else { value };
            magnitude.checked_ilog2().map_or(u64::MAX, u64::from)
        }
        Builtin::ExtractBits if arg(2) == 0 => 0,
        Builtin::ExtractBits => {
            let (offset, unused) = (arg(1), 64 - arg(2));
            let top = word << (unused - offset);
            if is_signed { (top.cast_signed() >> unused).cast_unsigned() } else { top >> unused }
        }
        Builtin::InsertBits if arg(3) == 0 => word,
        Builtin::InsertBits => {
            let (offset, count) = (arg(2), arg(3));
            let mask = u64::MAX >> (64 - count) << offset;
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
    if source[0].scalar().bits() == target.bits() {
        return source.iter().map(|part| from_bits(target, part.bits())).collect();
    }
    let bits = source
        .iter()
        .rfold(0u128, |bits, part| bits << part.scalar().bits() | u128::from(part.bits()));
    let component = |index: u32| from_bits(target, (bits >> (target.bits() * index)) as u64);
    (0..ty.width().unwrap_or(1)).map(component).collect()
}

/// The value that the low bits of `bits` stand for.
pub(super) fn from_bits(scalar: Scalar, bits: u64) -> Outcome<Literal> {
    let literal = match scalar {
        Scalar::I32 => Literal::I32(bits as i32),
        Scalar::F32 => Literal::F32(f32::from_bits(bits as u32)),
        Scalar::F16 => Literal::F16(f16::from_bits(bits as u16)),
        Scalar::U32 => Literal::U32(bits as u32),
        Scalar::I64 => Literal::I64(bits as i64),
        Scalar::U64 => Literal::U64(bits),
        Scalar::F64 => Literal::F64(f64::from_bits(bits)),
        Scalar::I16 => Literal::I16(bits as i16),
        Scalar::U16 => Literal::U16(bits as u16),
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
