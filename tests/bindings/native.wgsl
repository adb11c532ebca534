enable wgpu_binding_array, wgpu_f64, wgpu_int16, wgpu_ray_query;

const BIG = 1lu << 60;

struct Wide {
    tag: u16,
    totals: vec3<i64>,
    turn: mat2x2<f64>,
    count: atomic<u64>,
}

@group(0) @binding(0) var<storage, read_write> wide: Wide;
@group(0) @binding(1) var images: binding_array<texture_2d<f32>, 4>;
@group(0) @binding(2) var counts: texture_storage_2d<r64uint, atomic>;
@group(0) @binding(3) var scene: acceleration_structure;

@compute @workgroup_size(1)
fn main() {
    _ = scene;
    _ = textureDimensions(images[wide.tag]);
    textureAtomicMax(counts, vec2(0), BIG);
}
