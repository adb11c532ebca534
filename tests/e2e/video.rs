//! External textures, against conversions done here from the standards' formulas.

use smalt::transforms::video::{Frame, Range, Rotation, Standard, Transfer};
use wgpu::TextureFormat;

use crate::harness::{Image, Test, assert_close};

const SIZE: [u32; 2] = [8, 6];

/// Reads every visible texel through two levels of calls: by load, and by sampling its centre.
const SOURCE: &str = "
    @group(0) @binding(0) var video: texture_external;
    @group(0) @binding(1) var filtering: sampler;
    @group(1) @binding(0) var<storage, read_write> output: array<array<vec4f, 2>>;
    fn load(t: texture_external, texel: vec2i) -> vec4f { return textureLoad(t, texel); }
    fn both(texel: vec2u, t: texture_external) -> array<vec4f, 2> {
        let same = (t);
        let centre = (vec2f(texel) + 0.5) / vec2f(textureDimensions(same));
        return array(load(same, vec2i(texel)), textureSampleBaseClampToEdge(t, filtering, centre));
    }
    @compute @workgroup_size(1) fn main(@builtin(workgroup_id) id: vec3u, @builtin(workgroup_index) n: u32) {
        output[n] = both(id.xy, video);
    }";

fn luma(x: u32, y: u32) -> u8 {
    (70 + 11 * x + 7 * y) as u8
}

fn chroma(x: u32, y: u32) -> [u8; 2] {
    [(110 + 9 * x + 2 * y) as u8, (145 - 4 * x - 8 * y) as u8]
}

fn grid<T>([width, height]: [u32; 2], texel: impl Fn(u32, u32) -> T) -> Vec<T> {
    (0..width * height).map(|index| texel(index % width, index / width)).collect()
}

fn nv12_planes() -> [Image; 2] {
    [
        Image::new(TextureFormat::R8Unorm, [8, 6, 1], &grid(SIZE, luma)),
        Image::new(TextureFormat::Rg8Unorm, [4, 3, 1], &grid([4, 3], chroma)),
    ]
}

/// The colour of a texel of the NV12 frame, where luma is `kr` red and `kb` blue.
fn rgb(x: u32, y: u32, [kr, kb]: [f32; 2], range: Range) -> [f32; 3] {
    let [u, v] = chroma(x / 2, y / 2).map(|code| f32::from(code) - 128.0);
    let (luma, u, v) = match (range, f32::from(luma(x, y))) {
        (Range::Full, luma) => (luma / 255.0, u / 255.0, v / 255.0),
        (Range::Limited, luma) => ((luma - 16.0) / 219.0, u / 224.0, v / 224.0),
    };
    let (red, blue) = (luma + 2.0 * (1.0 - kr) * v, luma + 2.0 * (1.0 - kb) * u);
    [red, (luma - kr * red - kb * blue) / (1.0 - kr - kb), blue]
}

fn opaque([red, green, blue]: [f32; 3]) -> [f32; 4] {
    [red, green, blue, 1.0]
}

const BT709: [f32; 2] = [0.2126, 0.0722];
const BT2020: [f32; 2] = [0.2627, 0.0593];

/// Reads a rectangle of `size` texels, and compares each with `expected`.
#[track_caller]
fn check(
    frame: Frame,
    planes: [Image; 2],
    size: [u32; 2],
    expected: impl Fn(u32, u32) -> [f32; 4],
) {
    let expected = grid(size, |x, y| [expected(x, y); 2]);
    let [plane0, plane1] = planes;
    // With no option, the new resources follow the last binding of the group.
    let test = Test::new(SOURCE)
        .and_glsl(&[smalt::glsl::Version::Es310])
        .texture(0, 0, plane0)
        .sampler(0, 1, Default::default())
        .texture(0, 2, plane1)
        .buffer(0, 3, &frame.params())
        .buffer(1, 0, &vec![[0f32; 8]; expected.len()]);
    test.dispatch([size[0], size[1], 1], |out| {
        assert_close(&out.buffer(1, 0), expected.as_flattened().as_flattened(), 1e-3);
    });
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn nv12_becomes_rgb_in_each_standard_and_range() {
    let standards =
        [(Standard::Bt601, [0.299, 0.114]), (Standard::Bt709, BT709), (Standard::Bt2020, BT2020)];
    for (standard, weights) in standards {
        for range in [Range::Full, Range::Limited] {
            let frame = Frame::nv12(8, 6, standard, range);
            check(frame, nv12_planes(), SIZE, |x, y| opaque(rgb(x, y, weights, range)));
        }
    }
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn a_frame_is_cropped_turned_and_mirrored() {
    let cropped = Frame::nv12(8, 6, Standard::Bt709, Range::Full).crop([2, 2], [6, 4]);
    // Where each visible texel is in the 6 by 4 rectangle.
    type Source = fn(u32, u32) -> (u32, u32);
    let cases: [(Frame, Source); 5] = [
        (cropped, |x, y| (x, y)),
        (cropped.rotate(Rotation::Clockwise90), |x, y| (y, 3 - x)),
        (cropped.rotate(Rotation::Clockwise180), |x, y| (5 - x, 3 - y)),
        (cropped.rotate(Rotation::Clockwise270), |x, y| (5 - y, x)),
        (cropped.rotate(Rotation::Clockwise90).mirror(), |x, y| (y, x)),
    ];
    for (frame, source) in cases {
        // One more row and column than is visible, which must repeat the edge.
        let [width, height] = frame.visible_size();
        check(frame, nv12_planes(), [width + 1, height + 1], |x, y| {
            let (x, y) = source(x.min(width - 1), y.min(height - 1));
            opaque(rgb(x + 2, y + 2, BT709, Range::Full))
        });
    }
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn one_plane_is_rgba() {
    let texel = |x, y| [luma(x, y), x as u8, y as u8, 128];
    let plane = Image::new(TextureFormat::Rgba8Unorm, [8, 6, 1], &grid(SIZE, texel));
    let expected = |x, y| texel(x, y).map(|code| f32::from(code) / 255.0);
    check(Frame::rgba(8, 6), [plane.clone(), plane.clone()], SIZE, expected);
    let round_trip = Frame::rgba(8, 6).convert_to_srgb(Transfer::Srgb, Standard::Bt709);
    check(round_trip, [plane.clone(), plane], SIZE, expected);
}

fn to_light(transfer: Transfer, signal: [f32; 3]) -> [f32; 3] {
    match transfer {
        Transfer::Hlg => {
            let scene = signal.map(|level| match level {
                ..=0.5 => level * level / 3.0,
                _ => (((level - 0.559_910_7) / 0.178_832_8).exp() + 0.284_668_9) / 12.0,
            });
            let luminance = 0.2627 * scene[0] + 0.678 * scene[1] + 0.0593 * scene[2];
            scene.map(|light| light * luminance.powf(0.2))
        }
        Transfer::Pq => signal.map(|level| {
            let power = level.powf(1.0 / 78.84375);
            ((power - 0.835_937_5) / (18.851_563 - 18.6875 * power)).powf(1.0 / 0.159_301_76)
        }),
        _ => signal.map(|level| {
            if level < 0.081 { level / 4.5 } else { ((level + 0.099) / 1.099).powf(1.0 / 0.45) }
        }),
    }
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn each_transfer_function_and_a_wide_gamut_convert_to_srgb() {
    let gamut =
        [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]];
    let encode = |light: f32| match light.abs() {
        ..0.003_130_8 => 12.92 * light,
        magnitude => light.signum() * (1.055 * magnitude.powf(1.0 / 2.4) - 0.055),
    };
    for transfer in [Transfer::Bt709, Transfer::Hlg, Transfer::Pq] {
        let frame = Frame::nv12(8, 6, Standard::Bt2020, Range::Limited);
        check(frame.convert_to_srgb(transfer, Standard::Bt2020), nv12_planes(), SIZE, |x, y| {
            let light = to_light(transfer, rgb(x, y, BT2020, Range::Limited));
            opaque(gamut.map(|row| encode(row.iter().zip(light).map(|(a, b)| a * b).sum())))
        });
    }
}
