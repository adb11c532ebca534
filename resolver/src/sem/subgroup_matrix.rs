//! Matrices that are spread over a subgroup, in wgpu's spelling and in Chromium's.

use std::fmt;

use super::Scalar;
use crate::keywords::keywords;

keywords! {
    /// What a [`SubgroupMatrix`] is in the product `left * right + result`.
    pub enum MatrixRole {
        Left = "left",
        Right = "right",
        Result = "result",
    }
}

keywords! {
    /// What a [`SubgroupMatrix`] holds. Nothing else can hold 8-bit integers.
    #[non_exhaustive]
    pub enum MatrixElement {
        F32 = "f32",
        F16 = "f16",
        I32 = "i32",
        U32 = "u32",
        I8 = "i8",
        U8 = "u8",
    }
}

impl MatrixElement {
    /// The scalar that stands for an element in the shader.
    pub fn scalar(self) -> Scalar {
        match self {
            MatrixElement::F32 => Scalar::F32,
            MatrixElement::F16 => Scalar::F16,
            MatrixElement::I32 | MatrixElement::I8 => Scalar::I32,
            MatrixElement::U32 | MatrixElement::U8 => Scalar::U32,
        }
    }

    /// Its size in memory, in bytes.
    pub fn size(self) -> u32 {
        if matches!(self, MatrixElement::I8 | MatrixElement::U8) { 1 } else { self.scalar().size() }
    }

    /// Whether a product of such elements can be gathered in those of type `sum`.
    pub(crate) fn accumulates_in(self, sum: MatrixElement) -> bool {
        self.scalar().is_float() == sum.scalar().is_float() && self.size() <= sum.size()
    }
}

/// A matrix whose elements no single invocation can see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct SubgroupMatrix {
    /// Its place in a product.
    pub role: MatrixRole,
    /// What it holds.
    pub element: MatrixElement,
    /// How many columns it has.
    pub columns: u16,
    /// How many rows it has.
    pub rows: u16,
    /// Whether it is wgpu's `coop_mat`, and not Chromium's `subgroup_matrix`.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub is_cooperative: bool,
}

impl SubgroupMatrix {
    /// How it lies in an array whose elements are `stride` bytes apart: the number of its rows, or
    /// of its columns if it `is_column_major`, and the array elements that each of those takes.
    pub fn lines(self, is_column_major: bool, stride: u32) -> (u32, u32) {
        let (count, length) =
            if is_column_major { (self.columns, self.rows) } else { (self.rows, self.columns) };
        (count.into(), (u32::from(length) * self.element.size()).div_ceil(stride))
    }
}

impl fmt::Display for SubgroupMatrix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let SubgroupMatrix { role, element, columns, rows, is_cooperative } = *self;
        if is_cooperative {
            write!(f, "coop_mat{columns}x{rows}<{element}, {}>", ["A", "B", "C"][role as usize])
        } else {
            write!(f, "subgroup_matrix_{role}<{element}, {columns}, {rows}>")
        }
    }
}
