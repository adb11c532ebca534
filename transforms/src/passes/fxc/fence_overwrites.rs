use rustc_hash::{FxHashMap, FxHashSet};

use super::enclose::enclose;
use crate::kit::{ByteOffset, Editor, Root};
use crate::sem::{
    AddressSpace, BuiltinTraits, ExprId, ExprKind, Function, GlobalId, Module, Stmt, StmtId, Uses,
};
use crate::{Contract, Result, Transform};

/// Puts a store to shared memory into a loop of one turn, if it may overwrite an earlier store of its
/// function, or is next to one that has been read since. FXC joins neighbouring stores, and then runs
/// the earlier one too late. It joins none across a loop.
///
/// ```wgsl
/// out.color = tint;
/// out.color.z = 0;
/// // becomes
/// out.color = tint;
/// for (var i = 0u; i < 1; i++) { out.color.z = 0; }
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct FenceOverwrites;

/// A word of a variable: how many run-time indices lead to it, and where it is if those are zero.
type Place = (GlobalId, usize, u32);

impl Transform for FenceOverwrites {
    type Output = ();

    fn name(&self) -> &'static str {
        "fence_overwrites"
    }

    fn contract(&self) -> Contract {
        Contract::adds_code()
    }

    fn apply(&self, module: &mut Module) -> Result {
        let read_by_calls = variables_read_by_calls(module);
        let may_store = |_: &Module, function: &Function| function.uses().contains(Uses::GLOBAL);
        Editor::edit_each(module, may_store, |editor| {
            for store in find_stores_at_risk(editor.module, &editor.function, &read_by_calls) {
                enclose(editor, &[store]);
            }
            Ok(())
        })
    }
}

/// What a function has done to shared memory so far.
#[derive(Default)]
struct History {
    written: FxHashSet<Place>,
    /// For each variable that is written, how many calls came before its first store.
    first_stores: FxHashMap<GlobalId, usize>,
    calls: usize,
    /// The variables in which the function itself may have read a store back.
    read_back: FxHashSet<GlobalId>,
}

impl History {
    fn note_read(&mut self, mut places: impl Iterator<Item = Place> + Clone) {
        let Some((variable, indices, _)) = places.clone().next() else { return };
        // A run-time index may lead to any word.
        if self.first_stores.contains_key(&variable)
            && (indices > 0 || places.any(|place| self.written.contains(&place)))
        {
            self.read_back.insert(variable);
        }
    }

    fn note_store(&mut self, place: Place) {
        self.first_stores.entry(place.0).or_insert(self.calls);
        self.written.insert(place);
    }

    /// Whether a store of this word may make FXC move an earlier store.
    fn is_at_risk(&self, place: Place, read_by_calls: &FxHashSet<GlobalId>) -> bool {
        let (variable, indices, word) = place;
        let Some(&calls_before) = self.first_stores.get(&variable) else { return false };
        let may_be_read = self.read_back.contains(&variable)
            || (self.calls > calls_before && read_by_calls.contains(&variable));
        let is_written = |word| self.written.contains(&(variable, indices, word));
        // FXC joins only stores whose addresses it knows.
        let may_join =
            indices == 0 && (is_written(word.wrapping_sub(1)) || is_written(word.wrapping_add(1)));
        is_written(word) || (may_be_read && may_join)
    }
}

fn find_stores_at_risk(
    module: &Module,
    function: &Function,
    read_by_calls: &FxHashSet<GlobalId>,
) -> Vec<StmtId> {
    let exprs = &function.exprs;
    let (mut history, mut found) = (History::default(), Vec::new());
    function.stmts.walk(function.body, &mut |id, stmt| {
        if let Stmt::Evaluate(call) = *stmt
            && matches!(exprs[call].kind, ExprKind::Builtin { builtin, .. } if builtin.is(BuiltinTraits::BARRIER))
            && function.stmts.block_of(id) == function.body
        {
            // No store moves across a barrier.
            history = History::default();
        }
        for root in stmt.exprs() {
            exprs.walk_using(root, Uses::GLOBAL | Uses::CALL, &mut |_, expr| match expr.kind {
                ExprKind::Call { .. } => history.calls += 1,
                ExprKind::Load(from) => {
                    if let Some(places) = places_of(module, function, from) {
                        history.note_read(places);
                    }
                }
                _ => {}
            });
        }
        if let Some(places) =
            stmt.target(exprs).and_then(|target| places_of(module, function, target))
        {
            if places.clone().any(|place| history.is_at_risk(place, read_by_calls)) {
                found.push(id);
            }
            places.for_each(|place| history.note_store(place));
        }
    });
    found
}

/// The variables that are loaded outside the entry points.
fn variables_read_by_calls(module: &Module) -> FxHashSet<GlobalId> {
    let mut variables = FxHashSet::default();
    for function in module.functions.values().filter(|function| function.entry_point.is_none()) {
        function.walk_exprs_using(Uses::GLOBAL, |_, expr| {
            if let ExprKind::Load(from) = expr.kind
                && let Some(Root::Global(variable)) = Root::of(&function.exprs, from)
            {
                variables.insert(variable);
            }
        });
    }
    variables
}

fn places_of(
    module: &Module,
    function: &Function,
    target: ExprId,
) -> Option<impl Iterator<Item = Place> + Clone> {
    let (exprs, ty) = (&function.exprs, function.exprs.ty(target));
    ty.space().filter(|space| matches!(space, AddressSpace::Storage | AddressSpace::Workgroup))?;
    let Root::Global(variable) = Root::of(exprs, target)? else { return None };
    let offset = ByteOffset::of(module, exprs, target)?;
    let (first, indices) = (offset.constant / 4, offset.terms.len());
    let words = module.types.size_of(ty.store()) / 4;
    Some((first..first.saturating_add(words)).map(move |word| (variable, indices, word)))
}
