enable wgpu_binding_array;

@group(0) @binding(0) var<storage, read_write> out: array<vec4f>;
@group(1) @binding(0) var textures: binding_array<texture_2d<f32>, 3>;
@group(2) @binding(0) var samplers: binding_array<sampler, 2>;
@group(3) @binding(0) var targets: binding_array<texture_storage_2d<r32float, write>>;

fn beyond_the_edge(image: texture_2d<f32>, how: sampler) -> f32 {
    return textureSampleLevel(image, how, vec2(1.25, 0.5), 0).r;
}

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) index: u32) {
    out[index] = vec4(
        textureLoad(textures[index], vec2(0), 0).r,
        beyond_the_edge(textures[index], samplers[index % 2]),
        beyond_the_edge(textures[1], samplers[0]),
        f32(textureDimensions(textures[i32(index) - 1]).y),
    );
    if index < 2 {
        textureStore(targets[index], vec2(0), vec4(f32(index + 7)));
    }
}
