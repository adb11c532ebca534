//! `i64`, `u64`, `f64`, `i16` and `u16`.

use bytemuck::cast_slice;
use smalt::glsl::Version;

use super::{DIALECT, shader, source};
use crate::harness::Test;

const DESKTOP: &[Version] = &[Version::V430, Version::V450];

/// An integer type, whose values are held in an `i128`.
#[derive(Clone, Copy)]
struct Integer {
    bits: u32,
    is_signed: bool,
}

impl Integer {
    fn wrap(self, value: i128) -> i128 {
        let unused = 128 - self.bits;
        match self.is_signed {
            true => value << unused >> unused,
            false => ((value as u128) << unused >> unused) as i128,
        }
    }

    fn bytes(self, values: impl IntoIterator<Item = i128>) -> Vec<u8> {
        let size = self.bits as usize / 8;
        values.into_iter().flat_map(|value| value.to_le_bytes().into_iter().take(size)).collect()
    }

    /// What `integers.wgsl` computes.
    fn results(self, a: i128, b: i128) -> [i128; 26] {
        let (bits, n) = (self.bits, b as u32 % 128);
        let pattern = (a as u128) << (128 - bits) >> (128 - bits);
        let leading_zeros = |pattern: u128| i128::from(pattern.leading_zeros() - (128 - bits));
        let (offset, count) = (n.min(bits), 9.min(bits - n.min(bits)));
        let field = Integer { bits: count, ..self };
        let inserted = ((1 << n.min(bits - 5)) - 1) << 5;
        [
            a + b,
            a - b,
            a.wrapping_mul(b),
            a.checked_div(b).unwrap_or(a),
            a.checked_rem(b).unwrap_or(0),
            a & b,
            a | b,
            a ^ !b,
            a << (n % bits),
            a >> (n % bits),
            i128::from(a < b),
            a.abs(),
            a.min(b),
            a.max(b),
            a.max(3).min(b),
            a.min(b),
            a.wrapping_mul(b).wrapping_mul(2),
            pattern.count_ones().into(),
            leading_zeros(pattern),
            pattern.trailing_zeros().min(bits).into(),
            i128::from(bits) - 1 - leading_zeros(if a < 0 { !a } else { a } as u128),
            if a == 0 { -1 } else { a.trailing_zeros().into() },
            (pattern.reverse_bits() >> (128 - bits)) as i128,
            if count == 0 { 0 } else { field.wrap(a >> offset) },
            a & !inserted | b << 5 & inserted,
            self.wrap(a + b) / 2,
        ]
    }
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn integers_of_every_width_compute_what_rust_does() {
    for (name, bits) in [("i64", 64), ("u64", 64), ("i16", 16), ("u16", 16)] {
        let integer = Integer { bits, is_signed: name.starts_with('i') };
        let top = 1 << (bits - 1);
        let values = [0, 1, -1, 7, -13, 28, 60, top, top - 1, top >> 9, 0x1234_5678_9abc_def0];
        let values = values.map(|value| integer.wrap(value));
        let pairs: Vec<_> = values.iter().flat_map(|&a| values.map(|b| [a, b])).collect();
        let scalar = source("integers").replace("S = i64", &format!("S = {name}"));
        let vector = scalar.replace("T = S", "T = vec2<S>").replace("= u32;", "= vec2u;");
        for source in [scalar, vector] {
            let size = 26 * bits as usize / 8;
            Test::new(source)
                .options(DIALECT)
                .and_glsl(if bits == 64 { DESKTOP } else { &[] })
                .buffer(0, 0, &integer.bytes(pairs.concat()))
                .buffer(0, 1, &vec![0u8; pairs.len() * size])
                .dispatch([pairs.len() as u32, 1, 1], |outcome| {
                    let actual = outcome.buffer::<u8>(0, 1);
                    let mut actual = actual.chunks(bits as usize / 8);
                    for &[a, b] in &pairs {
                        for (index, expected) in integer.results(a, b).into_iter().enumerate() {
                            let (actual, expected) = (actual.next(), integer.bytes([expected]));
                            assert_eq!(actual.unwrap(), expected, "{name} {a}, {b}: {index}");
                        }
                    }
                });
        }
    }
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn conversions_extend_by_the_sign_of_the_source_and_clamp_floats() {
    let (long, double) = (-0x1_2345_6788_i64, 1e10_f64 + 0.75);
    let given = [
        &long.to_le_bytes()[..],
        &double.to_le_bytes(),
        cast_slice(&[-1i32, -1]),
        &1e30_f32.to_le_bytes(),
        cast_slice(&[-2i16, -2]),
    ];
    let expected = [
        -1,
        0xffff_ffff,
        -1,
        -2,
        0xfffe,
        -2,
        0xffff_fffe,
        -0x2345_6788,
        0x9878,
        i64::MAX - (1 << 39) + 1,
        0,
        0x7fff,
        10_000_000_000,
        0x7fff_ffff,
        long / 2,
        double.to_bits() as i64,
        20_000_000_001,
        0xc000,
        -11,
        12,
        11,
        1,
    ];
    shader("conversions")
        .buffer(0, 0, &given.concat())
        .buffer(0, 1, &[0i64; 22])
        .dispatch([1, 1, 1], |outcome| assert_eq!(outcome.buffer::<i64>(0, 1), expected));
}

/// What `doubles.wgsl` computes.
fn double_results(a: f64, b: f64, index: i32) -> [f64; 31] {
    let eased = ((a + 8.0) / 16.0).clamp(0.0, 1.0);
    let exponent = a.abs().log2().floor() + 1.0;
    [
        a + 0.1,
        a * b - a / b,
        a % b,
        a.abs(),
        a.signum(),
        a.floor(),
        a.ceil(),
        a.round_ties_even(),
        a.trunc(),
        a - a.floor(),
        a.abs().sqrt(),
        a.abs().sqrt().recip(),
        a.min(b),
        a.clamp(-1.0, 2.0),
        a.clamp(0.0, 1.0),
        a * 0.75 + b * 0.25,
        f64::from(a <= b),
        eased * eased * (3.0 - 2.0 * eased),
        a * b + 1.0,
        2.0 * a * b,
        a.hypot(b),
        (a - b).hypot(b - a),
        a / a.hypot(b),
        a * a - b * 2.0,
        -b,
        a.fract(),
        a / exponent.exp2() + exponent,
        a * 2f64.powi(index + 200),
        a * a + b,
        a * b - 2.0,
        a * b + 3.0 - 12.0,
    ]
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn doubles_keep_their_precision() {
    let pairs = [
        [2.5, 0.75],
        [-3.5, 2.0],
        [0.1, -7.0],
        [123_456_789_012.625, 4.0],
        [-1e60, 2f64.powi(198)],
    ];
    shader("doubles")
        .and_glsl(DESKTOP)
        .buffer(0, 0, &pairs)
        .buffer(0, 1, &[0f64; 31 * 5])
        .dispatch([5, 1, 1], |outcome| {
            let rows = outcome.buffer::<[f64; 31]>(0, 1);
            for (row, ([a, b], actual)) in (0..).zip(pairs.into_iter().zip(rows)) {
                for (index, expected) in double_results(a, b, row).into_iter().enumerate() {
                    let is_close = (actual[index] - expected).abs() <= expected.abs() * 1e-12;
                    assert!(is_close, "{a}, {b}: {index} is {}, not {expected}", actual[index]);
                }
            }
        });
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn a_store_of_16_bits_leaves_its_neighbours_and_padding() {
    // A record is 96 bytes: `tag` at 0, `wide` at 32, `shorts` at 56 and `last` at 64.
    let before: Vec<i16> = (0..96).collect();
    let mut expected = before.clone();
    expected[29] = -5;
    expected[22] += 2 << 8;
    for field in [0..1, 16..31, 32..35] {
        expected.copy_within(field.clone(), field.start + 48);
    }
    expected[48 + 34] += 1;
    let test = shader("layouts").buffer(0, 0, &before);
    test.dispatch([1, 1, 1], |outcome| assert_eq!(outcome.buffer::<i16>(0, 0), expected));
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn overrides_and_subgroups_take_the_new_scalars() {
    Test::new(
        "enable wgpu_f64; enable wgpu_int16;
        override third: f64; override small: i16 = 1;
        @group(0) @binding(0) var<storage, read_write> out: array<f64, 3>;
        @compute @workgroup_size(2) fn main(@builtin(local_invocation_index) index: u32) {
            let sum = subgroupAdd(u64(index + 1) << 40);
            let least = subgroupAnd(i16(index) + small);
            if index == 0 { out = array(third * 2, f64(sum), f64(least)); }
        }",
    )
    .options(DIALECT)
    .set_override("third", 1.0 / 3.0)
    .set_override("small", -300.0)
    .buffer(0, 0, &[0f64; 3])
    .dispatch([1, 1, 1], |outcome| {
        assert_eq!(outcome.buffer::<f64>(0, 0), [2.0 / 3.0, (3u64 << 40) as f64, -300.0]);
    });
}
