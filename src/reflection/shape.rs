//! Types as data.

use smalt_resolver::sem::{self, Scalar, Type, TypeId};
use smalt_transforms::{Budget, Result};

use super::cost;

/// A type that memory or a constant can have. Every stride is in bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[cfg_attr(feature = "serde", serde(tag = "kind", rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Shape {
    /// One number or `bool`.
    Scalar {
        /// Which.
        scalar: Scalar,
    },
    /// `atomic<T>`
    Atomic {
        /// What it holds.
        scalar: Scalar,
    },
    /// `vecN<T>`
    Vector {
        /// The type of a component.
        scalar: Scalar,
        /// How many components it has.
        size: u32,
    },
    /// `matCxR<T>`, which is stored column by column.
    Matrix {
        /// The type of a component.
        scalar: Scalar,
        /// How many columns it has.
        columns: u32,
        /// How many rows it has.
        rows: u32,
        /// From one column to the next.
        stride: u32,
    },
    /// `array<T, N>` or `array<T>`
    Array {
        /// The type of an element.
        element: Box<Shape>,
        /// How many elements it has, unless it is runtime-sized.
        count: Option<u32>,
        /// From one element to the next.
        stride: u32,
    },
    /// A struct. If it is in a buffer, [`Reflection::structs`](super::Reflection::structs) has it.
    Struct {
        /// Its name.
        name: String,
    },
    /// `buffer<N>` or `buffer`
    Buffer {
        /// Its bytes, unless it is runtime-sized.
        size: Option<u32>,
    },
}

impl Shape {
    /// Textures, samplers and pointers have none.
    pub(super) fn of(
        module: &sem::Module,
        ty: TypeId,
        budget: &mut Budget,
    ) -> Result<Option<Shape>> {
        let types = &module.types;
        budget.spend(cost::SHAPE)?;
        let stride = types.indexed(ty).map_or(0, |(element, _)| types.stride_of(element));
        Ok(match types.get(ty) {
            Type::Scalar(scalar) => Some(Shape::Scalar { scalar }),
            Type::Atomic(scalar) => Some(Shape::Atomic { scalar }),
            Type::Vector { size, scalar } => Some(Shape::Vector { scalar, size }),
            Type::Matrix { columns, rows, scalar } => {
                Some(Shape::Matrix { scalar, columns, rows, stride })
            }
            Type::Array { element, count } => Shape::of(module, element, budget)?.map(|element| {
                Shape::Array { element: element.into(), count: count.fixed(), stride }
            }),
            Type::Struct(id) => {
                let name = &module.names[types[id].name];
                budget.spend(cost::of_text(name))?;
                Some(Shape::Struct { name: name.to_owned() })
            }
            Type::Buffer(size) => Some(Shape::Buffer { size: size.fixed() }),
            _ => None,
        })
    }
}
