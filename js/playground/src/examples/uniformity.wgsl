// Sampling needs derivatives, so neighbouring pixels must all reach it.
// Move it above the `if`, or use `textureSampleLevel`.
@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var smooth_sampler: sampler;

@fragment
fn left_half(@location(0) uv: vec2f) -> @location(0) vec4f {
    if uv.x < 0.5 {
        return textureSample(image, smooth_sampler, uv);
    }
    return vec4f(0, 0, 0, 1);
}
