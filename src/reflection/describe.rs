//! Builds a [`Reflection`] from a semantic module.

use std::collections::BTreeSet;

use smalt_lang::sort;
use smalt_resolver::sem::{
    self, AddressSpace, FunctionId, Global, GlobalId, OverrideId, Traits, index_of,
};
use smalt_transforms::{Budget, Result};

use super::native::NativeUses;
use super::sampling::Pairs;
use super::usage::Usage;
use super::views::Views;
use super::{
    BindingArray, EntryPoint, Override, Reflection, Resource, ResourceKind, SamplerPair, Shape,
    Stage, cost, describe_constants, layouts, stage_io,
};

/// Describes a module as it is declared, with its `const` declarations.
pub(crate) fn describe_declared(
    module: &sem::Module,
    only: Option<FunctionId>,
    constants: &[(sem::Symbol, sem::ConstId)],
) -> Result<Reflection> {
    let constants = describe_constants(module, constants)?;
    Ok(Reflection { constants, ..describe(module, only, &|_, _| {})? })
}

/// Describes the entry point `only`, or all of them. `amend` may correct each resource.
pub(super) fn describe(
    module: &sem::Module,
    only: Option<FunctionId>,
    amend: &dyn Fn(GlobalId, &mut Resource),
) -> Result<Reflection> {
    let chosen: Vec<_> = match only {
        Some(id) => vec![id],
        None => module.entry_points().map(|(id, _)| id).collect(),
    };
    let functions = module.functions_reached(chosen.iter().copied());
    let mut budget = Budget::for_module(module);
    let mut describer = Describer {
        module,
        amend,
        usage: Usage::new(module, &functions),
        views: Views::new(module, &functions),
        native: NativeUses::new(module, &functions),
        pairs: Pairs::new(module, &functions, &mut budget)?,
        budget,
        is_used: vec![false; module.globals.bound()],
    };
    let overrides = module.overrides.values();
    let entry_points = chosen.iter().map(|&id| describer.entry_point(id));
    Ok(Reflection {
        extensions: module.extensions,
        overrides: overrides.filter_map(|declaration| override_of(module, declaration)).collect(),
        constants: Vec::new(),
        entry_points: entry_points.collect::<Result<_>>()?,
        unused_resources: describer.unused_resources()?,
        structs: layouts::structs(module, &mut describer.budget)?,
        requirements: None,
        is_complete: true,
    })
}

fn override_of(module: &sem::Module, declaration: &sem::Override) -> Option<Override> {
    let default = declaration.initializer.and_then(|value| module.exprs.constant(value));
    let default = default.and_then(|value| module.constants.literal(value));
    Some(Override {
        name: module.names[declaration.name?].to_owned(),
        id: declaration.id,
        ty: declaration.ty.scalar()?,
        has_default: declaration.initializer.is_some(),
        default: default.map(|literal| literal.to_f64()),
    })
}

/// Describes entry points, from one reading of the functions that they share.
struct Describer<'a> {
    module: &'a sem::Module,
    amend: &'a dyn Fn(GlobalId, &mut Resource),
    usage: Usage<'a>,
    views: Views,
    native: NativeUses,
    pairs: Pairs<'a>,
    budget: Budget,
    /// For each variable, whether an entry point that has been described uses it.
    is_used: Vec<bool>,
}

impl Describer<'_> {
    fn entry_point(&mut self, id: FunctionId) -> Result<EntryPoint> {
        let module = self.module;
        let function = &module.functions[id];
        let attributes = function.entry_point.expect("only entry points are described");
        let (globals, overrides) = self.usage.of(id, &mut self.budget)?;
        let pairs = self.pairs.of(id, &mut self.budget)?;
        let immediate = globals
            .iter()
            .map(|&id| &module.globals[id])
            .find(|global| global.space == AddressSpace::Immediate);
        let mut entry_point = EntryPoint {
            name: module.names[function.name].to_owned(),
            stage: attributes.stage,
            workgroup_size: (attributes.fixed_workgroup_size())
                .filter(|_| attributes.stage == Stage::Compute),
            subgroup_size: attributes.subgroup_size.and_then(sem::Count::fixed),
            workgroup_bytes: workgroup_bytes(module, &globals),
            inputs: Vec::new(),
            vertex_inputs: stage_io::vertex_inputs(module, function, &mut self.budget)?,
            outputs: Vec::new(),
            builtin_inputs: Vec::new(),
            builtin_outputs: Vec::new(),
            clip_distances: 0,
            depth_mode: None,
            early_depth_test: attributes.early_depth_test,
            native_features: self.native.features(id),
            subgroup_matrices: self.native.matrices(id),
            resources: self.resources(id, &globals, &pairs)?,
            sampler_pairs: self.sampler_pairs(&pairs)?,
            overrides: self.override_names(&overrides)?,
            immediates: immediate
                .map(|global| layouts::immediates(module, global, &mut self.budget))
                .transpose()?,
        };
        stage_io::describe(module, function, &mut entry_point, &mut self.budget)?;
        Ok(entry_point)
    }

    fn resources(
        &mut self,
        entry_point: FunctionId,
        globals: &[GlobalId],
        pairs: &[(GlobalId, GlobalId)],
    ) -> Result<Vec<Resource>> {
        let sampled: BTreeSet<_> = pairs.iter().map(|&(texture, _)| texture).collect();
        let views = self.views.of(entry_point, &mut self.budget)?;
        let mut resources = Vec::new();
        for &id in globals {
            self.is_used[index_of(id)] = true;
            let largest_view = views.get(&id).copied().unwrap_or(0);
            resources.extend(self.resource(id, sampled.contains(&id), largest_view)?);
        }
        sort::by_key(&mut resources, |resource| resource.binding);
        Ok(resources)
    }

    fn unused_resources(&mut self) -> Result<Vec<Resource>> {
        let mut resources = Vec::new();
        for (id, _) in self.module.globals.iter() {
            if !self.is_used[index_of(id)] {
                resources.extend(self.resource(id, false, 0)?);
            }
        }
        sort::by_key(&mut resources, |resource| resource.binding);
        Ok(resources)
    }

    fn resource(
        &mut self,
        id: GlobalId,
        is_sampled: bool,
        largest_view: u32,
    ) -> Result<Option<Resource>> {
        let (module, global) = (self.module, &self.module.globals[id]);
        let Some(kind) = ResourceKind::of(module, global, is_sampled, largest_view) else {
            return Ok(None);
        };
        let name = module.names[global.name].to_owned();
        let ty = module.type_name(global.declared_type()).to_string();
        let array =
            global.array.map(|array| BindingArray { count: module.types.part_count(array) });
        self.budget.spend(cost::RESOURCE + cost::of_text(&name) + cost::of_text(&ty))?;
        let (binding, shape) = (global.binding, Shape::of(module, global.ty, &mut self.budget)?);
        let mut resource =
            Resource { name, binding, declared: binding, role: None, ty, array, shape, kind };
        (self.amend)(id, &mut resource);
        Ok(Some(resource))
    }

    fn sampler_pairs(&mut self, pairs: &[(GlobalId, GlobalId)]) -> Result<Vec<SamplerPair>> {
        self.budget.spend(cost::SAMPLER_PAIR * pairs.len())?;
        let binding = |id| self.module.globals[id].binding;
        let described = pairs.iter().filter_map(|&(texture, sampler)| {
            Some(SamplerPair { texture: binding(texture)?, sampler: binding(sampler) })
        });
        Ok(described.collect())
    }

    fn override_names(&mut self, overrides: &[OverrideId]) -> Result<Vec<String>> {
        let module = self.module;
        let mut names = Vec::new();
        for name in overrides.iter().filter_map(|&id| module.overrides[id].name) {
            self.budget.spend(cost::of_text(&module.names[name]))?;
            names.push(module.names[name].to_owned());
        }
        Ok(names)
    }
}

pub(super) fn workgroup_bytes(module: &sem::Module, globals: &[GlobalId]) -> Option<u64> {
    let shared = globals
        .iter()
        .map(|&id| &module.globals[id])
        .filter(|global| global.space == AddressSpace::Workgroup);
    shared.map(|global| footprint(module, global)).sum()
}

fn footprint(module: &sem::Module, global: &Global) -> Option<u64> {
    let size = u64::from(module.types.size_of(global.ty)).next_multiple_of(16);
    module.types.has(global.ty, Traits::CREATION_FIXED).then_some(size)
}
