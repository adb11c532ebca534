//! Explaining a uniformity failure.

use smalt_lang::{Diagnostic, Severity, limits};

use super::graph::{Need, Requirement, Source};
use super::summary::Failure;
use crate::Dialect;
use crate::sem::*;
use crate::severities::WGPU_ALLOWS;

/// Shows the call, the condition that control flow depends on, and where its value comes from.
pub(super) fn explain(module: &Module, function: &Function, failure: &Failure) -> Diagnostic {
    let Requirement {
        need: Need { severity, builtin, span: needed_at },
        span,
        callee,
        is_argument,
        ..
    } = failure.requirement;
    let name = |id: FunctionId| &module.names[module.functions[id].name];
    let called = callee.map_or(builtin.name(), name);
    let message = if callee.is_none() && builtin == Builtin::SubgroupMatrixFill {
        "a subgroup matrix must be made in uniform control flow, of a uniform value".to_owned()
    } else if is_argument {
        format!("this argument of `{called}` must be uniform")
    } else {
        format!("`{called}` must be called from uniform control flow")
    };
    let mut diagnostic = Diagnostic::new(severity, span, message);
    if callee.is_some() {
        let note = match builtin {
            Builtin::SubgroupMatrixFill => format!("because `{called}` leads to {builtin}"),
            _ => format!("because `{called}` leads to this call of `{builtin}`"),
        };
        diagnostic = diagnostic.with_note(needed_at, note);
    }
    if let Some(condition) = failure.branch {
        diagnostic = diagnostic.with_note(condition, "control flow depends on this condition");
    }

    let (source, place) = failure.source;
    let subject = match source {
        Source::StageInput(local) => {
            format!("the input `{}`", &module.names[function.locals[local].name])
        }
        Source::Variable(id) => {
            let Global { name, space, .. } = module.globals[id];
            format!("the writable `{space}` variable `{}`", &module.names[name])
        }
        Source::SharedMemory => "the writable memory behind this pointer".to_owned(),
        Source::Builtin(builtin) => format!("the result of `{builtin}`"),
        Source::Result(callee) => format!("the result of `{}`", name(callee)),
        Source::Output(callee) => format!("what `{}` writes through its pointer", name(callee)),
    };
    let wgpu_allows = severity == Severity::Error
        && module.dialect == Dialect::Standard
        && !builtin.is(BuiltinTraits::SUBGROUP_MATRIX);
    diagnostic
        .with_note(place, format!("{subject} may differ between invocations"))
        .with_optional_help(help(builtin, source))
        .with_optional_help(wgpu_allows.then_some(WGPU_ALLOWS))
}

pub(super) fn too_complex(function: &Function) -> Diagnostic {
    let limit = limits::UNIFORMITY_EDGES;
    let message = format!("proving this function uniform is over the limit of {limit} steps");
    Diagnostic::error(function.span, message)
        .with_help("split it, or nest its statements less deeply")
}

fn help(builtin: Builtin, source: Source) -> Option<&'static str> {
    if builtin.is(BuiltinTraits::TEXTURE) {
        Some(
            "sample before the branch or with an explicit level, or accept the risk with `diagnostic(off, derivative_uniformity);`",
        )
    } else if builtin.is(BuiltinTraits::DERIVATIVE) {
        Some(
            "take the derivative before the branch, or accept the risk with `diagnostic(off, derivative_uniformity);`",
        )
    } else if builtin.is(BuiltinTraits::SUBGROUP) {
        Some("to use only the active invocations, write `diagnostic(off, subgroup_uniformity);`")
    } else if builtin.is(BuiltinTraits::SUBGROUP_MATRIX) {
        Some("to accept the risk, write `diagnostic(off, chromium.subgroup_matrix_uniformity);`")
    } else {
        matches!(source, Source::Variable(_) | Source::SharedMemory)
            .then_some("`workgroupUniformLoad` reads a `workgroup` variable as a uniform value")
    }
}
