struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) color: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    const corners = array(vec2f(0, 0.8), vec2f(-0.8, -0.8), vec2f(0.8, -0.8));
    const colors = array(vec3f(1, 0, 0), vec3f(0, 1, 0), vec3f(0, 0, 1));
    return Varyings(vec4f(corners[index], 0, 1), colors[index]);
}

@fragment
fn fragment(varyings: Varyings) -> @location(0) vec4f {
    return vec4f(varyings.color, 1);
}
