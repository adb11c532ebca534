requires texel_buffers;

@group(0) @binding(0) var layers: texture_2d_array<f32>;
@group(0) @binding(1) var shadow: texture_depth_cube;
@group(0) @binding(2) var samples: texture_multisampled_2d<u32>;
@group(1) @binding(0) var blend: sampler;
@group(1) @binding(1) var compare: sampler_comparison;
@group(2) @binding(3) var source: texture_storage_2d<rg16float, read>;
@group(2) @binding(5) var result: texture_storage_3d<rgba8snorm, write>;
@group(3) @binding(0) var table: texel_buffer<rgba32uint, read>;
@group(3) @binding(1) var totals: texel_buffer<r32sint, read_write>;

fn fetch(image: texture_storage_2d<rg16float, read>, at: vec2u) -> vec4f {
    return textureLoad(image, at % textureDimensions(image));
}

@fragment
fn main(@location(0) uv: vec2f, @location(1) @interpolate(flat) at: vec2u) -> @location(0) vec4f {
    var color = textureSample(layers, blend, uv, at.x, vec2(1, -1));
    color += textureGather(2, layers, blend, uv, textureNumLayers(layers) - 1);
    color *= textureSampleCompareLevel(shadow, compare, vec3f(uv, 1), 0.5);
    color += vec4f(textureLoad(samples, at, 3) + textureLoad(table, at.y));
    textureStore(result, vec3(at, 0), fetch(source, at));
    textureStore(totals, textureDimensions(totals) - 1, textureLoad(totals, 0));
    return color;
}
