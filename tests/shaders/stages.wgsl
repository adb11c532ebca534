enable clip_distances;
enable dual_source_blending;

struct Outputs {
    @builtin(position) @invariant position: vec4f,
    @builtin(clip_distances) clip: array<f32, 6>,
    @location(4) @interpolate(flat) id: u32,
    @location(1) @interpolate(linear, sample) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(2) corner: vec2f) -> Outputs {
    var outputs: Outputs;
    outputs.position = vec4f(corner, 0, 1);
    outputs.id = index;
    return outputs;
}

struct Colors {
    @location(0) @blend_src(0) color: vec4f,
    @location(0) @blend_src(1) weight: vec4f,
    @builtin(frag_depth, greater) depth: f32,
}

@fragment
fn fragment(
    @builtin(front_facing) is_front: bool,
    @builtin(position) position: vec4f,
    @location(4) @interpolate(flat) id: u32,
    @location(1) @interpolate(linear, sample) uv: vec2f,
) -> Colors {
    return Colors(vec4f(uv, f32(id), position.w), vec4f(f32(is_front)), 1);
}
