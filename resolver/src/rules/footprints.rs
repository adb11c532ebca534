//! What each function itself calls and uses, apart from its callees.

use std::ops::Range;

use smalt_lang::Diagnostic;

use super::stages::{Restricted, Stages};
use crate::sem::*;

#[derive(Clone, Copy)]
pub(crate) struct Call {
    pub callee: FunctionId,
    pub span: Span,
}

#[derive(Clone, Default)]
struct Footprint {
    calls: Range<u32>,
    resources: Range<u32>,
    /// For each stage, the first thing in the function that the stage does not allow.
    forbidden: [Option<(Restricted, Span)>; Stage::ALL.len()],
}

/// Each list holds the entries of one function after another.
#[derive(Default)]
pub(crate) struct Footprints {
    functions: Vec<Footprint>,
    current: Footprint,
    calls: Vec<Call>,
    /// Uses of bound resources and of immediate data.
    resources: Vec<(GlobalId, Span)>,
}

impl Footprints {
    /// Walks every function of a module.
    pub fn of(module: &Module) -> Result<Footprints, Diagnostic> {
        let mut footprints = Footprints::default();
        for id in module.functions.all_ids() {
            if let Some(function) = module.functions.get(id) {
                footprints.record_function(module, function)?;
            }
            footprints.end_function();
        }
        Ok(footprints)
    }

    fn record_function(&mut self, module: &Module, function: &Function) -> Result<(), Diagnostic> {
        let mut dangling = None;
        function.walk_exprs_using(Uses::CALL | Uses::GLOBAL | Uses::BUILTIN, |id, expr| {
            let span = function.exprs.span(id);
            match expr.kind {
                ExprKind::Call { function, .. } if module.functions.get(function).is_some() => {
                    self.record_call(function, span);
                }
                ExprKind::Global(global) if module.globals.get(global).is_some() => {
                    self.record_global(module, global, span);
                }
                ExprKind::Call { .. } | ExprKind::Global(_) => dangling = Some(span),
                ExprKind::Builtin { builtin, .. } => self.record_builtin(module, builtin, span),
                _ => {}
            }
        });
        if function.uses().contains(Uses::DISCARD) {
            function.stmts.walk(function.body, &mut |id, stmt| {
                if *stmt == Stmt::Discard {
                    self.record_discard(function.stmts.span(id));
                }
            });
        }
        let Some(span) = dangling else { return Ok(()) };
        let name = &module.names[function.name];
        Err(Diagnostic::error(span, format!("`{name}` uses a declaration that has been removed")))
    }

    pub fn reserve(&mut self, functions: usize, resources: usize) {
        self.functions.reserve(functions);
        self.calls.reserve(functions);
        self.resources.reserve(resources);
    }

    /// Ends the footprint of one function. Functions must come in order of id.
    pub fn end_function(&mut self) {
        let (calls, resources) =
            self.functions.last().map_or((0, 0), |last| (last.calls.end, last.resources.end));
        self.functions.push(Footprint {
            calls: calls..self.calls.len() as u32,
            resources: resources..self.resources.len() as u32,
            ..std::mem::take(&mut self.current)
        });
    }

    /// Gives a number that no other call in the module has.
    pub fn record_call(&mut self, callee: FunctionId, span: Span) -> usize {
        self.calls.push(Call { callee, span });
        self.calls.len() - 1
    }

    #[inline]
    pub fn record_global(&mut self, module: &Module, id: GlobalId, span: Span) {
        let global = &module.globals[id];
        self.restrict(Stages::for_variable(module, global), Restricted::Variable(id), span);
        if global.space == AddressSpace::Handle || global.space.is_host_shared() {
            self.resources.push((id, span));
        }
    }

    pub fn record_builtin(&mut self, module: &Module, builtin: Builtin, span: Span) {
        self.restrict(Stages::for_builtin(module, builtin), Restricted::Builtin(builtin), span);
    }

    pub fn record_discard(&mut self, span: Span) {
        self.restrict(Stages::FOR_DISCARD, Restricted::Discard, span);
    }

    #[inline]
    fn restrict(&mut self, allowed: Stages, what: Restricted, span: Span) {
        for &stage in Stage::ALL {
            if !allowed.contains(stage) {
                self.current.forbidden[stage as usize].get_or_insert((what, span));
            }
        }
    }

    pub fn calls(&self, function: FunctionId) -> &[Call] {
        let Range { start, end } = self.functions[index_of(function)].calls;
        &self.calls[start as usize..end as usize]
    }

    pub(super) fn resources(&self, function: FunctionId) -> &[(GlobalId, Span)] {
        let Range { start, end } = self.functions[index_of(function)].resources;
        &self.resources[start as usize..end as usize]
    }

    /// The first thing in `function` itself that `stage` does not allow.
    pub(super) fn forbidden(
        &self,
        function: FunctionId,
        stage: Stage,
    ) -> Option<(Restricted, Span)> {
        self.functions[index_of(function)].forbidden[stage as usize]
    }
}
