//! Arithmetic on ranges of integers.

use smallvec::SmallVec;

use crate::sem::{BinaryOp, TypeId};

/// The least and the greatest value that an integer, or any component of a vector, can have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Range {
    pub(crate) min: i128,
    pub(crate) max: i128,
}

impl Range {
    pub(super) fn new(min: i128, max: i128) -> Range {
        Range { min, max }
    }

    pub(super) fn of_type(ty: TypeId) -> Range {
        let scalar = ty.scalar().expect("only integers have ranges");
        let count = 1i128 << scalar.bits();
        if scalar.is_signed() {
            Range::new(-count / 2, count / 2 - 1)
        } else {
            Range::new(0, count - 1)
        }
    }

    pub(super) fn contains(self, other: Range) -> bool {
        self.min <= other.min && other.max <= self.max
    }

    /// Whether every value is an index into `count` elements.
    pub(crate) fn is_below(self, count: u32) -> bool {
        self.min >= 0 && self.max < count.into()
    }
}

/// The range of `left op right` in exact arithmetic, on integers of so many `bits`.
#[inline(never)]
pub(super) fn binary(op: BinaryOp, left: Range, right: Range, bits: u32) -> Option<Range> {
    use BinaryOp::*;
    let is_natural = left.min >= 0 && right.min >= 0;
    // A larger count is taken modulo the width.
    let is_count = is_natural && right.max < bits.into();
    Some(match op {
        Add => Range::new(left.min + right.min, left.max + right.max),
        Subtract => Range::new(left.min - right.max, left.max - right.min),
        Multiply => {
            let mut corners = SmallVec::<[i128; 4]>::new();
            for factor in [left.min, left.max] {
                corners.extend([factor.checked_mul(right.min)?, factor.checked_mul(right.max)?]);
            }
            Range::new(*corners.iter().min()?, *corners.iter().max()?)
        }
        // Division by zero is left out, because its guard can be turned off.
        Divide if is_natural && right.min > 0 => {
            Range::new(left.min / right.max, left.max / right.min)
        }
        Remainder if is_natural && right.min > 0 => Range::new(0, left.max.min(right.max - 1)),
        ShiftLeft if is_count => Range::new(left.min << right.min, left.max << right.max),
        ShiftRight if is_count => Range::new(left.min >> right.max, left.max >> right.min),
        And if is_natural => Range::new(0, left.max.min(right.max)),
        And if left.min >= 0 => Range::new(0, left.max),
        And if right.min >= 0 => Range::new(0, right.max),
        _ => return None,
    })
}
