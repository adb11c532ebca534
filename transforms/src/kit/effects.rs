//! What running an expression may do. Every pass and writer that moves or skips code asks here.

use bitflags::bitflags;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Root;
use crate::sem::{
    AddressSpace, BuiltinTraits, Expr, ExprId, ExprKind, Exprs, Function, FunctionId, LocalId,
    Module, Stmt, TypeId, Uses, index_of,
};

bitflags! {
    /// What an expression may do. `OWN` is the variables of its function, and `SHARED` is all
    /// other memory.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Effects: u8 {
        /// It reads a variable in the `function` address space.
        const READS_OWN = 1 << 0;
        /// It reads other memory that can change.
        const READS_SHARED = 1 << 1;
        /// It writes a variable in the `function` address space.
        const WRITES_OWN = 1 << 2;
        /// It writes other memory, or waits for other invocations.
        const WRITES_SHARED = 1 << 3;
        /// Running it needlessly could be slow, undefined, or a race with another invocation.
        const IS_RISKY = 1 << 4;
        /// It writes memory of either kind.
        const WRITES = Self::WRITES_OWN.bits() | Self::WRITES_SHARED.bits();
    }
}

impl Effects {
    /// What one node does, apart from its operands. With no `calls`, a call may do anything.
    #[inline]
    pub fn of_node(exprs: &Exprs, expr: &Expr, calls: Option<&CallEffects>) -> Effects {
        match expr.kind {
            ExprKind::Load(from) => Effects::of_load(exprs.ty(from)),
            ExprKind::Call { function, .. } => {
                calls.map_or(Effects::all(), |calls| calls.of_call(function))
            }
            ExprKind::Builtin { builtin, .. } if builtin.is(BuiltinTraits::EFFECT) => {
                Effects::WRITES_SHARED | Effects::IS_RISKY
            }
            ExprKind::Builtin { builtin, .. } if !builtin.is(BuiltinTraits::CONST) => {
                Effects::READS_SHARED | Effects::IS_RISKY
            }
            ExprKind::Index { index, .. } if exprs.constant(index).is_none() => Effects::IS_RISKY,
            ExprKind::Binary { op, .. } if op.is_division() && expr.ty.is_integer() => {
                Effects::IS_RISKY
            }
            _ => Effects::empty(),
        }
    }

    /// What an expression does, with its operands.
    pub fn of_tree(exprs: &Exprs, root: ExprId, calls: Option<&CallEffects>) -> Effects {
        let mut effects = Effects::empty();
        exprs.walk(root, &mut |_, expr| effects |= Effects::of_node(exprs, expr, calls));
        effects
    }

    /// Whether it matters which of the two runs first.
    pub fn conflicts_with(self, other: Effects) -> bool {
        let clash = |reads: Effects, writes: Effects| {
            let touches = reads | writes;
            (self | other).contains(writes) && self.intersects(touches) && other.intersects(touches)
        };
        clash(Effects::READS_OWN, Effects::WRITES_OWN)
            || clash(Effects::READS_SHARED, Effects::WRITES_SHARED)
    }

    #[inline]
    fn of_load(reference: TypeId) -> Effects {
        let Some(view) = reference.view() else { return Effects::empty() };
        let reads = if view.access.can_write() { Effects::READS_SHARED } else { Effects::empty() };
        match view.space {
            AddressSpace::Function => Effects::READS_OWN,
            AddressSpace::Storage | AddressSpace::Workgroup => reads | Effects::IS_RISKY,
            _ => reads,
        }
    }
}

/// What a call of each function of a module may do.
#[derive(Clone, Debug)]
pub struct CallEffects {
    of_functions: Vec<Effects>,
    /// The pointer parameters that are written through, by function and position.
    written: FxHashSet<(FunctionId, usize)>,
}

impl CallEffects {
    /// Reads every function that can be called.
    pub fn new(module: &Module) -> CallEffects {
        let of_functions = vec![Effects::all(); module.functions.bound()];
        let mut calls = CallEffects { of_functions, written: FxHashSet::default() };
        if module.functions.values().any(|function| function.entry_point.is_none()) {
            for id in module.callees_first() {
                calls.summarise(id, &module.functions[id]);
            }
        }
        calls
    }

    /// What a call of `function` may do. One that was added since may do anything.
    #[inline]
    pub fn of_call(&self, function: FunctionId) -> Effects {
        self.of_functions.get(index_of(function)).copied().unwrap_or(Effects::all())
    }

    /// Whether `function`, or one that it calls, stores through its parameter at `position`.
    pub fn writes_through(&self, function: FunctionId, position: usize) -> bool {
        self.written.contains(&(function, position))
    }

    fn summarise(&mut self, id: FunctionId, function: &Function) {
        if function.entry_point.is_some() {
            return;
        }
        let mut effects = self.shared_effects(function);
        let space_of =
            |position: usize| function.locals[function.params[position].local].ty.space();
        let pointers = (0..function.params.len()).filter(|&position| space_of(position).is_some());
        if pointers.clone().next().is_some() {
            self.find_written_parameters(id, function);
        }
        for position in pointers.filter(|&at| space_of(at) == Some(AddressSpace::Function)) {
            effects |= Effects::READS_OWN;
            if self.writes_through(id, position) {
                effects |= Effects::WRITES_OWN;
            }
        }
        self.of_functions[index_of(id)] = effects;
    }

    /// It goes by the function's summary where it can, and so may see a read that is not there.
    fn shared_effects(&self, function: &Function) -> Effects {
        let (exprs, uses) = (&function.exprs, function.uses());
        let mut effects = Effects::IS_RISKY;
        let names_memory = uses.intersects(Uses::GLOBAL | Uses::POINTER);
        let asks_others = BuiltinTraits::TEXTURE
            | BuiltinTraits::DERIVATIVE
            | BuiltinTraits::SUBGROUP
            | BuiltinTraits::SUBGROUP_MATRIX;
        effects.set(Effects::READS_SHARED, names_memory || function.may_call_any(asks_others));
        let is_shared = |target| exprs.ty(target).space() != Some(AddressSpace::Function);
        let stores =
            || function.stmts.all().filter_map(|(_, stmt)| stmt.target(exprs)).any(is_shared);
        let writes = uses.intersects(Uses::EFFECT | Uses::DISCARD) || (names_memory && stores());
        effects.set(Effects::WRITES_SHARED, writes);
        if uses.contains(Uses::CALL)
            && !effects.contains(Effects::READS_SHARED | Effects::WRITES_SHARED)
        {
            for (_, expr) in exprs.iter() {
                if let ExprKind::Call { function: callee, .. } = expr.kind {
                    effects |= self.of_call(callee);
                }
            }
        }
        effects - Effects::READS_OWN - Effects::WRITES_OWN
    }

    fn find_written_parameters(&mut self, id: FunctionId, function: &Function) {
        let exprs = &function.exprs;
        // The parameter that each pointer comes from.
        let mut origins: FxHashMap<LocalId, usize> =
            function.params.iter().zip(0..).map(|(param, at)| (param.local, at)).collect();
        let origin_of = |origins: &FxHashMap<_, _>, place| match Root::of(exprs, place)? {
            Root::Local(local) => origins.get(&local).copied(),
            Root::Global(_) => None,
        };
        let mut places = Vec::new();
        function.stmts.walk(function.body, &mut |_, stmt| match *stmt {
            Stmt::Let { local, value } if exprs.ty(value).is_pointer() => {
                origins.extend(origin_of(&origins, value).map(|position| (local, position)));
            }
            _ => places.extend(stmt.target(exprs)),
        });
        function.walk_exprs_using(Uses::CALL | Uses::EFFECT, |_, expr| match expr.kind {
            ExprKind::Call { function: callee, args } => {
                let args = exprs[args].iter().enumerate();
                places.extend(
                    args.filter(|&(at, _)| self.writes_through(callee, at)).map(|arg| *arg.1),
                );
            }
            ExprKind::Builtin { builtin, args }
                if builtin.is(BuiltinTraits::ATOMIC | BuiltinTraits::RAY_QUERY) =>
            {
                places.push(exprs[args][0]);
            }
            _ => {}
        });
        let positions = places.into_iter().filter_map(|place| origin_of(&origins, place));
        self.written.extend(positions.map(|position| (id, position)));
    }
}
