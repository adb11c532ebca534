// Reflection shows where these structs have padding.
struct Light {
    position: vec3f,
    color: vec3f,
    range: f32,
}

struct Scene {
    ambient: f32,
    normal_matrix: mat3x3f,
    light_count: u32,
    fog: vec2f,
}

@group(0) @binding(0) var<uniform> scene: Scene;
@group(0) @binding(1) var<storage> lights: array<Light>;

@fragment
fn shade(@location(0) place: vec3f, @location(1) normal: vec3f) -> @location(0) vec4f {
    let facing = normalize(scene.normal_matrix * normal);
    var color = vec3f(scene.ambient);
    for (var index = 0u; index < scene.light_count; index++) {
        let light = lights[index];
        let ray = light.position - place;
        let falloff = saturate(1 - length(ray) / light.range);
        color += light.color * falloff * max(dot(facing, normalize(ray)), 0);
    }
    let fog = smoothstep(scene.fog.x, scene.fog.y, length(place));
    return vec4f(mix(color, vec3f(0.5), fog), 1);
}
