//! What SPIR-V must look like for Vulkan's rules and for drivers, where lavapipe forgives all.

use smalt::Target;

use crate::{has, lacks, spirv_of, translate};

fn compute(declarations: &str, body: &str) -> String {
    format!(
        "{declarations}
        @group(0) @binding(0) var<storage, read_write> out: array<i32, 8>;
        @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) n: u32) {{ {body} }}"
    )
}

#[test]
fn signed_arithmetic_is_done_unsigned() {
    let source = compute("", "out[0] = abs(out[1]); out[2] = -out[3];");
    lacks!(spirv_of(&source, "{}"), "SAbs", "OpSNegate");
    let source = compute("", "out[0] = out[1] + 1;");
    has!(spirv_of(&source, "{}"), "OpBitcast");
    lacks!(spirv_of(&source, r#"{"workarounds": {"unsigned_arithmetic": false}}"#), "OpBitcast");
}

#[test]
fn a_uniform_vector_is_loaded_whole() {
    let source = compute("@group(0) @binding(1) var<uniform> u: vec4i;", "out[0] = u.y;");
    has!(spirv_of(&source, "{}"), "OpCompositeExtract");
    let by_component = r#"{"workarounds": {"whole_uniform_vectors": false}}"#;
    lacks!(spirv_of(&source, by_component), "OpCompositeExtract");
}

#[test]
fn a_uniform_matrix_of_three_rows_is_read_as_words() {
    let source = compute("@group(0) @binding(1) var<uniform> m: mat3x3f;", "out[0] = i32(m[n].x);");
    lacks!(spirv_of(&source, "{}"), "MatrixStride");
}

#[test]
fn an_input_and_an_output_do_not_share_a_name() {
    let source = "struct Out { @location(0) color: vec4f }
        @fragment fn main(@location(0) color: vec4f) -> Out { return Out(color); }";
    let text = spirv_of(source, "{}");
    let names =
        text.lines().filter(|line| line.starts_with("OpName") && line.ends_with("\"color\""));
    assert_eq!(names.count(), 1, "{text}");
}

#[test]
fn our_helpers_take_no_textures() {
    let source = "@group(0) @binding(0) var video: texture_external;
        @group(0) @binding(1) var linear: sampler;
        @fragment fn main() -> @location(0) vec4f { return textureSampleBaseClampToEdge(video, linear, vec2f()); }";
    let text = spirv_of(source, "{}");
    let id_of = |op: &str| {
        let line = text.lines().find(|line| line.contains(op)).unwrap();
        format!("OpFunctionParameter  {}\n", line.split(' ').next().unwrap())
    };
    has!(text, "OpFunctionParameter  %");
    lacks!(text, &id_of("OpTypeImage"), &id_of("OpTypeSampler"), &id_of("OpTypeStruct"));
}

#[test]
fn a_shuffle_stays_in_the_subgroup() {
    let shuffle = compute("enable subgroups;", "out[0] = subgroupShuffle(out[1], out[2]);");
    has!(spirv_of(&shuffle, "{}"), "SubgroupSize");
    lacks!(spirv_of(&shuffle, r#"{"safety": {"clamp_indices": false}}"#), "SubgroupSize");
    let relative = compute("enable subgroups;", "out[0] = subgroupShuffleUp(out[1], 1);");
    has!(spirv_of(&relative, "{}"), "OpSelect");
}

#[test]
fn integers_in_a_buffer_never_travel_as_halves() {
    let source = "enable f16; @group(0) @binding(0) var<storage, read_write> bytes: buffer;
        @compute @workgroup_size(1) fn main(@builtin(local_invocation_index) n: u32) {
            *bufferView<f16>(&bytes, 0) = 1h;
            *bufferView<u32>(&bytes, 4) = n;
        }";
    has!(spirv_of(source, "{}"), "ArrayStride 4");
    lacks!(spirv_of(source, "{}"), "ArrayStride 2");
}

#[test]
fn a_texel_buffer_is_checked_as_a_buffer() {
    let source = compute(
        "requires texel_buffers; @group(0) @binding(1) var texels: texel_buffer<r32uint, read_write>;",
        "textureStore(texels, n, textureLoad(texels, n + 1));",
    );
    let checks = |json| spirv_of(&source, json).matches("OpImageQuerySize").count();
    assert_eq!(checks("{}"), 2);
    assert_eq!(checks(r#"{"spirv": {"robust_image_access": true}}"#), 2);
    assert_eq!(checks(r#"{"spirv": {"robust_buffer_access": true}}"#), 0);
}

#[test]
fn push_constants_are_loaded_before_they_are_indexed() {
    let source = compute("var<immediate> rows: mat4x4f;", "out[0] = i32(rows[n].x);");
    let text = spirv_of(&source, "{}");
    let pointers = text.lines().filter(|line| line.contains("OpTypePointer PushConstant"));
    // One is to the block, and one to the whole matrix.
    assert_eq!(pointers.count(), 2, "{text}");
}

#[test]
fn a_float_clamp_is_defined_for_crossed_bounds() {
    let source = compute("", "out[0] = i32(clamp(f32(out[1]), f32(out[2]), f32(out[3])) > 0);");
    lacks!(spirv_of(&source, "{}"), "NClamp");
}

#[test]
fn the_varying_for_position_is_read_at_the_centre() {
    let source = "@fragment fn main(@builtin(position) p: vec4f, @builtin(sample_index) s: u32)
        -> @location(0) vec4f { return p; }";
    let json = r#"{"spirv": {"center_position": 3}}"#;
    has!(spirv_of(source, json), "InterpolateAtOffset");
    let reflection = translate(source, Target::Spirv, json).unwrap().reflection.unwrap();
    assert_eq!(reflection.entry_points[0].inputs[0].location, 3);
}

#[test]
fn the_push_constants_span_the_hosts_range() {
    let source = compute("var<immediate> scale: i32;", "out[0] = scale;");
    let size = |json| {
        translate(&source, Target::Spirv, json).unwrap().requirements.constants.unwrap().size
    };
    assert_eq!((size("{}"), size(r#"{"spirv": {"immediate_size": 64}}"#)), (4, 64));
}

#[test]
fn only_an_image_that_is_always_used_as_f16_is_relaxed() {
    let marks = |body: &str, json| {
        let source = format!(
            "enable f16; @group(0) @binding(0) var image: texture_2d<f32>;
            @fragment fn main() -> @location(0) vec4h {{
                let color = vec3h(textureLoad(image, textureDimensions(image) / 2, 0).rgb);
                {body}
                return vec4(color, 1);
            }}"
        );
        spirv_of(&source, json).matches("RelaxedPrecision").count()
    };
    assert_eq!(marks("", "{}"), 2);
    assert_eq!(marks("", r#"{"spirv": {"relax_f16_images": false}}"#), 0);
    assert_eq!(marks("if textureLoad(image, vec2u(), 0).a > 0.5 { discard; }", "{}"), 0);
}

#[test]
fn a_device_brings_its_workarounds() {
    let source = compute("", "switch out[0] { case 1, 9000 { out[1] = 1; } default {} }");
    let on = |vendor| spirv_of(&source, &format!(r#"{{"device": {{"vendor": "{vendor}"}}}}"#));
    has!(on("imagination"), "OpIEqual");
    lacks!(on("nvidia"), "OpIEqual");
}

#[test]
fn a_size_cannot_be_a_specialization_constant() {
    let json = r#"{"spirv": {"specialization_constants": true}}"#;
    let error = |source: &str| translate(source, Target::Spirv, json).unwrap_err();
    has!(
        error("override n = 4; @compute @workgroup_size(n * 2) fn main() {}"),
        "`n` decides a size"
    );
    let array = "override n = 4; var<workgroup> tile: array<i32, n>;";
    has!(error(&compute(array, "out[0] = tile[0];")), "`n` decides a size");
    let derived = "override a = 1; @id(7) override b = a + 1;";
    has!(error(&compute(derived, "out[0] = b;")), "depends on `a`");
}
