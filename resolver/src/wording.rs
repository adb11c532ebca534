//! Phrases that several messages share.

use std::fmt::Display;

use smalt_lang::{Diagnostic, Span};

use crate::sem::{Scalar, TypeId};

/// A vector type as people write it: `vec3f`, and not `vec3<f32>`.
pub(crate) fn short_name(vector: TypeId) -> String {
    let suffix = match vector.scalar() {
        Some(Scalar::I32) => "i",
        Some(Scalar::U32) => "u",
        Some(Scalar::F32) => "f",
        Some(Scalar::F16) => "h",
        Some(Scalar::Bool | Scalar::AbstractInt | Scalar::AbstractFloat) | None => "",
        // These have no short names.
        Some(Scalar::I64 | Scalar::U64 | Scalar::F64 | Scalar::I16 | Scalar::U16) => "",
    };
    format!("vec{}{suffix}", vector.width().unwrap_or(1))
}

/// An error about something at `span` that clashes with what is at `first`.
pub(crate) fn clash(span: Span, first: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(span, message).with_note(first, "the other is here")
}

/// "`a`, `b` or `c`"
pub(crate) fn one_of(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut items: Vec<_> = items.into_iter().map(|item| format!("`{item}`")).collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} or {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// "1 argument", "2 arguments"
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A suggestion of the candidate that `wrong` is most likely a misspelling of.
pub(crate) fn did_you_mean<'a>(
    wrong: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    suggest(wrong, &mut candidates.into_iter())
}

fn suggest(wrong: &str, candidates: &mut dyn Iterator<Item = &str>) -> Option<String> {
    // Both bound the time that a huge shader with many errors can take.
    const LONGEST_NAME: usize = 64;
    const MOST_CANDIDATES: usize = 2000;

    if wrong.len() > LONGEST_NAME {
        return None;
    }
    let lower = wrong.to_lowercase();
    let tolerance = (wrong.chars().count() / 3).min(3);
    let (distance, nearest) = candidates
        .filter(|&candidate| {
            candidate != wrong && candidate.len().abs_diff(wrong.len()) <= tolerance
        })
        .take(MOST_CANDIDATES)
        .map(|candidate| (strsim::osa_distance(&lower, &candidate.to_lowercase()), candidate))
        .min_by_key(|&(distance, _)| distance)?;
    (distance <= tolerance).then(|| format!("did you mean `{nearest}`?"))
}

/// Advice for a word that is not among `choices`: the nearest of them, or else a short list.
pub(crate) fn choices_help<'a>(
    wrong: &str,
    choices: impl ExactSizeIterator<Item = &'a str> + Clone,
) -> Option<String> {
    const LONGEST_LIST: usize = 8;
    did_you_mean(wrong, choices.clone())
        .or_else(|| (choices.len() <= LONGEST_LIST).then(|| format!("use {}", one_of(choices))))
}
