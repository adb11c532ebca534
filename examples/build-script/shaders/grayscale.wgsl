@group(0) @binding(0) var input: texture_2d<f32>;
@group(0) @binding(1) var output: texture_storage_2d<rgba8unorm, write>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let color = textureLoad(input, id.xy, 0);
    let luma = dot(color.rgb, vec3f(0.2126, 0.7152, 0.0722));
    textureStore(output, id.xy, vec4f(vec3f(luma), color.a));
}
