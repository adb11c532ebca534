import package::camera::camera;
import package::lighting::{fog, lights::shade};

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
}

struct Varyings {
    @builtin(position) clip_position: vec4f,
    @location(0) normal: vec3f,
    @if(FOG) @location(1) distance: f32,
}

override exposure = 1.0;

@vertex
fn vertex(input: Vertex) -> Varyings {
    var output: Varyings;
    output.clip_position = camera.clip_from_world * vec4f(input.position, 1);
    output.normal = input.normal;
    @if(FOG) output.distance = distance(camera.position, input.position);
    return output;
}

@fragment
fn fragment(input: Varyings) -> @location(0) vec4f {
    var color = shade(normalize(input.normal));
    @if(FOG) color = fog::apply(color, input.distance);
    return vec4f(color * exposure, 1);
}
