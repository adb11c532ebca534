//! WebGPU's rules for what each stage reads from the one before it.

use std::collections::HashMap;

use smalt_lang::Diagnostic;
use smalt_transforms::kit::{inputs, outputs};

use super::{Entry, State};
use crate::sem::{InterpolationKind, Io, Sampling, Scalar, Symbol};

/// Each input of the vertex shader needs an attribute of its kind of number.
pub(super) fn check_attributes(vertex: Entry, state: &State) -> Result<(), Diagnostic> {
    let attributes = state.vertex_buffers.iter().flat_map(|buffer| &buffer.attributes);
    let mut formats = HashMap::new();
    for attribute in attributes {
        let location = attribute.shader_location;
        if formats.insert(location, attribute.format).is_some() {
            let message = format!("the pipeline has two attributes at location {location}");
            return Err(Diagnostic::error(vertex.function.span, message));
        }
    }
    for (name, ty, io) in inputs(vertex.module, vertex.function) {
        let Some(location) = io.location else { continue };
        let scalar = ty.scalar().map(|scalar| match scalar {
            Scalar::F16 => Scalar::F32,
            Scalar::I16 => Scalar::I32,
            Scalar::U16 => Scalar::U32,
            _ => scalar,
        });
        let problem = match formats.get(&location) {
            None => "the pipeline has no attribute there".to_owned(),
            Some(format) if Some(format.scalar()) != scalar => {
                format!(
                    "it is `{}`, and the attribute is `{}`",
                    vertex.module.type_name(ty),
                    format.name()
                )
            }
            Some(_) => continue,
        };
        return Err(mismatch(vertex, name, location, &problem));
    }
    Ok(())
}

/// Each input of the fragment shader needs an output of the same type and interpolation.
pub(super) fn check_varyings(vertex: Entry, fragment: Entry) -> Result<(), Diagnostic> {
    let written: HashMap<_, _> = outputs(vertex.module, vertex.function)
        .filter_map(|(_, ty, io)| Some((io.location?, (ty, io))))
        .collect();
    for (name, ty, io) in inputs(fragment.module, fragment.function) {
        let Some(location) = io.location else { continue };
        let ty = fragment.module.types.part(ty, 0).filter(|_| io.is_per_vertex()).unwrap_or(ty);
        let problem = match written.get(&location) {
            None => "the vertex shader writes nothing there".to_owned(),
            // A scalar or vector has the same id in every module.
            Some(&(given, _)) if given != ty => format!(
                "it is `{}`, and the vertex shader writes `{}`",
                fragment.module.type_name(ty),
                vertex.module.type_name(given)
            ),
            Some(&(_, given))
                if !io.is_per_vertex() && interpolation(given) != interpolation(io) =>
            {
                "the vertex shader gives it another `@interpolate`".to_owned()
            }
            Some(_) => continue,
        };
        return Err(mismatch(fragment, name, location, &problem));
    }
    Ok(())
}

/// With the defaults filled in.
fn interpolation(io: Io) -> (InterpolationKind, Sampling) {
    let kind = io.interpolation.map_or(InterpolationKind::Perspective, |given| given.kind);
    let usual = if kind == InterpolationKind::Flat { Sampling::First } else { Sampling::Center };
    (kind, io.interpolation.and_then(|given| given.sampling).unwrap_or(usual))
}

fn mismatch(stage: Entry, input: Symbol, location: u32, problem: &str) -> Diagnostic {
    let input = &stage.module.names[input];
    Diagnostic::error(
        stage.function.span,
        format!("the input `{input}` is at location {location}, but {problem}"),
    )
}
