fn ycbcr_sample(
    image: texture_2d<f32>,
    fixed_sampler: sampler,
    params: ExternalParams,
    coords: vec2f,
) -> vec4f {
    let uv = params.sample_transform * vec3(coords, 1);
    let inside = clamp(uv, params.plane0_min, params.plane0_max);
    let ycbcr = textureSampleLevel(image, fixed_sampler, inside, 0).rgb;
    return external_convert(vec4(vec4(ycbcr, 1) * params.yuv_to_rgb, 1), params);
}
