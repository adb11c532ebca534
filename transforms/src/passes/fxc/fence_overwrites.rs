use rustc_hash::{FxHashMap, FxHashSet};

use super::enclose::enclose;
use crate::kit::{ByteOffset, Editor, Root};
use crate::sem::{
    AddressSpace, BuiltinTraits, ExprId, ExprKind, Function, GlobalId, Module, Stmt, StmtId, Uses,
};
use crate::{Contract, Result, Transform};

/// Puts a store to shared memory into a loop of one turn, if it may overwrite an earlier store,
/// or is next to one that has been read since. FXC joins neighbouring stores, and then runs the
/// earlier one too late. It joins none across a loop.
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
        let sharing = Sharing::of(module);
        let may_store = |_: &Module, function: &Function| function.uses().contains(Uses::GLOBAL);
        Editor::edit_each(module, may_store, |editor| {
            for store in find_stores_at_risk(editor.module, &editor.function, &sharing) {
                enclose(editor, &[store]);
            }
            Ok(())
        })
    }
}

/// How functions and invocations meet, once FXC has inlined the functions.
#[derive(Default)]
struct Sharing {
    read_by_calls: FxHashSet<GlobalId>,
    /// Those that several functions store to.
    written_by_several: FxHashSet<GlobalId>,
    /// Whether a workgroup has one invocation, for which FXC leaves out the barriers.
    drops_barriers: bool,
}

impl Sharing {
    fn of(module: &Module) -> Sharing {
        let (mut sharing, mut first_writers) = (Sharing::default(), FxHashMap::default());
        for (id, function) in module.functions.iter() {
            let variable_of = |reference| match Root::of(&function.exprs, reference)? {
                Root::Global(variable) => Some(variable),
                Root::Local(_) => None,
            };
            let targets = function.stmts.all().filter_map(|(_, stmt)| stmt.target(&function.exprs));
            for variable in targets.filter_map(variable_of) {
                if *first_writers.entry(variable).or_insert(id) != id {
                    sharing.written_by_several.insert(variable);
                }
            }
            if let Some(entry_point) = function.entry_point {
                sharing.drops_barriers |= entry_point.fixed_workgroup_size() == Some([1; 3]);
            } else {
                function.walk_exprs_using(Uses::GLOBAL, |_, expr| {
                    if let ExprKind::Load(from) = expr.kind {
                        sharing.read_by_calls.extend(variable_of(from));
                    }
                });
            }
        }
        sharing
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
    fn is_at_risk(&self, place: Place, sharing: &Sharing) -> bool {
        let (variable, indices, word) = place;
        let Some(&calls_before) = self.first_stores.get(&variable) else { return false };
        let may_be_read = self.read_back.contains(&variable)
            || (self.calls > calls_before && sharing.read_by_calls.contains(&variable));
        let is_written = |word| self.written.contains(&(variable, indices, word));
        // FXC joins only stores whose addresses it knows.
        let may_join =
            indices == 0 && (is_written(word.wrapping_sub(1)) || is_written(word.wrapping_add(1)));
        is_written(word) || (may_be_read && may_join)
    }
}

fn find_stores_at_risk(module: &Module, function: &Function, sharing: &Sharing) -> Vec<StmtId> {
    let exprs = &function.exprs;
    let (mut history, mut found) = (History::default(), Vec::new());
    function.stmts.walk(function.body, &mut |id, stmt| {
        if let Stmt::Evaluate(call) = *stmt
            && matches!(exprs[call].kind, ExprKind::Builtin { builtin, .. } if builtin.is(BuiltinTraits::BARRIER))
            && function.stmts.block_of(id) == function.body
            && !sharing.drops_barriers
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
            // A called function cannot tell what has been stored before it.
            let may_follow_others = |(variable, indices, _): Place| {
                function.entry_point.is_none()
                    && indices == 0
                    && sharing.written_by_several.contains(&variable)
            };
            let is_at_risk = |place| may_follow_others(place) || history.is_at_risk(place, sharing);
            if places.clone().any(is_at_risk) {
                found.push(id);
            }
            places.for_each(|place| history.note_store(place));
        }
    });
    found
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
