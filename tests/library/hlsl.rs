//! The HLSL writer. `tests/e2e/hlsl.rs` gives the same shaders to DXC.

use smalt::hlsl::Hlsl;
use smalt::{BindingPoint, Request, Source};

use crate::{options, test_shaders};

fn translate<'a>(source: impl Into<Source<'a>>, json: &str) -> Result<Hlsl, smalt::Error> {
    Ok(smalt::to_hlsl(source, Request::new().options(&options(json)))?.code)
}

#[test]
fn snapshots() {
    for (name, source) in test_shaders() {
        insta::assert_snapshot!(name, translate(&source, "{}").unwrap().text);
    }
}

#[test]
fn the_shader_model_is_the_least_that_will_do() {
    for (source, model, uses_16bit_types) in [
        ("enable f16; @fragment fn main() {}", "6.0", false),
        ("enable f16; var<private> x: f16; @fragment fn main() { _ = x; }", "6.0", false),
        ("enable f16; @fragment fn main() { var x = 1h; }", "6.2", true),
        (
            "enable subgroups; enable subgroup_size_control;
             @compute @workgroup_size(32) @subgroup_size(32) fn main() {}",
            "6.6",
            false,
        ),
    ] {
        let needs = translate(source, "{}").unwrap().requirements;
        assert_eq!(
            (&*needs.shader_model.to_string(), needs.uses_16bit_types),
            (model, uses_16bit_types)
        );
    }
}

const DRAW: &str = "
    @group(1) @binding(0) var<uniform> color: vec4f;
    var<immediate> scale: vec2f;
    @vertex fn vertex(@builtin(instance_index) i: u32) -> @builtin(position) vec4f { return vec4f(f32(i)); }
    @fragment fn fragment() -> @location(0) vec4f { return color * scale.x; }";

#[test]
fn the_stages_of_a_module_agree_on_its_constants() {
    let constants = |name| {
        let output = smalt::to_hlsl(DRAW, Request::new().entry_point(name)).unwrap();
        let constants = output.code.requirements.constants.unwrap();
        (constants.binding, constants.size, constants.first_vertex, constants.first_instance)
    };
    let register = BindingPoint { group: 2, binding: 0 };
    assert_eq!(constants("vertex"), (register, 16, None, Some(12)));
    assert_eq!(constants("fragment"), (register, 8, None, None));
}

#[test]
fn the_host_can_place_the_constants() {
    let json =
        r#"{"hlsl": {"constants": {"group": 0, "binding": 7}, "first_instance_offset": 36}}"#;
    let text = translate(DRAW, json).unwrap().text;
    assert!(text.contains("register(b7, space0)") && text.contains("row2.y"), "{text}");
    let text = translate(DRAW, r#"{"hlsl": {"add_first_indices": false}}"#).unwrap().text;
    assert!(text.contains("uint i : SV_InstanceID"), "{text}");

    let error = |json| translate(DRAW, json).unwrap_err().to_string();
    assert!(error(r#"{"hlsl": {"constants": {"group": 1, "binding": 0}}}"#).contains("`color`"));
    assert!(error(r#"{"hlsl": {"first_instance_offset": 4}}"#).contains("in use"));
}

#[test]
fn a_listed_buffer_is_not_clamped() {
    let source = "@group(0) @binding(1) var<storage, read_write> values: array<u32>;
        @compute @workgroup_size(1) fn main() { values[values[0]] = 1; }";
    let json = r#"{"hlsl": {"unclamped_buffers": [{"group": 0, "binding": 1}]}}"#;
    assert!(translate(source, "{}").unwrap().text.contains("min("));
    assert!(!translate(source, json).unwrap().text.contains("min("));
}

#[test]
fn stripped_names_leave_only_the_entry_points() {
    let text = translate(DRAW, r#"{"strip_names": true}"#).unwrap().text;
    assert!(text.contains("fragment(") && !text.contains("color") && !text.contains("scale"));
}

#[test]
fn a_path_cannot_break_out_of_a_line_directive() {
    let source = Source::new("C:\\a\"\n#error.wgsl", "\n@fragment fn main() {\r\n  discard;\n}");
    let text = translate(source, r#"{"debug_info": true}"#).unwrap().text;
    let expected = r#"#line 2 "C:\\a\" #error.wgsl"
void main() {
#line 3 "C:\\a\" #error.wgsl"
    discard;
}
"#;
    assert!(text.ends_with(expected), "{text}");
}

#[test]
fn what_direct3d_lacks_is_an_error_that_says_so() {
    let source = "enable smalt_point_coord;
        @fragment fn main(@builtin(point_coord) at: vec2f) -> @location(0) vec2f { return at; }";
    let error = translate(source, "{}").unwrap_err().to_string();
    assert!(error.contains("builtins_to_varyings") && error.contains("shader.wgsl:2:"), "{error}");
    let converted = translate(source, r#"{"builtins_to_varyings": {"point_coord": 5}}"#);
    assert!(converted.unwrap().text.contains("TEXCOORD5"));

    let source = "enable subgroups; enable subgroup_size_control;
        @compute @workgroup_size(2) @subgroup_size(2) fn main() {}";
    assert!(translate(source, "{}").unwrap_err().to_string().contains("4 to 128"));
}

#[test]
fn only_a_discard_that_follows_a_jump_is_guarded() {
    let is_guarded = |before: &str| {
        let source = format!("@fragment fn main(@location(0) x: f32) {{ {before} discard; }}");
        translate(&source, "{}").unwrap().text.contains("if (true) discard;")
    };
    assert!(!is_guarded("var y = x; if x > 0 { y = 1; }"));
    assert!(is_guarded("if x > 0 { if x > 1 { return; } }"));
}
