use smalt::reflection::{BuiltinValue, EntryPoint, Reflection, ResourceKind, Role, SampleType};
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
    let pairs: Vec<_> =
        main.sampler_pairs.iter().map(|pair| (pair.texture, pair.sampler)).collect();
    assert_eq!(pairs, [(point(0, 0), Some(point(1, 0))), (point(0, 1), Some(point(1, 1)))]);
    let sample_types = main.resources.iter().filter_map(|resource| match resource.kind {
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
    let resources =
        main.resources.iter().map(|part| (part.binding.unwrap(), part.declared, part.role));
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

fn min_sizes(entry_point: &EntryPoint) -> Vec<u32> {
    let sizes = entry_point.resources.iter().filter_map(|resource| match resource.kind {
        ResourceKind::Buffer { min_size, .. } => Some(min_size),
        _ => None,
    });
    sizes.collect()
}

#[test]
fn a_buffer_must_hold_its_largest_view() {
    let source = "
        struct Tail { count: u32, items: array<vec3f> }
        @group(0) @binding(0) var<storage, read_write> a: buffer;
        @group(0) @binding(1) var<storage> b: buffer;
        @group(0) @binding(2) var<storage> sized: buffer<64>;
        fn inner(at: u32, p: ptr<storage, buffer>) -> u32 {
            let same = &*p;
            return bufferArrayView<Tail>(same, at, at).count + *bufferView<u32>(p, at);
        }
        fn outer(p: ptr<storage, buffer>, at: u32) -> u32 { return inner(at, p); }
        @compute @workgroup_size(1) fn large(@builtin(local_invocation_index) at: u32) {
            (*bufferView<array<vec4u, 100>>(&a, at))[at] = vec4(outer(&b, at));
            *bufferView<u32>(&a, 0) = outer(&sized, at);
        }
        @compute @workgroup_size(1) fn small() {
            let p = &a;
            *bufferView<vec2u>(p, 0) = vec2(*bufferView<u32>(&b, 0));
        }";
    for reflection in [Module::new(source).unwrap().reflect(), translated(source, "{}")] {
        assert_eq!(min_sizes(reflection.entry_point("large").unwrap()), [1600, 32, 64]);
        assert_eq!(min_sizes(reflection.entry_point("small").unwrap()), [8, 4]);
    }
}

/// The text that `item` gives for each number below `count`.
fn each(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

fn uniforms(count: usize) -> String {
    each(count, |i| format!("@group(0) @binding({i}) var<uniform> v{i}: f32;"))
}

/// Searching the chain for each entry point would pass the budget.
#[test]
fn entry_points_share_the_search_of_a_long_chain() {
    let source = [
        uniforms(40),
        "fn g0() {}".into(),
        each(3000, |i| format!("fn g{}() {{ g{i}(); _ = v{}; }}", i + 1, i % 40)),
        each(3000, |i| format!("@fragment fn e{i}() {{ g{i}(); }}")),
    ];
    let reflection = Module::new(&source.concat()).unwrap().try_reflect().unwrap();
    let counts = reflection.entry_points.iter().map(|entry_point| entry_point.resources.len());
    assert!(counts.eq((0..3000).map(|i| i.min(40))));
}

#[test]
fn sampler_pairs_gather_along_a_long_chain() {
    let params = "(t: texture_2d<f32>, s: sampler)";
    let source = [
        "@group(0) @binding(0) var z: sampler;".into(),
        format!("fn k0{params} {{ _ = textureSample(t, s, vec2f()); }}"),
        each(4000, |i| format!("@group(1) @binding({i}) var t{i}: texture_2d<f32>;")),
        each(4000, |i| format!("fn k{}{params} {{ k{i}(t, s); k{i}(t{i}, s); }}", i + 1)),
        "@fragment fn main() { k4000(t0, z); }".into(),
    ];
    let reflection = Module::new(&source.concat()).unwrap().try_reflect().unwrap();
    let pairs = reflection.entry_points[0].sampler_pairs.iter();
    let expected = (0..4000).map(|binding| (point(1, binding), Some(point(0, 0))));
    assert!(pairs.map(|pair| (pair.texture, pair.sampler)).eq(expected));
}

#[test]
fn overrides_count_through_initializers_and_sizes() {
    let source = "
        override a = 1u; override b = a; override c = 1u; override d = 1u; override unused = 1u;
        var<private> p = b;
        var<workgroup> w: array<u32, c + 1>;
        fn f() { w[0] = p; }
        @compute @workgroup_size(d * 2) fn main() { f(); }";
    let main = Module::new(source).unwrap().reflect().entry_points.remove(0);
    assert_eq!(main.overrides, ["a", "b", "c", "d"]);
}

#[test]
fn a_huge_answer_is_refused() {
    let entry_points = |text: &str| each(1000, |i| format!("@fragment fn e{i}{text}"));
    let name = "N".repeat(100_000);
    let shapes = [
        [
            uniforms(1000),
            format!("fn f() {{ {} }}", each(1000, |i| format!("_ = v{i};"))),
            entry_points("() { f(); }"),
        ],
        [
            "struct S {".into(),
            each(1000, |i| format!("@location({i}) m{i}: f32,")) + "}",
            entry_points("(s: S) {}"),
        ],
        [
            format!("override {name} = 1;"),
            format!("override o = {name};"),
            entry_points("() { _ = o; }"),
        ],
        [
            format!("struct {name} {{ a: f32 }} alias A = {name};"),
            format!("struct S {{ {} }}", each(1000, |i| format!("m{i}: A,"))),
            "@group(0) @binding(0) var<storage> s: S;".into(),
        ],
    ];
    for shape in shapes {
        let module = Module::new(&shape.concat()).unwrap();
        assert!(module.try_reflect().unwrap_err().to_string().contains("limit"));
        let reflection = module.reflect();
        assert!(!reflection.is_complete && reflection.entry_points.is_empty());
    }
}

#[test]
fn the_slots_of_huge_immediate_data_are_not_listed() {
    let source = [
        "struct S0 { a: f32 }".into(),
        each(22, |i| format!("struct S{} {{ a: S{i}, b: S{i} }}", i + 1)),
        "var<immediate> s: S22; @fragment fn main() { _ = &s; }".into(),
    ];
    let error = Module::new(&source.concat()).and_then(|module| module.try_reflect()).unwrap_err();
    assert!(error.to_string().contains("4096 bytes"), "{error}");
}
