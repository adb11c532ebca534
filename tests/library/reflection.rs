use smalt::reflection::{BuiltinValue, Reflection, ResourceKind, Role, SampleType};
use smalt::{BindingPoint, Module, Request};

use crate::options;

fn translated(source: &str, json: &str) -> Reflection {
    let options = options(json);
    let request = Request::new().options(&options).reflect(true);
    smalt::to_spirv(source, request).unwrap().reflection.unwrap()
}

fn point(group: u32, binding: u32) -> BindingPoint {
    BindingPoint { group, binding }
}

#[test]
fn the_json_has_all_that_a_host_needs() {
    let source = "
        enable clip_distances;
        struct Light { on: u32, color: vec3f, falloff: mat2x2f }
        struct Lights { count: u32, all: array<Light> }
        @id(7) override gain = 0.5;
        @group(1) @binding(2) var<storage> lights: Lights;
        @group(0) @binding(1) var shadow: texture_depth_2d_array;
        @group(0) @binding(0) var compare: sampler_comparison;
        @group(0) @binding(3) var picked: texture_storage_2d<r32uint, write>;
        struct Varyings {
            @builtin(position) position: vec4f,
            @builtin(clip_distances) clip: array<f32, 2>,
            @location(3) @interpolate(flat) layer: u32,
        }
        @vertex fn vertex(@location(0) corner: vec2f) -> Varyings {
            return Varyings(vec4f(corner, 0, 1), array(0, 0), lights.count);
        }
        @fragment fn fragment(@location(3) @interpolate(flat) layer: u32) -> @location(0) f32 {
            textureStore(picked, vec2u(), vec4u());
            return gain * textureSampleCompare(shadow, compare, vec2f(), layer, 0);
        }";
    let reflection = Module::new(source).unwrap().reflect();
    insta::assert_snapshot!(serde_json::to_string_pretty(&reflection).unwrap());
}

#[test]
fn samplers_are_traced_through_parameters_and_lets() {
    let source = "
        @group(0) @binding(0) var a: texture_2d<f32>;
        @group(0) @binding(1) var b: texture_2d<f32>;
        @group(0) @binding(2) var loaded: texture_2d<f32>;
        @group(1) @binding(0) var s: sampler;
        @group(1) @binding(1) var t: sampler;
        fn inner(with_: sampler, image: texture_2d<f32>) -> vec4f {
            let same = image;
            return textureSample(same, with_, vec2f());
        }
        fn outer(image: texture_2d<f32>) -> vec4f { return inner(t, image); }
        @fragment fn main() -> @location(0) vec4f {
            return inner(s, a) + outer(b) + textureLoad(loaded, vec2u(), 0);
        }";
    let main = Module::new(source).unwrap().reflect().entry_points.remove(0);
    let pairs: Vec<_> = main.sampler_pairs.iter().map(|it| (it.texture, it.sampler)).collect();
    assert_eq!(pairs, [(point(0, 0), Some(point(1, 0))), (point(0, 1), Some(point(1, 1)))]);
    let sample_types = main.resources.iter().filter_map(|it| match it.kind {
        ResourceKind::Texture { sample_type, .. } => Some(sample_type),
        _ => None,
    });
    use SampleType::{Float, UnfilterableFloat};
    assert_eq!(sample_types.collect::<Vec<_>>(), [Float, Float, UnfilterableFloat]);
}

#[test]
fn sizes_wait_for_their_overrides() {
    let source = "
        override n = 5u;
        var<workgroup> values: array<f32, n>;
        var<workgroup> flag: u32;
        @compute @workgroup_size(n, 2) fn main() { values[0] = f32(flag); }";
    let sizes = |reflection: Reflection| {
        let main = reflection.entry_point("main").unwrap();
        (main.workgroup_size, main.workgroup_bytes, main.overrides.len())
    };
    assert_eq!(sizes(Module::new(source).unwrap().reflect()), (None, None, 1));
    assert_eq!(sizes(translated(source, "{}")), (Some([5, 2, 1]), Some(32 + 16), 0));
}

#[test]
fn immediates_list_the_slots_that_are_not_padding() {
    let source = "
        struct Data { a: u32, b: vec2f, c: vec3f }
        var<immediate> data: Data;
        @compute @workgroup_size(1) fn main() { _ = data.a; }";
    let immediates = translated(source, "{}").entry_points.remove(0).immediates.unwrap();
    assert_eq!((immediates.size, immediates.slots), (32, vec![0, 2, 3, 4, 5, 6]));
}

#[test]
fn a_translation_shows_what_transforms_added_and_moved() {
    let source = "
        enable smalt_literal_samplers;
        @group(0) @binding(4) var video: texture_external;
        @sampler_state(normalized, repeat, linear) var blend: sampler;
        @fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {
            return textureSampleBaseClampToEdge(video, blend, at.xy);
        }";
    let json = r#"{
        "bindings": [{"from": {"group": 0, "binding": 4}, "to": {"group": 0, "binding": 0}}],
        "builtins_to_varyings": {"position": 9},
        "entry_point_name": "renamed"
    }"#;
    let main = translated(source, json).entry_points.remove(0);
    let resources = main.resources.iter().map(|it| (it.binding.unwrap(), it.declared, it.role));
    let expected = [
        (point(0, 0), Some(point(0, 4)), Some(Role::Plane0)),
        (point(0, 5), Some(point(0, 4)), Some(Role::Plane1)),
        (point(0, 6), Some(point(0, 4)), Some(Role::Params)),
        (point(1, 0), None, None),
    ];
    assert_eq!(resources.collect::<Vec<_>>(), expected);
    assert!(matches!(main.resources[2].kind, ResourceKind::Buffer { min_size: 288, .. }));
    assert!(matches!(main.resources[3].kind, ResourceKind::Sampler { state: Some(_), .. }));
    assert_eq!(
        (main.inputs[0].location, main.inputs[0].replaces),
        (9, Some(BuiltinValue::Position))
    );
    assert_eq!((main.name.as_str(), main.builtin_inputs.len()), ("renamed", 0));
}
