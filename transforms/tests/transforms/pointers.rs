use smalt_transforms::{InlinePointerLets, SpecializePointerParameters, SpillIndexedValues};
use smalt_writers::testing::assert_unchanged;

use crate::{check, with};

#[test]
fn pointer_and_handle_lets_are_inlined() {
    check!(
        InlinePointerLets,
        "@group(0) @binding(0) var t: texture_2d<f32>;
        var<private> grid: array<array<u32, 4>, 4>;
        fn f() {
            var i = 1;
            let row = &grid[i];
            let cell = &row[row[0]];
            i = 2;
            let image = t;
            *cell += textureDimensions(image).x;
            _ = &grid[i];
        }"
    );
}

#[test]
fn value_lets_are_not_inlined() {
    assert_unchanged("fn f(p: ptr<function, i32>) { let x = *p; *p = x + x; }", &InlinePointerLets);
}

#[test]
fn functions_are_cloned_for_each_shape_of_pointer() {
    check!(
        with!(SpecializePointerParameters { whole_variables_only: true }),
        "struct Data { one: f32, many: array<f32, 4> }
        @group(0) @binding(0) var<storage> data: Data;
        fn read(p: ptr<storage, f32>) -> f32 { return *p; }
        fn pick(p: ptr<storage, array<f32, 4>>, i: i32) -> f32 { return read(&p[i]) + read(&p[0]); }
        fn clear(p: ptr<function, f32>) { *p = 0; }
        @compute @workgroup_size(1) fn main() {
            var copy = data;
            var x = read(&data.one) + pick(&data.many, 2);
            clear(&x);
            clear(&copy.many[1]);
        }"
    );
}

#[test]
fn pointers_that_the_target_can_pass_need_no_clone() {
    let source = "var<private> v: array<f32, 2>;
        fn clear(p: ptr<private, f32>) { *p = 0; }
        fn f() { clear(&v[1]); }";
    assert_unchanged(source, &with!(SpecializePointerParameters { whole_variables_only: false }));
}

#[test]
fn indexed_values_are_spilled() {
    check!(
        SpillIndexedValues,
        "const weights = array(1.0f, 2.0, 4.0);
        struct Bones { list: array<mat2x2f, 2> }
        fn make() -> mat2x2f { return mat2x2f(); }
        fn f(bones: Bones, i: u32) -> vec2f {
            let m = make();
            return bones.list[i][i] * weights[i] + m[i] + m[1 - i] + make()[i];
        }"
    );
}

#[test]
fn vectors_and_constant_indices_need_no_spill() {
    let source = "fn f(a: array<vec2f, 2>, i: u32) -> f32 { return a[1][i]; }";
    assert_unchanged(source, &SpillIndexedValues);
}
