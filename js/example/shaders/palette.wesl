fn blue(level: f32) -> vec3f {
    return mix(vec3f(0, 0.2, 0.6), vec3f(0.8, 0.9, 1), level);
}
