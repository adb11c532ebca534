//! The options that follow from a pipeline's state.

use smalt_transforms::VertexFormat;
use smalt_transforms::kit::{inputs, outputs};

use super::{DepthRange, Entry, State, Topology};
use crate::Options;
use crate::sem::{AddressSpace, BuiltinValue, Sampling};
use crate::spirv::DepthRangeOffsets;

/// The locations between stages that every WebGPU device has.
const VARYINGS: u32 = 16;

/// Sets what the state decides, for every target. Both stages get the same.
pub(super) fn settle(options: &mut Options, state: &State, vertex: Entry, fragment: Option<Entry>) {
    let draws_points = state.topology == Topology::PointList;
    options.spirv.point_size = draws_points;
    options.msl.point_size = draws_points;
    options.glsl.point_size = draws_points;

    let is_multisampled = state.sample_count > 1;
    options.hlsl.multisampled = is_multisampled;
    options.msl.fixed_sample_mask = Some(state.sample_mask).filter(|&mask| mask != u32::MAX);
    let needs_center = is_multisampled && fragment.is_some_and(reads_position_of_samples);
    options.spirv.center_position = needs_center.then(|| free_location(vertex, options)).flatten();

    let attributes = state.vertex_buffers.iter().flat_map(|buffer| &buffer.attributes);
    options.hlsl.snorm10_10_10_2_inputs = attributes
        .filter(|attribute| attribute.format == VertexFormat::Snorm10_10_10_2)
        .map(|attribute| attribute.shader_location)
        .collect();
    options.msl.vertex_pulling = Some(state.vertex_buffers.clone());
    options.hlsl.vertex_outputs = fragment.is_none().then(Vec::new);

    if state.depth_range == DepthRange::Any && fragment.is_some_and(writes_depth) {
        let min =
            [Some(vertex), fragment].into_iter().flatten().map(immediate_bytes).fold(0, u32::max);
        options
            .spirv
            .clamp_frag_depth
            .get_or_insert(DepthRangeOffsets { min, max: min.saturating_add(4) });
        let min = options
            .msl
            .buffer_sizes
            .iter()
            .map(|size| size.offset.saturating_add(4))
            .fold(0, u32::max);
        options.msl.depth_range_offsets.get_or_insert([min, min.saturating_add(4)]);
    }
}

fn reads_position_of_samples(fragment: Entry) -> bool {
    let mut attributes = inputs(fragment.module, fragment.function).map(|(.., io)| io);
    let runs_for_each_sample = attributes.any(|io| {
        io.builtin == Some(BuiltinValue::SampleIndex)
            || io.interpolation.is_some_and(|given| given.sampling == Some(Sampling::Sample))
    });
    runs_for_each_sample
        && inputs(fragment.module, fragment.function)
            .any(|(.., io)| io.builtin == Some(BuiltinValue::Position))
}

/// With none free, the shader finds the centre from derivatives.
fn free_location(vertex: Entry, options: &Options) -> Option<u32> {
    let converted = [BuiltinValue::Position, BuiltinValue::FrontFacing, BuiltinValue::PointCoord];
    let taken: Vec<_> = (outputs(vertex.module, vertex.function)
        .filter_map(|(.., io)| io.location))
    .chain(
        converted.into_iter().filter_map(|value| options.builtins_to_varyings.location_of(value)),
    )
    .collect();
    // Clip distances count against the same limit.
    (0..VARYINGS - 2).find(|location| !taken.contains(location))
}

fn writes_depth(fragment: Entry) -> bool {
    outputs(fragment.module, fragment.function)
        .any(|(.., io)| io.builtin == Some(BuiltinValue::FragDepth))
}

/// The room that the immediate data of a stage's module takes, in whole words.
fn immediate_bytes(Entry { module, .. }: Entry) -> u32 {
    let immediates =
        module.globals.values().filter(|global| global.space == AddressSpace::Immediate);
    immediates
        .map(|global| module.types.size_of(global.ty).saturating_add(3) & !3)
        .fold(0, u32::max)
}
