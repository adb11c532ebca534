//! Vertex pulling, which serves Metal, run on Vulkan.

use smalt::Request;
use smalt::msl::{VertexAttribute, VertexBuffer, VertexFormat, VertexStepMode};
use smalt::transforms::PullVertices;

use crate::harness::{Draw, Route, Test, assert_close};

/// The points that each test draws, one to a pixel.
const POINTS: u32 = 4;

/// Draws points from `first` on, and gives the bits of the `value` of each. `inputs` are the vertex
/// shader's, and `buffers` their layouts and bytes.
fn pull(inputs: &str, value: &str, first: u32, buffers: &[(VertexBuffer, Vec<u8>)]) -> Vec<u32> {
    let source = format!(
        "struct Inputs {{ {inputs}, @builtin(vertex_index) index: u32 }}
        struct Point {{ @builtin(position) at: vec4f, @location(0) @interpolate(flat) bits: vec4u }}
        @vertex fn vertex(in: Inputs) -> Point {{
            let x = (f32(in.index - {first}) + 0.5) / {POINTS};
            return Point(vec4(2 * x - 1, 0, 0, 1), bitcast<vec4u>({value}));
        }}
        @fragment fn fragment(point: Point) -> @location(0) vec4u {{ return point.bits; }}"
    );
    let layouts: Vec<_> = buffers.iter().map(|(layout, _)| layout.clone()).collect();
    let transform = PullVertices::new(&layouts, 0);
    let pulled = smalt::to_wgsl(source.as_str(), Request::new().transform(&transform));

    let test = Test::new(pulled.unwrap().code);
    let test =
        (0..).zip(buffers).fold(test, |test, (binding, (_, bytes))| test.buffer(0, binding, bytes));
    let draw = Draw {
        size: [POINTS, 1],
        targets: vec![wgpu::TextureFormat::Rgba32Uint.into()],
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::PointList,
            ..Default::default()
        },
        vertices: first..first + POINTS,
        instances: 2..3,
        ..Draw::default()
    };
    let mut bits = Vec::new();
    test.routes(&[Route::Spirv]).draw(&draw, |out| bits = out.target(0));
    bits
}

fn one_attribute(stride: u32, format: VertexFormat, offset: u32) -> VertexBuffer {
    VertexBuffer::new(stride, VertexStepMode::Vertex, [VertexAttribute::new(format, offset, 0)])
}

/// What WebGPU makes of an attribute, worked out from the format's name alone.
fn decode(name: &str, bytes: &[u8]) -> [f64; 4] {
    let (kind, shape) = name.split_at(name.find(|c: char| c.is_ascii_digit()).unwrap());
    let widths: Vec<u32> = match shape.trim_end_matches("-bgra").split_once('x') {
        Some((bits, count)) => vec![bits.parse().unwrap(); count.parse().unwrap()],
        None => shape.split('-').map(|bits| bits.parse().unwrap()).collect(),
    };
    let mut rest = bytes.iter().rev().fold(0u128, |all, &byte| all << 8 | u128::from(byte));
    let mut value = [0.0, 0.0, 0.0, 1.0];
    for (component, bits) in value.iter_mut().zip(widths) {
        let range = 1i64 << bits;
        let unsigned = (rest % range as u128) as i64;
        let signed = if unsigned < range / 2 { unsigned } else { unsigned - range };
        rest >>= bits;
        *component = match kind {
            "uint" => unsigned as f64,
            "sint" => signed as f64,
            "unorm" => unsigned as f64 / (range - 1) as f64,
            "snorm" => (signed as f64 / (range / 2 - 1) as f64).max(-1.0),
            _ if bits == 16 => half::f16::from_bits(unsigned as u16).to_f64(),
            _ => f32::from_bits(unsigned as u32).into(),
        };
    }
    if name.ends_with("-bgra") {
        value.swap(0, 2);
    }
    value
}

/// Bytes for an element. Floats are finite and normal; the rest start with their extreme values.
fn element(name: &str, point: u32, size: u32, rng: &mut fastrand::Rng) -> Vec<u8> {
    let byte = |position| match point {
        _ if name.starts_with("float") => rng.u8(0x20..0x60) | rng.u8(..2) << 7,
        0 => 0xff,
        1 if position % 2 == 0 && !name.contains('8') => 0,
        1 => 0x80,
        _ => rng.u8(..),
    };
    (0..size).map(byte).collect()
}

#[test]
#[ignore = "needs Vulkan and spirv-val; run scripts/test"]
fn every_format_is_converted() {
    const STRIDE: u32 = 24;
    let mut rng = fastrand::Rng::with_seed(1);
    for &format in VertexFormat::ALL {
        let (name, size) = (format.name(), format.size());
        // A format of less than a word goes at the end of one.
        let offset = 8 - size.min(4);
        let mut bytes = vec![0xaa; (STRIDE * POINTS) as usize];
        let mut expected = Vec::new();
        for point in 0..POINTS {
            let element = element(name, point, size, &mut rng);
            bytes[(STRIDE * point + offset) as usize..][..element.len()].copy_from_slice(&element);
            expected.extend(decode(name, &element));
        }
        let inputs = format!("@location(0) value: vec4<{}>", format.scalar());
        let bits = pull(&inputs, "in.value", 0, &[(one_attribute(STRIDE, format, offset), bytes)]);
        eprintln!("{name}");
        if name.contains("int") {
            let expected: Vec<_> = expected.iter().map(|&value| value as i64 as u32).collect();
            assert_eq!(bits, expected);
        } else {
            let expected: Vec<_> = expected.iter().map(|&value| value as f32).collect();
            let tolerance = if name.contains("norm") { 1e-6 } else { 0.0 };
            assert_close(bytemuck::cast_slice(&bits), &expected, tolerance);
        }
    }
}

fn words(values: impl IntoIterator<Item = u32>) -> Vec<u8> {
    values.into_iter().flat_map(u32::to_le_bytes).collect()
}

#[test]
#[ignore = "needs Vulkan and spirv-val; run scripts/test"]
fn each_buffer_steps_in_its_own_way() {
    let layout = |stride, step_mode, location| {
        VertexBuffer::new(
            stride,
            step_mode,
            [VertexAttribute::new(VertexFormat::Uint32x2, 4, location)],
        )
    };
    let buffers = [
        (layout(12, VertexStepMode::Vertex, 0), words(100..120)),
        (layout(12, VertexStepMode::Instance, 1), words(200..220)),
        (layout(0, VertexStepMode::Vertex, 2), words(300..303)),
    ];
    let inputs = "@location(0) a: u32, @location(1) b: vec2u, @location(2) c: u32";
    assert_eq!(
        pull(inputs, "vec4(in.a, in.b, in.c)", 1, &buffers),
        [104, 107, 110, 113].map(|a| [a, 207, 208, 301]).as_flattened()
    );
}

#[test]
#[ignore = "needs Vulkan and spirv-val; run scripts/test"]
fn an_attribute_outside_its_buffer_is_not_read() {
    const ABSENT: [u32; 4] = [0, 0, 0, 1];
    let read = |stride, first, count: u32| {
        let buffer = (one_attribute(stride, VertexFormat::Uint32x2, 4), words(10..10 + count));
        pull("@location(0) value: vec4u", "in.value", first, &[buffer])
    };
    let (first, second) = ([11, 12, 0, 1], [15, 16, 0, 1]);
    // The second element is whole without the word that follows its attribute.
    assert_eq!(read(16, 0, 7), [first, second, ABSENT, ABSENT].as_flattened());
    assert_eq!(read(16, 0, 6), [first, ABSENT, ABSENT, ABSENT].as_flattened());
    assert_eq!(read(0, 0, 2), [ABSENT; 4].as_flattened());
    // These indices, times the stride, would wrap to the start of the buffer.
    assert_eq!(read(16, 1 << 30, 7), [ABSENT; 4].as_flattened());
}
