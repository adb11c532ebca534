//! The ways around FXC's restrictions.

use smalt_transforms::*;

use crate::check;

#[test]
fn stores_go_to_fixed_places() {
    check!(
        StoreAtFixedPlaces,
        "struct Path { points: array<vec2f, 3> }
        fn f(i: i32, j: u32) {
            var path: Path; var turn: mat2x2f; var plain: array<f32, 4>;
            path.points[i][j] += 1;
            turn[i].y = 2;
            plain[i] = 3;
        }"
    );
}

#[test]
fn no_continue_stays_in_a_switch() {
    check!(
        SimplifySwitches,
        "fn f(n: i32) {
            loop {
                switch n {
                    case 1 { switch n + 1 { default { if n > 2 { continue; } } } }
                    default { return; }
                }
            }
        }"
    );
}

#[test]
fn a_large_shared_array_is_copied_by_a_loop() {
    check!(
        CopyArraysByLoop,
        "var<workgroup> large: array<vec4f, 64>; var<workgroup> small: array<f32, 8>;
        fn f(a: array<vec4f, 64>, b: array<f32, 8>) { large = a; small = b; }"
    );
}

#[test]
fn a_long_chain_is_cut() {
    let links: String = (0..18).map(|n| format!("if n == {n} {{ return {n}; }} else ")).collect();
    check!(FlattenElseChains, &format!("fn f(n: i32) -> i32 {{ {links} {{ return -1; }} }}"));
}

#[test]
fn a_bool_is_updated_by_assignment() {
    check!(
        ExpandBoolUpdates,
        "fn f(x: f32) { var inside = true; var n = 1; inside &= x < 1; n &= 2; }"
    );
}

#[test]
fn no_continue_stays_beside_workgroup_memory() {
    check!(
        BreakForContinue,
        "var<workgroup> tile: array<i32, 8>;
        fn f() {
            for (var i = 0; i < 8; i++) {
                let old = tile[i];
                if old < 0 { continue; }
                if old > 9 { break; }
                tile[i] = 1;
            }
        }"
    );
}

#[test]
fn a_component_is_selected_after_its_index_has_run() {
    check!(
        SelectComponents::default(),
        "var<private> own: vec3f; @group(0) @binding(0) var<storage> stored: vec3f;
        fn next() -> i32 { own.y = 2; return 1; }
        fn raise(i: u32) { own[i] += 1; }
        fn f(value: vec3f, i: u32) -> f32 { return value[i] + own[next()] + own[1] + stored[i]; }"
    );
}
