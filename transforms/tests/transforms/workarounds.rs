//! The ways around drivers' faults. `tests/e2e/workarounds.rs` runs what they make.

use smalt_transforms::*;

use crate::check;

#[test]
fn min_max_and_clamp_go_by_component() {
    check!(
        ScalarMinMaxClamp,
        "fn f(v: vec2f, x: f32) -> vec2f { return min(v, v.yx) + max(x, 1); }"
    );
}

#[test]
fn matrices_are_passed_by_pointer() {
    check!(
        MatricesByPointer,
        "fn first(m: mat2x2f) -> vec2f { return m[0]; }
        fn f() -> vec2f { return first(mat2x2f()); }"
    );
}

#[test]
fn a_switch_becomes_ifs() {
    check!(
        SwitchAsIf,
        "fn f(n: i32) -> i32 { switch n { case 1, 9000 { return 1; } default { break; } } return 2; }
        fn g(n: u32) -> u32 { switch n { case 0 { break; } case 1, default { return 1; } case 2 { return 2; } } return 3; }
        fn h(n: u32) -> u32 { switch n { case 0 { return 1; } default { return 2; } } }
        fn early(n: u32, done: bool) { switch n { case 0 { if done { break; } _ = h(n); } default { _ = g(n); } } }"
    );
}

#[test]
fn negation_flips_a_bit() {
    check!(
        BitwiseFloatNegation,
        "enable f16; fn f(x: f32, h: vec3h, n: i32) { let a = -x; let b = -h; let c = -n; }"
    );
}

#[test]
fn abs_clears_a_bit() {
    check!(
        BitwiseFloatAbs,
        "enable f16; fn f(x: vec2f, h: f16, n: i32) { let a = abs(x); let b = abs(h); let c = abs(n); }"
    );
}

#[test]
fn saturating_halves_takes_two_steps() {
    check!(
        F16SaturateAsMinMax,
        "enable f16; fn f(h: vec2h, x: vec2f) { let a = saturate(h); let b = saturate(x); }"
    );
}

#[test]
fn a_workgroup_store_is_an_exchange() {
    check!(
        WorkgroupStoreAsExchange,
        "var<workgroup> near: atomic<u32>;
        @group(0) @binding(0) var<storage, read_write> far: atomic<u32>;
        fn f() { atomicStore(&near, 1); atomicStore(&far, 2); }"
    );
}

#[test]
fn nothing_unsigned_is_compared_with_zero() {
    check!(
        NoUnsignedEqualsZero,
        "fn f(u: u32, n: i32) -> bool { return (u == 0) | (0 == u) | (n == 0); }"
    );
}

#[test]
fn nested_subgroup_extremes_collapse() {
    check!(
        CollapseSubgroupMinMax,
        "enable subgroups; fn f(x: f32) -> f32 { return subgroupMax(subgroupMin(x)); }"
    );
}

#[test]
fn halves_are_broadcast_as_words() {
    check!(
        BroadcastF16AsU32,
        "enable f16; enable subgroups; fn f(h: vec3h) -> vec3h { return subgroupBroadcast(h, 1); }"
    );
}

#[test]
fn a_cube_direction_has_no_nan() {
    check!(
        CubeNanAsZero,
        "fn f(sky: texture_cube<f32>, s: sampler, at: vec3f) -> vec4f { return textureSampleLevel(sky, s, at, 0); }"
    );
}

#[test]
fn reflect_is_written_out() {
    check!(
        ExpandReflect,
        "fn f(a: vec2f, b: vec3f) { let flat = reflect(a, a); let solid = reflect(b, b); }"
    );
}

#[test]
fn a_2d_comparison_is_a_gather() {
    check!(
        Gather2dCompare,
        "fn f(t: texture_depth_2d, s: sampler_comparison, at: vec2f) -> f32 { return textureSampleCompareLevel(t, s, at, 0.5); }"
    );
}

#[test]
fn a_cube_array_comparison_is_a_gather() {
    check!(
        GatherCubeArrayCompare,
        "fn f(t: texture_depth_cube_array, s: sampler_comparison, at: vec3f) -> f32 {
            return textureSampleCompareLevel(t, s, at, 1, 0.5);
        }"
    );
}

#[test]
fn workgroup_memory_becomes_words() {
    check!(
        DecomposeWorkgroupMemory,
        "struct Tile { color: vec2f, hits: atomic<u32> } var<workgroup> tiles: array<Tile, 4>;
        fn f(i: u32) { tiles[i].color = vec2(1); atomicAdd(&tiles[i].hits, 1); }"
    );
}

#[test]
fn one_element_has_a_constant_index() {
    check!(
        IndexSingleElements,
        "var<private> only: array<f32, 1>; fn f(i: u32) -> f32 { return only[i]; }"
    );
}

#[test]
fn a_copy_is_protected_only_if_its_source_can_change() {
    check!(
        ProtectCopies,
        "fn f() -> i32 {
            var changed = array(1, 2); var kept = array(3, 4);
            let a = changed; let b = kept;
            changed[0] = 5;
            return a[0] + b[0];
        }"
    );
}
