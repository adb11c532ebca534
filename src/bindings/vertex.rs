//! Vertex buffer layouts: one for each input struct, and one for an entry point's bare parameters.

use std::collections::HashSet;

use super::code::Scope;
use super::{Result, pascal_case, unsupported};
use crate::reflection::{Member, Reflection, Scalar, Shape, Struct, Varying};

/// One vertex, with its attributes side by side in the order that they are declared.
pub(super) struct Vertex {
    pub layout: Struct,
    /// For each member, its location and WebGPU's name for its format.
    pub attributes: Vec<(u32, String)>,
}

pub(super) fn vertices(reflection: &Reflection) -> Result<Vec<Vertex>> {
    let (mut vertices, mut seen, mut scope) = (Vec::new(), HashSet::new(), Scope::without(&[]));
    for entry_point in &reflection.entry_points {
        for input in &entry_point.vertex_inputs {
            let name = match &input.name {
                Some(name) if !seen.insert(name) => continue,
                Some(name) => name.clone(),
                None => pascal_case(&entry_point.name) + "Input",
            };
            vertices.push(vertex(scope.claim(&name), &input.attributes)?);
        }
    }
    Ok(vertices)
}

fn vertex(name: String, inputs: &[Varying]) -> Result<Vertex> {
    let (mut members, mut attributes, mut offset) = (Vec::new(), Vec::new(), 0);
    for input in inputs {
        let scalar = input.scalar;
        let (kind, bytes) = match scalar {
            Scalar::F32 => ("float32", 4),
            Scalar::F16 => ("float16", 2),
            Scalar::I32 => ("sint32", 4),
            Scalar::U32 => ("uint32", 4),
            _ => return Err(unsupported(format!("a vertex attribute of `{scalar}`"))),
        };
        // No format has three halves.
        let size = if (bytes, input.components) == (2, 3) { 4 } else { input.components };
        let (shape, format) = match size {
            1 => (Shape::Scalar { scalar }, kind.to_owned()),
            _ => (Shape::Vector { scalar, size }, format!("{kind}x{size}")),
        };
        members.push(Member {
            name: input.name.clone().unwrap_or_default(),
            ty: format.clone(),
            shape,
            offset,
            size: size * bytes,
            stride: None,
        });
        attributes.push((input.location, format));
        offset += (size * bytes).next_multiple_of(4);
    }
    Ok(Vertex { layout: Struct { name, size: offset, align: 4, members }, attributes })
}
