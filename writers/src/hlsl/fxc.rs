//! What FXC cannot compile however it is written.

use smalt_transforms::kit::inputs;
use smalt_transforms::sem::{
    BuiltinTraits, BuiltinValue, ExprKind, Function, Module, Span, Traits, TypeId,
};
use smalt_transforms::{Diagnostic, Result};

use super::Options;

/// Refuses the options and the features that need DXC.
pub(super) fn check(module: &Module, options: &Options) -> Result {
    let clash = match options.shader_model {
        Some(model) if (model.major, model.minor) > (5, 1) => {
            Some(format!("FXC has shader models 5.0 and 5.1, and `hlsl.shader_model` is {model}"))
        }
        Some(model) if model.minor == 0 && options.sampler_heap.is_some() => {
            Some("`hlsl.sampler_heap` needs shader model 5.1 or later".to_owned())
        }
        _ => None,
    };
    if let Some(message) = clash {
        return Err(Diagnostic::error(Span::NONE, message));
    }
    let has_f16 = |ty: TypeId| module.types.has(ty.store(), Traits::HAS_F16);
    if let Some(global) = module.globals.values().find(|global| has_f16(global.ty)) {
        return Err(needs_dxc(global.span, "`f16`", "6.2"));
    }
    for function in module.functions.values() {
        if let Some(span) = find_type(function, has_f16) {
            return Err(needs_dxc(span, "`f16`", "6.2"));
        }
        check_subgroups(module, function)?;
    }
    Ok(())
}

fn find_type(function: &Function, is_wanted: impl Fn(TypeId) -> bool) -> Option<Span> {
    let mut found =
        function.locals.values().find(|local| is_wanted(local.ty)).map(|local| local.span);
    function.walk_exprs(|id, expr| {
        if found.is_none() && is_wanted(expr.ty) {
            found = Some(function.exprs.span(id));
        }
    });
    found.or(is_wanted(function.result).then_some(function.span))
}

fn check_subgroups(module: &Module, function: &Function) -> Result {
    use BuiltinValue::{NumSubgroups, SubgroupId, SubgroupInvocationId, SubgroupSize};
    if function.entry_point.is_some_and(|entry_point| entry_point.subgroup_size.is_some()) {
        return Err(needs_dxc(function.span, "`@subgroup_size`", "6.6"));
    }
    let mut builtins = inputs(module, function).filter_map(|(.., io)| io.builtin);
    let mut found = builtins
        .any(|value| {
            matches!(value, NumSubgroups | SubgroupId | SubgroupInvocationId | SubgroupSize)
        })
        .then_some(function.span);
    if function.may_call_any(BuiltinTraits::SUBGROUP) {
        function.walk_exprs(|id, expr| {
            if matches!(expr.kind, ExprKind::Builtin { builtin, .. } if builtin.is(BuiltinTraits::SUBGROUP)) {
                found.get_or_insert(function.exprs.span(id));
            }
        });
    }
    found.map_or(Ok(()), |span| Err(needs_dxc(span, "subgroups", "6.0")))
}

fn needs_dxc(span: Span, feature: &str, model: &str) -> Diagnostic {
    Diagnostic::error(span, format!("FXC does not have {feature}"))
        .with_help(format!("that needs shader model {model}, and `hlsl.compiler = \"dxc\"`"))
}
