//! A test card in NV12: colour bars above a grey ramp.

use smalt::transforms::video::{Frame, Range, Standard};

pub const WIDTH: u32 = 320;
pub const HEIGHT: u32 = 180;

/// White, yellow, cyan, green, magenta, red, blue and black.
pub const BARS: [[u8; 3]; 8] =
    [[1, 1, 1], [1, 1, 0], [0, 1, 1], [0, 1, 0], [1, 0, 1], [1, 0, 0], [0, 0, 1], [0, 0, 0]];

pub fn description() -> Frame {
    Frame::nv12(WIDTH, HEIGHT, Standard::Bt709, Range::Limited)
}

/// One byte for each pixel.
pub fn luma() -> Vec<u8> {
    (0..HEIGHT).flat_map(|y| (0..WIDTH).map(move |x| encode(x, y)[0])).collect()
}

/// Two bytes for each block of two by two pixels.
pub fn chroma() -> Vec<u8> {
    let blocks = (0..HEIGHT).step_by(2).flat_map(|y| (0..WIDTH).step_by(2).map(move |x| (x, y)));
    blocks.map(|(x, y)| encode(x, y)).flat_map(|[_, blue, red]| [blue, red]).collect()
}

/// A pixel as Y, Cb and Cr, by BT.709 in limited range.
fn encode(x: u32, y: u32) -> [u8; 3] {
    let [red, green, blue] = match y < HEIGHT * 2 / 3 {
        true => BARS[(x * 8 / WIDTH) as usize].map(f32::from),
        false => [x as f32 / (WIDTH - 1) as f32; 3],
    };
    let luma = 0.2126 * red + 0.7152 * green + 0.0722 * blue;
    let (cb, cr) = ((blue - luma) / 1.8556, (red - luma) / 1.5748);
    [16.0 + 219.0 * luma, 128.0 + 224.0 * cb, 128.0 + 224.0 * cr].map(|code| code.round() as u8)
}
