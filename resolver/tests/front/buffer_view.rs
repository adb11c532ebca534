//! The rules of `buffer_view`, one by one.

use smalt_resolver::sem::Extension;

use crate::support::{accepts, pipeline, pipeline_fails, rejects, rejects_with, without};

const BOUND: &str = "@group(0) @binding(0)";

fn with_buffers(body: &str) -> String {
    format!(
        "struct Tail {{ head: vec4f, items: array<vec2f> }}
        override n = 8;
        @group(0) @binding(0) var<storage, read_write> open: buffer;
        @group(0) @binding(1) var<uniform> fixed: buffer<64>;
        var<workgroup> late: buffer<n * 4>;
        @compute @workgroup_size(1) fn main() {{ let runtime = 0; {body} }}"
    )
}

#[test]
fn each_address_space_takes_its_own_kinds_of_buffer() {
    accepts(&format!("{BOUND} var<storage> b: buffer<16>;"));
    rejects(&format!("{BOUND} var<uniform> b: buffer;"), "cannot hold");
    rejects(&format!("override n = 4; {BOUND} var<storage> b: buffer<n>;"), "cannot hold");
    rejects(&format!("override n = 4; {BOUND} var<uniform> b: buffer<n>;"), "cannot hold");
    rejects("var<workgroup> b: buffer;", "cannot hold");
    rejects("var<private> b: buffer<4>;", "cannot hold");
    rejects("var<immediate> b: buffer<4>;", "cannot hold");
    rejects("fn f() { var b: buffer<4>; }", "cannot hold");
}

#[test]
fn a_buffer_is_neither_a_part_nor_a_value() {
    rejects("struct S { b: buffer<4> }", "cannot be of type");
    rejects("alias A = array<buffer<4>, 2>;", "cannot be of type");
    rejects("fn f(b: buffer<4>) {}", "cannot hold");
    rejects("const b = buffer<4>();", "cannot be constructed");
    rejects(&with_buffers("_ = fixed;"), "cannot be used as a value");
}

#[test]
fn the_size_is_a_positive_multiple_of_the_smallest_scalar() {
    rejects("alias B = buffer<0>;", "must be positive");
    rejects("alias B = buffer<6>;", "multiple of 4");
    accepts("enable f16; alias B = buffer<6>;");
    rejects("enable f16; alias B = buffer<5>;", "multiple of 2");
    let source = "override n = 6; var<workgroup> b: buffer<n>; @compute @workgroup_size(1) fn main() { _ = &b; }";
    pipeline_fails(source, &[], "multiple of 4");
}

#[test]
fn a_view_has_the_buffers_address_space_and_access() {
    accepts(&with_buffers("let p: ptr<storage, u32, read_write> = bufferView<u32>(&open, 0);"));
    accepts(&with_buffers("let p: ptr<uniform, array<u32>> = bufferView<array<u32>>(&fixed, 0);"));
    accepts(&with_buffers("bufferView<Tail>(&late, 0).head.x = f32(bufferLength(&open));"));
    rejects(&with_buffers("*bufferView<u32>(&fixed, 0) = 1;"), "read-only");
    rejects(&with_buffers("bufferLength(&open);"), "must be used");
}

#[test]
fn the_viewed_type_is_plain_host_data() {
    rejects(&with_buffers("_ = bufferView<bool>(&open, 0);"), "host-shareable");
    rejects(&with_buffers("_ = bufferView<array<atomic<u32>>>(&open, 0);"), "no atomic");
    rejects(&with_buffers("_ = bufferView<buffer<4>>(&open, 0);"), "no atomic or buffer");
    rejects(&with_buffers("_ = bufferArrayView<vec4f>(&open, 0, 16);"), "runtime-sized");
    rejects(&with_buffers("_ = bufferView(&open, 0);"), "takes one type");
}

#[test]
fn a_constant_offset_is_aligned_and_in_range() {
    accepts(&with_buffers("_ = bufferView<vec4f>(&fixed, 48);"));
    rejects(&with_buffers("_ = bufferView<vec4f>(&fixed, 64);"), "needs 80 bytes");
    rejects(&with_buffers("_ = bufferView<vec4f>(&open, 8);"), "not a multiple of 16");
    rejects(&with_buffers("_ = bufferView<u32>(&open, -4);"), "negative");
    rejects(&with_buffers("_ = bufferView<array<u32, 17>>(&fixed, runtime);"), "needs 68 bytes");
    rejects(&with_buffers("_ = bufferView<Tail>(&fixed, 48);"), "needs 72 bytes");
}

#[test]
fn a_constant_size_holds_whole_elements() {
    accepts(&with_buffers("_ = bufferArrayView<Tail>(&fixed, 32, 32);"));
    rejects(&with_buffers("_ = bufferArrayView<Tail>(&open, 0, 16);"), "less than the 24");
    rejects(&with_buffers("_ = bufferArrayView<Tail>(&open, 0, -8);"), "less than the 24");
    rejects(&with_buffers("_ = bufferArrayView<Tail>(&open, 0, 28);"), "does not end");
    rejects(&with_buffers("_ = bufferArrayView<Tail>(&fixed, runtime, 72);"), "needs 72 bytes");
}

#[test]
fn overridden_sizes_and_offsets_are_checked_with_the_pipeline() {
    let sized = with_buffers("_ = bufferView<vec4f>(&late, 16);");
    assert!(pipeline(&sized, &[]).is_ok());
    pipeline_fails(&sized, &[("n", 7.0)], "needs 32 bytes");
    pipeline_fails(&with_buffers("_ = bufferView<vec4f>(&open, n);"), &[], "not a multiple");
}

#[test]
fn a_pointer_argument_may_shrink_but_not_grow() {
    let call =
        |param| format!("fn f(p: ptr<uniform, {param}>) {{}} {}", with_buffers("f(&fixed);"));
    accepts(&call("buffer"));
    accepts(&call("buffer<32>"));
    rejects(&call("buffer<128>"), "the parameter `p`");
}

#[test]
fn views_of_one_buffer_alias() {
    let body = "f(bufferView<u32>(&open, 0), bufferView<u32>(&open, 4));";
    let callee = "alias P = ptr<storage, u32, read_write>; fn f(a: P, b: P) { *a = *b; }";
    rejects(&format!("{callee} {}", with_buffers(body)), "the same variable");
}

#[test]
fn a_uniform_view_follows_the_hosts_layout_rules() {
    let strict = without(Extension::UniformBufferStandardLayout);
    rejects_with(
        &with_buffers("_ = bufferView<array<u32, 2>>(&fixed, 0);"),
        &strict,
        "4 bytes apart",
    );
}
