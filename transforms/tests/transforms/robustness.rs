use smalt_transforms::sem::BindingPoint;
use smalt_transforms::{BoundLoops, ClampIndices, ZeroWorkgroupMemory};
use smalt_writers::testing::{self, assert_unchanged};

use crate::{check, refuses, with};

#[test]
fn indices_are_clamped() {
    check!(
        ClampIndices::default(),
        "struct Data { rows: array<mat2x2f> }
        @group(0) @binding(0) var<storage, read_write> data: Data;
        fn f(i: i32, j: u32, list: array<vec3f, 4>) {
            data.rows[i][j][1] = list[j][i] + data.rows[3][0].x;
            let row = &data.rows[j];
        }"
    );
}

#[test]
fn indices_that_are_provably_in_range_are_not_clamped() {
    let source = "
        var<workgroup> tile: array<array<f32, 8>, 4>;
        @group(0) @binding(0) var<storage> data: array<u32>;
        @compute @workgroup_size(8, 4)
        fn main(@builtin(local_invocation_id) id: vec3u, @builtin(local_invocation_index) n: u32) {
            let any = data[0];
            let row = any % 4;
            tile[id.y][id.x] = tile[row][any & 7] + tile[n / 8][min(any, 7)] + tile[any >> 30][0];
            for (var i = 0; i < 4; i++) { tile[3 - i][2 * i + 1] = 0; }
            for (var i = 7; i > 0; i--) { tile[0][i - 1] = 0; }
        }";
    assert_unchanged(source, &ClampIndices::default());
}

#[test]
fn indices_that_only_look_safe_are_clamped() {
    let statements = [
        "a[n % 4] = 0;",
        "a[u % 5] = 0;",
        "a[(u & 3) - 1] = 0;",
        "a[min(n, 3)] = 0;",
        "for (var i = 0; i <= 4; i++) { a[i] = 0; }",
        "for (var i = n; i < 4; i++) { a[i] = 0; }",
        "for (var i = 0; i < 4; i++) { i += 2; a[i] = 0; }",
        "for (var i = 0; i < 4; i++) { bump(&i); a[i] = 0; }",
        "for (var i = 0; i < 4; i += n) { a[i] = 0; }",
        "for (var i = 0; i < 4 && a[i + 1] == 0; i++) {}",
        "for (var i = 0; i < 4 || n > 0; i++) { a[i] = 0; }",
        "var i = 0u; for (; i < 4; i++) {} a[i] = 0;",
        "var i = 0u; loop { if i >= 4 { break; } continuing { i++; a[i] = 0; } }",
    ];
    for statement in statements {
        let source = format!(
            "fn bump(p: ptr<function, i32>) {{ *p += 9; }}
            fn f(n: i32, u: u32) {{ var a: array<i32, 4>; {statement} }}"
        );
        let output = testing::transform(&source, &ClampIndices::default());
        assert!(output.contains(", 3u)]"), "{output}");
    }
}

#[test]
fn a_loop_over_a_runtime_sized_array_needs_no_clamp() {
    let is_clamped = |header: &str| {
        let source = format!(
            "@group(0) @binding(0) var<storage> a: array<u32>;
            @group(0) @binding(1) var<storage> b: array<u32>;
            fn f(n: i32) {{ let count = arrayLength(&a); for ({header}; i++) {{ _ = a[i]; }} }}"
        );
        testing::transform(&source, &ClampIndices::default()).contains("min(")
    };
    assert!(!is_clamped("var i = u32(n); i < arrayLength(&a)"));
    assert!(!is_clamped("var i = 0; i < i32(count)"));
    assert!(is_clamped("var i = n; i < i32(count)"));
    assert!(is_clamped("var i = 0u; i <= count"));
    assert!(is_clamped("var i = 0u; i < count + 1"));
    assert!(is_clamped("var i = 0u; i < arrayLength(&b)"));
}

#[test]
fn trusted_storage_is_not_clamped() {
    let source = "@group(1) @binding(2) var<storage> data: array<u32>;
        fn f(i: u32) -> u32 { return data[i]; }";
    let trusted = &[BindingPoint { group: 1, binding: 2 }];
    assert_unchanged(source, &with!(ClampIndices { trusted }));
    assert_unchanged(source, &with!(ClampIndices { trust_runtime_arrays: true }));
}

#[test]
fn loops_are_bounded() {
    check!(
        BoundLoops::default(),
        "fn f(n: u32) -> u32 {
            var x = n;
            loop { if x == 1 { return x; } x = x * 3; }
        }"
    );
}

fn is_bounded(statement: &str) -> bool {
    let source = format!("fn f(n: u32, s: i32) {{ {statement} }}");
    testing::transform(&source, &BoundLoops::default()).contains("fuel")
}

#[test]
fn loops_that_provably_end_are_not_bounded() {
    for statement in [
        "for (var i = 0u; i < n; i++) {}",
        "for (var i = s; 0 < i; i = i - 1) {}",
        "for (var i = 9; i >= 0; i--) {}",
        "for (var i = n; i < 1000; i += 64) {}",
        "for (var i = n; i > 0; i >>= 1) {}",
        "for (var i = 1u; i < 256; i *= 2) {}",
        "var i = 0u; loop { if !(i < n) { break; } continuing { i++; } }",
        "loop { break; }",
    ] {
        assert!(!is_bounded(statement), "{statement}");
    }
}

#[test]
fn loops_that_only_look_finite_are_bounded() {
    for statement in [
        "for (var i = 0u; i <= n; i++) {}",
        "for (var i = 0u; i < n; i += 2) {}",
        "for (var i = 9u; i >= 0; i--) {}",
        "for (var i = 0u; i < 9; i *= 2) {}",
        "for (var i = 0u; i < 9; i += n) {}",
        "for (var i = 0u; i != n; i += 2) {}",
        "for (var i = 0u; i < 9; i++) { i = 0; }",
        "for (var i = 0; i < 9; i--) {}",
        "for (var i = n; i > 0; i >>= n) {}",
        "var i = 0u; loop { if i >= n { break; } continuing { if s > 0 { i++; } } }",
        "loop { if n > 0 { continue; } break; }",
    ] {
        assert!(is_bounded(statement), "{statement}");
    }
}

#[test]
fn workgroup_memory_is_zeroed() {
    check!(
        ZeroWorkgroupMemory,
        "struct Bin { count: atomic<u32>, items: array<vec2f, 8> }
        var<workgroup> bins: array<Bin, 8>;
        var<workgroup> total: mat2x2f;
        var<workgroup> raw: buffer<16>;
        var<workgroup> unused: f32;
        fn work() { _ = &bins; _ = total; _ = &raw; }
        @compute @workgroup_size(4, 2) fn main() { work(); }"
    );
}

#[test]
fn a_shader_without_workgroup_memory_zeroes_nothing() {
    let source = "var<workgroup> unused: f32; @compute @workgroup_size(1) fn main() {}";
    assert_unchanged(source, &ZeroWorkgroupMemory);
}

#[test]
fn zeroing_needs_the_values_of_overrides() {
    let source = "override n = 4; var<workgroup> a: array<f32, n>;
        @compute @workgroup_size(1) fn main() { a[0] = 1; }";
    refuses!(ZeroWorkgroupMemory, source, "substitute_overrides");
}
