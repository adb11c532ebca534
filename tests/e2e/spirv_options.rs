//! What each SPIR-V option, and each safety switch, changes in the output.

use rspirv::binary::Disassemble;
use smalt::{Options, Request, Source};

use crate::harness::{Image, Route, Test, tools};

const SOURCE: &str = "enable f16;
@group(0) @binding(0) var<uniform> turn: mat2x2f;
@group(0) @binding(1) var<storage, read_write> data: array<u32>;
@group(0) @binding(2) var image: texture_storage_1d<r32uint, read_write>;
var<workgroup> tile: array<u32, 4>;
var<workgroup> total: u32;

@vertex fn vertex() -> @builtin(position) vec4f { return turn[0].xyxy; }

@fragment fn fragment(@location(0) shade: f16) { if shade < 0 { discard; } }

@compute @workgroup_size(4) fn compute(@builtin(local_invocation_index) n: u32) {
    tile[n] += data[n] / data[0];
    workgroupBarrier();
    storageBarrier();
    while total == 7 {}
    data[n] = dot4U8Packed(tile[3 - n], 0x0101) + textureLoad(image, n).x;
}";

fn translate(source: &str, options: &str) -> Vec<u32> {
    let options: Options = serde_json::from_str(options).unwrap();
    let request = Request::new().options(&options);
    smalt::to_spirv(Source::new("shaders/a.wgsl", source), request).unwrap().code
}

fn text(words: &[u32]) -> String {
    rspirv::dr::load_words(words).unwrap().disassemble()
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn each_option_adds_or_removes_its_code_in_every_version() {
    // A section of the options, a key, and text that is there only with it or only without it.
    let cases = [
        ("spirv", "point_size", None, Some("BuiltIn PointSize")),
        ("spirv", "demote_to_helper", Some("OpDemoteToHelperInvocation"), Some("OpKill")),
        ("spirv", "native_workgroup_zeroing", Some("Workgroup %"), None),
        ("spirv", "uniform_buffer_standard_layout", Some("MatrixStride 8"), Some("ArrayStride 16")),
        ("spirv", "robust_buffer_access", None, Some("OpArrayLength")),
        ("spirv", "robust_image_access", None, Some("OpImageQuerySize")),
        ("spirv", "f16_io", Some("StorageInputOutput16"), Some("OpFConvert")),
        ("spirv", "integer_dot_product", Some("OpUDot"), Some("dot_packed")),
        ("spirv", "vulkan_memory_model", Some("NonPrivateTexel"), Some("Coherent")),
        ("safety", "clamp_indices", None, Some("UMin")),
        ("safety", "bound_loops", None, Some("fuel")),
        ("safety", "guard_division", None, Some("UMax")),
    ];
    for version in ["1.3", "1.4", "1.5", "1.6"] {
        let base = serde_json::json!({"spirv": {"version": version}, "safety": {}});
        let default = translate(SOURCE, &base.to_string());
        tools::validate_spirv(&default);
        assert_eq!(format!("1.{}", default[1] >> 8 & 0xff), version);
        for (section, key, added, removed) in cases {
            let mut options = base.clone();
            options[section][key] = (section == "spirv" && key != "point_size").into();
            let changed = translate(SOURCE, &options.to_string());
            if key == "uniform_buffer_standard_layout" {
                let arguments = ["--target-env", "vulkan1.3", "--uniform-buffer-standard-layout"];
                tools::validate_spirv_with(&changed, &arguments);
            } else {
                tools::validate_spirv(&changed);
            }
            let variables = |words| {
                text(words)
                    .lines()
                    .filter(|line| !line.contains("OpTypePointer"))
                    .collect::<Vec<_>>()
                    .join("\n")
            };
            let (default, changed) = (variables(&default), variables(&changed));
            assert!(
                added.is_none_or(|piece| changed.contains(piece) && !default.contains(piece)),
                "{key}"
            );
            assert!(
                removed.is_none_or(|piece| default.contains(piece) && !changed.contains(piece)),
                "{key}"
            );
        }
    }
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn reconvergence_is_an_execution_mode() {
    for (value, mode, stages) in [
        ("subgroup", "SubgroupUniformControlFlowKHR", 2),
        ("maximal", "MaximallyReconvergesKHR", 3),
    ] {
        let words = translate(SOURCE, &format!(r#"{{"spirv": {{"reconvergence": "{value}"}}}}"#));
        tools::validate_spirv(&words);
        assert_eq!(text(&words).matches(mode).count(), stages);
    }
}

#[test]
fn every_uniform_can_be_decomposed() {
    let source = "@group(0) @binding(0) var<uniform> m: mat4x4f;
        @vertex fn main() -> @builtin(position) vec4f { return m[0]; }";
    assert!(text(&translate(source, "{}")).contains("OpTypeMatrix"));
    assert!(
        !text(&translate(source, r#"{"spirv": {"decompose_uniforms": true}}"#))
            .contains("OpTypeMatrix")
    );
}

#[test]
fn zeroing_and_range_analysis_have_their_own_switches() {
    let count = |options, op| text(&translate(SOURCE, options)).matches(op).count();
    assert_eq!(count("{}", "OpControlBarrier"), 3);
    assert_eq!(count(r#"{"safety": {"zero_workgroup_memory": false}}"#, "OpControlBarrier"), 2);
    assert_eq!(count(r#"{"safety": {"range_analysis": false}}"#, "UMin"), count("{}", "UMin") + 2);
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn results_do_not_depend_on_the_options() {
    for options in [
        "{}",
        r#"{"spirv": {"version": "1.4"}, "strip_names": true, "entry_point_name": "go"}"#,
        r#"{"spirv": {"version": "1.6", "native_workgroup_zeroing": true}, "debug_info": true}"#,
        r#"{"spirv": {"integer_dot_product": true, "vulkan_memory_model": true}}"#,
    ] {
        let image = Image::new(wgpu::TextureFormat::R32Uint, [4, 1, 1], &[10u32, 20, 30, 40]);
        Test::new(SOURCE)
            .routes(&[Route::Spirv])
            .options(options)
            .buffer(0, 1, &[2u32, 4, 6, 0x0408])
            .texture(0, 2, image.dimension(wgpu::TextureDimension::D1))
            .dispatch([1, 1, 1], |out| assert_eq!(out.buffer::<u32>(0, 1), [16, 23, 32, 41]));
    }
}

#[test]
fn names_are_kept_unless_they_are_stripped() {
    assert!(text(&translate(SOURCE, "{}")).contains("\"tile\""));
    let stripped = text(&translate(SOURCE, r#"{"strip_names": true}"#));
    assert!(!stripped.contains("Name") && stripped.contains("\"compute\""), "{stripped}");
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn debug_information_holds_the_whole_source_and_its_lines() {
    // Longer than one instruction, with characters that a cut must not split.
    let source = format!("{SOURCE} /* {} */", "é€".repeat(120_000));
    let words = translate(&source, r#"{"debug_info": true, "spirv": {"debug_variables": false}}"#);
    tools::validate_spirv(&translate(&source, r#"{"debug_info": true}"#));
    tools::validate_spirv(&words);
    let module = rspirv::dr::load_words(&words).unwrap();
    let mut strings = module
        .debug_string_source
        .iter()
        .map(|line| line.operands.last().unwrap().unwrap_literal_string());
    assert_eq!(strings.next(), Some("shaders/a.wgsl"));
    assert!(strings.collect::<String>() == source);

    let text = text(&words);
    let before_barrier = &text[..text.rfind("OpControlBarrier").unwrap()];
    let line = before_barrier.lines().rfind(|line| line.contains("OpLine")).unwrap();
    assert!(line.ends_with(" 15 5"), "{line}");
    assert!(!self::text(&translate(SOURCE, "{}")).contains("OpLine"));
}

#[test]
fn an_instruction_that_is_too_long_is_an_error() {
    let source = format!("@fragment fn {}() {{}}", "f".repeat(300_000));
    let error = smalt::to_spirv(source.as_str(), Request::new()).unwrap_err();
    assert!(error.to_string().contains("65535 words"));
}
