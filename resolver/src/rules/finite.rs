//! WGSL has no constant that is infinite or not a number, and the targets disagree about them.

use smalt_lang::Diagnostic;

use crate::sem::*;

pub(super) fn check_constants(module: &Module) -> Result<(), Diagnostic> {
    let constants = &module.constants;
    let is_bad = |literal: &Literal| !literal.to_f64().is_finite();
    if !constants.ids().any(|id| constants.literal(id).is_some_and(|literal| is_bad(&literal))) {
        return Ok(());
    }

    // The table keeps constants that nothing uses, so only a use is an error. A constant's parts
    // come before it.
    let mut bad_parts: Vec<Option<Literal>> = Vec::with_capacity(constants.bound());
    for id in constants.ids() {
        bad_parts.push(match constants.get(id) {
            ConstValue::Scalar(literal) => Some(literal).filter(is_bad),
            ConstValue::Zero => None,
            ConstValue::Splat(part) => bad_parts[part.index()],
            ConstValue::Parts(parts) => parts.iter().find_map(|part| bad_parts[part.index()]),
        });
    }

    let mut found = None;
    let mut visit = |owner: Option<Symbol>, exprs: &Exprs, id: ExprId| {
        if let Some(literal) = exprs.constant(id).and_then(|value| bad_parts[value.index()]) {
            found.get_or_insert((owner, literal, exprs.span(id)));
        }
    };
    let globals = module.globals.values().map(|global| (Some(global.name), global.initializer));
    let overrides = module.overrides.values().map(|value| (value.name, value.initializer));
    for (name, initializer) in globals.chain(overrides) {
        if let Some(root) = initializer {
            module.exprs.walk(root, &mut |id, _| visit(name, &module.exprs, id));
        }
    }
    for function in module.functions.values() {
        function.walk_exprs(|id, _| visit(Some(function.name), &function.exprs, id));
    }

    let Some((owner, literal, span)) = found else { return Ok(()) };
    let owner = owner.map_or("a size".to_owned(), |name| format!("`{}`", &module.names[name]));
    let message = format!("{owner} holds the constant {literal}, but WGSL's constants are finite");
    Err(Diagnostic::error(span, message))
}
