//! Describes a translation.
//!
//! Names, types and layouts are the shader's own, and lowering turns those into words and bytes, so
//! they are read before it. What the output declares is read from the lowered module, by id.

use std::collections::HashMap;

use smalt_resolver::sem::{AddressSpace, Global, Module, Table};
use smalt_transforms::kit::CallGraph;
use smalt_transforms::{Budget, Result};
use smalt_writers::{Output, Prepared};

use super::describe::{describe, workgroup_bytes};
use super::{Constant, EntryPoint, Immediates, Reflection, Role, stage_io};

/// The part of a translation's description that comes from the shader as it was declared.
pub(crate) struct Description(Reflection);

impl Description {
    /// Reads a module that has yet to be lowered. `declared` are its variables in the source.
    pub(crate) fn start(
        prepared: &Prepared,
        declared: &Table<Global>,
        constants: Vec<Constant>,
    ) -> Result<Description> {
        let mut parts = HashMap::new();
        for planes in &prepared.external_textures {
            parts.insert(planes.plane0, (Role::Plane0, planes.plane0));
            let second = if planes.is_ycbcr { Role::Sampler } else { Role::Plane1 };
            parts.insert(planes.plane1, (second, planes.plane0));
            parts.insert(planes.params, (Role::Params, planes.plane0));
        }
        let described = describe(prepared.pipeline.module(), None, &|id, resource| {
            let part = parts.get(&id);
            resource.role = part.map(|&(role, _)| role);
            let origin = declared.get(part.map_or(id, |&(_, texture)| texture));
            resource.declared = origin.and_then(|global| global.binding);
        });
        Ok(Description(Reflection { constants, ..described? }))
    }

    /// Adds what the lowered module in `prepared` declares, and what its code needs.
    pub(crate) fn finish<T>(self, prepared: &Prepared, written: &Output<T>) -> Result<Reflection> {
        let Description(mut reflection) = self;
        let module = prepared.pipeline.module();
        let replaced: HashMap<_, _> = (prepared.converted_builtins.iter())
            .map(|converted| ((converted.entry_point, converted.location), converted.builtin))
            .collect();
        let (mut graph, mut budget) = (CallGraph::new(module), Budget::for_module(module));
        for (entry_point, (id, name)) in
            reflection.entry_points.iter_mut().zip(&written.entry_points)
        {
            entry_point.name.clone_from(name);
            stage_io::describe(module, &module.functions[*id], entry_point, &mut budget)?;
            for input in &mut entry_point.inputs {
                input.replaces = replaced.get(&(*id, input.location)).copied();
            }
            let reached = graph.functions_reached([*id]).len();
            let globals = graph.globals_reached(*id);
            budget.spend(reached + globals.len())?;
            // Lowering may add workgroup memory. WebGPU counts what is declared, even if it is dropped.
            let lowered_bytes = workgroup_bytes(module, &globals);
            entry_point.workgroup_bytes = entry_point.workgroup_bytes.max(lowered_bytes);
            let mut variables = globals.iter().map(|&id| &module.globals[id]);
            if let Some(block) = variables.find(|global| global.space == AddressSpace::Immediate) {
                add_host_values(entry_point, module, block, written);
            }
        }
        reflection.requirements = Some(written.requirements.clone());
        Ok(reflection)
    }
}

/// Counts the host's values among the immediates, where the two share one block of push constants.
fn add_host_values<T>(
    entry_point: &mut EntryPoint,
    module: &Module,
    block: &Global,
    written: &Output<T>,
) {
    let Some(constants) =
        written.requirements.constants.as_ref().filter(|block| block.slot.is_none())
    else {
        return;
    };
    let immediates = entry_point.immediates.get_or_insert_with(|| Immediates {
        name: module.names[block.name].to_owned(),
        ty: module.type_name(block.ty).to_string(),
        shape: None,
        size: 0,
        slots: Vec::new(),
    });
    immediates.size = module.types.size_of(block.ty);
    immediates.slots.extend(constants.values.iter().map(|value| value.offset / 4));
}
