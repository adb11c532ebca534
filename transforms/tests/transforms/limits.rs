//! Shaders whose output doubles with each line.

use std::fmt::Write;

use smalt_transforms::{
    PreservePadding, SpecializePointerParameters, SplitBufferAccesses, ZeroWorkgroupMemory,
};
use smalt_writers::testing;

use crate::refuses;

/// `S0` to `S{depth}`, each with two of the one before.
fn doubling_structs(leaf: &str, depth: u32) -> String {
    let mut source = format!("struct S0 {{ {leaf} }}\n");
    for level in 1..=depth {
        writeln!(source, "struct S{level} {{ a: S{0}, b: S{0} }}", level - 1).unwrap();
    }
    source
}

#[test]
fn clones_are_limited() {
    let mut source = doubling_structs("x: f32", 24) + "fn f0(p: ptr<storage, S0>) {}\n";
    for level in 1..=24 {
        let callee = level - 1;
        writeln!(
            source,
            "fn f{level}(p: ptr<storage, S{level}>) {{ f{callee}(&p.a); f{callee}(&p.b); }}"
        )
        .unwrap();
    }
    source += "@group(0) @binding(0) var<storage> data: S24; fn main() { f24(&data); }";
    refuses!(SpecializePointerParameters::default(), &source, "units of work");
}

#[test]
fn parameters_are_limited() {
    let params: String = (0..128).map(|n| format!("p{n}: ptr<storage, f32>,")).collect();
    let source = format!(
        "@group(0) @binding(0) var<storage> grid: array<array<f32, 2>>;
        fn f({params}) {{}} fn main() {{ f({}); }}",
        "&grid[0][0],".repeat(128)
    );
    refuses!(SpecializePointerParameters::default(), &source, "needs 256 parameters");
}

#[test]
fn split_accesses_are_limited() {
    let source = doubling_structs("x: vec3f", 18)
        + "@group(0) @binding(0) var<storage, read_write> data: S18; fn f() { data = S18(); }";
    refuses!(PreservePadding, &source, "units of work");
    refuses!(SplitBufferAccesses, &source, "units of work");

    let source = doubling_structs("x: atomic<u32>", 20)
        + "var<workgroup> data: S20; @compute @workgroup_size(1) fn f() { _ = &data; }";
    refuses!(ZeroWorkgroupMemory, &source, "units of work");
}

#[test]
fn an_enormous_zero_is_stored_by_a_short_loop() {
    let source = "alias Big = array<array<vec3f, 1000>, 1000>;
        @group(0) @binding(0) var<storage, read_write> data: Big;
        fn f() { data = Big(); }";
    assert!(testing::transform(source, &PreservePadding).len() < 400);
}
