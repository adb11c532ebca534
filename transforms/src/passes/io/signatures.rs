//! Choosing the varyings that the stages of one module declare, for an API that links by position.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::kit::{inputs, outputs};
use crate::sem::{
    BuiltinValue, FunctionId, Interpolation, InterpolationKind, Io, Module, Sampling, Stage,
    Symbol, TypeId,
};
use crate::{Budget, Result};

/// One location, as every stage of a group declares it.
#[derive(Clone, Copy)]
pub(super) struct Varying {
    pub ty: TypeId,
    pub io: Io,
    /// The stages disagree on its type or interpolation, which decide how it shares a register with
    /// its neighbours. So each declares four components, which share with nothing.
    pub is_widened: bool,
}

/// The varyings of a group of stages, by location.
pub(super) type Signature = BTreeMap<u32, Varying>;

struct Interface {
    entry_point: FunctionId,
    is_vertex: bool,
    varyings: Signature,
}

/// A signature for each stage that WebGPU could link with another stage of the module. Stages that
/// are connected by such links get the same one.
pub(super) fn shared_signatures(module: &Module) -> Result<FxHashMap<FunctionId, Rc<Signature>>> {
    let mut shared = FxHashMap::default();
    if module.entry_points().nth(1).is_none() {
        return Ok(shared);
    }
    let mut budget = Budget::for_module(module);
    let mut ungrouped = interfaces(module);
    while let Some(first) = ungrouped.pop() {
        let mut group = vec![first];
        let mut searched = 0;
        while let Some(member) = group.get(searched) {
            let span = module.functions[member.entry_point].span;
            budget.spend_on(ungrouped.len() / 8, span, "matching the stages")?;
            let linked: Vec<_> = ungrouped.extract_if(.., |other| links(member, other)).collect();
            group.extend(linked);
            searched += 1;
        }
        if group.len() > 1 {
            let signature = Rc::new(union_of(&group));
            let span = module.functions[group[0].entry_point].span;
            budget.spend_on(4 * signature.len() * group.len(), span, "matching the stages")?;
            shared.extend(group.iter().map(|member| (member.entry_point, signature.clone())));
        }
    }
    Ok(shared)
}

fn interfaces(module: &Module) -> Vec<Interface> {
    let varying = |(_, mut ty, mut io): (Symbol, TypeId, Io)| {
        // It is declared as what one vertex writes, and is not interpolated.
        if io.is_per_vertex() {
            ty = module.types.part(ty, 0)?;
            io.interpolation =
                Some(Interpolation { kind: InterpolationKind::Flat, sampling: None });
        }
        Some((io.location?, Varying { ty, io, is_widened: false }))
    };
    let mut interfaces = Vec::new();
    for (entry_point, function) in module.entry_points() {
        let is_vertex = function.stage() == Some(Stage::Vertex);
        // A fragment shader that reads nothing from the stage before it links with any.
        let is_passed = |(.., io): (_, _, Io)| {
            io.location.is_some() || io.builtin == Some(BuiltinValue::Position)
        };
        let varyings = if is_vertex {
            outputs(module, function).filter_map(varying).collect()
        } else if inputs(module, function).any(is_passed) {
            inputs(module, function).filter_map(varying).collect()
        } else {
            continue;
        };
        interfaces.push(Interface { entry_point, is_vertex, varyings });
    }
    interfaces
}

fn links(first: &Interface, second: &Interface) -> bool {
    let (vertex, fragment) = if first.is_vertex { (first, second) } else { (second, first) };
    let is_written = |(location, input): (&u32, &Varying)| {
        vertex.varyings.get(location).is_some_and(|output| output.ty == input.ty)
    };
    vertex.is_vertex && !fragment.is_vertex && fragment.varyings.iter().all(is_written)
}

fn union_of(group: &[Interface]) -> Signature {
    let mut union = Signature::new();
    for (&location, &varying) in group.iter().flat_map(|member| &member.varyings) {
        let known = union.entry(location).or_insert(varying);
        known.is_widened |= known.ty != varying.ty || mode_of(known.io) != mode_of(varying.io);
    }
    // A fragment shader must not start to run for each sample because of an input that it ignores.
    for (location, varying) in &mut union {
        let (kind, sampling) = mode_of(varying.io);
        let lacks_it = |member: &Interface| !member.varyings.contains_key(location);
        if sampling == Some(Sampling::Sample) && group.iter().any(lacks_it) {
            varying.io.interpolation = Some(Interpolation { kind, sampling: None });
            varying.is_widened = true;
        }
    }
    union
}

/// How a varying is interpolated, without what changes nothing in its declaration.
fn mode_of(io: Io) -> (InterpolationKind, Option<Sampling>) {
    let kind = io.interpolation.map_or(InterpolationKind::Perspective, |chosen| chosen.kind);
    let sampling = io.interpolation.and_then(|chosen| chosen.sampling);
    (kind, sampling.filter(|sampling| matches!(sampling, Sampling::Centroid | Sampling::Sample)))
}
