fn external_sample(
    plane0: texture_2d<f32>,
    plane1: texture_2d<f32>,
    params: ExternalParams,
    filtering: sampler,
    coords: vec2f,
) -> vec4f {
    let uv = params.sample_transform * vec3(coords, 1);
    let uv0 = clamp(uv, params.plane0_min, params.plane0_max);
    var color = textureSampleLevel(plane0, filtering, uv0, 0);
    if params.plane_count != 1 {
        let uv1 = clamp(uv, params.plane1_min, params.plane1_max);
        let chroma = textureSampleLevel(plane1, filtering, uv1, 0).rg;
        color = vec4(vec4(color.r, chroma, 1) * params.yuv_to_rgb, 1);
    }
    return external_convert(color, params);
}
