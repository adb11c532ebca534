//! Who calls whom, and which variables that reaches.

use std::ops::Range;

use smalt_lang::sort;

use crate::sem::{ExprKind, Function, FunctionId, GlobalId, Module, Uses, index_of};

/// The calls and uses of variables in a module at one time. A question costs only as much as its
/// answer, however large the module is.
pub struct CallGraph {
    nodes: Vec<Node>,
    callees: Vec<FunctionId>,
    globals: Vec<GlobalId>,
    searches: u32,
}

#[derive(Clone, Default)]
struct Node {
    callees: Range<usize>,
    globals: Range<usize>,
    last_search: u32,
}

impl CallGraph {
    /// Reads every function.
    pub fn new(module: &Module) -> CallGraph {
        let mut nodes = vec![Node::default(); module.functions.bound()];
        let (mut callees, mut globals) = (Vec::new(), Vec::new());
        let mut last_user = vec![None; module.globals.bound()];
        for (id, function) in module.functions.iter() {
            let (first_callee, first_global) = (callees.len(), globals.len());
            function.walk_exprs_using(Uses::CALL | Uses::GLOBAL, |_, expr| match expr.kind {
                ExprKind::Call { function, .. } => callees.push(function),
                ExprKind::Global(global) if last_user[index_of(global)].replace(id) != Some(id) => {
                    globals.push(global);
                }
                _ => {}
            });
            nodes[index_of(id)].callees = first_callee..callees.len();
            nodes[index_of(id)].globals = first_global..globals.len();
        }
        CallGraph { nodes, callees, globals, searches: 0 }
    }

    /// The functions that `caller` calls directly, once for each call.
    pub fn callees(&self, caller: FunctionId) -> &[FunctionId] {
        &self.callees[self.nodes[index_of(caller)].callees.clone()]
    }

    /// The variables that `user` itself names.
    pub fn globals(&self, user: FunctionId) -> &[GlobalId] {
        &self.globals[self.nodes[index_of(user)].globals.clone()]
    }

    /// The functions that `roots` reach, themselves included, each after those that it calls.
    pub fn callees_first(
        &mut self,
        roots: impl IntoIterator<Item = FunctionId>,
    ) -> Vec<FunctionId> {
        self.searches += 1;
        let mut ordered = Vec::with_capacity(self.nodes.len());
        let mut pending: Vec<_> = roots.into_iter().map(|root| (root, false)).collect();
        while let Some((id, are_callees_done)) = pending.pop() {
            let last_search = &mut self.nodes[index_of(id)].last_search;
            if are_callees_done {
                ordered.push(id);
            } else if std::mem::replace(last_search, self.searches) != self.searches {
                pending.push((id, true));
                pending.extend(self.callees(id).iter().map(|&callee| (callee, false)));
            }
        }
        ordered
    }

    /// A test for the functions that `wanted` accepts, and those that call one, directly or not.
    pub fn reaching<F: FnMut(&Function) -> bool>(
        &self,
        module: &Module,
        mut wanted: F,
    ) -> impl Fn(FunctionId) -> bool + use<F> {
        let mut reaches = vec![false; self.nodes.len()];
        for id in module.callees_first() {
            reaches[index_of(id)] = wanted(&module.functions[id])
                || self.callees(id).iter().any(|&callee| reaches[index_of(callee)]);
        }
        move |id| reaches[index_of(id)]
    }

    /// The functions that `roots` reach, themselves included.
    pub fn functions_reached(
        &mut self,
        roots: impl IntoIterator<Item = FunctionId>,
    ) -> Vec<FunctionId> {
        self.searches += 1;
        let mut reached = Vec::new();
        let mut pending: Vec<_> = roots.into_iter().collect();
        while let Some(id) = pending.pop() {
            let last_search = &mut self.nodes[index_of(id)].last_search;
            if std::mem::replace(last_search, self.searches) != self.searches {
                reached.push(id);
                pending.extend_from_slice(self.callees(id));
            }
        }
        reached
    }

    /// The variables that `root` reaches, in order of id.
    pub fn globals_reached(&mut self, root: FunctionId) -> Vec<GlobalId> {
        let mut reached = Vec::new();
        for id in self.functions_reached([root]) {
            reached.extend_from_slice(self.globals(id));
        }
        sort::ascending(&mut reached);
        reached.dedup();
        reached
    }
}
