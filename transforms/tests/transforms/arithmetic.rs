use smalt_transforms::{ClampConversions, GuardDivision, MaskShifts, PolyfillBuiltins};
use smalt_writers::testing::assert_unchanged;

use crate::{check, with};

#[test]
fn division_is_guarded() {
    check!(
        GuardDivision::default(),
        "var<private> cells: array<vec2i, 4>;
        fn next() -> u32 { return 1; }
        fn f(a: i32, b: i32, u: vec3u, d: u32) {
            _ = a / b + a % b + a / -1;
            _ = u % d;
            cells[next()] /= b;
        }"
    );
}

#[test]
fn floats_and_constant_divisors_need_no_guard() {
    let source = "fn f(a: i32, x: f32) { var n = a / 3; n %= -2; var y = x / x; y /= x; }";
    assert_unchanged(source, &GuardDivision::default());
}

#[test]
fn positive_divisors_need_no_guard() {
    let source =
        "fn f(a: i32, n: u32) { for (var i = 1; i < a; i++) { _ = a / i; } _ = n % max(n, 2); }";
    assert_unchanged(source, &GuardDivision::default());
}

#[test]
fn shift_counts_are_masked() {
    check!(MaskShifts, "fn f(v: vec2i, n: u32) { var a = v >> vec2(n); a.x <<= 1u << n; }");
}

#[test]
fn counts_in_range_need_no_mask() {
    assert_unchanged(
        "fn f(n: u32) { _ = (n << 31) + (n >> (n & 7)) + (n << (n % 32)); }",
        &MaskShifts,
    );
}

#[test]
fn floats_are_clamped_before_conversion() {
    check!(
        ClampConversions,
        "enable f16;
        fn f(x: f32, h: vec2h) { _ = i32(x); _ = u32(x); _ = vec2i(h); _ = vec2u(h); }"
    );
}

#[test]
fn other_conversions_need_no_clamp() {
    assert_unchanged("fn f(n: i32) { _ = u32(n); _ = bool(f32(n)); }", &ClampConversions);
}

#[test]
fn numeric_builtins_are_polyfilled() {
    check!(
        PolyfillBuiltins::default(),
        "fn f(n: i32, v: vec2u, x: f32, at: u32) {
            _ = clamp(n, 0, n);
            _ = countLeadingZeros(n);
            _ = countTrailingZeros(v);
            _ = smoothstep(1, 0, x);
            _ = extractBits(n, at, 4);
            _ = insertBits(v, v, 4, at);
            _ = pack4xI8Clamp(unpack4xI8(at));
            _ = dot4U8Packed(at, at);
        }"
    );
}

#[test]
fn texture_and_workgroup_builtins_are_polyfilled() {
    check!(
        PolyfillBuiltins::default(),
        "@group(0) @binding(0) var t: texture_2d<f32>;
        @group(0) @binding(1) var s: sampler;
        var<workgroup> plain: u32;
        var<workgroup> counter: atomic<u32>;
        fn sample(uv: vec2f) {
            _ = textureSampleBias(t, s, uv, uv.x) + textureSampleBias(t, s, uv, 99);
            _ = textureSampleBaseClampToEdge(t, s, uv);
        }
        fn load() -> u32 { return workgroupUniformLoad(&plain) + workgroupUniformLoad(&counter); }"
    );
}

#[test]
fn calls_that_the_target_gets_right_are_not_polyfilled() {
    let source = "fn f(n: u32, x: f32) {
        _ = clamp(n, 1, 5) + extractBits(n, 4, 8) + dot4U8Packed(n, n);
        _ = smoothstep(0, 1, clamp(x, -1, 2));
    }";
    assert_unchanged(source, &with!(PolyfillBuiltins { has_packed_dot: true }));
}
