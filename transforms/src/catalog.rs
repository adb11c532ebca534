//! The transforms that work without options, by name.

use crate::sem::Module;
use crate::*;

/// A transform with its default options, for a command line to pick by name.
#[derive(Clone, Copy, Debug)]
pub struct NamedTransform {
    name: &'static str,
    summary: &'static str,
    apply: fn(&mut Module) -> Result,
}

impl NamedTransform {
    /// Every such transform, in the order that a target would apply them.
    pub const ALL: &[NamedTransform] = CATALOG;

    /// The transform called `name`.
    pub fn find(name: &str) -> Option<&'static NamedTransform> {
        CATALOG.iter().find(|transform| transform.name == name)
    }

    /// What it does, in a line.
    pub fn summary(&self) -> &'static str {
        self.summary
    }
}

impl Transform for NamedTransform {
    type Output = ();

    fn name(&self) -> &'static str {
        self.name
    }

    fn apply(&self, module: &mut Module) -> Result {
        (self.apply)(module)
    }
}

const fn named(
    name: &'static str,
    summary: &'static str,
    apply: fn(&mut Module) -> Result,
) -> NamedTransform {
    NamedTransform { name, summary, apply }
}

const CATALOG: &[NamedTransform] = &[
    named("remove_unused", "Keep only what the entry points reach", |module| {
        RemoveUnused::default().apply(module)
    }),
    named("substitute_overrides", "Replace overrides with their defaults", |module| {
        SubstituteOverrides { values: &Default::default() }.apply(module)
    }),
    named("fold_constants", "Evaluate operations on constants", |module| {
        FoldConstants.apply(module)
    }),
    named("remove_dead_branches", "Remove what constant conditions skip", |module| {
        RemoveDeadBranches.apply(module)
    }),
    named("sample_level_zero", "Sample level 0 outside fragment shaders", |module| {
        SampleLevelZero.apply(module)
    }),
    named("bind_literal_samplers", "Give literal samplers bindings", |module| {
        BindLiteralSamplers::new(module, None, None).normalizing_coordinates(true).apply(module)
    }),
    named("expand_external_textures", "Turn external textures into two planes", |module| {
        ExpandExternalTextures::with_free_bindings(module).apply(module).map(drop)
    }),
    named("widen_1d_textures", "Turn 1D textures into 2D textures of one row", |module| {
        Widen1dTextures.apply(module).map(drop)
    }),
    named("flip_y", "Negate the y of vertex positions", |module| FlipY.apply(module)),
    named("flatten_inputs", "Make each input a parameter of its own", |module| {
        FlattenInputs.apply(module)
    }),
    named("check_buffer_views", "Align buffer views and keep them in range", |module| {
        CheckBufferViews::default().apply(module)
    }),
    named("clamp_indices", "Keep indices in range", |module| ClampIndices::default().apply(module)),
    named("clamp_texture_accesses", "Keep texel coordinates and levels in range", |module| {
        ClampTextureAccesses.apply(module)
    }),
    named("clamp_subgroup_lanes", "Keep shuffles within the subgroup", |module| {
        ClampSubgroupLanes.apply(module)
    }),
    named("bound_loops", "Make every loop end", |module| BoundLoops::default().apply(module)),
    named("expand_swizzle_assignments", "Assign to swizzles by component", |module| {
        ExpandSwizzleAssignments.apply(module)
    }),
    named("guard_division", "Guard integer division against zero and overflow", |module| {
        GuardDivision::default().apply(module)
    }),
    named("check_ray_queries", "Skip calls that misuse a ray query", |module| {
        CheckRayQueries.apply(module)
    }),
    named("split_bit_functions", "Count the bits of 16-bit and 64-bit integers in 32", |module| {
        SplitBitFunctions.apply(module)
    }),
    named("supply_double_functions", "Work out functions of f64 by arithmetic", |module| {
        SupplyDoubleFunctions.apply(module)
    }),
    named("mask_shifts", "Take shift counts modulo the width", |module| MaskShifts.apply(module)),
    named("clamp_conversions", "Clamp floats before they become integers", |module| {
        ClampConversions.apply(module)
    }),
    named("polyfill_builtins", "Rewrite the builtin functions that targets lack", |module| {
        PolyfillBuiltins::default().apply(module)
    }),
    named("zero_workgroup_memory", "Zero workgroup variables on entry", |module| {
        ZeroWorkgroupMemory.apply(module)
    }),
    named("compute_linear_indices", "Compute the linear compute indices from ids", |module| {
        ComputeLinearIndices.apply(module)
    }),
    named("center_sample_position", "Keep position at the pixel's centre", |module| {
        CenterSamplePosition.apply(module)
    }),
    named("saturate_frag_depth", "Keep frag_depth between 0 and 1", |module| {
        SaturateFragDepth.apply(module)
    }),
    named("emulate_discard", "Run on as a helper after discard", |module| {
        EmulateDiscard.apply(module)
    }),
    named("merge_returns", "Give functions one exit, so that invocations reconverge", |module| {
        MergeReturns.apply(module)
    }),
    named("inline_pointer_lets", "Remove lets of pointers, textures and samplers", |module| {
        InlinePointerLets.apply(module)
    }),
    named("specialize_handle_parameters", "Clone functions by texture and sampler", |module| {
        SpecializeHandleParameters::default().apply(module)
    }),
    named("specialize_pointer_parameters", "Clone functions by pointer argument", |module| {
        CheckBufferViews::default().apply(module)?;
        SpecializePointerParameters { whole_variables_only: true }.apply(module)
    }),
    named("decompose_buffers", "Turn uniforms and opaque buffers into words", |module| {
        CheckBufferViews::default().apply(module)?;
        DecomposeBuffers { uniforms: Uniforms::All }.apply(module)
    }),
    named("preserve_padding", "Split stores that would cover padding", |module| {
        PreservePadding.apply(module)
    }),
    named("split_buffer_accesses", "Split struct and array accesses in buffers", |module| {
        SplitBufferAccesses.apply(module)
    }),
    named("spill_indexed_values", "Copy dynamically indexed values to variables", |module| {
        SpillIndexedValues.apply(module)
    }),
    named("compute_subgroup_ids", "Compute subgroup_id and num_subgroups", |module| {
        ComputeSubgroupIds.apply(module)
    }),
    named("arrange_shader_io", "Order and correct inputs and outputs for Direct3D", |module| {
        ArrangeShaderIo::default().apply(module).map(drop)
    }),
    named("initialize_on_entry", "Set private structs and arrays in entry points", |module| {
        InitializeOnEntry.apply(module)
    }),
    named("split_deep_expressions", "Move parts of very deep expressions into lets", |module| {
        SplitDeepExpressions.apply(module)
    }),
    named("sequence_expressions", "Make the order of evaluation explicit", |module| {
        SequenceExpressions::default().apply(module)
    }),
    named("protect_copies", "Keep DXC from dropping copies of structs and arrays", |module| {
        ProtectCopies.apply(module)
    }),
    named("simplify_loops", "Leave only the loops that C has", |module| {
        SimplifyLoops.apply(module)
    }),
    named("strip_names", "Replace the user's names", |module| StripNames.apply(module)),
];
