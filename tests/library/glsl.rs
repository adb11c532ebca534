//! The GLSL writer. `tests/e2e/glsl.rs` draws with it.

use smalt::requirements::PipelineNeed;
use smalt::{Module, Output, Request};

use crate::{options, test_shaders};

fn translate(source: &str, entry_point: &str, glsl: &str) -> Result<Output<String>, smalt::Error> {
    let options = options(&format!(r#"{{"glsl": {{{glsl}}}}}"#));
    smalt::to_glsl(source, Request::new().options(&options).entry_point(entry_point))
}

/// Each slot as `group.binding class index`, with its sampler's binding after a `+`.
fn slots(output: &Output<String>) -> Vec<String> {
    let describe = |slot: &smalt::requirements::Slot| {
        let sampler = slot.sampler.map_or(String::new(), |point| format!("+{}", point.binding));
        let (point, address) = (slot.binding, &slot.address);
        format!("{}.{}{sampler} {} {}", point.group, point.binding, address.class, address.index)
    };
    output.requirements.slots.iter().map(describe).collect()
}

const SCENE: &str = "
    struct Light { direction: vec3f, @size(20) power: f32, range: f32 }
    struct Scene { view: mat4x4f, lights: array<array<Light, 2>, 2> }
    @group(0) @binding(0) var<uniform> tint: vec4f;
    @group(0) @binding(3) var<uniform> scene: Scene;
    @group(1) @binding(0) var heights: texture_1d<f32>;
    @group(1) @binding(1) var shadow: texture_depth_2d;
    @group(1) @binding(2) var less: sampler_comparison;
    @group(1) @binding(3) var blend: sampler;
    struct Varyings { @builtin(position) at: vec4f, @location(2) @interpolate(flat) light: u32 }

    @vertex fn vertex(@location(0) corner: vec3f, @builtin(instance_index) n: u32) -> Varyings {
        return Varyings(scene.view * vec4(corner, textureLoad(heights, n, 0).x), n);
    }
    @fragment fn fragment(in: Varyings) -> @location(0) vec4f {
        let uv = in.at.xy / vec2f(textureDimensions(shadow));
        let lit = textureSampleCompare(shadow, less, uv, textureSample(shadow, blend, uv));
        return tint * lit * scene.lights[1][in.light].range;
    }";

#[test]
fn snapshots() {
    for (name, source) in test_shaders().into_iter().filter(|(name, _)| name != "buffers") {
        let entry_points = Module::new(&source).unwrap().reflect().entry_points;
        let texts = (entry_points.iter())
            .map(|stage| translate(&source, &stage.name, r#""version": 450"#).unwrap().code);
        insta::assert_snapshot!(name, texts.collect::<Vec<_>>().join("\n"));
    }
    let texts = ["vertex", "fragment"]
        .map(|name| translate(SCENE, name, r#""version": "300 es""#).unwrap().code);
    insta::assert_snapshot!("webgl", texts.join("\n"));
}

#[test]
fn stages_agree_on_blocks_and_keep_their_textures_apart() {
    let [vertex, fragment] = ["vertex", "fragment"].map(|name| translate(SCENE, name, "").unwrap());
    assert_eq!(slots(&vertex), ["0.3 uniform_buffer 1", "1.0 texture 16"]);
    assert_eq!(
        slots(&fragment),
        ["0.0 uniform_buffer 0", "0.3 uniform_buffer 1", "1.1+2 texture 0", "1.1+3 texture 1"]
    );
    assert_eq!(vertex.requirements.slots[0], fragment.requirements.slots[1]);
    assert_eq!(vertex.entry_point(), Some("main"));
    assert_eq!(fragment.requirements.pipeline, [PipelineNeed::FirstProvokingVertex]);
}

#[test]
fn stages_of_two_modules_agree_when_each_knows_the_other() {
    let vertex = "@group(0) @binding(5) var<uniform> at: vec4f;
        @vertex fn main() -> @builtin(position) vec4f { return at; }";
    let fragment = "@group(0) @binding(0) var video: texture_external;
        @fragment fn main() -> @location(0) vec4f { return textureLoad(video, vec2(0)); }";
    let [vertex, fragment] = [vertex, fragment].map(|source| Module::new(source).unwrap());
    let with =
        |own: &Module, other| own.to_glsl(Request::new().other_stage(other, "main")).unwrap();
    assert_eq!(slots(&with(&vertex, &fragment)), ["0.5 uniform_buffer 1"]);
    assert_eq!(slots(&with(&fragment, &vertex))[0], "0.2 uniform_buffer 0");
}

#[test]
fn many_textures_stay_clear_of_the_vertex_shaders_units() {
    let declare = |n| format!("@group(0) @binding({n}) var t{n}: texture_2d<f32>;");
    let load = |n| format!("textureLoad(t{n}, vec2(0), 0)");
    let sum = (0..17).map(load).collect::<Vec<_>>().join(" + ");
    let declarations: String = (0..17).map(declare).collect();
    let source =
        format!("{declarations} @fragment fn main() -> @location(0) vec4f {{ return {sum}; }}");
    let slots = slots(&translate(&source, "main", "").unwrap());
    assert_eq!(slots[15..], ["0.15 texture 15", "0.16 texture 32"]);
}

#[test]
fn the_host_may_choose_every_index() {
    let with = |list: &[(u32, u32, u32)]| {
        let slot = |(group, binding, index): &_| {
            format!(
                r#"{{"binding": {{"group": {group}, "binding": {binding}}}, "index": {index}}}"#
            )
        };
        let list = list.iter().map(slot).collect::<Vec<_>>().join(",");
        translate(SCENE, "vertex", &format!(r#""slots": [{list}]"#))
    };
    let output = with(&[(0, 3, 7), (1, 0, 7)]).unwrap();
    assert_eq!(slots(&output), ["0.3 uniform_buffer 7", "1.0 texture 7"]);
    assert!(output.code.contains("layout(std140, binding = 7)"));
    let error = with(&[(0, 3, 7)]).unwrap_err().to_string();
    assert!(error.contains("`glsl.slots` lacks @group(1) @binding(0)"), "{error}");
}

#[test]
fn each_adjustment_of_a_vertex_has_its_option() {
    for (option, text) in [
        ("flip_y", "-gl_Position.y"),
        ("map_depth", "gl_Position.z ="),
        ("point_size", "gl_PointSize"),
        ("add_first_instance", "vs_constants"),
    ] {
        assert!(translate(SCENE, "vertex", "").unwrap().code.contains(text));
        let without = translate(SCENE, "vertex", &format!(r#""{option}": false"#)).unwrap();
        assert!(!without.code.contains(text), "{option}");
    }
}

#[test]
fn what_a_version_lacks_is_named_at_its_place() {
    let using =
        |ty: &str| format!("@group(0) @binding(0) var t: {ty}; @fragment fn main() {{ _ = t; }}");
    let body = |text: &str| format!("@fragment fn main(@location(0) x: f32) {{ _ = {text}; }}");
    for (version, source, place, message) in [
        (
            "300 es",
            "@compute @workgroup_size(1) fn main() {}".to_owned(),
            "main",
            "compute shaders; the least version that will do is 310 es",
        ),
        (
            "330",
            using("texture_storage_2d<r32uint, write>"),
            "t",
            "storage textures; the least version that will do is 430",
        ),
        (
            "310 es",
            using("texture_cube_array<f32>"),
            "t",
            "cube arrays; the least version that will do is 430",
        ),
        (
            "310 es",
            using("texture_storage_2d<rg32uint, write>"),
            "t",
            "storage textures of `rg32uint`",
        ),
        (
            "310 es",
            using("texture_storage_2d<rgba8uint, read_write>"),
            "t",
            "`read_write` access to `rgba8uint`",
        ),
        ("300 es", using("texture_multisampled_2d<f32>"), "t", "multisampled textures"),
        (
            "430",
            body("dpdxFine(x)"),
            "dpdxFine(x)",
            "`dpdxFine`; the least version that will do is 450",
        ),
        (
            "310 es",
            "@fragment fn main(@location(0) @interpolate(linear) x: f32) {}".to_owned(),
            "x",
            "`linear` interpolation; the least version that will do is 330",
        ),
        (
            "310 es",
            "struct I { @builtin(sample_index) n: u32 } @fragment fn main(i: I) {}".to_owned(),
            "n",
            "`sample_index`",
        ),
        (
            "450",
            format!("enable f16; {}", body("f16(x)")),
            "f16(x)",
            "every version of GLSL lacks `f16`",
        ),
        (
            "450",
            format!("enable subgroups; {}", body("subgroupAdd(x)")),
            "subgroupAdd(x)",
            "every version of GLSL lacks `subgroupAdd`",
        ),
    ] {
        let error = translate(&source, "main", &format!(r#""version": "{version}""#)).unwrap_err();
        let diagnostic = &error.diagnostics()[0];
        assert!(diagnostic.message.contains(message), "{}", diagnostic.message);
        let span = diagnostic.span.unwrap();
        assert_eq!(&source[span.start as usize..span.end as usize], place);
    }
}

#[test]
fn several_entry_points_need_a_choice() {
    let error = smalt::to_glsl(SCENE, Request::new()).unwrap_err().to_string();
    assert!(error.contains("GLSL holds one entry point"), "{error}");
}

#[test]
fn a_large_zero_takes_little_text() {
    let source = "var<private> a: array<array<vec4f, 20>, 20>;
        @fragment fn main() -> @location(0) vec4f { var b: array<f32, 2000>; return a[3][4] * b[5]; }";
    assert!(translate(source, "main", "").unwrap().code.len() < 1500);
}

/// Only browsers refuse such a comma.
#[test]
fn no_comma_follows_a_call_without_a_result() {
    let source = "var<private> n: i32; fn count() { n++; }
        @fragment fn main() { loop { if n > 3 { break; } continuing { count(); n++; } } }";
    let text = translate(source, "main", r#""version": "300 es""#).unwrap().code;
    assert!(text.contains("count();") && !text.contains("count(),"), "{text}");
}

#[test]
fn a_buffer_is_marked_read_only_unless_it_may_be_copied_to_another() {
    let is_marked = |body| {
        let source = format!(
            "@group(0) @binding(0) var<storage> input: array<u32>;
            @group(0) @binding(1) var<storage, read_write> output: u32;
            fn fill(p: ptr<function, u32>) {{ *p = input[0]; }}
            @compute @workgroup_size(1) fn main() {{ {body} }}"
        );
        translate(&source, "main", "").unwrap().code.contains("readonly")
    };
    assert!(is_marked("output = input[0] + 1;"));
    assert!(is_marked("var sum = 0u; let first = input[0]; sum += first; output = sum;"));
    assert!(!is_marked("output = input[0];"));
    assert!(!is_marked("let first = input[0]; var kept = 0u; kept = first; output = kept;"));
    assert!(!is_marked("var filled = 0u; fill(&filled); output = filled;"));
}
