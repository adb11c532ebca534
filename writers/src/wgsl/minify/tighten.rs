//! The changes to a module that make its text shorter.

use rustc_hash::FxHashMap;
use smalt_resolver::sem::{
    BlockId, ConstId, Expr, ExprId, ExprKind, Exprs, Function, LocalId, Module, Stmt, StmtId,
    Swizzle, Symbol, Uses, index_of,
};
use smalt_transforms::{Result, Transform};

/// Nothing is put into a tree that is this deep, so a chain of `let`s cannot reach WGSL's limit.
const DEEPEST: u32 = 24;

/// Says the same in fewer words.
///
/// ```wgsl
/// let p = position;                       // total += position.zy * .5;
/// total = total + vec2f(p.z, p.y) * half;
/// ```
pub(in crate::wgsl) struct Tighten;

impl Transform for Tighten {
    type Output = ();

    fn name(&self) -> &'static str {
        "tighten"
    }

    fn apply(&self, module: &mut Module) -> Result {
        inline_constants(module);
        for (_, function) in module.functions.iter_mut() {
            make_swizzles(&mut function.exprs);
            let uses = count_uses(function);
            tighten_block(function, function.body, &uses);
        }
        Ok(())
    }
}

/// Drops the name of each `const` whose declaration would cost more than it saves.
fn inline_constants(module: &mut Module) {
    let mut uses = FxHashMap::<(ConstId, Symbol), usize>::default();
    for (_, expr) in module.functions.values().flat_map(|function| function.exprs.iter()) {
        if let ExprKind::Const { value, name: Some(name) } = expr.kind {
            *uses.entry((value, name)).or_default() += 1;
        }
    }
    uses.retain(|&(value, _), &mut count| {
        let literal = module.constants.literal(value);
        let length = literal.map_or(16, |literal| (literal.to_f64() as f32).to_string().len());
        count * length > "const a=;".len() + length + count
    });
    for (_, function) in module.functions.iter_mut() {
        for id in function.exprs.ids() {
            if let Expr { kind: ExprKind::Const { value, name: Some(name) }, ty } =
                function.exprs[id]
                && !uses.contains_key(&(value, name))
            {
                function.exprs.replace(id, Expr { kind: ExprKind::constant(value), ty });
            }
        }
    }
}

/// `vec2f(p.z, p.y)` becomes `p.zy`, where `p` is a `let` or a parameter.
fn make_swizzles(exprs: &mut Exprs) {
    for id in exprs.ids() {
        let Expr { kind: ExprKind::Construct(args), ty } = exprs[id] else { continue };
        let component = |&arg: &ExprId| match exprs[arg].kind {
            ExprKind::Member { base, index } if exprs.ty(base).is_vector() => {
                matches!(exprs[base].kind, ExprKind::Local(_)).then_some((base, index as u8))
            }
            _ => None,
        };
        if ty.is_vector()
            && let Some(parts) = exprs[args].iter().map(component).collect::<Option<Vec<_>>>()
            && let [(base, _), _, ..] = parts[..]
            && parts.iter().all(|&(other, _)| exprs[other] == exprs[base])
        {
            let picks: Vec<_> = parts.iter().map(|&(_, index)| index).collect();
            let kind = ExprKind::Swizzle { base, swizzle: Swizzle::new(&picks) };
            exprs.replace(id, Expr { kind, ty });
        }
    }
}

fn count_uses(function: &Function) -> Vec<u32> {
    let mut uses = vec![0; function.locals.len()];
    function.stmts.walk(function.body, &mut |_, stmt| {
        for root in stmt.exprs() {
            function.exprs.walk(root, &mut |_, expr| {
                if let ExprKind::Local(local) = expr.kind {
                    uses[index_of(local)] += 1;
                }
            });
        }
    });
    uses
}

/// Moves each `let` that is used once to its use, if nothing between the two has an effect.
fn tighten_block(function: &mut Function, block: BlockId, uses: &[u32]) {
    let mut movable = FxHashMap::<LocalId, (StmtId, ExprId)>::default();
    for id in function.stmts.iter(block).collect::<Vec<_>>() {
        let stmt = function.stmts[id];
        if runs_straight_through(&function.exprs, stmt) {
            for root in stmt.exprs() {
                inline_lets(function, root, &movable);
            }
        }
        let exprs = &function.exprs;
        match stmt {
            Stmt::Let { local, value } if is_quiet(exprs, value) => {
                if uses[index_of(local)] == 1 && is_movable(exprs, value) {
                    movable.insert(local, (id, value));
                }
            }
            _ if movable.is_empty() => {}
            _ => movable = FxHashMap::default(),
        }
        make_update(function, id);

        let mut inner = Vec::new();
        function.stmts.for_each_block(id, |block| inner.push(block));
        inner.into_iter().for_each(|block| tighten_block(function, block, uses));
    }
}

fn inline_lets(
    function: &mut Function,
    root: ExprId,
    movable: &FxHashMap<LocalId, (StmtId, ExprId)>,
) {
    let mut found = Vec::new();
    function.exprs.walk(root, &mut |id, expr| {
        if let ExprKind::Local(local) = expr.kind {
            found.extend(movable.get(&local).map(|&declaration| (id, declaration)));
        }
    });
    for (id, (declaration, value)) in found {
        function.exprs.replace(id, function.exprs[value]);
        function.stmts.remove(declaration);
    }
}

/// Whether each of a statement's operands runs exactly once, and before anything has an effect.
fn runs_straight_through(exprs: &Exprs, stmt: Stmt) -> bool {
    let last = stmt.exprs().last();
    let is_plain = |root: ExprId| {
        let mut is_plain = depth(exprs, root) < DEEPEST;
        exprs.walk(root, &mut |id, expr| {
            let is_conditional =
                matches!(expr.kind, ExprKind::Binary { op, .. } if op.is_short_circuit());
            is_plain &= !is_conditional && (Some(id) == last || !has_effect(exprs, id));
        });
        is_plain
    };
    !matches!(stmt, Stmt::Loop(_)) && stmt.exprs().all(is_plain)
}

/// Whether one node may have an effect. The hint for a builtin covers its operands too.
fn has_effect(exprs: &Exprs, id: ExprId) -> bool {
    match exprs[id].kind {
        ExprKind::Call { .. } => true,
        // Two reads of an atomic must keep their order too.
        ExprKind::Builtin { args, .. } => {
            exprs.uses_of(id).contains(Uses::EFFECT)
                || exprs[args].iter().any(|&arg| exprs.ty(arg).is_pointer())
        }
        _ => false,
    }
}

fn is_quiet(exprs: &Exprs, root: ExprId) -> bool {
    let mut is_quiet = true;
    exprs.walk(root, &mut |id, _| is_quiet &= !has_effect(exprs, id));
    is_quiet
}

/// A value that is known early must stay in its `let`: at its use it would be evaluated with what
/// is round it, and an overflow there would be an error.
fn is_movable(exprs: &Exprs, value: ExprId) -> bool {
    let mut is_late = false;
    exprs.walk(value, &mut |_, expr| {
        is_late |= matches!(expr.kind, ExprKind::Local(_) | ExprKind::Global(_));
    });
    // A `&&` can be known early even though its right side is not.
    let may_skip = exprs.uses_of(value).contains(Uses::SHORT_CIRCUIT);
    is_late && !may_skip && !exprs.ty(value).is_pointer() && depth(exprs, value) < DEEPEST
}

fn depth(exprs: &Exprs, id: ExprId) -> u32 {
    let mut deepest = 0;
    exprs.for_each_operand(id, |operand| deepest = deepest.max(depth(exprs, operand)));
    deepest + 1
}

/// `a = a + b` becomes `a += b`.
fn make_update(function: &mut Function, id: StmtId) {
    let exprs = &function.exprs;
    if let Stmt::Assign { target, value } = function.stmts[id]
        && let ExprKind::Binary { op, left: current, right } = exprs[value].kind
        && let ExprKind::Load(loaded) = exprs[current].kind
        && !op.is_comparison()
        && !op.is_short_circuit()
        && is_same_place(exprs, target, loaded)
    {
        function.stmts.replace(id, Stmt::Update { current, op, value: right });
    }
}

fn is_same_place(exprs: &Exprs, first: ExprId, second: ExprId) -> bool {
    use ExprKind::*;
    let same = |first, second| is_same_place(exprs, first, second);
    match (exprs[first].kind, exprs[second].kind) {
        (leaf @ (Local(_) | Global(_) | Const { .. }), other) => leaf == other,
        (Deref(first), Deref(second)) | (Load(first), Load(second)) => same(first, second),
        (Member { base, index }, Member { base: other, index: at }) => {
            index == at && same(base, other)
        }
        (Index { base, index }, Index { base: other, index: at }) => {
            same(index, at) && same(base, other)
        }
        _ => false,
    }
}
