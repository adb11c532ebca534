//! Both stages of a render pipeline in one request.

use serde_json::json;
use smalt::pipeline::{RenderPipeline, Stages, State};
use smalt::{Code, Error, Module, Output, Request, Target};

use crate::{has, lacks};

const VERTEX: &str = "
    struct Out { @builtin(position) p: vec4f, @location(0) a: f32, @location(1) b: vec2f }
    var<immediate> scale: vec3f;
    @vertex fn main(@location(4) normal: vec3f) -> Out { return Out(vec4(normal * scale, 1), 1, vec2(2)); }";

const FRAGMENT: &str =
    "@fragment fn main(@location(1) b: vec2f) -> @location(0) vec2f { return b; }";

fn translate(
    fragment: &str,
    target: Target,
    mut state: serde_json::Value,
) -> Result<Stages, Error> {
    let attribute = json!({"format": "snorm10-10-10-2", "offset": 0, "shader_location": 4});
    let buffers = json!([{"array_stride": 4, "attributes": [attribute]}]);
    state.as_object_mut().unwrap().entry("vertex_buffers").or_insert(buffers);
    let state: State = serde_json::from_value(state).unwrap();
    let (vertex, fragment) = (Module::new(VERTEX)?, Module::new(fragment)?);
    RenderPipeline::new(&state, &vertex, Request::new())
        .fragment(&fragment, Request::new())
        .translate(target)
}

fn text(output: Output<Code>) -> String {
    match output.code.clone() {
        Code::Spirv(words) => output.map(|_| words).disassemble().unwrap(),
        code => code.text().unwrap().to_owned(),
    }
}

#[test]
fn direct3d_gets_matching_signatures_and_a_format_that_it_has() {
    let vertex = text(translate(FRAGMENT, Target::Hlsl, json!({})).unwrap().vertex);
    has!(vertex, "TEXCOORD1", "snorm10(", "location 4 as unorm10-10-10-2");
    lacks!(vertex, "TEXCOORD0");
}

#[test]
fn only_points_have_a_size() {
    let vertex = |state| text(translate(FRAGMENT, Target::Spirv, state).unwrap().vertex);
    has!(vertex(json!({"topology": "point-list"})), "PointSize");
    lacks!(vertex(json!({})), "PointSize");
}

#[test]
fn the_depth_range_follows_the_immediates_of_both_stages() {
    let fragment = "@fragment fn main() -> @builtin(frag_depth) f32 { return 2; }";
    let constants = |state| {
        let stages = translate(fragment, Target::Spirv, state).unwrap();
        let block = stages.fragment.unwrap().requirements.constants?;
        Some(block.values.iter().map(|value| value.offset).collect::<Vec<_>>())
    };
    assert_eq!(constants(json!({})), Some(vec![12, 16]));
    assert_eq!(constants(json!({"depth_range": "full"})), None);
}

#[test]
fn multisampling_decides_how_position_is_found() {
    let fragment = "@fragment fn main(@builtin(position) p: vec4f, @builtin(sample_index) n: u32)
        -> @builtin(frag_depth, greater) f32 { return p.w; }";
    let stages =
        |target, count| translate(fragment, target, json!({"sample_count": count})).unwrap();
    let Stages { vertex, fragment, .. } = stages(Target::Spirv, 4);
    has!(text(vertex), "Location 2");
    has!(text(fragment.unwrap()), "Location 2");
    has!(text(stages(Target::Hlsl, 1).fragment.unwrap()), "SV_DepthGreaterEqual");
    lacks!(text(stages(Target::Hlsl, 4).fragment.unwrap()), "SV_DepthGreaterEqual");
}

#[test]
fn stages_that_do_not_link_are_refused() {
    let error = |input: &str, state| {
        translate(&format!("@fragment fn main({input}) {{}}"), Target::Spirv, state).unwrap_err()
    };
    has!(error("@location(5) x: f32", json!({})), "`x` is at location 5", "writes nothing");
    has!(error("@location(1) x: f32", json!({})), "writes `vec2<f32>`");
    has!(error("@location(0) @interpolate(flat) x: f32", json!({})), "`@interpolate`");
    has!(error("", json!({"vertex_buffers": []})), "no attribute");
    let integers = json!({"format": "uint8", "offset": 0, "shader_location": 4});
    let state = json!({"vertex_buffers": [{"array_stride": 4, "attributes": [integers]}]});
    has!(error("", state), "the attribute is `uint8`");

    let defaults = "@fragment fn main(@location(0) @interpolate(perspective, center) x: f32) {}";
    assert!(translate(defaults, Target::Spirv, json!({})).is_ok());
    let several = "@fragment fn one() {} @fragment fn two() {}";
    has!(translate(several, Target::Spirv, json!({})).unwrap_err(), "must name one");
}
