// Every kind of padding and resource, and names that Rust or TypeScript has another use for.
enable f16;

const COUNT = 3u;
const ratio = 0.1;
const tints = array(vec2f(0.1, -2), vec2f());

override gain = 2.0;
@id(7) override is_on: bool;

struct Option {
    in: u32,
    @align(16) box: vec2i,
}

struct Scene {
    scale: f32,
    eye: vec3f,
    count: atomic<u32>,
    basis: mat3x3f,
    @size(24) skew: mat2x2f,
    points: array<vec3f, COUNT>,
    nested: array<array<Option, 2>, 2>,
    half: vec3h,
    trail: array<vec3u>,
}

struct Odd {
    first: u32,
    second: f16,
    rest: array<f16>,
}

@group(0) @binding(0) var<storage, read_write> scene: Scene;
@group(0) @binding(1) var<storage> unused: Odd;

@compute @workgroup_size(1, 1, 1)
fn fill() {
    scene.scale = select(0, gain, is_on);
    scene.eye.z = 3;
    atomicStore(&scene.count, 4);
    scene.basis[2][1] = 5;
    scene.skew[1][0] = 6;
    scene.points[2].y = 7;
    scene.nested[1][0].box.y = -8;
    scene.half.z = 1;
    scene.trail[1].z = 9;
}

@group(1) @binding(0) var colors: texture_2d_array<f32>;
@group(1) @binding(1) var smoothly: sampler;
@group(1) @binding(2) var depths: texture_depth_cube;
@group(1) @binding(3) var sharply: sampler;
@group(1) @binding(4) var compared: sampler_comparison;
@group(1) @binding(5) var samples: texture_multisampled_2d<f32>;
@group(1) @binding(6) var image: texture_storage_2d<rgba8unorm, write>;

// Two resources at one binding, so this group has a layout for each entry point.
@group(2) @binding(0) var<uniform> shift: vec4f;
@group(2) @binding(0) var ids: texture_2d<u32>;

struct Corner {
    @location(0) position: vec3f,
    @location(1) weight: f16,
    @location(2) id: vec2u,
}

@vertex
fn place(corner: Corner, @location(3) offset: vec4f) -> @builtin(position) vec4f {
    return vec4f(corner.position, 1) + offset + shift + textureLoad(colors, vec2u(), 0, 0);
}

@fragment
fn paint() -> @location(0) vec4f {
    textureStore(image, vec2u(), textureLoad(samples, textureLoad(ids, vec2u(), 0).xy, 0));
    let depth = textureSample(depths, sharply, vec3f(1));
    let lit = textureSampleCompare(depths, compared, vec3f(1), 0.5);
    return textureSample(colors, smoothly, vec2f(), 0) * depth * lit;
}
