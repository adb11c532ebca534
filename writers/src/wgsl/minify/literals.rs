//! The shortest spelling of a number.

use super::Token;

/// A float in the fewest characters that give the same digits. Any other token stays as it is.
pub(super) fn shorten(token: &str) -> Token<'_> {
    let is_float =
        token.starts_with(|first: char| first.is_ascii_digit()) && token.contains(['.', 'e']);
    let shorter = is_float.then(|| float(token)).flatten();
    shorter.filter(|shorter| shorter.len() < token.len()).map_or(token.into(), Token::Owned)
}

fn float(token: &str) -> Option<String> {
    let number = token.trim_end_matches(['l', 'f', 'h']);
    let suffix = &token[number.len()..];
    let (mantissa, exponent) = number.split_once('e').unwrap_or((number, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let all_digits = format!("{whole}{fraction}");
    let significant = all_digits.trim_end_matches('0');
    // The value is `digits` times ten to the `power`.
    let power = exponent.parse::<i64>().ok()? + whole.len() as i64 - significant.len() as i64;
    let digits = significant.trim_start_matches('0');

    // A suffix makes it a float with no point.
    let point = if suffix.is_empty() { "." } else { "" };
    let places = usize::try_from(power.abs()).ok()?;
    let plain = match digits.len().checked_sub(places) {
        _ if digits.is_empty() => return Some(format!("0{point}{suffix}")),
        _ if power >= 0 => format!("{digits}{}{point}", "0".repeat(places)),
        Some(split) => format!("{}.{}", &digits[..split], &digits[split..]),
        None => format!(".{digits:0>places$}"),
    };
    let scientific = format!("{digits}e{power}");
    Some(if scientific.len() < plain.len() { scientific } else { plain } + suffix)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_lose_their_zeros_and_keep_their_value() {
        for (long, short) in [
            ("0.0", "0."),
            ("0.0h", "0h"),
            ("2.0h", "2h"),
            ("0.25", ".25"),
            ("10.0", "10."),
            ("1000.0", "1e3"),
            ("0.007", ".007"),
            ("0.00001", "1e-5"),
            ("1.5e+20", "15e19"),
            ("1.25e-7", "125e-9"),
            ("12.5", "12.5"),
            ("100u", "100u"),
        ] {
            assert_eq!(shorten(long), short);
        }
    }
}
