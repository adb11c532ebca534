//! Cloning a function for a key, such as a pointer's shape or a shader stage.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use smalt_lang::sort;

use super::{CallGraph, Editor};
use crate::sem::{ExprKind, Function, FunctionId, Module, Stage, Uses, index_of};
use crate::{Budget, Result};

/// What a clone costs beside its nodes, in units of work.
const CLONE_COST: usize = 128;

/// Makes one clone for each function and key, within the [`Budget`].
pub struct Specializer<K> {
    clones: FxHashMap<(FunctionId, K), FunctionId>,
    clones_of: FxHashMap<FunctionId, Vec<FunctionId>>,
    budget: Option<Budget>,
}

impl<K> Default for Specializer<K> {
    fn default() -> Self {
        Specializer { clones: FxHashMap::default(), clones_of: FxHashMap::default(), budget: None }
    }
}

impl<K: Clone + Eq + Hash> Specializer<K> {
    /// The clone of `original` for `key`. A new clone is given to `adapt` first.
    pub fn get(
        &mut self,
        module: &mut Module,
        original: FunctionId,
        key: &K,
        adapt: impl FnOnce(&mut Module, FunctionId) -> Result,
    ) -> Result<FunctionId> {
        let entry = (original, key.clone());
        if let Some(&clone) = self.clones.get(&entry) {
            return Ok(clone);
        }
        let function = &module.functions[original];
        let cost = CLONE_COST + 2 * (function.exprs.bound() + function.stmts.bound());
        let budget = self.budget.get_or_insert_with(|| Budget::for_module(module));
        budget.spend_on(cost, function.span, "copying this function for each of its callers")?;
        let clone = module.functions.add(function.clone());
        self.clones.insert(entry, clone);
        self.clones_of.entry(original).or_default().push(clone);
        adapt(module, clone)?;
        Ok(clone)
    }

    /// Lets `visit` retarget the calls of every function and clone, callers first, so that a
    /// function is always cloned before it is visited. A function whose callers have all gone over
    /// to its clones is removed instead.
    pub fn visit_callers_first(
        module: &mut Module,
        mut visit: impl FnMut(&mut Self, &mut Module, FunctionId) -> Result,
    ) -> Result {
        let mut specializer = Specializer::default();
        let mut is_called = vec![false; module.functions.bound()];
        for original in module.callees_first().into_iter().rev() {
            let clones = specializer.clones_of.remove(&original).unwrap_or_default();
            let is_kept = clones.is_empty() || is_called[index_of(original)];
            if !is_kept {
                module.functions.remove(original);
            }
            for id in is_kept.then_some(original).into_iter().chain(clones) {
                visit(&mut specializer, module, id)?;
                module.functions[id].walk_exprs_using(Uses::CALL, |_, expr| {
                    if let ExprKind::Call { function, .. } = expr.kind
                        && let Some(is_called) = is_called.get_mut(index_of(function))
                    {
                        *is_called = true;
                    }
                });
            }
        }
        Ok(())
    }
}

/// Gives each stage its own copy of the functions that `depends_on_stage` accepts, and of those
/// that call them. Returns all these functions, each with the one stage that now reaches it.
///
/// A function that only one stage reaches is not cloned, and fragment shaders keep the originals.
pub fn specialize_by_stage(
    module: &mut Module,
    depends_on_stage: impl FnMut(&Function) -> bool,
) -> Result<Vec<(FunctionId, Stage)>> {
    let mut graph = CallGraph::new(module);
    let depends = graph.reaching(module, depends_on_stage);
    let mut specializer = Specializer::default();
    let mut is_taken = vec![false; module.functions.bound()];
    let mut specialized = Vec::new();
    for stage in [Stage::Fragment, Stage::Vertex, Stage::Compute] {
        let roots = module.entry_points().filter(|(_, function)| function.stage() == Some(stage));
        let mut reached = graph.functions_reached(roots.map(|(id, _)| id));
        reached.retain(|&id| depends(id));
        sort::ascending(&mut reached);
        let mut copies = FxHashMap::default();
        for &id in &reached {
            if std::mem::replace(&mut is_taken[index_of(id)], true) {
                let copy = specializer.get(module, id, &stage, |module, copy| {
                    let name = format!("{}_{stage}", &module.names[module.functions[id].name]);
                    module.functions[copy].name = module.names.intern(&name);
                    Ok(())
                })?;
                copies.insert(id, copy);
            }
        }
        specialized.push((stage, reached, copies));
    }

    // Calls are retargeted last, so that every clone starts from the calls in the source.
    let mut result = Vec::new();
    for (stage, reached, copies) in specialized {
        for original in reached {
            let id = copies.get(&original).copied().unwrap_or(original);
            Editor::edit(module, id, |editor| retarget_calls(editor, &copies));
            result.push((id, stage));
        }
    }
    Ok(result)
}

fn retarget_calls(editor: &mut Editor, copies: &FxHashMap<FunctionId, FunctionId>) {
    for call in editor.calls() {
        if let ExprKind::Call { function, .. } = editor[call].kind
            && let Some(&copy) = copies.get(&function)
        {
            let args = editor.operands(call);
            editor.replace_with_call(call, copy, &args[..]);
        }
    }
}
