//! SPIR-V for Vulkan.

mod builtins;
mod constants;
mod debug;
mod entry_points;
mod expressions;
mod function;
mod globals;
mod operators;
mod options;
mod section;
mod statements;
mod synchronization;
mod textures;
mod types;
mod writer;

use rspirv::binary::Disassemble;
use smalt_transforms::sem::{AddressSpace, Span, Traits};
use smalt_transforms::*;

use crate::{Output, Request};
pub use options::{DepthRangeOffsets, Options, Reconvergence, StorageImageFormat, Version};

/// Lowers a module that [`prepare`](crate::prepare) has made ready, and writes it.
pub fn write(mut pipeline: Pipeline, request: &Request) -> Result<Output<Vec<u32>>> {
    if pipeline.module().entry_points().next().is_none() {
        return Err(Diagnostic::error(Span::NONE, "the shader has no entry point")
            .with_help("SPIR-V needs a function with `@vertex`, `@fragment` or `@compute`"));
    }
    lower(&mut pipeline, request.options)?;
    writer::Writer::new(pipeline.module(), request).write()
}

/// SPIR-V as text, in the syntax of `spirv-dis`.
pub fn disassemble(words: &[u32]) -> Result<String> {
    match rspirv::dr::load_words(words) {
        Ok(module) => Ok(module.disassemble() + "\n"),
        Err(error) => Err(Diagnostic::internal(format!("the SPIR-V is malformed: {error}"))),
    }
}

/// Leaves only what the writer has instructions for.
fn lower(pipeline: &mut Pipeline, options: &crate::Options) -> Result {
    let (safety, device) = (options.safety, options.spirv);
    let range_analysis = safety.range_analysis;

    // The checks come first: later steps add loops and indices that need none, and turn indices
    // into byte offsets.
    pipeline.run(&CheckBufferViews { clamp: safety.clamp_indices })?;
    let trust_runtime_arrays = device.robust_buffer_access;
    let clamp_indices = ClampIndices { range_analysis, trust_runtime_arrays, trusted: &[] };
    pipeline.run_if(safety.clamp_indices, &clamp_indices)?;
    pipeline.run_if(safety.clamp_indices && !device.robust_image_access, &ClampTextureAccesses)?;
    pipeline.run_if(safety.bound_loops, &BoundLoops { range_analysis })?;

    pipeline.run(&ExpandSwizzleAssignments)?;
    pipeline.run_if(safety.guard_division, &GuardDivision { range_analysis })?;
    pipeline.run(&MaskShifts)?;
    pipeline.run(&ClampConversions)?;
    pipeline.run(&PolyfillBuiltins { has_packed_dot: device.integer_dot_product })?;

    let zeroes = safety.zero_workgroup_memory && !device.native_workgroup_zeroing;
    pipeline.run_if(zeroes, &ZeroWorkgroupMemory)?;
    pipeline.run(&ComputeLinearIndices)?;
    if let Some(location) = device.center_position {
        pipeline.run(&CenterPosition { location })?;
    }
    let host_values = match device.clamp_frag_depth {
        Some(at) => pipeline.run(&ClampFragDepth { min_offset: at.min, max_offset: at.max })?,
        None => Vec::new(),
    };
    // One guard covers a whole store, if it comes before the store is split.
    pipeline.run_if(!device.demote_to_helper, &EmulateDiscard)?;
    pipeline.run(&MergeReturns)?;

    // From here on, every access to a buffer names its variable.
    pipeline.run(&SpecializePointerParameters { whole_variables_only: true })?;
    let uniforms = match device {
        Options { decompose_uniforms: true, .. } => Uniforms::All,
        Options { uniform_buffer_standard_layout: true, .. } => Uniforms::None,
        _ => Uniforms::RefusedByVulkan,
    };
    pipeline.run(&DecomposeBuffers { uniforms })?;
    if !host_values.is_empty() || has_f16_immediates(pipeline.module()) {
        pipeline.run(&PackImmediates { host_values: &host_values, uniform: None })?;
    }
    pipeline.run(&PreservePadding)?;
    pipeline.run(&SplitBufferAccesses)?;
    pipeline.run(&SpillIndexedValues)
}

/// Few devices have 16-bit push constants.
fn has_f16_immediates(module: &sem::Module) -> bool {
    let mut immediates = module.globals.values().filter(|it| it.space == AddressSpace::Immediate);
    immediates.any(|global| module.types.has(global.ty, Traits::HAS_F16))
}
