//! WGSL's integer operations, written from the specification. Each takes the type and the bits of
//! its operands. The caller drops the bits of the result that the type has no room for.

use super::types::Scalar;

pub type Operation = fn(Scalar, &[u64]) -> u64;

fn pair(ty: Scalar, words: &[u64]) -> (i128, i128) {
    (ty.number(words[0]), ty.number(words[1]))
}

pub const OPERATORS: &[(&str, Operation)] = &[
    ("+", |_, args| args[0].wrapping_add(args[1])),
    ("-", |_, args| args[0].wrapping_sub(args[1])),
    ("*", |_, args| args[0].wrapping_mul(args[1])),
    ("/", |ty, args| {
        let (left, right) = pair(ty, args);
        left.checked_div(right).unwrap_or(left) as u64
    }),
    ("%", |ty, args| {
        let (left, right) = pair(ty, args);
        left.checked_rem(right).unwrap_or(0) as u64
    }),
    ("&", |_, args| args[0] & args[1]),
    ("|", |_, args| args[0] | args[1]),
    ("^", |_, args| args[0] ^ args[1]),
    ("<<", |ty, args| args[0] << (args[1] % ty.bits())),
    (">>", |ty, args| (ty.number(args[0]) >> (args[1] % ty.bits())) as u64),
];

pub const COMPARISONS: &[(&str, Operation)] = &[
    ("==", |_, args| (args[0] == args[1]).into()),
    ("!=", |_, args| (args[0] != args[1]).into()),
    ("<", |ty, args| (ty.number(args[0]) < ty.number(args[1])).into()),
    ("<=", |ty, args| (ty.number(args[0]) <= ty.number(args[1])).into()),
    (">", |ty, args| (ty.number(args[0]) > ty.number(args[1])).into()),
    (">=", |ty, args| (ty.number(args[0]) >= ty.number(args[1])).into()),
];

/// Functions whose arguments all have the type of the result, with how many they take.
pub const FUNCTIONS: &[(&str, usize, Operation)] = &[
    ("abs", 1, |ty, args| ty.number(args[0]).unsigned_abs() as u64),
    ("min", 2, |ty, args| ty.number(args[0]).min(ty.number(args[1])) as u64),
    ("max", 2, |ty, args| ty.number(args[0]).max(ty.number(args[1])) as u64),
    ("clamp", 3, |ty, args| {
        let (value, low) = pair(ty, args);
        value.max(low).min(ty.number(args[2])) as u64
    }),
    ("countOneBits", 1, |_, args| set_bits(args[0]).count() as u64),
    ("countLeadingZeros", 1, |ty, args| {
        set_bits(args[0]).last().map_or(ty.bits(), |bit| ty.bits() - 1 - bit)
    }),
    ("countTrailingZeros", 1, |ty, args| set_bits(args[0]).next().unwrap_or(ty.bits())),
    ("firstTrailingBit", 1, |_, args| set_bits(args[0]).next().unwrap_or(u64::MAX)),
    ("firstLeadingBit", 1, |ty, args| {
        let differing = if ty.number(args[0]) < 0 { ty.wrap(!args[0]) } else { args[0] };
        set_bits(differing).last().unwrap_or(u64::MAX)
    }),
    ("reverseBits", 1, |ty, args| set_bits(args[0]).map(|bit| 1 << (ty.bits() - 1 - bit)).sum()),
];

/// Functions that take an offset and a count after so many arguments of the result's type.
pub const FIELD_FUNCTIONS: &[(&str, usize, Operation)] = &[
    ("extractBits", 1, |ty, args| {
        let (offset, count) = field(ty, args[1], args[2]);
        let source = |bit: u64| match bit {
            _ if bit < count => Some(offset + bit),
            _ => (ty.is_signed() && count > 0).then(|| offset + count - 1),
        };
        (0..ty.bits()).filter_map(|bit| Some((args[0] >> source(bit)? & 1) << bit)).sum()
    }),
    ("insertBits", 2, |ty, args| {
        let (offset, count) = field(ty, args[2], args[3]);
        let is_inside = |bit: &u64| (offset..offset + count).contains(bit);
        let moved =
            |bit: u64| if is_inside(&bit) { args[1] >> (bit - offset) } else { args[0] >> bit };
        (0..ty.bits()).map(|bit| (moved(bit) & 1) << bit).sum()
    }),
];

fn set_bits(word: u64) -> impl Iterator<Item = u64> {
    (0..64).filter(move |bit| word >> bit & 1 == 1)
}

fn field(ty: Scalar, offset: u64, count: u64) -> (u64, u64) {
    let offset = offset.min(ty.bits());
    (offset, count.min(ty.bits() - offset))
}
