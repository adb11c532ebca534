fn external_load(
    plane0: texture_2d<f32>,
    plane1: texture_2d<f32>,
    params: ExternalParams,
    coords: vec2u,
) -> vec4f {
    let texel = round(params.load_transform * vec3(vec2f(min(coords, params.last_texel)), 1));
    var color = textureLoad(plane0, vec2u(texel), 0);
    if params.plane_count != 1 {
        let chroma = textureLoad(plane1, vec2u(texel * params.plane1_scale), 0).rg;
        color = vec4(vec4(color.r, chroma, 1) * params.yuv_to_rgb, 1);
    }
    return external_convert(color, params);
}
