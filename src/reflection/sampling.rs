//! Finds which textures meet which samplers, through parameters and `let`s.

use std::collections::{BTreeSet, HashMap};

use smalt_resolver::sem::{
    self, ExprId, ExprKind, Function, FunctionId, GlobalId, LocalId, Stmt, TextureArgs, Traits,
};

/// Where a function gets a texture or sampler from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Origin {
    Global(GlobalId),
    Param(usize),
}

type Pairs = BTreeSet<(Origin, Origin)>;

/// The (texture, sampler) pairs in `functions`, each of which comes after those that it calls.
pub(super) fn pairs(
    module: &sem::Module,
    functions: &[FunctionId],
) -> BTreeSet<(GlobalId, GlobalId)> {
    let mut settled = BTreeSet::new();
    // The pairs of each function that depend on its arguments.
    let mut open: HashMap<FunctionId, Pairs> = HashMap::new();
    for &id in functions {
        let mut found = pairs_of(module, &module.functions[id], &open);
        found.retain(|&pair| match pair {
            (Origin::Global(texture), Origin::Global(sampler)) => {
                settled.insert((texture, sampler));
                false
            }
            _ => true,
        });
        open.insert(id, found);
    }
    settled
}

fn pairs_of(module: &sem::Module, function: &Function, open: &HashMap<FunctionId, Pairs>) -> Pairs {
    let exprs = &function.exprs;
    let params = function.params.iter().enumerate();
    let mut locals: HashMap<_, _> = params.map(|(at, it)| (it.local, Origin::Param(at))).collect();
    function.stmts.walk(function.body, &mut |_, stmt| {
        if let Stmt::Let { local, value } = *stmt
            && module.types.has(exprs.ty(value), Traits::HANDLE)
            && let Some(origin) = origin_of(function, &locals, value)
        {
            locals.insert(local, origin);
        }
    });

    let origin = |value| origin_of(function, &locals, value);
    let mut pairs = Pairs::new();
    function.walk_exprs(|_, expr| match expr.kind {
        ExprKind::Builtin { builtin, args } => {
            if let Some(texture) = module.texture_of_call(exprs, &exprs[args]) {
                let args = TextureArgs::new(builtin, texture, &exprs[args]);
                pairs.extend(origin(args.texture).zip(args.sampler.and_then(origin)));
            }
        }
        ExprKind::Call { function: callee, args } => {
            let passed = |inner| match inner {
                Origin::Param(position) => origin(exprs[args][position]),
                global => Some(global),
            };
            let inner = open[&callee].iter();
            pairs.extend(
                inner.filter_map(|&(texture, sampler)| passed(texture).zip(passed(sampler))),
            );
        }
        _ => {}
    });
    pairs
}

fn origin_of(
    function: &Function,
    locals: &HashMap<LocalId, Origin>,
    value: ExprId,
) -> Option<Origin> {
    match function.exprs[function.exprs.unwrap_load(value)].kind {
        ExprKind::Global(global) => Some(Origin::Global(global)),
        ExprKind::Local(local) => locals.get(&local).copied(),
        _ => None,
    }
}
