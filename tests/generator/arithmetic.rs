//! WGSL's integer operations, written from the specification. Each takes whether the type is
//! signed, and the bits of its operands.

pub type Operation = fn(bool, &[u32]) -> u32;

fn number(is_signed: bool, word: u32) -> i64 {
    if is_signed { word.cast_signed().into() } else { word.into() }
}

fn pair(is_signed: bool, words: &[u32]) -> (i64, i64) {
    (number(is_signed, words[0]), number(is_signed, words[1]))
}

pub const OPERATORS: &[(&str, Operation)] = &[
    ("+", |_, args| args[0].wrapping_add(args[1])),
    ("-", |_, args| args[0].wrapping_sub(args[1])),
    ("*", |_, args| args[0].wrapping_mul(args[1])),
    ("/", |signed, args| {
        let (left, right) = pair(signed, args);
        left.checked_div(right).unwrap_or(left) as u32
    }),
    ("%", |signed, args| {
        let (left, right) = pair(signed, args);
        left.checked_rem(right).unwrap_or(0) as u32
    }),
    ("&", |_, args| args[0] & args[1]),
    ("|", |_, args| args[0] | args[1]),
    ("^", |_, args| args[0] ^ args[1]),
    ("<<", |_, args| args[0] << (args[1] % 32)),
    (">>", |signed, args| (number(signed, args[0]) >> (args[1] % 32)) as u32),
];

pub const COMPARISONS: &[(&str, Operation)] = &[
    ("==", |_, args| (args[0] == args[1]).into()),
    ("!=", |_, args| (args[0] != args[1]).into()),
    ("<", |signed, args| (number(signed, args[0]) < number(signed, args[1])).into()),
    ("<=", |signed, args| (number(signed, args[0]) <= number(signed, args[1])).into()),
    (">", |signed, args| (number(signed, args[0]) > number(signed, args[1])).into()),
    (">=", |signed, args| (number(signed, args[0]) >= number(signed, args[1])).into()),
];

/// Functions whose arguments all have the type of the result, with how many they take.
pub const FUNCTIONS: &[(&str, usize, Operation)] = &[
    ("abs", 1, |signed, args| number(signed, args[0]).unsigned_abs() as u32),
    ("min", 2, |signed, args| number(signed, args[0]).min(number(signed, args[1])) as u32),
    ("max", 2, |signed, args| number(signed, args[0]).max(number(signed, args[1])) as u32),
    ("clamp", 3, |signed, args| {
        let (value, low) = pair(signed, args);
        value.max(low).min(number(signed, args[2])) as u32
    }),
    ("countOneBits", 1, |_, args| set_bits(args[0]).count() as u32),
    ("countLeadingZeros", 1, |_, args| set_bits(args[0]).last().map_or(32, |bit| 31 - bit)),
    ("countTrailingZeros", 1, |_, args| set_bits(args[0]).next().unwrap_or(32)),
    ("firstTrailingBit", 1, |_, args| set_bits(args[0]).next().unwrap_or(u32::MAX)),
    ("firstLeadingBit", 1, |signed, args| {
        let differing = if number(signed, args[0]) < 0 { !args[0] } else { args[0] };
        set_bits(differing).last().unwrap_or(u32::MAX)
    }),
    ("reverseBits", 1, |_, args| set_bits(args[0]).map(|bit| 1 << (31 - bit)).sum()),
];

/// Functions that take an offset and a count after so many arguments of the result's type.
pub const FIELD_FUNCTIONS: &[(&str, usize, Operation)] = &[
    ("extractBits", 1, |signed, args| {
        let (offset, count) = field(args[1], args[2]);
        let source = |bit: u32| match bit {
            _ if bit < count => Some(offset + bit),
            _ => (signed && count > 0).then(|| offset + count - 1),
        };
        (0..32).filter_map(|bit| Some((args[0] >> source(bit)? & 1) << bit)).sum()
    }),
    ("insertBits", 2, |_, args| {
        let (offset, count) = field(args[2], args[3]);
        let is_inside = |bit: &u32| (offset..offset + count).contains(bit);
        let moved =
            |bit: u32| if is_inside(&bit) { args[1] >> (bit - offset) } else { args[0] >> bit };
        (0..32).map(|bit| (moved(bit) & 1) << bit).sum()
    }),
];

fn set_bits(word: u32) -> impl Iterator<Item = u32> {
    (0..32).filter(move |bit| word >> bit & 1 == 1)
}

fn field(offset: u32, count: u32) -> (u32, u32) {
    (offset.min(32), count.min(32 - offset.min(32)))
}
