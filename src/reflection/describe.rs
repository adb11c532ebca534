//! Builds a [`Reflection`] from a semantic module.

use std::collections::{BTreeSet, HashMap};

use smalt_resolver::sem::{
    self, AddressSpace, Function, FunctionId, Global, GlobalId, Io, Symbol, Table, Traits, Type,
    TypeId,
};
use smalt_writers::Prepared;

use super::{
    BuiltinValue, EntryPoint, Immediates, InterpolationKind, Member, Override, Reflection,
    Resource, ResourceKind, Role, SamplerPair, Sampling, Stage, Struct, Varying, sampling,
};

/// Describes the entry point `only`, or all of them. `amend` may correct each resource.
pub(crate) fn describe(
    module: &sem::Module,
    only: Option<FunctionId>,
    amend: &dyn Fn(GlobalId, &mut Resource),
) -> Reflection {
    let chosen = module.entry_points().filter(|&(id, _)| only.is_none_or(|only| only == id));
    Reflection {
        extensions: module.extensions,
        overrides: module.overrides.values().filter_map(|it| override_of(module, it)).collect(),
        entry_points: chosen.filter_map(|(id, _)| entry_point(module, id, amend)).collect(),
        structs: structs(module),
    }
}

/// Describes a module on its way to a writer. `declared` are its variables as the source has them.
pub(crate) fn describe_prepared(prepared: &Prepared, declared: &Table<Global>) -> Reflection {
    let module = prepared.pipeline.module();
    let mut parts = HashMap::new();
    for planes in &prepared.external_textures {
        parts.insert(planes.plane0, (Role::Plane0, planes.plane0));
        parts.insert(planes.plane1, (Role::Plane1, planes.plane0));
        parts.insert(planes.params, (Role::Params, planes.plane0));
    }
    let mut reflection = describe(module, None, &|id, resource| {
        let part = parts.get(&id);
        resource.role = part.map(|&(role, _)| role);
        let origin = declared.get(part.map_or(id, |&(_, texture)| texture));
        resource.declared = origin.and_then(|global| global.binding);
    });
    for ((id, _), entry_point) in module.entry_points().zip(&mut reflection.entry_points) {
        for input in &mut entry_point.inputs {
            let mut converted = prepared.converted_builtins.iter();
            let found = converted.find(|it| it.entry_point == id && it.location == input.location);
            input.replaces = found.map(|it| it.builtin);
        }
    }
    reflection
}

fn override_of(module: &sem::Module, declaration: &sem::Override) -> Option<Override> {
    let default = declaration.initializer.and_then(|value| module.exprs.constant(value));
    Some(Override {
        name: module.names[declaration.name?].to_owned(),
        id: declaration.id,
        ty: declaration.ty.scalar()?,
        has_default: declaration.initializer.is_some(),
        default: default.and_then(|value| module.constants.literal(value)).map(|it| it.to_f64()),
    })
}

fn entry_point(
    module: &sem::Module,
    id: FunctionId,
    amend: &dyn Fn(GlobalId, &mut Resource),
) -> Option<EntryPoint> {
    let function = &module.functions[id];
    let attributes = function.entry_point?;
    let used = module.reachable([id]);
    let pairs = sampling::pairs(module, &used.functions);
    let in_space = |space| {
        used.globals.iter().map(|&id| &module.globals[id]).filter(move |it| it.space == space)
    };
    let (inputs, outputs) = interface(module, function);
    let clip_distances =
        outputs.iter().find(|it| it.io.builtin == Some(BuiltinValue::ClipDistances));
    let override_names = used.overrides.iter().filter_map(|&id| module.overrides[id].name);
    Some(EntryPoint {
        name: module.names[function.name].to_owned(),
        stage: attributes.stage,
        workgroup_size: (attributes.fixed_workgroup_size())
            .filter(|_| attributes.stage == Stage::Compute),
        subgroup_size: attributes.subgroup_size.and_then(sem::Count::fixed),
        workgroup_bytes: in_space(AddressSpace::Workgroup).map(|it| footprint(module, it)).sum(),
        inputs: inputs.iter().filter_map(|it| it.varying(module)).collect(),
        outputs: outputs.iter().filter_map(|it| it.varying(module)).collect(),
        builtin_inputs: inputs.iter().filter_map(|it| it.io.builtin).collect(),
        builtin_outputs: outputs.iter().filter_map(|it| it.io.builtin).collect(),
        clip_distances: clip_distances.and_then(|it| module.types.part_count(it.ty)).unwrap_or(0),
        depth_mode: outputs.iter().find_map(|it| it.io.depth_mode),
        resources: resources(module, &used.globals, &pairs, amend),
        sampler_pairs: (pairs.iter())
            .filter_map(|&(texture, sampler)| {
                let texture = module.globals[texture].binding?;
                Some(SamplerPair { texture, sampler: module.globals[sampler].binding })
            })
            .collect(),
        overrides: override_names.map(|name| module.names[name].to_owned()).collect(),
        immediates: in_space(AddressSpace::Immediate).next().map(|it| immediates(module, it)),
    })
}

fn footprint(module: &sem::Module, global: &Global) -> Option<u64> {
    let size = u64::from(module.types.size_of(global.ty)).next_multiple_of(16);
    module.types.has(global.ty, Traits::CREATION_FIXED).then_some(size)
}

fn resources(
    module: &sem::Module,
    globals: &[GlobalId],
    pairs: &BTreeSet<(GlobalId, GlobalId)>,
    amend: &dyn Fn(GlobalId, &mut Resource),
) -> Vec<Resource> {
    let sampled: BTreeSet<_> = pairs.iter().map(|&(texture, _)| texture).collect();
    let resource = |&id: &GlobalId| {
        let global = &module.globals[id];
        let mut resource = Resource {
            kind: ResourceKind::of(module, global, sampled.contains(&id))?,
            name: module.names[global.name].to_owned(),
            binding: global.binding,
            declared: global.binding,
            role: None,
            ty: module.type_name(global.ty).to_string(),
        };
        amend(id, &mut resource);
        Some(resource)
    };
    let mut resources: Vec<_> = globals.iter().filter_map(resource).collect();
    resources.sort_by_key(|resource| resource.binding);
    resources
}

/// One input or output.
struct Leaf {
    name: Option<Symbol>,
    ty: TypeId,
    io: Io,
}

impl Leaf {
    fn varying(&self, module: &sem::Module) -> Option<Varying> {
        let interpolation = self.io.interpolation;
        let kind = interpolation.map_or(InterpolationKind::Perspective, |it| it.kind);
        let usual =
            if kind == InterpolationKind::Flat { Sampling::First } else { Sampling::Center };
        Some(Varying {
            location: self.io.location?,
            name: self.name.map(|name| module.names[name].to_owned()),
            blend_src: self.io.blend_src,
            scalar: self.ty.scalar()?,
            components: self.ty.width()?,
            interpolation: kind,
            sampling: interpolation.and_then(|it| it.sampling).unwrap_or(usual),
            replaces: None,
        })
    }
}

/// The inputs and the outputs, with structs taken apart.
fn interface(module: &sem::Module, function: &Function) -> (Vec<Leaf>, Vec<Leaf>) {
    let leaves = |name, ty, io| match module.types.as_struct(ty) {
        Some(definition) => (definition.members.iter())
            .map(|member| Leaf { name: Some(member.name), ty: member.ty, io: member.io })
            .collect(),
        None => vec![Leaf { name, ty, io }],
    };
    let inputs = function.params.iter().flat_map(|param| {
        let local = function.locals[param.local];
        leaves(Some(local.name), local.ty, param.io)
    });
    (inputs.collect(), leaves(None, function.result, function.result_io))
}

fn immediates(module: &sem::Module, global: &Global) -> Immediates {
    let types = &module.types;
    let mut slots = BTreeSet::new();
    let mut pending = vec![(global.ty, 0)];
    while let Some((ty, offset)) = pending.pop() {
        if let Some(definition) = types.as_struct(ty) {
            pending.extend(definition.members.iter().map(|it| (it.ty, offset + it.offset)));
        } else if let Some((element, count)) = types.indexed(ty) {
            let stride = types.stride_of(element);
            pending
                .extend((0..count.fixed().unwrap_or(0)).map(|at| (element, offset + at * stride)));
        } else {
            slots.insert(offset / 4);
        }
    }
    Immediates {
        name: module.names[global.name].to_owned(),
        ty: module.type_name(global.ty).to_string(),
        size: types.size_of(global.ty),
        slots: slots.into_iter().collect(),
    }
}

fn structs(module: &sem::Module) -> Vec<Struct> {
    let types = &module.types;
    let mut is_shared = vec![false; types.bound()];
    let buffers = module.globals.values().filter(|global| global.space.is_host_shared());
    let mut pending: Vec<_> = buffers.map(|global| global.ty).collect();
    while let Some(ty) = pending.pop() {
        if !std::mem::replace(&mut is_shared[ty.index()], true) {
            match types.get(ty) {
                Type::Struct(id) => pending.extend(types[id].members.iter().map(|it| it.ty)),
                Type::Array { element, .. } => pending.push(element),
                _ => {}
            }
        }
    }

    let member = |member: &sem::Member| Member {
        name: module.names[member.name].to_owned(),
        ty: module.type_name(member.ty).to_string(),
        offset: member.offset,
        size: types.size_of(member.ty),
        stride: (types.indexed(member.ty).filter(|_| !member.ty.is_vector()))
            .map(|(element, _)| types.stride_of(element)),
    };
    (types.structs().filter(|(ty, _)| is_shared[ty.index()]))
        .map(|(ty, definition)| Struct {
            name: module.names[definition.name].to_owned(),
            size: types.size_of(ty),
            align: types.align_of(ty),
            members: definition.members.iter().map(member).collect(),
        })
        .collect()
}
