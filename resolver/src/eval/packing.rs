//! Packing a vector into a word, and unpacking it.

use super::bits::from_bits;
use super::operators::integer;
use super::{Components, Outcome, convert_literal};
use crate::sem::{Builtin, Literal, Scalar};

pub(super) fn pack(builtin: Builtin, components: &[Literal]) -> Outcome<Literal> {
    use Builtin::*;
    let width = 32 / components.len();
    let mut word = 0;
    for (index, &component) in components.iter().enumerate() {
        let normalize = |low: f64, scale: f64| {
            (0.5 + scale * component.to_f64().clamp(low, 1.0)).floor() as i128
        };
        let field = match builtin {
            Pack4x8snorm => normalize(-1.0, 127.0),
            Pack4x8unorm => normalize(0.0, 255.0),
            Pack2x16snorm => normalize(-1.0, 32767.0),
            Pack2x16unorm => normalize(0.0, 65535.0),
            Pack2x16float => convert_literal(component, Scalar::F16)?.bits().into(),
            Pack4xI8Clamp => integer(component).clamp(-128, 127),
            Pack4xU8Clamp => integer(component).min(255),
            _ => integer(component),
        };
        word |= (field as u32 & ((1 << width) - 1)) << (width * index);
    }
    Ok(Literal::U32(word))
}

pub(super) fn unpack(builtin: Builtin, word: Literal) -> Outcome<Components> {
    use Builtin::*;
    let has_halves = matches!(builtin, Unpack2x16snorm | Unpack2x16unorm | Unpack2x16float);
    let width = if has_halves { 16 } else { 8 };
    let component = |index: u32| {
        let field = word.bits() as u32 >> (width * index);
        Ok(match builtin {
            Unpack4x8snorm => Literal::F32((f32::from(field as i8) / 127.0).max(-1.0)),
            Unpack4x8unorm => Literal::F32(f32::from(field as u8) / 255.0),
            Unpack2x16snorm => Literal::F32((f32::from(field as i16) / 32767.0).max(-1.0)),
            Unpack2x16unorm => Literal::F32(f32::from(field as u16) / 65535.0),
            Unpack2x16float => convert_literal(from_bits(Scalar::F16, field.into())?, Scalar::F32)?,
            Unpack4xI8 => Literal::I32((field as i8).into()),
            _ => Literal::U32((field as u8).into()),
        })
    };
    (0..32 / width).map(component).collect()
}
