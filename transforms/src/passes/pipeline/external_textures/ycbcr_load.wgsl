fn ycbcr_load(
    image: texture_2d<f32>,
    fixed_sampler: sampler,
    params: ExternalParams,
    coords: vec2u,
) -> vec4f {
    let texel = round(params.load_transform * vec3(vec2f(min(coords, params.last_texel)), 1));
    // Vulkan cannot fetch from such an image, so this samples the texel's centre.
    let center = (texel + 0.5) / vec2f(textureDimensions(image));
    let ycbcr = textureSampleLevel(image, fixed_sampler, center, 0).rgb;
    return external_convert(vec4(vec4(ycbcr, 1) * params.yuv_to_rgb, 1), params);
}
