enable wgpu_per_vertex;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) id: u32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Corner {
    return Corner(vec4(f32(index & 1) * 4 - 1, f32(index & 2) * 2 - 1, 0, 1), index + 1);
}

@fragment
fn fragment(
    @builtin(barycentric) weights: vec3f,
    @location(0) @interpolate(per_vertex) ids: array<u32, 3>,
) -> @location(0) vec4f {
    return vec4(weights, f32(ids[0] * 100 + ids[1] * 10 + ids[2]));
}
