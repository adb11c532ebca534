use crate::kit::{Editor, enclose_continues};
use crate::sem::{
    BlockId, BuiltinTraits, ExprId, ExprKind, Function, Loop, Module, Stmt, StmtId, Uses, index_of,
};
use crate::{Contract, Guarantees, Result, Transform};

/// Leaves only the loops that C has: `for`, `while` and `do ... while`.
///
/// A `continuing` block that does not fit the header of a `for` moves to the end of the body. What
/// may `continue` past it goes into a loop that runs once, so no code is repeated.
///
/// ```wgsl
/// loop {
///     let step = size();
///     if skip() { continue; }
///     work();
///     continuing { i += step; }
/// }
/// // becomes
/// loop {
///     let step = size();
///     loop {
///         if skip() { continue; }
///         work();
///         continuing { break if true; }
///     }
///     i += step;
/// }
/// ```
///
/// It must follow [`SequenceExpressions`](crate::SequenceExpressions), which may add statements to
/// any part of a loop.
#[derive(Clone, Copy, Debug, Default)]
pub struct SimplifyLoops;

impl Transform for SimplifyLoops {
    type Output = ();

    fn name(&self) -> &'static str {
        "simplify_loops"
    }

    fn contract(&self) -> Contract {
        Contract::default().leaves(Guarantees::C_LOOPS)
    }

    fn apply(&self, module: &mut Module) -> Result {
        let may_loop = |_: &Module, function: &Function| function.uses().contains(Uses::LOOP);
        let mut declared_in = Vec::new();
        Editor::edit_each(module, may_loop, |editor| {
            for id in find_loops(&editor.function, &mut declared_in) {
                simplify(editor, id, &declared_in);
            }
            Ok(())
        })
    }
}

/// Gives the loops, and notes the block that declares each local.
fn find_loops(function: &Function, declared_in: &mut Vec<Option<BlockId>>) -> Vec<StmtId> {
    let mut loops = Vec::new();
    declared_in.clear();
    declared_in.resize(function.locals.len(), None);
    function.stmts.walk(function.body, &mut |id, stmt| match *stmt {
        Stmt::Let { local, .. } | Stmt::Var { local, .. } => {
            declared_in[index_of(local)] = Some(function.stmts.block_of(id));
        }
        Stmt::Loop(_) => loops.push(id),
        _ => {}
    });
    loops
}

fn simplify(editor: &mut Editor, id: StmtId, declared_in: &[Option<BlockId>]) {
    let Stmt::Loop(mut parts) = editor[id] else { return };
    let function = &editor.function;
    let stmts = &function.stmts;
    let sees_body = |root: ExprId| {
        let mut found = false;
        function.exprs.walk(root, &mut |_, expr| {
            if let ExprKind::Local(local) = expr.kind {
                found |= declared_in.get(index_of(local)) == Some(&Some(parts.body));
            }
        });
        found
    };
    let fits = match parts.break_if {
        Some(done) => {
            let has_header = parts.condition.is_some() || !stmts.is_empty(parts.initializer);
            !has_header && stmts.is_empty(parts.continuing) && !sees_body(done)
        }
        None => stmts.iter(parts.continuing).all(|step| {
            let is_alone = stmts.only(parts.continuing).is_some();
            is_expression(function, step)
                && (is_alone || may_precede_comma(function, step))
                && !stmts[step].exprs().any(sees_body)
        }),
    };
    let initializer_fits = stmts.is_empty(parts.initializer)
        || stmts.only(parts.initializer).is_some_and(|only| {
            let is_declaration = matches!(stmts[only], Stmt::Let { .. } | Stmt::Var { .. });
            is_expression(function, only) || (is_declaration && !is_atomic(function, only))
        });

    if !fits {
        inline_continuing(editor, &mut parts);
    }
    if initializer_fits {
        editor.function.stmts.replace(id, Stmt::Loop(parts));
    } else {
        let scope = std::mem::replace(&mut parts.initializer, editor.function.stmts.add_block());
        editor.function.stmts.replace(id, Stmt::Block(scope));
        editor.move_before(id);
        editor.in_block(scope, |editor| editor.emit(Stmt::Loop(parts)));
    }
}

/// Whether C would call the statement an expression.
fn is_expression(function: &Function, id: StmtId) -> bool {
    matches!(function.stmts[id], Stmt::Assign { .. } | Stmt::Update { .. } | Stmt::Evaluate(_))
        && !is_atomic(function, id)
}

/// DXC's SPIR-V back end cannot put a comma after a matrix, and WebGL cannot put one beside an
/// array or a call without a result.
fn may_precede_comma(function: &Function, id: StmtId) -> bool {
    function.stmts[id].exprs().all(|root| function.exprs.ty(root).store().width().is_some())
}

/// In HLSL an atomic function takes several statements.
fn is_atomic(function: &Function, id: StmtId) -> bool {
    function.stmts[id].exprs().any(|root| match function.exprs[root].kind {
        ExprKind::Builtin { builtin, .. } => builtin.is(BuiltinTraits::ATOMIC),
        _ => false,
    })
}

fn inline_continuing(editor: &mut Editor, parts: &mut Loop) {
    enclose_continues(editor, parts.body);
    while let Some(step) = editor.function.stmts.first(parts.continuing) {
        editor.function.stmts.relocate(step, parts.body, None);
    }
    if let Some(done) = parts.break_if.take() {
        editor.move_to_end(parts.body);
        editor.if_then(done, |editor| editor.emit(Stmt::Break));
    }
}
