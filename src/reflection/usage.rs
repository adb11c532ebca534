//! Finds the variables and overrides that each entry point uses, directly or not.

use smalt_resolver::sem::{
    self, AddressSpace, Count, ExprId, ExprKind, Function, FunctionId, GlobalId, OverrideId, Type,
    TypeId, Uses, index_of,
};
use smalt_transforms::{Budget, Result};

use super::sets::{SetId, Sets};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Declaration {
    Global(GlobalId),
    Override(OverrideId),
}

/// What each declaration uses, itself included. `private` variables and overrides with no name are
/// left out, since a host does not see them.
pub(super) struct Usage<'a> {
    module: &'a sem::Module,
    sets: Sets<Declaration>,
    of_override: Vec<SetId>,
    of_global: Vec<SetId>,
    of_function: Vec<SetId>,
}

impl<'a> Usage<'a> {
    /// Each of `functions` must come after those that it calls.
    pub fn new(module: &'a sem::Module, functions: &[FunctionId]) -> Self {
        let mut usage = Usage {
            module,
            sets: Sets::new(),
            of_override: vec![SetId::EMPTY; module.overrides.bound()],
            of_global: vec![SetId::EMPTY; module.globals.bound()],
            of_function: vec![SetId::EMPTY; module.functions.bound()],
        };
        for (id, declaration) in module.overrides.iter() {
            let itself = declaration.name.map(|_| Declaration::Override(id));
            let subsets = usage.in_initializer(declaration.initializer);
            usage.of_override[index_of(id)] = usage.sets.add(Vec::from_iter(itself), subsets);
        }
        for (id, global) in module.globals.iter() {
            let itself = (global.space != AddressSpace::Private).then_some(Declaration::Global(id));
            let mut subsets = usage.in_initializer(global.initializer);
            subsets.extend(usage.in_type(global.ty));
            usage.of_global[index_of(id)] = usage.sets.add(Vec::from_iter(itself), subsets);
        }
        for &id in functions {
            let subsets = usage.in_function(&module.functions[id]);
            usage.of_function[index_of(id)] = usage.sets.add(Vec::new(), subsets);
        }
        usage
    }

    /// The variables and the overrides, each in order of id.
    pub fn of(
        &mut self,
        entry_point: FunctionId,
        budget: &mut Budget,
    ) -> Result<(Vec<GlobalId>, Vec<OverrideId>)> {
        let (mut globals, mut overrides) = (Vec::new(), Vec::new());
        for declaration in self.sets.list(vec![self.of_function[index_of(entry_point)]], budget)? {
            match declaration {
                Declaration::Global(id) => globals.push(id),
                Declaration::Override(id) => overrides.push(id),
            }
        }
        Ok((globals, overrides))
    }

    fn in_function(&self, function: &Function) -> Vec<SetId> {
        let mut sets = Vec::new();
        let names = Uses::CALL | Uses::GLOBAL | Uses::OVERRIDE;
        function.walk_exprs_using(names, |_, expr| sets.extend(self.named_by(expr.kind)));
        // A pointer in a parameter or a `let` can name an overridden size.
        sets.extend(function.locals.values().filter_map(|local| self.in_type(local.ty.store())));
        if let Some(entry_point) = function.entry_point {
            let counts = entry_point.workgroup_size.into_iter().chain(entry_point.subgroup_size);
            sets.extend(counts.filter_map(|count| self.in_count(count)));
        }
        sets
    }

    fn in_initializer(&self, initializer: Option<ExprId>) -> Vec<SetId> {
        let mut sets = Vec::new();
        if let Some(root) = initializer {
            self.module.exprs.walk(root, &mut |_, expr| sets.extend(self.named_by(expr.kind)));
        }
        sets
    }

    fn named_by(&self, expr: ExprKind) -> Option<SetId> {
        match expr {
            ExprKind::Override(id) => Some(self.of_override[index_of(id)]),
            ExprKind::Global(id) => Some(self.of_global[index_of(id)]),
            ExprKind::Call { function, .. } => Some(self.of_function[index_of(function)]),
            _ => None,
        }
    }

    fn in_type(&self, ty: TypeId) -> Option<SetId> {
        match self.module.types.get(ty) {
            Type::Array { count, .. } | Type::Buffer(count) => self.in_count(count),
            _ => None,
        }
    }

    fn in_count(&self, count: Count) -> Option<SetId> {
        let Count::Override(id) = count else { return None };
        self.of_override.get(index_of(id)).copied()
    }
}
