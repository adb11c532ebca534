//! The parameter block of an external texture, for common kinds of video.
//!
//! ```
//! use smalt_transforms::video::{Frame, Range, Rotation, Standard};
//!
//! let frame = Frame::nv12(1920, 1088, Standard::Bt709, Range::Limited)
//!     .crop([0, 0], [1920, 1080])
//!     .rotate(Rotation::Clockwise90);
//! assert_eq!(frame.visible_size(), [1080, 1920]);
//! let bytes: [u8; 288] = frame.params();
//! ```

/// The size of the parameter block in bytes.
pub const PARAMS_SIZE: usize = 288;

/// A frame of video, and how to show it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Frame {
    size: [u32; 2],
    yuv: Option<(Standard, Range)>,
    crop_origin: [u32; 2],
    crop_size: [u32; 2],
    rotation: Rotation,
    is_mirrored: bool,
    source_color: Option<(Transfer, Standard)>,
}

/// A video standard, which fixes the weights of luma and the primary colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Standard {
    /// Standard definition, with the 525-line primaries.
    Bt601,
    /// High definition. Its primaries are sRGB's.
    Bt709,
    /// Ultra-high definition, with non-constant luminance.
    Bt2020,
}

/// Which 8-bit codes the samples use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Range {
    /// 0 to 255.
    Full,
    /// 16 to 235 for luma, and 16 to 240 for chroma.
    Limited,
}

/// How far the picture turns to be shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Rotation {
    /// Not at all.
    #[default]
    None,
    /// A quarter turn clockwise.
    Clockwise90,
    /// A half turn.
    Clockwise180,
    /// Three quarters clockwise.
    Clockwise270,
}

/// How a signal stands for light.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Transfer {
    /// sRGB's curve.
    Srgb,
    /// The curve of BT.601, BT.709 and BT.2020.
    Bt709,
    /// Hybrid log-gamma, with a system gamma of 1.2.
    Hlg,
    /// The perceptual quantizer.
    Pq,
}

impl Frame {
    /// One plane of RGBA. Bind any 2D texture as plane 1.
    ///
    /// # Panics
    ///
    /// If the frame is empty.
    pub fn rgba(width: u32, height: u32) -> Frame {
        assert!(width > 0 && height > 0, "a frame has at least one texel");
        Frame {
            size: [width, height],
            yuv: None,
            crop_origin: [0, 0],
            crop_size: [width, height],
            rotation: Rotation::None,
            is_mirrored: false,
            source_color: None,
        }
    }

    /// An `r8unorm` plane of luma, and an `rg8unorm` plane of chroma of half the size, rounded up.
    ///
    /// # Panics
    ///
    /// If the frame is empty.
    pub fn nv12(width: u32, height: u32, standard: Standard, range: Range) -> Frame {
        Frame { yuv: Some((standard, range)), ..Frame::rgba(width, height) }
    }

    /// Shows only a rectangle, given in texels of plane 0 before any rotation.
    ///
    /// # Panics
    ///
    /// If the rectangle is empty, or not inside the frame.
    #[must_use]
    pub fn crop(self, origin: [u32; 2], size: [u32; 2]) -> Frame {
        let fits =
            |axis: usize| (1..=self.size[axis].saturating_sub(origin[axis])).contains(&size[axis]);
        assert!(fits(0) && fits(1), "the rectangle is inside the frame, and not empty");
        Frame { crop_origin: origin, crop_size: size, ..self }
    }

    /// Turns the picture.
    #[must_use]
    pub fn rotate(self, rotation: Rotation) -> Frame {
        Frame { rotation, ..self }
    }

    /// Exchanges left and right, after any rotation.
    #[must_use]
    pub fn mirror(self) -> Frame {
        Frame { is_mirrored: true, ..self }
    }

    /// Converts from this curve and these primaries to sRGB's. Without it, the shader gets the
    /// signal's own RGB. There is no tone mapping: the signal's peak becomes 1.
    #[must_use]
    pub fn convert_to_srgb(self, transfer: Transfer, primaries: Standard) -> Frame {
        Frame { source_color: Some((transfer, primaries)), ..self }
    }

    /// What `textureDimensions` gives.
    pub fn visible_size(&self) -> [u32; 2] {
        let [width, height] = self.crop_size;
        match self.rotation {
            Rotation::None | Rotation::Clockwise180 => [width, height],
            Rotation::Clockwise90 | Rotation::Clockwise270 => [height, width],
        }
    }

    /// The contents of the uniform buffer.
    pub fn params(&self) -> [u8; PARAMS_SIZE] {
        let mut block = Block([0; PARAMS_SIZE]);
        block.integers(
            0,
            &[if self.yuv.is_some() { 2 } else { 1 }, self.source_color.is_none().into()],
        );
        if let Some((standard, range)) = self.yuv {
            block.floats(16, yuv_to_rgb(standard, range).as_flattened());
        }
        if let Some((transfer, primaries)) = self.source_color {
            block.transfer(64, transfer.decoding());
            block.transfer(96, SRGB_ENCODING);
            for (column, offset) in primaries.to_srgb_columns().iter().zip([128, 144, 160]) {
                block.floats(offset, column);
            }
            if transfer == Transfer::Hlg {
                let [red, green, blue] = primaries.luma_weights();
                block.floats(272, &[red, green, blue, 0.2]);
            }
        }

        let size = self.size.map(f64::from);
        let chroma_size =
            if self.yuv.is_some() { size.map(|extent| (extent / 2.0).ceil()) } else { size };
        let visible = self.visible_size().map(f64::from);
        block.affine(176, |uv| by_axis(|axis| self.source_point(uv)[axis] / size[axis]));
        // A texel's centre maps to a texel's centre.
        block.affine(200, |texel| {
            self.source_point(by_axis(|axis| (texel[axis] + 0.5) / visible[axis]))
                .map(|edge| edge - 0.5)
        });
        block.floats(224, self.inset_crop(size).as_flattened());
        block.floats(240, self.inset_crop(chroma_size).as_flattened());
        block.integers(256, &self.visible_size().map(|extent| extent - 1));
        block.floats(264, &by_axis(|axis| chroma_size[axis] / size[axis]));
        block.0
    }

    /// Where a point of the picture, from 0 to 1, is in plane 0, in texels.
    fn source_point(&self, [u, v]: [f64; 2]) -> [f64; 2] {
        let u = if self.is_mirrored { 1.0 - u } else { u };
        let unturned = match self.rotation {
            Rotation::None => [u, v],
            Rotation::Clockwise90 => [v, 1.0 - u],
            Rotation::Clockwise180 => [1.0 - u, 1.0 - v],
            Rotation::Clockwise270 => [1.0 - v, u],
        };
        by_axis(|axis| {
            f64::from(self.crop_origin[axis]) + unturned[axis] * f64::from(self.crop_size[axis])
        })
    }

    /// The corners of the crop, from 0 to 1, moved in so that filtering reads nothing outside it.
    fn inset_crop(&self, plane_size: [f64; 2]) -> [[f64; 2]; 2] {
        let fraction =
            |texels: [u32; 2]| by_axis(|axis| f64::from(texels[axis]) / f64::from(self.size[axis]));
        let (start, extent) = (fraction(self.crop_origin), fraction(self.crop_size));
        let inset = by_axis(|axis| (0.5 / plane_size[axis]).min(extent[axis] / 2.0));
        [
            by_axis(|axis| start[axis] + inset[axis]),
            by_axis(|axis| start[axis] + extent[axis] - inset[axis]),
        ]
    }
}

fn by_axis(value: impl FnMut(usize) -> f64) -> [f64; 2] {
    std::array::from_fn(value)
}

impl Standard {
    fn luma_weights(self) -> [f64; 3] {
        match self {
            Standard::Bt601 => [0.299, 0.587, 0.114],
            Standard::Bt709 => [0.2126, 0.7152, 0.0722],
            Standard::Bt2020 => [0.2627, 0.678, 0.0593],
        }
    }

    /// Its red, green and blue in linear sRGB.
    fn to_srgb_columns(self) -> [[f64; 3]; 3] {
        match self {
            Standard::Bt601 => [
                [0.939542, 0.017772, -0.001622],
                [0.050181, 0.965793, -0.004370],
                [0.010277, 0.016435, 1.005991],
            ],
            Standard::Bt709 => [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]],
            Standard::Bt2020 => [
                [1.660491, -0.124550, -0.018151],
                [-0.587641, 1.132900, -0.100579],
                [-0.072850, -0.008349, 1.118730],
            ],
        }
    }
}

/// For each of red, green and blue: the weights of Y, U and V, and a constant.
fn yuv_to_rgb(standard: Standard, range: Range) -> [[f64; 4]; 3] {
    let [red, green, blue] = standard.luma_weights();
    let (black, luma_scale, chroma_scale) = match range {
        Range::Full => (0.0, 1.0, 1.0),
        Range::Limited => (16.0 / 255.0, 255.0 / 219.0, 255.0 / 224.0),
    };
    let (from_u, from_v) = (2.0 * (1.0 - blue) * chroma_scale, 2.0 * (1.0 - red) * chroma_scale);
    [[0.0, from_v], [-from_u * blue / green, -from_v * red / green], [from_u, 0.0]]
        .map(|[u, v]| [luma_scale, u, v, -black * luma_scale - (u + v) * 128.0 / 255.0])
}

/// A mode, and the coefficients A to G.
type Curve = (u32, [f64; 7]);

// A is 1.055 to the power of 2.4.
const SRGB_ENCODING: Curve = (0, [1.137119, 0.0, 12.92, 0.0031308, -0.055, 0.0, 1.0 / 2.4]);

impl Transfer {
    fn decoding(self) -> Curve {
        match self {
            Transfer::Srgb => {
                (0, [1.0 / 1.055, 0.055 / 1.055, 1.0 / 12.92, 0.04045, 0.0, 0.0, 2.4])
            }
            Transfer::Bt709 => {
                (0, [1.0 / 1.099, 0.099 / 1.099, 1.0 / 4.5, 0.081, 0.0, 0.0, 1.0 / 0.45])
            }
            Transfer::Hlg => (1, [0.17883277, 0.28466892, 0.55991073, 0.5, 3.0, 12.0, 0.0]),
            Transfer::Pq => (
                2,
                [
                    2610.0 / 16384.0,
                    2523.0 / 32.0,
                    107.0 / 128.0,
                    2413.0 / 128.0,
                    2392.0 / 128.0,
                    0.0,
                    0.0,
                ],
            ),
        }
    }
}

struct Block([u8; PARAMS_SIZE]);

impl Block {
    fn integers(&mut self, offset: usize, values: &[u32]) {
        for (bytes, value) in self.0[offset..].as_chunks_mut().0.iter_mut().zip(values) {
            *bytes = value.to_le_bytes();
        }
    }

    fn floats(&mut self, offset: usize, values: &[f64]) {
        for (bytes, &value) in self.0[offset..].as_chunks_mut().0.iter_mut().zip(values) {
            *bytes = (value as f32).to_le_bytes();
        }
    }

    fn transfer(&mut self, offset: usize, (mode, coefficients): Curve) {
        self.integers(offset, &[mode]);
        self.floats(offset + 4, &coefficients);
    }

    /// Writes the `mat3x2f` of an affine map.
    fn affine(&mut self, offset: usize, map: impl Fn([f64; 2]) -> [f64; 2]) {
        let origin = map([0.0, 0.0]);
        let direction = |step| by_axis(|axis| map(step)[axis] - origin[axis]);
        self.floats(offset, [direction([1.0, 0.0]), direction([0.0, 1.0]), origin].as_flattened());
    }
}
