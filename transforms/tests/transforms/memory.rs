use smalt_transforms::sem::{BindingPoint, TypeId};
use smalt_transforms::*;
use smalt_writers::testing::{self, assert_unchanged};

use crate::{check, with};

#[test]
fn swizzle_assignments_are_expanded() {
    check!(
        ExpandSwizzleAssignments,
        "var<private> v: array<vec4f, 2>;
        fn next() -> i32 { return 0; }
        fn f() { v[next()].zx = v[0].xy; v[next()].wy += 1; v[1].yzwx = v[0]; }"
    );
}

#[test]
fn single_components_need_no_expansion() {
    assert_unchanged("fn f(a: vec2f) { var v = a.yx; v.x = 1; }", &ExpandSwizzleAssignments);
}

const LIGHTS: &str = "
    struct Light { on: u32, color: vec3f, frame: mat2x3f, taps: array<vec3f, 8>, dense: array<f32, 2> }
    @group(0) @binding(0) var<storage, read_write> lights: array<Light>;";

#[test]
fn padding_is_preserved() {
    let body = "fn f(light: Light, i: u32) { lights[i + 1] = light; lights[0].frame *= 2; }";
    check!(PreservePadding, &format!("{LIGHTS}{body}"));
}

#[test]
fn stores_without_padding_stay_whole() {
    let body = "fn f() { var copy = lights[0]; copy = Light(); lights[1].dense = copy.dense; }";
    assert_unchanged(&format!("{LIGHTS}{body}"), &PreservePadding);
}

#[test]
fn buffer_accesses_are_split() {
    let body = "fn f(i: u32) -> Light { lights[0].dense = array(1, 2); return lights[i]; }";
    check!(SplitBufferAccesses, &format!("{LIGHTS}{body}"));
}

#[test]
fn vectors_matrices_and_other_memory_are_not_split() {
    let body = "var<private> own: Light;
        fn f() { own = Light(); lights[0].frame = lights[1].frame; own.color = lights[0].color; }";
    assert_unchanged(&format!("{LIGHTS}{body}"), &SplitBufferAccesses);
}

#[test]
fn uniforms_that_vulkan_refuses_are_decomposed() {
    check!(
        DecomposeBuffers::default(),
        "enable f16;
        struct Params { turn: mat2x2f, rows: array<vec3i, 2>, scales: array<f32, 4>, halves: array<f16, 8> }
        @group(0) @binding(0) var<uniform> params: Params;
        fn f(i: u32) {
            _ = params.turn;
            _ = params.turn[i];
            _ = params.rows[i];
            _ = params.scales[i];
            _ = params.halves[i] + params.halves[3];
        }"
    );
}

#[test]
fn uniforms_that_vulkan_accepts_are_not_decomposed() {
    let source =
        "struct Inner { a: vec3f } struct Params { m: mat3x4f, b: array<Inner, 2>, c: f32 }
        @group(0) @binding(0) var<uniform> params: Params;
        fn f() -> Params { return params; }";
    assert_unchanged(source, &DecomposeBuffers::default());
}

const VIEWS: &str = "
    @group(0) @binding(0) var<storage, read_write> sized: buffer<64>;
    @group(0) @binding(1) var<storage, read_write> bound: buffer;
    fn set_pair(p: ptr<storage, buffer, read_write>, at: u32) { *bufferView<vec2f>(p, at) = vec2(1); }
    fn f(at: u32, size: u32) -> u32 {
        set_pair(&sized, at);
        let words = bufferArrayView<array<u32>>(&bound, at, size);
        return words[1] + arrayLength(bufferView<array<vec2u>>(&sized, 16)) + bufferLength(&bound);
    }";

#[test]
fn buffer_views_are_checked() {
    check!(CheckBufferViews::default(), VIEWS);
}

#[test]
fn buffer_views_become_words() {
    check!(*NamedTransform::find("decompose_buffers").unwrap(), VIEWS);
}

#[test]
fn a_shader_without_buffers_has_no_view_to_check() {
    assert_unchanged(
        &format!("{LIGHTS} fn f() {{ _ = &lights[0]; }}"),
        &CheckBufferViews::default(),
    );
}

const DEPTH: &str = "
    var<immediate> turn: mat2x2f;
    @fragment fn main(@location(0) @interpolate(flat) i: u32) -> @builtin(frag_depth) f32 {
        return turn[i].y;
    }";

#[test]
fn immediates_are_packed_with_the_depth_range() {
    let mut module = testing::resolve(DEPTH);
    let host_values =
        &ClampFragDepth { min_offset: 20, max_offset: 16 }.apply(&mut module).unwrap();
    let uniform = Some(BindingPoint { group: 1, binding: 0 });
    assert_eq!(with!(PackImmediates { host_values, uniform }).apply(&mut module), Ok(24));
    insta::assert_snapshot!(testing::print(&module));
}

#[test]
fn shaders_without_immediates_or_depth_are_left() {
    let source = "@fragment fn main() -> @location(0) f32 { return 2; }";
    assert_unchanged(source, &PackImmediates::default());
    assert_unchanged(source, &ClampFragDepth { min_offset: 0, max_offset: 4 });
}

#[test]
fn a_host_value_needs_a_free_aligned_offset() {
    for (offset, fault) in [(12, "in use"), (18, "multiple of 4"), (u32::MAX - 3, "limit")] {
        let mut module = testing::resolve(DEPTH);
        let host_values = &[HostValue::declare(&mut module, "first", TypeId::U32, offset)];
        let error =
            with!(PackImmediates { host_values, uniform: None }).apply(&mut module).unwrap_err();
        assert!(error.message.contains(fault), "{error}");
    }
}
