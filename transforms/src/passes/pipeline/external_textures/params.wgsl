struct ExternalTransfer {
    mode: u32,
    a: f32,
    b: f32,
    c: f32,
    d: f32,
    e: f32,
    f: f32,
    g: f32,
}

struct ExternalParams {
    plane_count: u32,
    only_yuv_to_rgb: u32,
    yuv_to_rgb: mat3x4f,
    source_transfer: ExternalTransfer,
    destination_transfer: ExternalTransfer,
    gamut: mat3x3f,
    sample_transform: mat3x2f,
    load_transform: mat3x2f,
    plane0_min: vec2f,
    plane0_max: vec2f,
    plane1_min: vec2f,
    plane1_max: vec2f,
    last_texel: vec2u,
    plane1_scale: vec2f,
    ootf: vec4f,
}
