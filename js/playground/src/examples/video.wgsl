// A video frame is two planes of YUV. Transforms shows the texture
// become those two, and a buffer that says how to convert them.
@group(0) @binding(0) var video: texture_external;
@group(0) @binding(1) var smooth_sampler: sampler;

@fragment
fn show(@location(0) uv: vec2f) -> @location(0) vec4f {
    return textureSampleBaseClampToEdge(video, smooth_sampler, uv);
}
