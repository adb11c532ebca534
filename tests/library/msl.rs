//! The MSL writer.

use serde_json::{Value, json};
use smalt::Request;
use smalt::msl::Msl;

use crate::{options, test_shaders};

fn translate(source: &str, msl_options: &str) -> Result<Msl, smalt::Error> {
    let options = options(&format!(r#"{{"msl": {msl_options}}}"#));
    Ok(smalt::to_msl(source, Request::new().options(&options))?.code)
}

#[track_caller]
fn assert_has(source: &str, msl_options: &str, expected: &[&str]) {
    let text = translate(source, msl_options).unwrap().text;
    for part in expected {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

#[track_caller]
fn assert_refused(source: &str, msl_options: &str, expected: &str) {
    let error = translate(source, msl_options).unwrap_err().to_string();
    assert!(error.contains(expected), "{error}");
}

fn interface(source: &str, msl_options: &str) -> Value {
    json!(translate(source, msl_options).unwrap().interface)
}

#[test]
fn snapshots() {
    for (name, source) in test_shaders() {
        insta::assert_snapshot!(name, translate(&source, "{}").unwrap().text);
    }
}

const RESOURCES: &str = "
    @group(1) @binding(4) var<storage, read_write> totals: array<f32>;
    @group(0) @binding(3) var image: texture_2d<f32>;
    @group(0) @binding(0) var<uniform> gain: f32;
    @group(0) @binding(6) var blur: sampler;
    var<immediate> at: vec3f;
    fn texel() -> f32 { return gain * textureSampleLevel(image, blur, at.xy, 0).x; }
    @compute @workgroup_size(8, 2) fn main() { totals[9] = texel(); }";

#[test]
fn resources_take_the_lowest_indices_and_our_own_buffers_the_highest() {
    let expected = json!({
        "slots": [
            {"group": 0, "binding": 0, "class": "buffer", "index": 0},
            {"group": 0, "binding": 3, "class": "texture", "index": 0},
            {"group": 0, "binding": 6, "class": "sampler", "index": 0},
            {"group": 1, "binding": 4, "class": "buffer", "index": 1, "size_offset": 0},
        ],
        "constants": {"index": 30, "size": 4},
        "immediates": {"index": 29, "size": 12},
        "workgroup_size": [8, 2, 1],
        "threadgroup_memory": [],
    });
    assert_eq!(interface(RESOURCES, "{}"), expected);
}

#[test]
fn the_host_can_choose_every_place() {
    let chosen = r#"{
        "slots": [{"binding": {"group": 1, "binding": 4}, "index": 0}],
        "buffer_sizes": [{"binding": {"group": 1, "binding": 4}, "offset": 8}],
        "constants_slot": 1,
        "immediates_slot": 2
    }"#;
    let expected = [
        "totals [[buffer(0)]]",
        "constants [[buffer(1)]]",
        "at [[buffer(2)]]",
        "gain [[buffer(3)]]",
        "constants[2u]",
    ];
    assert_has(RESOURCES, chosen, &expected);
}

#[test]
fn places_that_cannot_be_are_refused() {
    let image_at = |index| {
        format!(r#"{{"slots": [{{"binding": {{"group": 0, "binding": 3}}, "index": {index}}}]}}"#)
    };
    assert_has(RESOURCES, &image_at(127), &["[[texture(127)]]"]);
    assert_refused(RESOURCES, &image_at(128), "Metal's table has 128 textures");
    assert_refused(RESOURCES, r#"{"constants_slot": 3, "immediates_slot": 3}"#, "buffer 3 twice");

    let samplers = |count| {
        let declare = |n| format!("@group(0) @binding({n}) var s{n}: sampler;");
        let (declared, used): (String, String) =
            (0..count).map(|n| (declare(n), format!("_ = s{n};"))).unzip();
        format!("{declared} @fragment fn main() {{ {used} }}")
    };
    assert!(translate(&samplers(16), "{}").is_ok());
    assert_refused(&samplers(17), "{}", "table of 16 samplers is full");
    let far = "@vertex fn main(@location(31) at: vec4f) -> @builtin(position) vec4f { return at; }";
    assert_refused(far, "{}", "31 vertex attributes");
}

#[test]
fn a_group_can_be_an_argument_buffer() {
    let options = r#"{"argument_buffers": [{"group": 0, "index": 0}]}"#;
    insta::assert_snapshot!(translate(RESOURCES, options).unwrap().text);
    assert_eq!(
        interface(RESOURCES, options)["slots"][1],
        json!({"group": 0, "binding": 3, "class": "texture", "space": 0, "index": 3})
    );
    let clash = r#"{
        "argument_buffers": [{"group": 0, "index": 0}],
        "slots": [{"binding": {"group": 0, "binding": 0}, "index": 3}]
    }"#;
    assert_refused(RESOURCES, clash, "two resources have the id 3");
}

#[test]
fn a_buffer_that_is_only_measured_has_a_slot_for_its_size() {
    let source = "@group(0) @binding(0) var<storage> values: array<u32>;
        @fragment fn main() -> @location(0) u32 { return arrayLength(&values); }";
    assert_eq!(interface(source, "{}")["slots"][0]["size_offset"], 0);
}

#[test]
fn workgroup_matrices_are_in_a_parameter() {
    let source = "var<workgroup> count: u32;
        var<workgroup> turn: mat2x2f;
        @compute @workgroup_size(1) fn main() { turn[0].x = f32(workgroupUniformLoad(&count)); }";
    assert_has(source, "{}", &["threadgroup uint count;", "memory [[threadgroup(0)]]"]);
    let memory = |options| interface(source, options)["threadgroup_memory"].clone();
    assert_eq!(memory("{}"), json!([{"index": 0, "size": 16}]));
    let all = r#"{"threadgroup_parameters": true}"#;
    assert_eq!(memory(all), json!([{"index": 0, "size": 32}]));
    assert_has(source, all, &["volatile shared_memory = &memory;", "shared_memory->count;"]);
}

#[test]
fn a_struct_in_a_buffer_has_the_layout_of_wgsl() {
    let source = "struct Light { @size(8) on: u32, color: vec3f, power: f32, aim: vec3f }
        @group(0) @binding(0) var<storage, read_write> light: Light;
        @group(0) @binding(1) var<storage, read_write> turn: mat2x3f;
        fn halve(v: ptr<function, vec3f>) { *v /= 2; }
        @compute @workgroup_size(1) fn main() {
            var copy = Light(1, light.aim.zyx, 2, turn[1]);
            halve(&copy.aim);
            turn[0] = copy.aim;
            turn[1].y = 3;
        }";
    insta::assert_snapshot!(translate(source, "{}").unwrap().text);
}

#[test]
fn a_pointer_is_a_reference() {
    let source = "var<private> total: u32;
        fn add(to: ptr<private, u32>, from_here: ptr<function, u32>) { *to += *from_here; }
        @compute @workgroup_size(1) fn main() { var one = 1u; add(&total, &one); }";
    assert_has(source, "{}", &["void add(thread uint& to, thread uint& from_here)"]);
}

#[test]
fn signed_arithmetic_wraps() {
    let source =
        "@fragment fn main(@location(0) @interpolate(flat) v: vec2i) -> @location(0) vec2i {
        var n = -v.x * 2 + -2147483648;
        n += 1;
        n <<= 3;
        var w = v;
        w -= n;
        return w >> vec2(1);
    }";
    let expected = [
        "int n = int(uint(int(0u - uint(v.x))) * 2u + uint((-2147483647 - 1)));",
        "n += 1u;",
        "n = int(uint(n) << 3u);",
        "w = int2(uint2(w) - uint(n));",
        "return w >> uint2(1u);",
    ];
    assert_has(source, "{}", &expected);
}

const DRAW: &str = "
    @vertex fn place(@location(0) at: vec3f) -> @builtin(position) vec4f { return vec4(at, 1); }
    @fragment fn shade(@builtin(position) at: vec4f) -> @builtin(frag_depth) f32 {
        if at.x > 8 { discard; }
        return at.y;
    }";

#[test]
fn pipeline_state_goes_into_the_shaders() {
    let state = r#"{
        "point_size": true,
        "fixed_sample_mask": 5,
        "emulate_discard": true,
        "depth_range_offsets": [0, 4],
        "vertex_pulling": [{
            "array_stride": 8,
            "attributes": [{"format": "snorm16x2", "offset": 4, "shader_location": 0}]
        }]
    }"#;
    insta::assert_snapshot!(translate(DRAW, state).unwrap().text);
    assert_eq!(
        interface(DRAW, state)["slots"],
        json!([{"group": 0, "binding": 0, "class": "buffer", "index": 0, "size_offset": 8}])
    );
}

#[test]
fn an_old_version_emulates_discard_and_refuses_what_it_lacks() {
    let old = r#"{"version": "2.2"}"#;
    assert_has(DRAW, old, &["// MSL 2.2", "discarded = true;"]);
    assert!(!translate(DRAW, "{}").unwrap().text.contains("discarded"));

    let sum = "enable subgroups; @compute @workgroup_size(1) fn main() { _ = subgroupAdd(1); }";
    assert_refused(sum, old, "`subgroupAdd` needs MSL 2.3, and the target is MSL 2.2");
    assert!(translate(sum, r#"{"version": "2.3"}"#).is_ok());
    let index = "enable primitive_index; @fragment fn main(@builtin(primitive_index) i: u32) {}";
    assert_refused(index, old, "`primitive_index` needs MSL 2.3");
}

#[test]
fn a_literal_sampler_is_declared_and_takes_no_slot() {
    let source = |level| {
        format!(
            "enable smalt_literal_samplers;
            @sampler_state(unnormalized, clamp_to_edge, linear) var blur: sampler;
            @group(0) @binding(0) var image: texture_2d<f32>;
            @fragment fn main() -> @location(0) vec4f {{
                return textureSampleLevel(image, blur, vec2f(3), {level});
            }}"
        )
    };
    let declaration = "constexpr sampler blur(coord::pixel, address::clamp_to_edge, filter::linear";
    assert_has(&source(0), "{}", &[declaration]);
    assert_eq!(translate(&source(0), "{}").unwrap().interface.slots.len(), 1);
    assert_refused(&source(1), "{}", "unnormalized coordinates cannot be used");
}

#[test]
fn the_unused_level_of_a_1d_texture_is_still_evaluated() {
    let source = "@group(0) @binding(0) var ramp: texture_1d<f32>;
        @group(0) @binding(1) var blend: sampler;
        var<private> calls: f32;
        fn next() -> f32 { calls += 1; return calls; }
        @fragment fn main() -> @location(0) vec4f { return textureSampleLevel(ramp, blend, 0.5, next()); }";
    assert_has(source, "{}", &["(void(next(globals)), ramp.sample(blend, 0.5f))"]);
}

#[test]
fn names_that_metal_has_a_use_for_are_changed() {
    let source = "struct S { level: f32, device: f32, M_PI_F: f32, _Up: f32, a__b: f32, _pad: f32 }
        @fragment fn main() { var half3: S; let length = half3; }";
    let members = ["level;", "device_1;", "M_PI_F_1;", " Up;", " a_b;", " _pad;"];
    assert_has(source, "{}", &members);
    assert_has(source, "{}", &["fragment void main_1()", "S length_1 = half3_1;"]);
}
