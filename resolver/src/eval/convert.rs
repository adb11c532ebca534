//! Conversions, automatic and asked for.

use rustc_hash::FxHashMap;

use super::operators::{integer, wrapped};
use super::real::{Float, Real};
use super::{Evaluator, Outcome};
use crate::sem::{ConstId, ConstValue, Literal, Scalar, TypeId};

/// Arrays and structs that have been converted. A table may be used in many places, and constants
/// share their parts, so each is converted once.
pub(crate) type Conversions = FxHashMap<(ConstId, TypeId), ConstId>;

impl Evaluator<'_> {
    /// Converts every scalar in `value`, which has the same shape as `ty`.
    pub fn convert(
        &mut self,
        value: ConstId,
        ty: TypeId,
        done: &mut Conversions,
    ) -> Outcome<ConstId> {
        if ty.scalar().is_some() {
            return self.convert_numeric(value, ty);
        }
        if let Some(&converted) = done.get(&(value, ty)) {
            return Ok(converted);
        }
        let mut parts = match self.module.constants.get(value) {
            ConstValue::Splat(part) => vec![part],
            ConstValue::Parts(parts) => parts.to_vec(),
            _ => return Ok(self.module.constants.zero(ty)),
        };
        for (index, part) in parts.iter_mut().enumerate() {
            let part_type = self.module.types.part(ty, index as u32).unwrap_or(ty);
            *part = self.convert(*part, part_type, done)?;
        }
        let converted = self.module.constants.composite(&self.module.types, ty, &parts);
        done.insert((value, ty), converted);
        Ok(converted)
    }

    pub(super) fn convert_numeric(&mut self, value: ConstId, ty: TypeId) -> Outcome<ConstId> {
        let scalar = ty.scalar().expect("the type is numeric");
        match self.module.constants.literal(value) {
            Some(literal) => Ok(self.module.constants.scalar(convert_literal(literal, scalar)?)),
            None => self.map(&[value], ty, |args| convert_literal(args[0], scalar)),
        }
    }
}

/// What `target(value)` gives.
pub(crate) fn convert_literal(value: Literal, target: Scalar) -> Outcome<Literal> {
    let source = value.scalar();
    let converted = match target {
        Scalar::Bool => Some(Literal::Bool(value.to_f64() != 0.0)),
        _ if target.is_float() => to_float(value, target),
        _ if source == Scalar::AbstractInt => Some(wrapped(target, integer(value)))
            .filter(|&result| integer(result) == integer(value)),
        _ if source.is_float() => Some(float_to_integer(value, target)),
        // A `bool` is 0 or 1, and an integer keeps its low bits.
        _ => Some(wrapped(target, value.as_wide_integer().unwrap_or(value.bits().into()))),
    };
    converted.ok_or_else(|| format!("{value} cannot be represented as `{target}`"))
}

fn to_float(value: Literal, target: Scalar) -> Option<Literal> {
    // Going by way of `f64` would round twice.
    if let (Literal::I64(_) | Literal::U64(_), Scalar::F32) = (value, target) {
        return Some(Literal::F32(integer(value) as f32));
    }
    let (target, exact) = (Float::of(target), value.to_f64());
    Real::new(target, exact).literal().filter(|_| exact.abs() <= target.largest())
}

/// Truncates, and clamps to the integers that both `target` and the float's own type can hold.
fn float_to_integer(value: Literal, target: Scalar) -> Literal {
    let magnitude_bits = target.bits() - u32::from(target.is_signed());
    let lost_bits = magnitude_bits.saturating_sub(Float::of(value.scalar()).precision());
    let lowest = if target.is_signed() { -1 << magnitude_bits } else { 0 };
    let highest = (1 << magnitude_bits) - (1 << lost_bits);
    wrapped(target, (value.to_f64() as i128).clamp(lowest, highest))
}
