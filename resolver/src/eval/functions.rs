//! The `@const` builtin functions: dispatch, and those that work on each component alone.

use std::cmp::{max_by, min_by};
use std::f64::consts::PI;

use super::operators::{compare, dot, integer, wrapped};
use super::real::{Real, scale, split_exponent};
use super::{Components, Evaluator, Outcome, bits, convert_literal, geometry, packing};
use crate::sem::{Builtin, ConstId, Literal, Scalar, TypeId};

impl Evaluator<'_> {
    pub(super) fn call(
        &mut self,
        builtin: Builtin,
        args: &[ConstId],
        ty: TypeId,
    ) -> Outcome<ConstId> {
        use Builtin::*;
        let first = self.components(args[0]);
        let scalar = first[0].scalar();
        let is_true = |literal: &Literal| *literal == Literal::Bool(true);
        let components = match builtin {
            Frexp | Modf => return self.split(builtin, args[0], ty),
            All => [first.iter().all(is_true).into()].into_iter().collect(),
            Any => [first.iter().any(is_true).into()].into_iter().collect(),
            Dot => [dot(&first, &self.components(args[1]))?].into_iter().collect(),
            Bitcast => bits::bitcast(&first, ty)?,
            Transpose => {
                let (rows, _) = ty.matrix_shape().unwrap_or((1, 1));
                let row = |row| first.iter().skip(row).step_by(rows as usize).copied();
                (0..rows as usize).flat_map(row).collect()
            }
            Cross | Determinant | Distance | FaceForward | Length | Normalize | Reflect
            | Refract => {
                let reals = |&arg| self.components(arg).into_iter().map(Real::from).collect();
                let vectors: Vec<geometry::Vector> = args.iter().map(reals).collect();
                let result = geometry::evaluate(builtin, &vectors).into_iter().map(Real::literal);
                result.collect::<Option<Components>>().ok_or_else(|| {
                    format!("`{builtin}` of these values is undefined, or overflows `{scalar}`")
                })?
            }
            Pack4x8snorm | Pack4x8unorm | Pack2x16snorm | Pack2x16unorm | Pack2x16float
            | Pack4xI8 | Pack4xU8 | Pack4xI8Clamp | Pack4xU8Clamp => {
                [packing::pack(builtin, &first)?].into_iter().collect()
            }
            Unpack4x8snorm | Unpack4x8unorm | Unpack2x16snorm | Unpack2x16unorm
            | Unpack2x16float | Unpack4xI8 | Unpack4xU8 => packing::unpack(builtin, first[0])?,
            Dot4I8Packed | Dot4U8Packed => {
                let unpack = if builtin == Dot4I8Packed { Unpack4xI8 } else { Unpack4xU8 };
                let left = packing::unpack(unpack, first[0])?;
                let right = packing::unpack(unpack, self.components(args[1])[0])?;
                [dot(&left, &right)?].into_iter().collect()
            }
            _ => return self.map(args, ty, |args| componentwise(builtin, args)),
        };
        Ok(self.assemble(ty, &components))
    }

    /// `frexp` and `modf`, which give a struct of two parts.
    fn split(&mut self, builtin: Builtin, value: ConstId, ty: TypeId) -> Outcome<ConstId> {
        let mut parts = [value; 2];
        for (index, part) in parts.iter_mut().enumerate() {
            let part_type = self.module.types.part(ty, index as u32).unwrap_or(ty);
            let scalar = part_type.scalar().expect("the members are numeric");
            *part = self.map(&[value], part_type, |args| {
                let whole = args[0].to_f64();
                let number = match (builtin, index) {
                    (Builtin::Modf, 0) => Literal::AbstractFloat(whole - whole.trunc()),
                    (Builtin::Modf, _) => Literal::AbstractFloat(whole.trunc()),
                    (_, 0) => Literal::AbstractFloat(split_exponent(whole).0),
                    (_, _) => Literal::AbstractInt(split_exponent(whole).1),
                };
                convert_literal(number, scalar)
            })?;
        }
        Ok(self.module.constants.composite(&self.module.types, ty, &parts))
    }
}

fn componentwise(builtin: Builtin, args: &[Literal]) -> Outcome<Literal> {
    let first = args[0];
    let scalar = first.scalar();
    let order = |left: &Literal, right: &Literal| compare(*left, *right);
    Ok(match builtin {
        Builtin::Select => args[usize::from(args[2] == Literal::Bool(true))],
        Builtin::Min => min_by(first, args[1], order),
        Builtin::Max => max_by(first, args[1], order),
        Builtin::Clamp => min_by(max_by(first, args[1], order), args[2], order),
        Builtin::Sign => Literal::small(scalar, compare(first, Literal::small(scalar, 0)) as i16),
        Builtin::QuantizeToF16 => {
            convert_literal(convert_literal(first, Scalar::F16)?, Scalar::F32)?
        }
        Builtin::Abs if scalar.is_integer() => wrapped(scalar, integer(first).abs()),
        _ if scalar.is_integer() => wrapped(scalar, bits::evaluate(builtin, args).into()),
        _ => float_function(builtin, args).literal().ok_or_else(|| {
            let args: Vec<_> = args.iter().map(Literal::to_string).collect();
            format!("`{builtin}({})` is undefined, or overflows `{scalar}`", args.join(", "))
        })?,
    })
}

fn float_function(builtin: Builtin, args: &[Literal]) -> Real {
    use Builtin::*;
    let arg = |index: usize| Real::from(args[index]);
    let x = arg(0);
    let saturate = |value: f64| value.clamp(0.0, 1.0);
    match builtin {
        Abs => x.map(f64::abs),
        Acos => x.map(f64::acos),
        Acosh => x.map(|x| if x > 1e150 { x.ln() + 2f64.ln() } else { x.acosh() }),
        Asin => x.map(f64::asin),
        Asinh => x.map(f64::asinh),
        Atan => x.map(f64::atan),
        Atanh => x.map(f64::atanh),
        Ceil => x.map(f64::ceil),
        Cos => x.map(f64::cos),
        Cosh => x.map(f64::cosh),
        Degrees => x.map(|x| x * (180.0 / PI)),
        Exp => x.map(f64::exp),
        Exp2 => x.map(f64::exp2),
        Floor => x.map(f64::floor),
        Fract => x - x.map(f64::floor),
        InverseSqrt => x.map(|x| x.sqrt().recip()),
        Log => x.map(f64::ln),
        Log2 => x.map(f64::log2),
        Radians => x.map(|x| x * (PI / 180.0)),
        Round => x.map(f64::round_ties_even),
        Saturate => x.map(saturate),
        Sin => x.map(f64::sin),
        Sinh => x.map(f64::sinh),
        Sqrt => x.map(f64::sqrt),
        Tan => x.map(f64::tan),
        Tanh => x.map(f64::tanh),
        Trunc => x.map(f64::trunc),
        Atan2 => x.map(|y| y.atan2(arg(1).value)),
        Ldexp => x.map(|x| scale(x, args[1].as_integer().unwrap_or_default())),
        Step => x.with(if x.value <= arg(1).value { 1.0 } else { 0.0 }),
        Fma => x * arg(1) + arg(2),
        Mix => x * (x.with(1.0) - arg(2)) + arg(1) * arg(2),
        Pow => {
            let (base, exponent) = (x.value, arg(1).value);
            let is_defined = base > 0.0 || (base == 0.0 && exponent > 0.0);
            x.with(if is_defined { base.powf(exponent) } else { f64::NAN })
        }
        Smoothstep => {
            let t = ((arg(2) - x) / (arg(1) - x)).map(saturate);
            t * t * (t.with(3.0) - t.with(2.0) * t)
        }
        _ => unreachable!("`{builtin}` does not work on each component of floats"),
    }
}
