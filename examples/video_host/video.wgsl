@group(0) @binding(0) var video: texture_external;
@group(0) @binding(4) var smooth_sampler: sampler;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

// One triangle that covers the target.
@vertex
fn cover(@builtin(vertex_index) index: u32) -> Varyings {
    let uv = vec2f(vec2(index & 1, index >> 1)) * 2;
    return Varyings(vec4f(uv.x * 2 - 1, 1 - uv.y * 2, 0, 1), uv);
}

@fragment
fn show(varyings: Varyings) -> @location(0) vec4f {
    return textureSampleBaseClampToEdge(video, smooth_sampler, varyings.uv);
}
