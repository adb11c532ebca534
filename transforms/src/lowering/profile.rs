//! What a target lacks, as plain data.

use bitflags::bitflags;

use super::ConstantsPlan;
use crate::sem::BindingPoint;
use crate::{Missing, Safety, TextureChecks, Uniforms, Workarounds};

/// A target, as [`lower`](super::lower) sees it. The default lacks nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Profile<'a> {
    /// The language's name, for messages.
    pub language: &'static str,
    /// The checks that the host wants.
    pub safety: Safety,
    /// The drivers' faults to avoid.
    pub workarounds: Workarounds,
    /// What the language, its compilers or its API lack.
    pub lacks: Lacks,
    /// The builtin functions and operators that it lacks.
    pub missing: Missing,
    /// The accesses to textures that the device does not check.
    pub texture_checks: TextureChecks,
    /// Whether the device checks indices into runtime-sized arrays.
    pub checks_runtime_arrays: bool,
    /// The storage buffers in which the device checks every index.
    pub checked_buffers: &'a [BindingPoint],
    /// The uniform buffers whose layout it cannot declare.
    pub uniforms: Uniforms,
    /// Whether a struct or array in a buffer has the type that it has elsewhere, and so is copied
    /// whole.
    pub copies_whole_values: bool,
    /// The locations of the vertex outputs to keep, where stages link by position.
    pub vertex_outputs: Option<&'a [u32]>,
    /// The vertex inputs whose format is `snorm10-10-10-2`, where the API lacks that.
    pub snorm10_10_10_2_inputs: &'a [u32],
    /// The location of a varying with which to centre `position`.
    pub center_position: Option<u32>,
    /// Where the host's values go.
    pub constants: ConstantsPlan<'a>,
}

impl Profile<'_> {
    pub(super) fn lacks(&self, what: Lacks) -> bool {
        self.lacks.contains(what)
    }
}

bitflags! {
    /// What WGSL has and a target may not. Each names the transform that makes up for it.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Lacks: u64 {
        /// A defined result for a lane outside the subgroup: `clamp_subgroup_lanes`.
        const LANE_CHECKS = 1 << 0;
        /// `dot4I8Packed` and `dot4U8Packed`: `polyfill_builtins`.
        const PACKED_DOT = 1 << 1;
        /// `pack4xI8` and its kin: `polyfill_builtins`.
        const BYTE_PACKING = 1 << 2;
        /// Workgroup memory that starts at zero: `zero_workgroup_memory`.
        const WORKGROUP_ZEROING = 1 << 3;
        /// `subgroup_id` and `num_subgroups`: `compute_subgroup_ids`.
        const SUBGROUP_IDS = 1 << 4;
        /// A `position` at the pixel's centre for each sample: `center_sample_position`.
        const PIXEL_CENTERS = 1 << 5;
        /// A defined result for a depth outside 0 to 1: `saturate_frag_depth`.
        const DEPTH_CLAMP = 1 << 6;
        /// A `vertex_index` that counts from the draw's first: `read_draw_values`.
        const FIRST_VERTEX = 1 << 7;
        /// An `instance_index` that counts from the draw's first: `read_draw_values`.
        const FIRST_INSTANCE = 1 << 8;
        /// `num_workgroups`: `read_draw_values`.
        const NUM_WORKGROUPS = 1 << 9;
        /// Stages that are matched by location: `arrange_shader_io`.
        const LINKING_BY_LOCATION = 1 << 10;
        /// A `discard` after which the invocation runs on: `emulate_discard`.
        const HELPER_INVOCATIONS = 1 << 11;
        /// Invocations that meet again after a call: `merge_returns`.
        const RECONVERGENCE = 1 << 12;
        /// Textures and samplers as parameters: `specialize_handle_parameters`.
        const HANDLE_PARAMETERS = 1 << 13;
        /// Drivers that all get those right, so Smalt's own helpers do without them.
        const RELIABLE_HANDLE_PARAMETERS = 1 << 14;
        /// A pointer argument to a member or element: `specialize_pointer_parameters`.
        const POINTERS_TO_PARTS = 1 << 15;
        /// A way to ask a buffer for its size: `read_buffer_ranges`.
        const BUFFER_SIZES = 1 << 16;
        /// A way to ask a texture for its levels and samples: `read_texture_counts`.
        const TEXTURE_COUNTS = 1 << 17;
        /// Stores of whole values that leave padding alone: `preserve_padding`.
        const STORES_AROUND_PADDING = 1 << 18;
        /// A dynamic index into an array or matrix value: `spill_indexed_values`.
        const INDEXING_OF_VALUES = 1 << 19;
        /// A compiler that survives a dynamic index into one element: `index_single_elements`.
        const SINGLE_ELEMENT_INDICES = 1 << 20;
        /// A compiler that keeps copies apart: `initialize_on_entry`, `protect_copies`, and
        /// `select_components` in what is initialized.
        const SOUND_COPIES = 1 << 21;
        /// WGSL's order of evaluation, depth of nesting and `continuing`, as every language of the
        /// C family does: `split_deep_expressions`, `sequence_expressions` and `simplify_loops`.
        const STRUCTURED_SYNTAX = 1 << 22;
        /// `&&` and `||` that skip their right side: `sequence_expressions`.
        const SHORT_CIRCUITS = 1 << 23;
        /// Builtin functions that compute in `f64`: `supply_double_functions`.
        const DOUBLE_FUNCTIONS = 1 << 24;
        /// A `continue` that can leave two `switch`es: `forward_continues`.
        const NESTED_CONTINUES = 1 << 25;
        /// A compiler that takes a long chain of `else if`: `flatten_else_chains`.
        const LONG_CHAINS = 1 << 48;
        /// Stores into any part of a value at a run-time index: `store_at_fixed_places`.
        const DYNAMIC_STORES = 1 << 49;
        /// A compiler that copies a large array in good time: `copy_arrays_by_loop`.
        const QUICK_ARRAY_COPIES = 1 << 50;
        /// A `switch` that works: `switch_as_if`, and `simplify_switches` for those that it leaves.
        const GENERAL_SWITCHES = 1 << 51;
        /// `&=` and `|=` on `bool`s: `expand_bool_updates`.
        const BOOL_UPDATES = 1 << 52;
        /// A compiler that takes a long run of stores in good time: `group_stores`.
        const LONG_RUNS_OF_STORES = 1 << 53;
        /// A compiler that keeps overlapping stores in order: `fence_overwrites`.
        const ORDERED_STORES = 1 << 54;
        /// A compiler that keeps the arguments of nested calls apart: `hoist_nested_calls`.
        const NESTED_CALLS = 1 << 55;
        /// A compiler that can return from nested loops: `return_outside_loops`.
        const RETURNS_FROM_LOOPS = 1 << 56;
        /// A compiler that follows workgroup memory past a `continue`: `break_for_continue`.
        const SOUND_CONTINUES = 1 << 57;
        /// A compiler that reads a vector at a run-time index rightly: `select_components`.
        const DYNAMIC_COMPONENTS = 1 << 58;
        /// Any of the values of a draw or dispatch.
        const DRAW_VALUES =
            Self::FIRST_VERTEX.bits() | Self::FIRST_INSTANCE.bits() | Self::NUM_WORKGROUPS.bits();
    }
}
