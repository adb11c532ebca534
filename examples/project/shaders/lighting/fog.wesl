struct Fog {
    color: vec3f,
    density: f32,
}

@group(0) @binding(2) var<uniform> fog: Fog;

fn apply(color: vec3f, distance: f32) -> vec3f {
    return mix(fog.color, color, exp(-fog.density * distance));
}
