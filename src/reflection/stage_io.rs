//! An entry point's inputs and outputs.

use smalt_resolver::sem::{self, Function, Io, Symbol, TypeId};
use smalt_transforms::{Budget, Result};

use super::{
    BuiltinValue, EntryPoint, InterpolationKind, Sampling, Stage, Varying, VertexInput, cost,
};

/// One input or output.
struct Leaf {
    name: Option<Symbol>,
    ty: TypeId,
    io: Io,
}

/// Fills in the inputs and outputs of `entry_point`, as `function` declares them.
pub(super) fn describe(
    module: &sem::Module,
    function: &Function,
    entry_point: &mut EntryPoint,
    budget: &mut Budget,
) -> Result {
    let (inputs, outputs) = leaves(module, function);
    let clip_distances =
        outputs.iter().find(|output| output.io.builtin == Some(BuiltinValue::ClipDistances));
    entry_point.inputs = varyings(module, &inputs, budget)?;
    entry_point.outputs = varyings(module, &outputs, budget)?;
    entry_point.builtin_inputs = builtins(&inputs);
    entry_point.builtin_outputs = builtins(&outputs);
    entry_point.clip_distances =
        clip_distances.and_then(|output| module.types.part_count(output.ty)).unwrap_or(0);
    entry_point.depth_mode = outputs.iter().find_map(|output| output.io.depth_mode);
    Ok(())
}

pub(super) fn vertex_inputs(
    module: &sem::Module,
    function: &Function,
    budget: &mut Budget,
) -> Result<Vec<VertexInput>> {
    let (mut groups, mut bare) = (Vec::new(), Vec::new());
    for param in function.params.iter().filter(|_| function.stage() == Some(Stage::Vertex)) {
        let local = function.locals[param.local];
        let leaves = leaves_of(module, Some(local.name), local.ty, param.io);
        let attributes = varyings(module, &leaves, budget)?;
        match module.types.as_struct(local.ty) {
            Some(definition) => {
                let name = &module.names[definition.name];
                budget.spend(cost::of_text(name))?;
                groups.push(VertexInput { name: Some(name.to_owned()), attributes });
            }
            None => bare.extend(attributes),
        }
    }
    groups.push(VertexInput { name: None, attributes: bare });
    groups.retain(|group| !group.attributes.is_empty());
    Ok(groups)
}

fn leaves_of(module: &sem::Module, name: Option<Symbol>, ty: TypeId, io: Io) -> Vec<Leaf> {
    match module.types.as_struct(ty) {
        Some(definition) => (definition.members.iter())
            .map(|member| Leaf { name: Some(member.name), ty: member.ty, io: member.io })
            .collect(),
        None => vec![Leaf { name, ty, io }],
    }
}

/// The inputs and the outputs, with structs taken apart.
fn leaves(module: &sem::Module, function: &Function) -> (Vec<Leaf>, Vec<Leaf>) {
    let inputs = function.params.iter().flat_map(|param| {
        let local = function.locals[param.local];
        leaves_of(module, Some(local.name), local.ty, param.io)
    });
    (inputs.collect(), leaves_of(module, None, function.result, function.result_io))
}

fn builtins(leaves: &[Leaf]) -> Vec<BuiltinValue> {
    leaves.iter().filter_map(|leaf| leaf.io.builtin).collect()
}

fn varyings(module: &sem::Module, leaves: &[Leaf], budget: &mut Budget) -> Result<Vec<Varying>> {
    let mut varyings = Vec::new();
    for varying in leaves.iter().filter_map(|leaf| varying(module, leaf)) {
        budget.spend(cost::VARYING + varying.name.as_deref().map_or(0, cost::of_text))?;
        varyings.push(varying);
    }
    Ok(varyings)
}

fn varying(module: &sem::Module, leaf: &Leaf) -> Option<Varying> {
    let interpolation = leaf.io.interpolation;
    let kind = interpolation.map_or(InterpolationKind::Perspective, |given| given.kind);
    let usual = if kind == InterpolationKind::Flat { Sampling::First } else { Sampling::Center };
    let ty = if leaf.io.is_per_vertex() { module.types.part(leaf.ty, 0)? } else { leaf.ty };
    Some(Varying {
        location: leaf.io.location?,
        name: leaf.name.map(|name| module.names[name].to_owned()),
        blend_src: leaf.io.blend_src,
        scalar: ty.scalar()?,
        components: ty.width()?,
        interpolation: kind,
        sampling: interpolation.and_then(|given| given.sampling).unwrap_or(usual),
        replaces: None,
    })
}
