fn external_gamma(color: vec3f, curve: ExternalTransfer) -> vec3f {
    let magnitude = abs(color);
    let toe = curve.c * magnitude + curve.f;
    let power = pow(curve.a * magnitude + curve.b, vec3(curve.g)) + curve.e;
    return sign(color) * select(power, toe, magnitude < vec3(curve.d));
}

fn external_to_linear(color: vec3f, curve: ExternalTransfer) -> vec3f {
    const hlg = 1;
    const pq = 2;
    if curve.mode == hlg {
        let low = color * color / curve.e;
        let high = (curve.b + exp((color - curve.c) / curve.a)) / curve.f;
        return select(high, low, color <= vec3(curve.d));
    }
    if curve.mode == pq {
        let q = pow(saturate(color), vec3(1 / curve.b));
        return pow(max(q - curve.c, vec3(0)) / (curve.d - curve.e * q), vec3(1 / curve.a));
    }
    return external_gamma(color, curve);
}

fn external_convert(color: vec4f, params: ExternalParams) -> vec4f {
    if params.only_yuv_to_rgb != 0 {
        return color;
    }
    var light = external_to_linear(color.rgb, params.source_transfer);
    if params.ootf.w != 0 {
        let luminance = dot(params.ootf.xyz, light);
        // `pow` is undefined at zero.
        let gain = sign(luminance) * pow(abs(luminance), params.ootf.w);
        light *= select(gain, 0, luminance == 0);
    }
    return vec4(external_gamma(params.gamut * light, params.destination_transfer), color.a);
}
