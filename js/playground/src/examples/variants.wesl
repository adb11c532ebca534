// WESL's conditions choose a variant. Change DITHER in the options below.
@if(DITHER)
fn noise(pixel: vec2f) -> f32 {
    return fract(sin(dot(pixel, vec2f(12.9898, 78.233))) * 43758.5453) - 0.5;
}

@fragment
fn sky(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    var color = mix(vec3f(0, 0.2, 0.6), vec3f(0.7, 0.8, 1), pixel.y / 1080);
    @if(DITHER) color += noise(pixel.xy) / 255;
    return vec4f(color, 1);
}
