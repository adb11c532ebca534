//! The `const` declarations at module scope.

use smalt_resolver::sem::{self, ConstId, ConstValue, Literal, Symbol, TypeId};
use smalt_transforms::{Budget, Result};

use super::Shape;

/// The most scalars and composites in a value that is listed.
const LARGEST: usize = 4096;

/// A `const` at module scope.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Constant {
    /// Its name.
    pub name: String,
    /// Its type, which may be abstract.
    pub shape: Shape,
    /// Its value, unless that has over 4,096 parts.
    pub value: Option<Value>,
}

/// The value of a [`Constant`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(untagged))]
#[non_exhaustive]
pub enum Value {
    /// A `bool`.
    Bool(bool),
    /// An integer of any type that `i64` can hold.
    Int(i64),
    /// A `u64` that it cannot.
    LargeInt(u64),
    /// A float of any type.
    Float(f64),
    /// The components, columns, elements or members, in order.
    Parts(Vec<Value>),
}

pub(crate) fn describe_constants(
    module: &sem::Module,
    declared: &[(Symbol, ConstId)],
) -> Result<Vec<Constant>> {
    let (mut constants, mut budget) = (Vec::new(), Budget::for_module(module));
    for &(name, id) in declared {
        let (ty, mut room) = (module.constants.ty(id), LARGEST);
        let value = value(module, ty, Some(id), &mut room);
        budget.spend((LARGEST - room) / 2)?;
        let shape = Shape::of(module, ty, &mut budget)?;
        let name = module.names[name].to_owned();
        constants.extend(shape.map(|shape| Constant { name, shape, value }));
    }
    Ok(constants)
}

/// The constant `id`, or with none the zero of `ty`.
fn value(module: &sem::Module, ty: TypeId, id: Option<ConstId>, room: &mut usize) -> Option<Value> {
    *room = room.checked_sub(1)?;
    if ty.is_scalar() {
        let literal = id.and_then(|id| module.constants.literal(id));
        return Some(match literal.unwrap_or(Literal::small(ty.scalar()?, 0)) {
            Literal::Bool(value) => Value::Bool(value),
            Literal::U64(value) if i64::try_from(value).is_err() => Value::LargeInt(value),
            number => number.as_integer().map_or(Value::Float(number.to_f64()), Value::Int),
        });
    }
    let parts = (0..module.types.part_count(ty)?).map(|index| {
        let part = match id.map(|id| module.constants.get(id)) {
            Some(ConstValue::Splat(part)) => Some(part),
            Some(ConstValue::Parts(parts)) => Some(parts[index as usize]),
            Some(ConstValue::Zero | ConstValue::Scalar(_)) | None => None,
        };
        value(module, module.types.part(ty, index)?, part, room)
    });
    parts.collect::<Option<_>>().map(Value::Parts)
}
