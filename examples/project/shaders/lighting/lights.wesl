struct Light {
    direction: vec3f,
    color: vec3f,
}

@group(0) @binding(1) var<uniform> lights: array<Light, constants::MAX_LIGHTS>;

fn shade(normal: vec3f) -> vec3f {
    var total = vec3f();
    for (var index = 0; index < constants::MAX_LIGHTS; index++) {
        total += lights[index].color * saturate(dot(normal, -lights[index].direction));
    }
    return total;
}
