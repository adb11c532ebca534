//! What a version of MSL, or any version, cannot say.

use smalt_transforms::kit::{inputs, outputs};
use smalt_transforms::sem::{
    BuiltinTraits, BuiltinValue, ExprKind, Function, Module, Span, Stage, Uses,
};
use smalt_transforms::{Diagnostic, Result};

use crate::options::msl::Version;

const VERTEX_ATTRIBUTES: u32 = 31;
const COLOR_TARGETS: u32 = 8;

/// Refuses what the chosen version lacks on macOS or on iOS. All of it came with MSL 2.3.
pub(super) fn check_version(module: &Module, chosen: Version) -> Result {
    let least = Version::V2_3;
    if chosen >= least {
        return Ok(());
    }
    let Some((feature, span)) =
        module.functions.values().find_map(|function| late_feature(module, function))
    else {
        return Ok(());
    };
    Err(needs_version(span, &format!("`{feature}`"), least, chosen))
}

pub(super) fn needs_version(span: Span, what: &str, least: Version, chosen: Version) -> Diagnostic {
    let (least, chosen) = (least.name(), chosen.name());
    Diagnostic::error(span, format!("{what} needs {least}, and the target is {chosen}"))
        .with_help("choose a later `msl.version`")
}

fn late_feature(module: &Module, function: &Function) -> Option<(&'static str, Span)> {
    use BuiltinValue::*;
    let mut builtins = inputs(module, function).filter_map(|(.., io)| io.builtin);
    let input = builtins.find(|builtin| {
        matches!(
            builtin,
            PrimitiveIndex | SubgroupInvocationId | SubgroupSize | SubgroupId | NumSubgroups
        )
    });
    let input = input.filter(|_| function.entry_point.is_some());
    let mut found = input.map(|builtin| (builtin.name(), function.span));
    function.walk_exprs_using(Uses::BUILTIN, |id, expr| {
        if let ExprKind::Builtin { builtin, .. } = expr.kind
            && builtin.is(BuiltinTraits::SUBGROUP)
        {
            found.get_or_insert((builtin.name(), function.exprs.span(id)));
        }
    });
    found
}

/// Refuses a vertex attribute or a colour target past Metal's last.
pub(super) fn check_locations(module: &Module) -> Result {
    for (_, function) in module.entry_points() {
        let (highest, count, what) = match function.stage() {
            Some(Stage::Vertex) => {
                let highest = inputs(module, function).filter_map(|(.., io)| io.location).max();
                (highest, VERTEX_ATTRIBUTES, "vertex attributes")
            }
            Some(Stage::Fragment) => {
                let highest = outputs(module, function).filter_map(|(.., io)| io.location).max();
                (highest, COLOR_TARGETS, "colour targets")
            }
            _ => continue,
        };
        if let Some(location) = highest.filter(|&location| location >= count) {
            let message = format!("`@location({location})` is past Metal's {count} {what}");
            return Err(Diagnostic::error(function.span, message));
        }
    }
    Ok(())
}
