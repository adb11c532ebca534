//! Finds the largest view that each entry point takes of each `buffer`.
//!
//! The bounds check moves a view that does not fit to the start of its buffer. That is safe only if
//! the binding holds the view.

use std::collections::BTreeMap;

use smalt_resolver::sem::{
    self, Builtin, ExprId, ExprKind, Function, FunctionId, GlobalId, Type, Uses, index_of,
};
use smalt_transforms::{Budget, Result};

use super::origins::{Origin, Origins};
use super::sets::{SetId, Sets};

pub(super) struct Views {
    sets: Sets<(GlobalId, u32)>,
    of_function: Vec<Summary>,
}

/// The views that a function and its callees take, as sizes in bytes.
#[derive(Clone, Default)]
struct Summary {
    of_globals: SetId,
    /// The largest view of each parameter, or 0.
    of_params: Vec<u32>,
}

impl Views {
    /// Each of `functions` must come after those that it calls.
    pub fn new(module: &sem::Module, functions: &[FunctionId]) -> Views {
        let of_function = vec![Summary::default(); module.functions.bound()];
        let mut views = Views { sets: Sets::new(), of_function };
        let mut types = module.globals.values().map(|global| module.types.get(global.ty));
        if types.any(|ty| matches!(ty, Type::Buffer(_))) {
            for &id in functions {
                views.of_function[index_of(id)] = views.summarize(module, &module.functions[id]);
            }
        }
        views
    }

    /// The bytes that the largest view of each variable needs.
    pub fn of(
        &mut self,
        entry_point: FunctionId,
        budget: &mut Budget,
    ) -> Result<BTreeMap<GlobalId, u32>> {
        let set = self.of_function[index_of(entry_point)].of_globals;
        // The list is in order, so a variable's largest view is the last to be inserted.
        let mut largest = BTreeMap::new();
        largest.extend(self.sets.list(vec![set], budget)?);
        Ok(largest)
    }

    fn summarize(&mut self, module: &sem::Module, function: &Function) -> Summary {
        let (origins, exprs) = (Origins::new(function), &function.exprs);
        let (mut of_globals, mut of_callees) = (Vec::new(), Vec::new());
        let mut of_params = vec![0; function.params.len()];
        let mut add_view = |buffer: ExprId, size: u32| match origins.of(buffer) {
            Some(Origin::Global(global)) if size > 0 => of_globals.push((global, size)),
            Some(Origin::Param(position)) => of_params[position] = size.max(of_params[position]),
            _ => {}
        };
        function.walk_exprs_using(Uses::BUILTIN | Uses::CALL, |_, expr| match expr.kind {
            ExprKind::Builtin { builtin: Builtin::BufferView | Builtin::BufferArrayView, args } => {
                add_view(exprs[args][0], module.types.least_size_of(expr.ty.store()));
            }
            ExprKind::Call { function: callee, args } => {
                let callee = &self.of_function[index_of(callee)];
                of_callees.push(callee.of_globals);
                for (&arg, &size) in exprs[args].iter().zip(&callee.of_params) {
                    add_view(arg, size);
                }
            }
            _ => {}
        });
        Summary { of_globals: self.sets.add(of_globals, of_callees), of_params }
    }
}
