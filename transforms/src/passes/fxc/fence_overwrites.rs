use rustc_hash::FxHashSet;

use super::enclose::enclose;
use crate::kit::{ByteOffset, Editor, Root};
use crate::sem::{
    AddressSpace, BuiltinTraits, ExprId, ExprKind, Function, GlobalId, Module, Stmt, StmtId, Uses,
};
use crate::{Contract, Result, Transform};

/// Puts a store to shared memory into a loop of one turn, if it may overwrite an earlier store of its
/// function. FXC joins neighbouring stores, and can then run those that overlap in the wrong order.
/// It joins none across a loop.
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
        let may_store = |_: &Module, function: &Function| function.uses().contains(Uses::GLOBAL);
        Editor::edit_each(module, may_store, |editor| {
            for store in find_overwrites(editor.module, &editor.function) {
                enclose(editor, &[store]);
            }
            Ok(())
        })
    }
}

fn find_overwrites(module: &Module, function: &Function) -> Vec<StmtId> {
    let exprs = &function.exprs;
    let (mut written, mut found) = (FxHashSet::default(), Vec::new());
    function.stmts.walk(function.body, &mut |id, stmt| {
        if let Stmt::Evaluate(call) = *stmt
            && matches!(exprs[call].kind, ExprKind::Builtin { builtin, .. } if builtin.is(BuiltinTraits::BARRIER))
            && function.stmts.block_of(id) == function.body
        {
            // No store moves across a barrier.
            written = FxHashSet::default();
        }
        let places = stmt.target(exprs).and_then(|target| places_of(module, function, target));
        let repeats = places.into_iter().flatten().filter(|&place| !written.insert(place)).count();
        if repeats > 0 {
            found.push(id);
        }
    });
    found
}

fn places_of(
    module: &Module,
    function: &Function,
    target: ExprId,
) -> Option<impl Iterator<Item = Place>> {
    let (exprs, ty) = (&function.exprs, function.exprs.ty(target));
    ty.space().filter(|space| matches!(space, AddressSpace::Storage | AddressSpace::Workgroup))?;
    let Root::Global(variable) = Root::of(exprs, target)? else { return None };
    let offset = ByteOffset::of(module, exprs, target)?;
    let (first, indices) = (offset.constant / 4, offset.terms.len());
    let words = module.types.size_of(ty.store()) / 4;
    Some((first..first.saturating_add(words)).map(move |word| (variable, indices, word)))
}
