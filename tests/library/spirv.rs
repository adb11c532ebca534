//! The SPIR-V writer. `tests/e2e/` validates and runs its output.

use smalt::Request;

use crate::{options, test_shaders};

fn assembly(source: &str, json: &str) -> String {
    let output = smalt::to_spirv(source, Request::new().options(&options(json))).unwrap();
    output.disassemble().unwrap()
}

#[test]
fn snapshots() {
    for (name, source) in test_shaders() {
        insta::assert_snapshot!(name, assembly(&source, "{}"));
    }
}
