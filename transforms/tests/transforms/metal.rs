use smalt_transforms::*;
use smalt_writers::testing::assert_unchanged;

use crate::{check, refuses};

const VERTEX: &str = "
    enable f16;
    struct Inputs { @location(0) at: vec4f, @location(2) tint: vec2h, @builtin(vertex_index) n: u32 }
    @vertex fn main(inputs: Inputs) -> @builtin(position) vec4f { return inputs.at; }";

#[test]
fn inputs_are_flattened() {
    check!(FlattenInputs, VERTEX);
}

fn layout(stride: u32, attributes: &[(VertexFormat, u32, u32)]) -> [VertexBuffer; 1] {
    let attribute = |&(format, offset, location)| VertexAttribute::new(format, offset, location);
    let attributes: Vec<_> = attributes.iter().map(attribute).collect();
    [VertexBuffer::new(stride, VertexStepMode::Instance, attributes)]
}

const AT: (VertexFormat, u32, u32) = (VertexFormat::Float32x2, 0, 0);
const TINT: (VertexFormat, u32, u32) = (VertexFormat::Unorm8x4Bgra, 8, 2);

#[test]
fn vertices_are_pulled() {
    check!(PullVertices::new(&layout(12, &[AT, TINT]), 3), VERTEX);
}

#[test]
fn a_layout_that_does_not_suit_the_shader_is_refused() {
    for (buffers, expected) in [
        (layout(12, &[AT]), "no vertex attribute is for `@location(2)`"),
        (layout(12, &[AT, TINT, AT]), "two vertex attributes are for location 0"),
        (layout(14, &[AT, TINT]), "14, is not a multiple of 4"),
        (layout(12, &[AT, (VertexFormat::Unorm8x2, 9, 2)]), "9, is not a multiple of 2"),
        (layout(12, &[AT, (VertexFormat::Uint8, 9, 2)]), "cannot take the format `uint8`"),
    ] {
        refuses!(PullVertices::new(&buffers, 0), VERTEX, expected);
    }
}

#[test]
fn the_binding_of_an_unread_vertex_buffer_is_not_free() {
    let source = "@group(3) @binding(0) var<storage> values: array<f32>;";
    refuses!(PullVertices::new(&layout(12, &[AT]), 3), source, "which is taken");
}

const FRAGMENTS: &str = "
    @fragment fn own() -> @builtin(sample_mask) u32 { return 6; }
    @fragment fn color() -> @location(0) f32 { return 1; }
    @fragment fn nothing(@location(0) x: f32) { if x > 0 { return; } discard; }";

#[test]
fn samples_are_masked() {
    check!(MaskSamples::new(5), FRAGMENTS);
}

#[test]
fn a_full_sample_mask_changes_nothing() {
    assert_unchanged(FRAGMENTS, &MaskSamples::new(u32::MAX));
}
