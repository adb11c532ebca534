//! HLSL for Direct3D 12, through DXC.

mod builtins;
mod constants;
mod expr;
mod memory;
mod options;
mod output;
mod plan;
mod printer;
mod signature;
mod stmt;
mod textures;
mod types;
mod words;

pub use options::{Options, Version};
pub use output::{Constants, Hlsl, Requirements, ShaderModel};
pub use plan::ConstantsPlan;
use printer::Printer;
pub use smalt_transforms::DynamicBuffer;
use smalt_transforms::sem::{AddressSpace, BindingPoint, GlobalId, Module};
use smalt_transforms::*;

use crate::{Output, Request};

/// Lowers a module that [`prepare`](crate::prepare) has made ready, and writes it.
pub fn write(
    mut pipeline: Pipeline,
    request: &Request,
    plan: ConstantsPlan,
) -> Result<Output<Hlsl>> {
    let Lowered { constants, buffer_offsets } = lower(&mut pipeline, request.options, plan)?;
    let module = pipeline.module();
    let mut printer = Printer::new(module, request, &buffer_offsets);
    let text = printer.print()?;
    let requirements = Requirements {
        shader_model: printer.shader_model(),
        uses_16bit_types: printer.uses_f16,
        constants,
    };
    let names = module.entry_points().map(|(id, _)| (id, printer.function_name(id).to_owned()));
    Ok(Output { code: Hlsl { text, requirements }, entry_points: names.collect() })
}

struct Lowered {
    constants: Option<Constants>,
    /// Each buffer that has a dynamic offset, with the variable that holds it.
    buffer_offsets: Vec<(GlobalId, GlobalId)>,
}

/// Leaves only what the printer has a spelling for.
fn lower(
    pipeline: &mut Pipeline,
    options: &crate::Options,
    plan: ConstantsPlan,
) -> Result<Lowered> {
    let (safety, hlsl) = (options.safety, &options.hlsl);
    let range_analysis = safety.range_analysis;
    check_entry_points(pipeline.module())?;

    // The checks come first: later steps add loops and indices that need none. Direct3D checks
    // texel coordinates itself.
    pipeline.run(&CheckBufferViews { clamp: safety.clamp_indices })?;
    let trusted = &hlsl.unclamped_buffers;
    let clamp_indices = ClampIndices { range_analysis, trust_runtime_arrays: false, trusted };
    pipeline.run_if(safety.clamp_indices, &clamp_indices)?;
    pipeline.run_if(safety.bound_loops, &BoundLoops { range_analysis })?;

    pipeline.run(&ExpandSwizzleAssignments)?;
    pipeline.run_if(safety.guard_division, &GuardDivision { range_analysis })?;
    pipeline.run(&MaskShifts)?;
    pipeline.run(&ClampConversions)?;
    pipeline.run(&PolyfillBuiltins { has_packed_dot: false })?;

    // Each of these may add an input for the next.
    pipeline.run_if(safety.zero_workgroup_memory, &ZeroWorkgroupMemory)?;
    pipeline.run(&ComputeLinearIndices)?;
    pipeline.run(&ComputeSubgroupIds)?;
    let draw = pipeline.run(&ArrangeShaderIo {
        vertex_outputs: hlsl.vertex_outputs.as_deref(),
        first_vertex: hlsl.add_first_indices.then_some(plan.first_vertex),
        first_instance: hlsl.add_first_indices.then_some(plan.first_instance),
        num_workgroups: plan.num_workgroups,
    })?;

    // From here on, every access to a buffer names its variable. A constant buffer has packing
    // rules of its own, so each is declared as rows of words.
    pipeline.run(&SpecializePointerParameters { whole_variables_only: false })?;
    pipeline.run(&DecomposeBuffers { uniforms: Uniforms::All })?;
    let ranges = pipeline.run(&ReadBufferRanges { buffers: &hlsl.dynamic_buffers })?;
    let mut host_values = ranges.host_values;
    host_values
        .extend([draw.first_vertex, draw.first_instance, draw.num_workgroups].iter().flatten());
    check_register(pipeline.module(), plan.binding)?;
    let size =
        pipeline.run(&PackImmediates { host_values: &host_values, uniform: Some(plan.binding) })?;
    pipeline.run(&SplitBufferAccesses)?;
    pipeline.run(&InitializeOnEntry)?;

    // These come last, since every other step makes expressions and statements.
    pipeline.run(&SequenceExpressions { logic_is_eager: hlsl.version == Version::V2018 })?;
    pipeline.run(&SimplifyLoops)?;
    pipeline.run_if(options.strip_names, &StripNames)?;

    let offset = |value: Option<HostValue>| value.map(|value| value.offset);
    let constants = (size > 0).then(|| Constants {
        binding: plan.binding,
        size,
        first_vertex: offset(draw.first_vertex),
        first_instance: offset(draw.first_instance),
        num_workgroups: offset(draw.num_workgroups),
    });
    Ok(Lowered { constants, buffer_offsets: ranges.offsets })
}

fn check_entry_points(module: &Module) -> Result {
    if module.entry_points().next().is_none() {
        return Err(Diagnostic::error(sem::Span::NONE, "the shader has no entry point")
            .with_help("HLSL needs a function with `@vertex`, `@fragment` or `@compute`"));
    }
    for (_, function) in module.entry_points() {
        let size = function.entry_point.and_then(|it| it.subgroup_size?.fixed());
        if let Some(size) = size.filter(|size| !(4..=128).contains(size)) {
            let message = format!("Direct3D has subgroups of 4 to 128 invocations, not {size}");
            return Err(Diagnostic::error(function.span, message));
        }
    }
    Ok(())
}

/// Refuses a uniform buffer in the register of the constants, if the shader reads those.
fn check_register(module: &Module, register: BindingPoint) -> Result {
    let in_space = |space| module.globals.values().filter(move |it| it.space == space);
    match in_space(AddressSpace::Uniform).find(|it| it.binding == Some(register)) {
        Some(other) if in_space(AddressSpace::Immediate).next().is_some() => {
            let name = &module.names[other.name];
            let message = format!("`{name}` has the register that `hlsl.constants` asks for");
            Err(Diagnostic::error(other.span, message))
        }
        _ => Ok(()),
    }
}
