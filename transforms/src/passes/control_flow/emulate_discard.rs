use crate::kit::{CallGraph, Editor, Hoisted};
use crate::sem::{
    AddressSpace, Builtin, BuiltinTraits, ExprId, Global, GlobalId, Module, Stmt, TypeId, UnaryOp,
    Uses,
};
use crate::{Contract, Result, Transform};

/// Lets a discarded invocation run on as a helper, so that its neighbours' derivatives hold, on a
/// target whose own `discard` ends it. It writes nothing from then on, and ends before it returns.
///
/// ```wgsl
/// if faint { discard; }
/// hits[0] = 1;
/// return color;
/// // becomes
/// if faint { discarded = true; }
/// if !discarded { hits[0] = 1; }
/// if discarded { discard; }
/// return color;
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct EmulateDiscard;

impl Transform for EmulateDiscard {
    type Output = ();

    fn name(&self) -> &'static str {
        "emulate_discard"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        if !module.functions.values().any(|function| function.uses().contains(Uses::DISCARD)) {
            return Ok(());
        }
        let mut graph = CallGraph::new(module);
        let discards = graph.reaching(module, |function| function.uses().contains(Uses::DISCARD));
        let entry_points = module.entry_points().map(|(id, _)| id).filter(|&id| discards(id));
        let reached = graph.functions_reached(entry_points);
        if reached.is_empty() {
            return Ok(());
        }
        // Other stages may share these functions: for them the flag stays false.
        let name = module.names.intern("discarded");
        let flag = module.globals.add(Global::new(name, AddressSpace::Private, TypeId::BOOL));
        for id in reached {
            Editor::edit(module, id, |editor| {
                set_flag_at_discards(editor, flag);
                guard_stores(editor, flag);
                guard_calls(editor, flag);
                if editor.function.entry_point.is_some() {
                    discard_at_exits(editor, flag);
                }
            });
        }
        Ok(())
    }
}

fn set_flag_at_discards(editor: &mut Editor, flag: GlobalId) {
    for stmt in editor.find_stmts(|_, stmt| stmt == Stmt::Discard) {
        editor.move_before(stmt);
        editor.assign(flag, true);
        editor.remove(stmt);
    }
}

fn unless_discarded<R>(editor: &mut Editor, flag: GlobalId, build: impl FnOnce(&mut Editor) -> R) {
    let is_live = editor.unary(UnaryOp::Not, flag);
    editor.if_then(is_live, build);
}

/// The operands run outside the guard, since they may take derivatives or discard.
fn guard_stores(editor: &mut Editor, flag: GlobalId) {
    let is_storage =
        |editor: &Editor, reference| editor.ty(reference).space() == Some(AddressSpace::Storage);
    for stmt in editor.find_stores(is_storage) {
        let (target, value) = editor.expand_store(stmt);
        editor.share(target);
        editor.share(value);
        unless_discarded(editor, flag, |editor| editor.assign(target, value));
        editor.remove(stmt);
    }
}

fn guard_calls(editor: &mut Editor, flag: GlobalId) {
    let writes = |builtin: Builtin| {
        builtin.writes_texel()
            || builtin == Builtin::DebugPrintf
            || (builtin.is(BuiltinTraits::ATOMIC) && builtin != Builtin::AtomicLoad)
    };
    let is_write = |editor: &Editor, id: ExprId| editor.called_builtin(id).is_some_and(writes);
    for Hoisted { stmt, expr } in editor.hoist_using(Uses::EFFECT, is_write) {
        editor.move_before(stmt);
        editor.operands(expr).into_iter().for_each(|arg| editor.share(arg));
        if let Stmt::Evaluate(_) = editor[stmt] {
            unless_discarded(editor, flag, |editor| editor.emit(Stmt::Evaluate(expr)));
            editor.remove(stmt);
        } else {
            editor.wrap(expr, |editor, call| {
                let skipped = skipped_result(editor, editor.ty(call));
                let result = editor.declare_var("result", skipped);
                unless_discarded(editor, flag, |editor| editor.assign(result, call));
                editor.value(result)
            });
        }
    }
}

/// What an atomic function gives a helper. An exchange claims success, so that a retry loop ends.
fn skipped_result(editor: &mut Editor, ty: TypeId) -> ExprId {
    match editor.module.types.as_struct(ty).map(|result| result.members[0].ty) {
        Some(old_value) => {
            let old_value = editor.zero(old_value);
            editor.construct(ty, (old_value, true))
        }
        None => editor.zero(ty),
    }
}

fn discard_at_exits(editor: &mut Editor, flag: GlobalId) {
    let discard = |editor: &mut Editor| editor.if_then(flag, |editor| editor.emit(Stmt::Discard));
    for stmt in editor.find_stmts(|_, stmt| matches!(stmt, Stmt::Return(_))) {
        editor.move_before(stmt);
        editor[stmt].exprs().for_each(|result| editor.share(result));
        discard(editor);
    }
    let last = editor.function.stmts.last(editor.function.body).map(|last| editor[last]);
    if editor.function.result == TypeId::VOID && last != Some(Stmt::Return(None)) {
        editor.move_to_end(editor.function.body);
        discard(editor);
    }
}
