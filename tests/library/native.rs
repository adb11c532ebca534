//! What becomes of the shaders in `tests/native`: in each target, and in reflection.

use serde_json::{Value, json};
use smalt::{Module, Request, Target};

use crate::for_wgpu::naga_accepts;
use crate::{has, lacks, options, translate};

const DIALECT: &str = r#"{"dialect": "wgpu"}"#;
const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/native");

fn source(name: &str) -> String {
    std::fs::read_to_string(format!("{FOLDER}/{name}.wgsl")).unwrap()
}

fn names() -> Vec<String> {
    let files = std::fs::read_dir(FOLDER).unwrap().map(|file| file.unwrap().path());
    let mut names: Vec<_> =
        files.map(|path| path.file_stem().unwrap().to_str().unwrap().to_owned()).collect();
    names.sort();
    names
}

fn text(source: &str, target: Target, json: &str) -> String {
    translate(source, target, json).unwrap().code.text().unwrap().to_owned()
}

fn reflection(name: &str) -> Value {
    json!(Module::with_options(&source(name), &options(DIALECT)).unwrap().reflect())
}

#[test]
fn each_target_translates_a_feature_or_names_it() {
    let newest = options(r#"{"dialect": "wgpu", "msl": {"version": "3.2"}}"#);
    let fxc = options(r#"{"dialect": "wgpu", "hlsl": {"shader_model": "5.1"}}"#);
    let mut table = String::new();
    for name in names() {
        let module = Module::with_options(&source(&name), &newest).unwrap();
        let entry_point = module.reflect().entry_points.pop().unwrap();
        table += &format!("{name}: {}\n", json!(entry_point.native_features));
        let targets = [Target::Spirv, Target::Hlsl, Target::Msl, Target::Glsl]
            .map(|target| (target, &newest));
        for (target, options) in targets.into_iter().chain([(Target::Hlsl, &fxc)]) {
            let request = Request::new().options(options).entry_point(&entry_point.name);
            if let Err(error) = module.translate(target, request) {
                table += &format!("    {}\n", error.diagnostics()[0].message);
            }
        }
    }
    insta::assert_snapshot!(table);
}

#[test]
fn printed_wgsl_is_the_same_program() {
    let binary = |source: &str| {
        let stripped =
            options(r#"{"dialect": "wgpu", "strip_names": true, "entry_point_name": "e"}"#);
        let module =
            Module::with_options(source, &stripped).unwrap_or_else(|error| panic!("{error}"));
        let entry_point = module.reflect().entry_points.pop().unwrap().name;
        module.to_spirv(Request::new().options(&stripped).entry_point(&entry_point)).unwrap().code
    };
    for name in names() {
        let original = source(&name);
        let printed = text(&original, Target::Wgsl, DIALECT);
        assert_eq!(text(&printed, Target::Wgsl, DIALECT), printed);
        assert!(binary(&printed) == binary(&original), "{printed}");
        assert!(naga_accepts(&printed) || !naga_accepts(&original), "{printed}");
        let minified =
            text(&original, Target::Wgsl, r#"{"dialect": "wgpu", "wgsl": {"minify": true}}"#);
        // The minifier moves expressions, so only what they need stays the same.
        let needs = |source| translate(source, Target::Spirv, DIALECT).unwrap().requirements;
        assert_eq!(needs(&minified).to_string().len(), needs(&original).to_string().len());
    }
}

#[test]
fn reflection_describes_arrays_scenes_matrices_and_layouts() {
    let resources = |name| reflection(name)["entry_points"][0]["resources"].clone();
    let arrays = resources("texture_arrays");
    let counts: Vec<_> = (0..4).map(|index| arrays[index].get("array").cloned()).collect();
    let sized = |count: Value| Some(json!({"count": count}));
    assert_eq!(counts, [None, sized(json!(3)), sized(json!(2)), sized(Value::Null)]);
    assert_eq!(resources("rays")[0]["kind"], "acceleration_structure");
    assert_eq!(resources("ray_vertices")[0]["vertex_return"], true);
    assert_eq!(resources("texture_atomics")[0]["access"], "atomic");
    assert_eq!(resources("layouts")[0]["min_size"], 96);
    assert_eq!(reflection("early_depth")["entry_points"][1]["early_depth_test"], "force");
    insta::assert_snapshot!(reflection("coop_matrices")["entry_points"][0]["subgroup_matrices"]);
}

#[test]
fn an_index_is_marked_only_where_it_may_vary() {
    let shader = |index| {
        format!(
            "enable wgpu_binding_array;
            @group(0) @binding(0) var images: binding_array<texture_2d<f32>>;
            @group(0) @binding(1) var smooth_: sampler;
            @group(0) @binding(2) var<uniform> chosen: u32;
            fn look(image: texture_2d<f32>) -> vec4f {{ return textureSample(image, smooth_, vec2f()); }}
            @fragment fn main(@location(0) @interpolate(flat) own: u32) -> @location(0) vec4f {{
                return look(images[{index}]);
            }}"
        )
    };
    let (spirv, hlsl) =
        (crate::spirv_of(&shader("own"), "{}"), crate::hlsl_of(&shader("own"), "{}"));
    // The pointer, the image and the sampled image.
    assert_eq!(spirv.lines().filter(|line| line.ends_with(" NonUniform")).count(), 3, "{spirv}");
    has!(spirv, "SampledImageArrayNonUniformIndexing", "RuntimeDescriptorArray");
    has!(hlsl, "NonUniformResourceIndex", "images[] : register(t0, space1000)");
    let uniform = shader("chosen + 1").replace("look(images", "textureSample(images");
    let uniform = uniform.replace("1]);", "1], smooth_, vec2f());");
    lacks!(crate::spirv_of(&uniform, "{}"), "NonUniform");
    lacks!(crate::hlsl_of(&uniform, "{}"), "NonUniform");

    let point = json!({"group": 0, "binding": 0});
    let counted = json!({"bindings": [{"from": point, "to": point, "count": 8}]}).to_string();
    lacks!(crate::spirv_of(&shader("own"), &counted), "RuntimeDescriptorArray");
    has!(crate::hlsl_of(&shader("own"), &counted), "images[8] : register(t0, space0)", "7u");
}

#[test]
fn requirements_name_what_the_device_and_the_compiler_need() {
    let json = r#"{"dialect": "wgpu", "msl": {"version": "3.2"}}"#;
    let mut table = String::new();
    for name in names() {
        for target in [Target::Spirv, Target::Hlsl, Target::Msl] {
            if let Ok(output) = translate(&source(&name), target, json) {
                table += &format!(
                    "{name}: {}\n",
                    output.requirements.to_string().trim_end().replace('\n', "\n    ")
                );
            }
        }
    }
    insta::assert_snapshot!(table);
}

#[test]
fn a_promise_about_depth_is_kept_where_the_language_has_one() {
    let shader = |test| {
        format!(
            "@fragment @early_depth_test({test}) fn f() -> @builtin(frag_depth) f32 {{ return 1; }}"
        )
    };
    let json = r#"{"dialect": "wgpu", "glsl": {"version": "450"}}"#;
    let promise = shader("greater_equal");
    has!(crate::spirv_of(&promise, json), "DepthGreater");
    has!(text(&promise, Target::Hlsl, json), "SV_DepthGreaterEqual");
    has!(text(&promise, Target::Msl, json), "[[depth(greater)]]");
    has!(text(&promise, Target::Glsl, json), "layout(depth_greater)");
    lacks!(text(&shader("force"), Target::Glsl, json), "gl_FragDepth");
}

#[test]
fn msl_has_its_own_words_for_them() {
    let msl = |name| {
        text(&source(name), Target::Msl, r#"{"dialect": "wgpu", "msl": {"version": "3.2"}}"#)
    };
    has!(msl("float_atomics"), "atomic_float", "atomic_fetch_sub_explicit");
    has!(msl("texture_atomics"), "atomic_fetch_add(", "atomic_fetch_max(");
    has!(msl("wide_textures"), "texture2d<ulong, access::read_write>", "atomic_max(");
    has!(msl("rays"), "instance_acceleration_structure", "commit_bounding_box_intersection");
    has!(msl("coop_matrices"), "simdgroup_half8x8", "simdgroup_multiply_accumulate");
    has!(msl("early_depth"), "[[early_fragment_tests]]", "[[amplification_id]]");
    has!(msl("printing"), "os_log_default.log_info(");
    has!(translate(&source("printing"), Target::Msl, DIALECT).unwrap_err(), "`debugPrintf`", "3.2");
}
