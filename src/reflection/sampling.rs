//! Finds which textures meet which samplers, through parameters and `let`s.

use smalt_resolver::sem::{
    self, ExprId, ExprKind, Function, FunctionId, GlobalId, TextureArgs, Type, Uses, index_of,
};
use smalt_transforms::{Budget, Result};

use super::origins::{Origin, Origins};
use super::sets::{SetId, Sets, keep_distinct};

/// A variable, and a set of its partners: the samplers that a texture meets, or the reverse.
type Meeting = (GlobalId, SetId);

pub(super) struct Pairs<'a> {
    module: &'a sem::Module,
    partners: Sets<GlobalId>,
    meetings: Sets<Meeting>,
    of_function: Vec<Summary>,
}

/// What meets in a function and its callees.
#[derive(Clone, Default)]
struct Summary {
    /// The meetings that do not depend on the arguments.
    meetings: SetId,
    /// The variables that each parameter meets.
    partners_of_params: Vec<SetId>,
    /// The positions of the parameters that meet each other.
    param_pairs: Vec<(usize, usize)>,
}

/// A [`Summary`] while it is gathered.
#[derive(Default)]
struct Draft {
    meetings: Vec<Meeting>,
    meetings_of_callees: Vec<SetId>,
    partners_of_params: Vec<Vec<SetId>>,
    param_pairs: Vec<(usize, usize)>,
}

impl Draft {
    fn add_partners(&mut self, origin: Origin, partners: SetId) {
        match origin {
            _ if partners == SetId::EMPTY => {}
            Origin::Global(global) => self.meetings.push((global, partners)),
            Origin::Param(position) => self.partners_of_params[position].push(partners),
        }
    }

    fn add_pair(&mut self, pair: Option<(Origin, Origin)>, singletons: &[SetId]) {
        match pair {
            Some((Origin::Param(first), Origin::Param(second))) => {
                self.param_pairs.push((first, second));
            }
            Some((other, Origin::Global(global)) | (Origin::Global(global), other)) => {
                self.add_partners(other, singletons[index_of(global)]);
            }
            None => {}
        }
    }
}

impl<'a> Pairs<'a> {
    /// Each of `functions` must come after those that it calls.
    pub fn new(
        module: &'a sem::Module,
        functions: &[FunctionId],
        budget: &mut Budget,
    ) -> Result<Self> {
        let of_function = vec![Summary::default(); module.functions.bound()];
        let mut pairs = Pairs { module, partners: Sets::new(), meetings: Sets::new(), of_function };
        if !module.globals.iter().any(|(id, _)| is_sampler(module, id)) {
            return Ok(pairs);
        }
        let globals = module.globals.all_ids();
        let singletons: Vec<_> = globals.map(|id| pairs.partners.add(vec![id], vec![])).collect();
        for &id in functions {
            let draft = pairs.draft(&module.functions[id], &singletons, budget)?;
            pairs.of_function[index_of(id)] = pairs.summarize(draft);
        }
        Ok(pairs)
    }

    /// The (texture, sampler) pairs, in order.
    pub fn of(
        &mut self,
        entry_point: FunctionId,
        budget: &mut Budget,
    ) -> Result<Vec<(GlobalId, GlobalId)>> {
        let set = self.of_function[index_of(entry_point)].meetings;
        let meetings = self.meetings.list(vec![set], budget)?;
        let mut pairs = Vec::new();
        for of_one_variable in meetings.chunk_by(|first, second| first.0 == second.0) {
            let (variable, _) = of_one_variable[0];
            let sets = of_one_variable.iter().map(|&(_, partners)| partners).collect();
            for partner in self.partners.list(sets, budget)? {
                let is_reversed = is_sampler(self.module, variable);
                pairs.push(if is_reversed { (partner, variable) } else { (variable, partner) });
            }
        }
        keep_distinct(&mut pairs);
        Ok(pairs)
    }

    fn draft(
        &self,
        function: &Function,
        singletons: &[SetId],
        budget: &mut Budget,
    ) -> Result<Draft> {
        let (origins, exprs) = (Origins::new(function), &function.exprs);
        let pair = |first: ExprId, second: ExprId| origins.of(first).zip(origins.of(second));
        let partners_of_params = vec![Vec::new(); function.params.len()];
        let mut draft = Draft { partners_of_params, ..Draft::default() };
        let mut calls = Vec::new();
        function.walk_exprs_using(Uses::TEXTURE_CALL | Uses::CALL, |_, expr| match expr.kind {
            ExprKind::Builtin { builtin, args } => {
                if let Some(texture) = self.module.texture_of_call(exprs, &exprs[args]) {
                    let args = TextureArgs::new(builtin, texture, &exprs[args]);
                    let sampled = args.sampler.and_then(|sampler| pair(args.texture, sampler));
                    draft.add_pair(sampled, singletons);
                }
            }
            ExprKind::Call { function: callee, args } => calls.push((callee, &exprs[args])),
            _ => {}
        });

        for (callee, args) in calls {
            let callee = &self.of_function[index_of(callee)];
            draft.meetings_of_callees.push(callee.meetings);
            for (&arg, &partners) in args.iter().zip(&callee.partners_of_params) {
                if let Some(origin) = origins.of(arg) {
                    draft.add_partners(origin, partners);
                }
            }
            budget.spend(callee.param_pairs.len())?;
            for &(first, second) in &callee.param_pairs {
                draft.add_pair(pair(args[first], args[second]), singletons);
            }
        }
        Ok(draft)
    }

    fn summarize(&mut self, mut draft: Draft) -> Summary {
        keep_distinct(&mut draft.param_pairs);
        let partners = draft.partners_of_params.into_iter();
        Summary {
            meetings: self.meetings.add(draft.meetings, draft.meetings_of_callees),
            partners_of_params: partners.map(|sets| self.partners.add(Vec::new(), sets)).collect(),
            param_pairs: draft.param_pairs,
        }
    }
}

fn is_sampler(module: &sem::Module, global: GlobalId) -> bool {
    matches!(module.types.get(module.globals[global].ty), Type::Sampler { .. })
}
