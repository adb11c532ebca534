//! The values of numeric literals.

use half::f16;

use crate::ast::Number;

/// The value of a number token, if it has one of the commonest forms.
#[inline]
pub(crate) fn parse_short(text: &str) -> Option<Number> {
    let value_of = |digit: u8| digit - b'0';
    match *text.as_bytes() {
        [digit] => Some(Number::AbstractInt(value_of(digit).into())),
        [digit, b'u'] => Some(Number::U32(value_of(digit).into())),
        [digit, b'.', b'0'] => Some(Number::AbstractFloat(value_of(digit).into())),
        _ => None,
    }
}

/// The value of any number token, or why it has none.
pub(crate) fn parse(text: &str) -> Result<Number, &'static str> {
    match text.as_bytes() {
        [.., b'l', suffix] => wide_number(&text[..text.len() - 2], *suffix),
        [_, b'x' | b'X', ..] if text.contains(['.', 'p', 'P']) => hex_float(text),
        [_, b'x' | b'X', ..] => integer(text),
        bytes if bytes.iter().any(|byte| matches!(byte, b'.' | b'e' | b'E' | b'f' | b'h')) => {
            decimal_float(text)
        }
        _ => integer(text),
    }
}

/// One of wgpu's 64-bit numbers. `suffix` is the letter after the `l`.
#[cold]
fn wide_number(digits: &str, suffix: u8) -> Result<Number, &'static str> {
    let hex_digits = digits.strip_prefix("0x").or(digits.strip_prefix("0X"));
    let integer = || match hex_digits {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => digits.parse().ok(),
    };
    match suffix {
        b'u' => integer().map(Number::U64).ok_or("does not fit in `u64`"),
        b'i' => {
            let value = integer().and_then(|value| value.try_into().ok());
            value.map(Number::I64).ok_or("does not fit in `i64`")
        }
        _ => match if hex_digits.is_some() { hex_float(digits) } else { decimal_float(digits) } {
            Ok(Number::AbstractFloat(value)) => Ok(Number::F64(value)),
            _ => Err("does not fit in `f64`"),
        },
    }
}

fn split_suffix(text: &str, suffixes: [u8; 2]) -> (&str, Option<u8>) {
    match text.as_bytes().last() {
        Some(last) if suffixes.contains(last) => (&text[..text.len() - 1], Some(*last)),
        _ => (text, None),
    }
}

fn integer(text: &str) -> Result<Number, &'static str> {
    let (digits, suffix) = split_suffix(text, *b"iu");
    let value = match digits.as_bytes().get(1) {
        Some(b'x' | b'X') => i64::from_str_radix(&digits[2..], 16).ok(),
        _ => digits.parse().ok(),
    };
    match suffix {
        Some(b'i') => narrow(value).map(Number::I32).ok_or("does not fit in `i32`"),
        Some(_) => narrow(value).map(Number::U32).ok_or("does not fit in `u32`"),
        None => value.map(Number::AbstractInt).ok_or("does not fit in a 64-bit integer"),
    }
}

fn narrow<T: TryFrom<i64>>(value: Option<i64>) -> Option<T> {
    value?.try_into().ok()
}

fn decimal_float(text: &str) -> Result<Number, &'static str> {
    let (digits, suffix) = split_suffix(text, *b"fh");
    // Reading an `f32` directly avoids rounding twice.
    let value = match suffix {
        Some(b'f') => digits.parse::<f32>().map(f64::from),
        _ => digits.parse(),
    };
    typed_float(value.map_err(|_| "is not a number")?, suffix)
}

fn typed_float(value: f64, suffix: Option<u8>) -> Result<Number, &'static str> {
    match suffix {
        Some(b'f') if (value as f32).is_finite() => Ok(Number::F32(value as f32)),
        Some(b'f') => Err("does not fit in `f32`"),
        Some(_) if f16::from_f64(value).is_finite() => Ok(Number::F16(f16::from_f64(value))),
        Some(_) => Err("does not fit in `f16`"),
        None if value.is_finite() => Ok(Number::AbstractFloat(value)),
        None => Err("does not fit in a 64-bit float"),
    }
}

/// WGSL keeps 16 significant digits. It rounds a literal without a suffix, and wants one with a
/// suffix to be exact, so a parser that always does one or the other will not serve.
fn hex_float(text: &str) -> Result<Number, &'static str> {
    let (digits, exponent) = text[2..].split_once(['p', 'P']).unwrap_or((&text[2..], "0"));
    let (exponent, suffix) = split_suffix(exponent, *b"fh");
    let too_many_digits = if exponent.starts_with('-') { i32::MIN } else { i32::MAX };
    let mut exponent = i64::from(exponent.parse().unwrap_or(too_many_digits));

    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    exponent -= 4 * fraction.len() as i64;
    let mut significand = 0u64;
    for digit in whole.chars().chain(fraction.chars()).filter_map(|digit| digit.to_digit(16)) {
        match significand.checked_mul(16) {
            Some(shifted) => significand = shifted + u64::from(digit),
            None => exponent += 4,
        }
    }

    // Two steps, because one power of two cannot span the range of `f64`.
    let exponent = exponent.clamp(-2000, 2000) as i32;
    let value = significand as f64 * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2);
    let number = typed_float(value, suffix)?;
    let is_exact =
        significand as f64 as u128 == significand.into() && (value != 0.0 || significand == 0);
    match number {
        Number::F32(rounded) if !is_exact || f64::from(rounded) != value => {
            Err("cannot be represented exactly in `f32`")
        }
        Number::F16(rounded) if !is_exact || f64::from(rounded) != value => {
            Err("cannot be represented exactly in `f16`")
        }
        _ => Ok(number),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_short_cuts_agree_with_the_long_way() {
        for text in ["0", "7", "0u", "9u", "0.0", "3.0"] {
            assert_eq!(parse_short(text), Some(parse(text).unwrap()));
        }
    }

    #[test]
    fn reads_integers() {
        assert_eq!(integer("0x1f"), Ok(Number::AbstractInt(31)));
        assert_eq!(integer("2147483647i"), Ok(Number::I32(i32::MAX)));
        assert_eq!(integer("0XFFFFFFFFu"), Ok(Number::U32(u32::MAX)));
        for text in ["2147483648i", "0x80000000i", "4294967296u", "9223372036854775808"] {
            assert!(integer(text).is_err(), "{text}");
        }
    }

    #[test]
    fn reads_wide_numbers() {
        assert_eq!(parse("9223372036854775807li"), Ok(Number::I64(i64::MAX)));
        assert_eq!(parse("0xffffffffffffffFFlu"), Ok(Number::U64(u64::MAX)));
        assert_eq!(parse("1lf"), Ok(Number::F64(1.0)));
        assert_eq!(parse("0.1lf"), Ok(Number::F64(0.1)));
        assert_eq!(parse("0x1p3lf"), Ok(Number::F64(8.0)));
        for text in ["9223372036854775808li", "18446744073709551616lu", "1e999lf"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn reads_decimal_floats() {
        assert_eq!(decimal_float(".5e1"), Ok(Number::AbstractFloat(5.0)));
        assert_eq!(decimal_float("2.f"), Ok(Number::F32(2.0)));
        assert_eq!(decimal_float("65504h"), Ok(Number::F16(f16::MAX)));
        assert_eq!(decimal_float("1e-999f"), Ok(Number::F32(0.0)));
        for text in ["1e39f", "1e5h", "1e999"] {
            assert!(decimal_float(text).is_err(), "{text}");
        }
    }

    #[test]
    fn reads_hex_floats() {
        assert_eq!(hex_float("0x1.8p1"), Ok(Number::AbstractFloat(3.0)));
        assert_eq!(hex_float("0x.f"), Ok(Number::AbstractFloat(0.9375)));
        assert_eq!(hex_float("0x1p-149f"), Ok(Number::F32(f32::from_bits(1))));
        assert_eq!(hex_float("0x1p-1074"), Ok(Number::AbstractFloat(f64::from_bits(1))));
        assert_eq!(hex_float("0x0p99999999999h"), Ok(Number::F16(f16::ZERO)));
        assert_eq!(hex_float("0x100000000000000000.p-68"), Ok(Number::AbstractFloat(1.0)));
        for text in ["0x1.00000001p0f", "0x1p128f", "0x1p-150f", "0x1.002p0h", "0x1p1024"] {
            assert!(hex_float(text).is_err(), "{text}");
        }
    }
}
