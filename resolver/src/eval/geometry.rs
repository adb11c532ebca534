//! Functions of whole vectors and matrices, by the specification's own formulas: an intermediate
//! value that overflows is an error, as the result would be.

use smallvec::{SmallVec, smallvec};

use super::real::Real;
use crate::sem::Builtin;

/// The components of a scalar, vector or matrix.
pub(super) type Vector = SmallVec<[Real; 4]>;

pub(super) fn evaluate(builtin: Builtin, args: &[Vector]) -> Vector {
    let first = &args[0];
    match builtin {
        Builtin::Length => smallvec![length(first)],
        Builtin::Distance => smallvec![length(&subtract(first, &args[1]))],
        Builtin::Determinant => smallvec![determinant(first)],
        Builtin::Normalize => first.iter().map(|&component| component / length(first)).collect(),
        Builtin::Cross => {
            let (a, b) = (first, &args[1]);
            [(1, 2), (2, 0), (0, 1)].iter().map(|&(i, j)| a[i] * b[j] - a[j] * b[i]).collect()
        }
        Builtin::FaceForward => {
            let facing = dot(&args[1], &args[2]);
            let sign = facing.map(|dot| if dot >= 0.0 { -1.0 } else { -dot.signum() });
            times(first, sign)
        }
        Builtin::Reflect => {
            let projection = dot(&args[1], first);
            subtract(first, &times(&args[1], projection.with(2.0) * projection))
        }
        Builtin::Refract => refract(first, &args[1], args[2][0]),
        _ => unreachable!("`{builtin}` is not geometric"),
    }
}

fn refract(incident: &[Real], normal: &[Real], ratio: Real) -> Vector {
    let (one, cosine) = (ratio.with(1.0), dot(normal, incident));
    let k = one - ratio * ratio * (one - cosine * cosine);
    if k.value < 0.0 {
        return smallvec![ratio.with(0.0); incident.len()];
    }
    subtract(&times(incident, ratio), &times(normal, ratio * cosine + k.map(f64::sqrt)))
}

/// Expands along the first column.
fn determinant(matrix: &[Real]) -> Real {
    let size = matrix.len().isqrt();
    if size == 1 {
        return matrix[0];
    }
    let term = |row: usize| {
        let others = (size..matrix.len()).filter(|index| index % size != row);
        let minor: Vector = others.map(|index| matrix[index]).collect();
        let product = matrix[row] * determinant(&minor);
        if row.is_multiple_of(2) { product } else { -product }
    };
    (0..size).map(term).sum()
}

fn length(vector: &[Real]) -> Real {
    match vector {
        [scalar] => scalar.map(f64::abs),
        _ => dot(vector, vector).map(f64::sqrt),
    }
}

fn dot(left: &[Real], right: &[Real]) -> Real {
    left.iter().zip(right).map(|(&left, &right)| left * right).sum()
}

fn subtract(left: &[Real], right: &[Real]) -> Vector {
    left.iter().zip(right).map(|(&left, &right)| left - right).collect()
}

fn times(vector: &[Real], factor: Real) -> Vector {
    vector.iter().map(|&component| component * factor).collect()
}
