@group(0) @binding(0) var<storage, read_write> runs: atomic<u32>;

// The left half lies beyond what the depth test lets pass.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    let corner = vec2(f32(index & 1) * 4 - 1, f32(index & 2) * 2 - 1);
    return vec4(corner, 1 - corner.x / 4, 1);
}

@fragment @early_depth_test(force)
fn fragment(@builtin(view_index) view: u32) -> @location(0) vec4f {
    atomicAdd(&runs, 1 + view);
    discard;
    return vec4(1.0);
}
