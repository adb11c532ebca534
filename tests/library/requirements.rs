//! What each output says that it needs.

use serde_json::{Value, json};
use smalt::{Module, Request, Target};

use crate::{has, hlsl_of, lacks, options, spirv_of, translate};

fn needs(source: &str, target: Target, options: &str) -> Value {
    json!(translate(source, target, options).unwrap().requirements)
}

#[test]
fn vulkan_features_that_no_capability_shows() {
    let gather = "@group(0) @binding(0) var image: texture_2d<f32>; @group(0) @binding(1) var s: sampler;
        @fragment fn main() -> @location(0) vec4f { return textureGather(0, image, s, vec2f(), vec2(1)); }";
    for (source, feature) in [
        (gather, "shaderImageGatherExtended"),
        (
            "enable f16; enable subgroups; @fragment fn main() { _ = subgroupAdd(1h); }",
            "shaderSubgroupExtendedTypes",
        ),
        (
            "@group(0) @binding(0) var<storage, read_write> n: u32; @fragment fn main() { n = 1; }",
            "fragmentStoresAndAtomics",
        ),
        ("@fragment fn main(@builtin(sample_index) n: u32) {}", "sampleRateShading"),
    ] {
        has!(needs(source, Target::Spirv, "{}")["features"], feature);
    }
    assert_eq!(needs("@fragment fn main() {}", Target::Spirv, "{}")["features"], json!([]));
}

#[test]
fn vulkan_pipeline_state() {
    let bgra = "@group(1) @binding(2) var image: texture_storage_2d<bgra8unorm, write>;
        @compute @workgroup_size(1) fn main() { textureStore(image, vec2u(), vec4f()); }";
    for (source, need) in [
        (
            "enable subgroups; enable subgroup_size_control; @compute @workgroup_size(32) @subgroup_size(32) fn main() {}",
            json!({"need": "subgroup_size", "entry_point": "main", "size": 32}),
        ),
        (
            "enable subgroups; @fragment fn main(@builtin(subgroup_size) n: u32) {}",
            json!({"need": "varying_subgroup_size", "entry_point": "main"}),
        ),
        (
            "@fragment fn main() -> @builtin(frag_depth) f32 { return 2; }",
            json!({"need": "depth_clamp"}),
        ),
        (
            bgra,
            json!({"need": "view_format", "texture": {"group": 1, "binding": 2}, "format": "rgba8unorm"}),
        ),
    ] {
        assert_eq!(needs(source, Target::Spirv, "{}")["pipeline"], json!([need]));
    }
}

#[test]
fn a_texture_that_may_be_read_needs_reading_without_a_format() {
    let source = "@group(0) @binding(0) var image: texture_storage_2d<r32uint, read_write>;
        @compute @workgroup_size(1) fn main() { textureStore(image, vec2u(), vec4u()); }";
    let json = r#"{"spirv": {"storage_image_format": "unknown"}}"#;
    has!(needs(source, Target::Spirv, json)["features"], "shaderStorageImageReadWithoutFormat");
}

#[test]
fn a_capability_that_the_host_leaves_out_is_an_error() {
    let source = "@fragment fn main(@builtin(sample_index) n: u32) {}";
    let with = |names| {
        translate(source, Target::Spirv, &json!({"spirv": {"capabilities": names}}).to_string())
    };
    assert!(with(json!(["SampleRateShading", "Tessellation"])).is_ok());
    has!(with(json!(["Geometry"])).unwrap_err(), "`SampleRateShading`");
}

#[test]
fn specialization_constants_are_listed_with_their_numbers() {
    let source = "override unused = 1; @id(0) override on: bool; override gain = 2.0; override twice = gain * 2;
        @fragment fn main() -> @location(0) f32 { return select(0, twice, on); }";
    let json = r#"{"spirv": {"specialization_constants": true}}"#;
    assert_eq!(
        needs(source, Target::Spirv, json)["specialization_constants"],
        json!([
            {"name": "on", "id": 0, "type": "bool", "is_required": true},
            {"name": "gain", "id": 2, "type": "f32", "is_required": false},
        ])
    );
    has!(spirv_of(source, json), "OpSpecConstantFalse", "SpecId 2");
}

#[test]
fn only_some_typed_loads_need_a_feature_of_direct3d() {
    let loading = |format| {
        format!(
            "@group(0) @binding(0) var image: texture_storage_2d<{format}, read_write>;
            @fragment fn main() -> @location(0) vec4f {{ return textureLoad(image, vec2u()); }}"
        )
    };
    has!(hlsl_of(&loading("r32float"), "{}"), "RWTexture2D<float> ");
    lacks!(needs(&loading("r32float"), Target::Hlsl, "{}"), "TypedUAV");
    has!(needs(&loading("rgba32float"), Target::Hlsl, "{}"), "TypedUAVLoadAdditionalFormats");
}

#[test]
fn hlsl_starts_with_what_it_needs() {
    let source = "@vertex fn min(@builtin(vertex_index) n: u32) -> @builtin(position) vec4f {
        var sum = 0.0;
        for (var i = 0u; i < n; i++) { sum += 1; }
        return vec4(sum);
    }";
    let text = hlsl_of(source, "{}");
    let comment: String = text.lines().take_while(|line| line.starts_with("//")).collect();
    has!(comment, "shader model 6.0", "-Gis", "structurize-loop-exits-for-unroll");
    has!(comment, "bytes of constants", "`min` is named `min_1`");
}

#[test]
fn reflection_shows_what_the_output_declares() {
    let source =
        "struct Out { @builtin(position) p: vec4f, @location(0) a: f32, @location(1) b: f32 }
        @vertex fn main() -> Out { return Out(); }";
    let output = translate(source, Target::Hlsl, r#"{"hlsl": {"vertex_outputs": [1]}}"#).unwrap();
    let outputs = &output.reflection.unwrap().entry_points[0].outputs;
    assert_eq!(outputs.iter().map(|output| output.location).collect::<Vec<_>>(), [1]);

    let source = "@fragment fn main() -> @builtin(frag_depth) f32 { return 2; }";
    let json = r#"{"spirv": {"clamp_frag_depth": {"min": 0, "max": 8}}}"#;
    let reflection = translate(source, Target::Spirv, json).unwrap().reflection.unwrap();
    assert_eq!(reflection.entry_points[0].immediates.as_ref().unwrap().slots, [0, 2]);
}

#[test]
fn checking_a_pipeline_refuses_what_every_translation_would() {
    let module = Module::new(
        "enable smalt_literal_samplers;
        @group(0) @binding(0) var image: texture_2d<f32>;
        @sampler_state(unnormalized, repeat, nearest) var s: sampler;
        @fragment fn main() -> @location(0) vec4f { return textureSampleLevel(image, s, vec2f(), 0); }",
    );
    let module = module.unwrap();
    let refusal = module.check_pipeline(Request::new().entry_point("main")).unwrap_err();
    assert_eq!(refusal.to_string(), module.to_spirv(Request::new()).unwrap_err().to_string());
}

#[test]
fn an_option_that_matches_nothing_is_reported() {
    let module = Module::new("@fragment fn main() {}").unwrap();
    let json =
        r#"{"hlsl": {"dynamic_buffers": [{"binding": {"group": 0, "binding": 9}, "offset": 0}]}}"#;
    has!(module.unmatched_options(&options(json)), "`hlsl.dynamic_buffers` names");
}

#[test]
fn two_moves_of_one_binding_are_an_error() {
    let to = |binding| json!({"from": {"group": 0, "binding": 0}, "to": {"group": 0, "binding": binding}});
    let json = json!({"bindings": [to(1), to(2)]}).to_string();
    has!(translate("@fragment fn main() {}", Target::Spirv, &json).unwrap_err(), "both to");
}
