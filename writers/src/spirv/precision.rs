//! Finding the images that need no more than half precision.

use smalt_transforms::kit::Root;
use smalt_transforms::sem::{
    Builtin, ExprId, ExprKind, Exprs, Extension, Function, GlobalId, Module, Scalar, Stmt,
    TextureArgs, index_of,
};

/// The textures of `f32` whose every texel goes straight to `f16`, or comes straight from it.
pub(super) fn images_used_as_f16(module: &Module) -> Vec<GlobalId> {
    if !module.extensions.contains(Extension::F16) {
        return Vec::new();
    }
    let mut uses = vec![Tally::default(); module.globals.bound()];
    for function in module.functions.values() {
        count_uses(module, function, &mut uses);
    }
    let is_relaxed = |&id: &GlobalId| {
        let Tally { all, as_f16, queries } = uses[index_of(id)];
        as_f16 > 0 && all == as_f16 + queries
    };
    module.globals.all_ids().filter(is_relaxed).collect()
}

#[derive(Clone, Copy, Default)]
struct Tally {
    all: u32,
    as_f16: u32,
    queries: u32,
}

fn count_uses(module: &Module, function: &Function, uses: &mut [Tally]) {
    let exprs = &function.exprs;
    let texture_call = |id: ExprId| {
        let ExprKind::Builtin { builtin, args } = exprs[id].kind else { return None };
        let texture = module.texture_of_call(exprs, &exprs[args])?;
        let args = TextureArgs::new(builtin, texture, &exprs[args]);
        let has_colors = texture.scalar() == Scalar::F32 && !texture.is_depth();
        Some((variable_of(exprs, args.texture).filter(|_| has_colors)?, builtin, args))
    };
    function.walk_exprs(|id, expr| match expr.kind {
        ExprKind::Global(variable) => uses[index_of(variable)].all += 1,
        ExprKind::Convert(operand) if expr.ty.scalar() == Some(Scalar::F16) => {
            if let Some((variable, _, args)) = texture_call(whole_vector(exprs, operand)) {
                uses[index_of(variable)].as_f16 += u32::from(args.coords.is_some());
            }
        }
        _ => {
            if let Some((variable, _, args)) = texture_call(id) {
                uses[index_of(variable)].queries += u32::from(args.coords.is_none());
            }
        }
    });
    function.stmts.walk(function.body, &mut |_, stmt| {
        if let Stmt::Evaluate(call) = *stmt
            && let Some((variable, Builtin::TextureStore, args)) = texture_call(call)
            && let Some(ExprKind::Convert(texel)) = args.value.map(|value| exprs[value].kind)
        {
            uses[index_of(variable)].as_f16 +=
                u32::from(exprs.ty(texel).scalar() == Some(Scalar::F16));
        }
    });
}

/// The variable that a texture is loaded from.
pub(super) fn variable_of(exprs: &Exprs, texture: ExprId) -> Option<GlobalId> {
    let ExprKind::Load(reference) = exprs[texture].kind else { return None };
    match Root::of(exprs, reference)? {
        Root::Global(variable) => Some(variable),
        Root::Local(_) => None,
    }
}

fn whole_vector(exprs: &Exprs, mut id: ExprId) -> ExprId {
    while let ExprKind::Swizzle { base, .. } | ExprKind::Member { base, .. } = exprs[id].kind {
        id = base;
    }
    id
}
