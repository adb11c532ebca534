//! The one sequence of transforms that leaves only what a writer can spell.
//!
//! A target describes itself in a [`Profile`], and [`lower`] runs the transforms that make up for
//! what it lacks. This module serves Smalt's own writers, and changes with them.

mod constants;
mod profile;

pub use constants::{ConstantsBlock, ConstantsForm, ConstantsPlan};
pub use profile::{Lacks, Profile};

use crate::kit::{inputs, outputs};
use crate::sem::{Access, AddressSpace, Global, GlobalId, Module, Span, Stmt, TextureClass};
use crate::*;
use constants::HostValues;

/// What a writer must know of a lowered module.
#[derive(Debug, Default)]
pub struct Lowered {
    /// The block that holds the host's values, if there is one.
    pub constants: Option<ConstantsBlock>,
    /// Each buffer that has a dynamic offset, with the variable that holds it.
    pub buffer_offsets: Vec<(GlobalId, GlobalId)>,
    /// The uniform buffers that end within their last `vec4u`, if they have become words.
    pub ragged_uniforms: Vec<GlobalId>,
}

/// Lowers the module in `pipeline` for a target.
pub fn lower(pipeline: &mut Pipeline, profile: &Profile) -> Result<Lowered> {
    check_entry_points(pipeline.module(), profile.language)?;
    let mut host = HostValues::new(profile);
    run_if(pipeline, profile.lacks(Lacks::LONG_CHAINS), &FlattenElseChains)?;
    run_if(pipeline, profile.lacks(Lacks::STRUCTURED_SYNTAX), &SplitDeepExpressions)?;
    // The checks come early: later steps add loops and indices that need none.
    add_checks(pipeline, profile)?;
    if pipeline.module().may_be_native {
        lower_native_features(pipeline, profile)?;
    }
    polyfill(pipeline, profile)?;
    arrange_io(pipeline, profile, &mut host)?;
    // One guard covers a whole store, if it comes before the store is split.
    run_if(pipeline, profile.lacks(Lacks::HELPER_INVOCATIONS), &EmulateDiscard)?;
    run_if(pipeline, profile.lacks(Lacks::RECONVERGENCE), &MergeReturns)?;
    run_if(pipeline, profile.lacks(Lacks::GENERAL_SWITCHES), &SwitchAsIf)?;
    run_if(pipeline, profile.lacks(Lacks::RETURNS_FROM_LOOPS), &ReturnOutsideLoops)?;
    let lowered = lay_out_memory(pipeline, profile, host)?;
    // These come last, since every other step makes expressions and statements.
    work_around_drivers(pipeline, profile.workarounds)?;
    simplify_syntax(pipeline, profile)?;
    Ok(lowered)
}

/// Runs the safety checks that `profile` asks for, and nothing else.
pub fn make_safe(pipeline: &mut Pipeline, profile: &Profile) -> Result {
    add_checks(pipeline, profile)?;
    let range_analysis = profile.safety.range_analysis;
    run_if(pipeline, profile.safety.guard_division, &GuardDivision { range_analysis })?;
    run_if(pipeline, profile.safety.zero_workgroup_memory, &ZeroWorkgroupMemory)
}

fn run_if(pipeline: &mut Pipeline, wanted: bool, transform: &impl Transform) -> Result {
    if wanted { pipeline.run(transform).map(drop) } else { Ok(()) }
}

fn add_checks(pipeline: &mut Pipeline, profile: &Profile) -> Result {
    let Safety { clamp_indices, bound_loops, range_analysis, .. } = profile.safety;
    pipeline.run(&CheckBufferViews { clamp: clamp_indices })?;
    run_if(pipeline, profile.lacks(Lacks::SINGLE_ELEMENT_INDICES), &IndexSingleElements)?;
    if clamp_indices {
        pipeline.run(&FitBuffersToViews)?;
        let trust_runtime_arrays = profile.checks_runtime_arrays;
        let trusted = profile.checked_buffers;
        pipeline.run(&ClampIndices { range_analysis, trust_runtime_arrays, trusted })?;
        let checks = profile.texture_checks;
        run_if(pipeline, !checks.is_empty(), &CheckTextureAccesses { checks })?;
        run_if(pipeline, profile.lacks(Lacks::LANE_CHECKS), &ClampSubgroupLanes)?;
    }
    run_if(pipeline, bound_loops, &BoundLoops { range_analysis })
}

fn lower_native_features(pipeline: &mut Pipeline, profile: &Profile) -> Result {
    run_if(pipeline, profile.safety.check_ray_queries, &CheckRayQueries)?;
    pipeline.run(&LowerSubgroupMatrices { clamp: profile.safety.clamp_indices })?;
    pipeline.run(&SplitBitFunctions)
}

fn polyfill(pipeline: &mut Pipeline, profile: &Profile) -> Result {
    let (range_analysis, wanted) = (profile.safety.range_analysis, profile.workarounds);
    pipeline.run(&ExpandSwizzleAssignments)?;
    run_if(pipeline, profile.lacks(Lacks::BOOL_UPDATES), &ExpandBoolUpdates)?;
    run_if(pipeline, profile.safety.guard_division, &GuardDivision { range_analysis })?;
    pipeline.run(&MaskShifts)?;
    pipeline.run(&ClampConversions)?;
    pipeline.run(&PolyfillBuiltins {
        has_packed_dot: !profile.lacks(Lacks::PACKED_DOT),
        has_byte_packing: !profile.lacks(Lacks::BYTE_PACKING),
    })?;
    // These call builtins that a target may lack.
    run_if(pipeline, wanted.gather_cube_array_compare, &GatherCubeArrayCompare)?;
    run_if(pipeline, wanted.gather_2d_compare, &Gather2dCompare)?;
    run_if(pipeline, wanted.collapse_subgroup_min_max, &CollapseSubgroupMinMax)?;
    let mut missing = profile.missing;
    missing |= if wanted.expand_4x8_norm { Missing::NORM_4X8 } else { Missing::empty() };
    missing |= if wanted.bitwise_float_abs { Missing::SCALAR_GEOMETRY } else { Missing::empty() };
    run_if(pipeline, !missing.is_empty(), &SupplyBuiltins { missing })?;
    let may_lack_doubles =
        profile.lacks(Lacks::DOUBLE_FUNCTIONS) && pipeline.module().may_be_native;
    run_if(pipeline, may_lack_doubles, &SupplyDoubleFunctions)
}

/// Each of these may add an input for the next.
fn arrange_io(pipeline: &mut Pipeline, profile: &Profile, host: &mut HostValues) -> Result {
    let zeroes = profile.safety.zero_workgroup_memory && profile.lacks(Lacks::WORKGROUP_ZEROING);
    run_if(pipeline, zeroes, &ZeroWorkgroupMemory)?;
    let locations = profile.snorm10_10_10_2_inputs;
    run_if(pipeline, !locations.is_empty(), &DecodeSnorm10 { locations })?;
    pipeline.run(&ComputeLinearIndices)?;
    run_if(pipeline, profile.lacks(Lacks::SUBGROUP_IDS), &ComputeSubgroupIds)?;
    match profile.center_position {
        Some(location) => pipeline.run(&CenterPosition { location })?,
        None => run_if(pipeline, profile.lacks(Lacks::PIXEL_CENTERS), &CenterSamplePosition)?,
    }
    match profile.constants.depth_range {
        Some([min_offset, max_offset]) => {
            host.add(pipeline.run(&ClampFragDepth { min_offset, max_offset })?);
        }
        None => run_if(pipeline, profile.lacks(Lacks::DEPTH_CLAMP), &SaturateFragDepth)?,
    }
    let draw = host.draw_values();
    if profile.lacks(Lacks::LINKING_BY_LOCATION) {
        let arrange = ArrangeShaderIo {
            vertex_outputs: profile.vertex_outputs,
            first_vertex: draw.first_vertex,
            first_instance: draw.first_instance,
            num_workgroups: draw.num_workgroups.unwrap_or(0),
        };
        host.add(pipeline.run(&arrange)?.all());
    } else if profile.lacks.intersects(Lacks::DRAW_VALUES) {
        host.add(pipeline.run(&draw)?.all());
    }
    Ok(())
}

fn lay_out_memory(
    pipeline: &mut Pipeline,
    profile: &Profile,
    mut host: HostValues,
) -> Result<Lowered> {
    // A writer marks an index as non-uniform where the resource is used, and an atomic function
    // needs its texture's variable.
    let module = pipeline.module();
    let all_handles = profile.lacks(Lacks::HANDLE_PARAMETERS)
        || profile.workarounds.no_handle_parameters
        || module.has_binding_arrays()
        || (module.may_be_native
            && module.globals.values().any(|global| is_atomic_image(module, global)));
    let handles = SpecializeHandleParameters { only_helpers: !all_handles };
    run_if(pipeline, all_handles || profile.lacks(Lacks::RELIABLE_HANDLE_PARAMETERS), &handles)?;
    let whole_variables_only = profile.lacks(Lacks::POINTERS_TO_PARTS);
    pipeline.run(&SpecializePointerParameters { whole_variables_only })?;

    // From here on, every access to a buffer names its variable.
    let ragged_uniforms = ragged_uniforms(pipeline.module());
    pipeline.run(&DecomposeBuffers { uniforms: profile.uniforms })?;
    run_if(pipeline, profile.workarounds.decompose_workgroup, &DecomposeWorkgroupMemory)?;
    let mut buffer_offsets = Vec::new();
    let buffers = host.dynamic_buffers(pipeline.module());
    if !buffers.is_empty() {
        refuse_ranges_of_binding_arrays(pipeline.module(), &buffers)?;
        let ranges = pipeline.run(&ReadBufferRanges { buffers: &buffers })?;
        host.add(ranges.host_values);
        buffer_offsets = ranges.offsets;
    }
    if profile.lacks(Lacks::TEXTURE_COUNTS) {
        host.add(pipeline.run(&ReadTextureCounts { first_offset: host.first_free() })?);
    }
    let constants = host.pack(pipeline)?;
    run_if(pipeline, profile.lacks(Lacks::STORES_AROUND_PADDING), &PreservePadding)?;
    run_if(pipeline, !profile.copies_whole_values, &SplitBufferAccesses)?;
    run_if(pipeline, profile.lacks(Lacks::QUICK_ARRAY_COPIES), &CopyArraysByLoop)?;
    run_if(pipeline, profile.lacks(Lacks::LONG_RUNS_OF_STORES), &GroupStores)?;
    run_if(pipeline, profile.lacks(Lacks::DYNAMIC_STORES), &StoreAtFixedPlaces)?;
    let select =
        SelectComponents { only_in_initialized: !profile.lacks(Lacks::DYNAMIC_COMPONENTS) };
    let may_select = profile.lacks.intersects(Lacks::DYNAMIC_COMPONENTS | Lacks::SOUND_COPIES);
    run_if(pipeline, may_select, &select)?;
    run_if(pipeline, profile.lacks(Lacks::ORDERED_STORES), &FenceOverwrites)?;
    Ok(Lowered { constants, buffer_offsets, ragged_uniforms })
}

fn work_around_drivers(pipeline: &mut Pipeline, wanted: Workarounds) -> Result {
    run_if(pipeline, wanted.f16_saturate_as_min_max, &F16SaturateAsMinMax)?;
    run_if(pipeline, wanted.scalar_min_max_clamp, &ScalarMinMaxClamp)?;
    run_if(pipeline, wanted.bitwise_float_negation, &BitwiseFloatNegation)?;
    run_if(pipeline, wanted.bitwise_float_abs, &BitwiseFloatAbs)?;
    run_if(pipeline, wanted.broadcast_f16_as_u32, &BroadcastF16AsU32)?;
    run_if(pipeline, wanted.cube_nan_as_zero, &CubeNanAsZero)?;
    run_if(pipeline, wanted.expand_reflect, &ExpandReflect)?;
    run_if(pipeline, wanted.workgroup_store_as_exchange, &WorkgroupStoreAsExchange)?;
    run_if(pipeline, wanted.matrices_by_pointer, &MatricesByPointer)?;
    run_if(pipeline, wanted.switch_as_if, &SwitchAsIf)?;
    run_if(pipeline, wanted.no_unsigned_equals_zero, &NoUnsignedEqualsZero)
}

fn simplify_syntax(pipeline: &mut Pipeline, profile: &Profile) -> Result {
    let drops_copies = profile.lacks(Lacks::SOUND_COPIES);
    if profile.lacks(Lacks::STRUCTURED_SYNTAX) {
        // The steps below and the printer all search for calls.
        pipeline.settle_uses();
    }
    run_if(pipeline, profile.lacks(Lacks::INDEXING_OF_VALUES), &SpillIndexedValues)?;
    run_if(pipeline, drops_copies, &InitializeOnEntry)?;
    run_if(pipeline, profile.lacks(Lacks::NESTED_CALLS), &HoistNestedCalls)?;
    if profile.lacks(Lacks::STRUCTURED_SYNTAX) {
        pipeline
            .run(&SequenceExpressions { logic_is_eager: profile.lacks(Lacks::SHORT_CIRCUITS) })?;
        run_if(pipeline, drops_copies, &ProtectCopies)?;
        run_if(pipeline, profile.lacks(Lacks::GENERAL_SWITCHES), &SimplifySwitches)?;
        run_if(pipeline, profile.lacks(Lacks::SOUND_CONTINUES), &BreakForContinue)?;
        let forward = ForwardContinues { only_nested: true };
        run_if(pipeline, profile.lacks(Lacks::NESTED_CONTINUES), &forward)?;
        pipeline.run(&SimplifyLoops)?;
    }
    Ok(())
}

fn refuse_ranges_of_binding_arrays(module: &Module, buffers: &[DynamicBuffer]) -> Result {
    let has_range = |global: &&Global| {
        global.array.is_some()
            && global.space.is_host_shared()
            && buffers.iter().any(|buffer| Some(buffer.binding) == global.binding)
    };
    module.globals.values().find(has_range).map_or(Ok(()), |global| {
        let message =
            "the host cannot supply an offset or a size for each buffer of a binding array";
        Err(Diagnostic::error(global.span, message))
    })
}

fn is_atomic_image(module: &Module, global: &Global) -> bool {
    let class = module.types.as_texture(global.ty).map(|texture| texture.class);
    matches!(class, Some(TextureClass::Storage(_, Access::Atomic)))
}

fn ragged_uniforms(module: &Module) -> Vec<GlobalId> {
    let uniforms =
        module.globals.iter().filter(|(_, global)| global.space == AddressSpace::Uniform);
    let ragged = uniforms.filter(|(_, global)| !module.types.size_of(global.ty).is_multiple_of(16));
    ragged.map(|(id, _)| id).collect()
}

/// Refuses a module with no entry point, and one whose inputs and outputs are too much to spell
/// out: each input is a variable, and each `return` writes every output.
fn check_entry_points(module: &Module, language: &str) -> Result {
    if module.entry_points().next().is_none() {
        let help = format!("{language} needs a function with `@vertex`, `@fragment` or `@compute`");
        return Err(Diagnostic::error(Span::NONE, "the shader has no entry point").with_help(help));
    }
    let mut budget = Budget::for_module(module);
    for (_, function) in module.entry_points() {
        let outputs = outputs(module, function).size_hint().0;
        let is_return = |(_, stmt): &(_, &Stmt)| matches!(stmt, Stmt::Return(_));
        let returns = if outputs > 1 { function.stmts.all().filter(is_return).count() } else { 1 };
        let values = inputs(module, function).count() + outputs * returns;
        budget.spend_on(3 * values, function.span, "writing out each input and output")?;
    }
    Ok(())
}
