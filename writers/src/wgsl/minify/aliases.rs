//! Aliases for the types that are spelt often enough to pay for one.

use rustc_hash::FxHashMap;

use super::{Fixed, Token};
use crate::wgsl::words::is_type;

/// Gives types with a template list their aliases first, and then those that are one word.
pub(super) fn introduce<'a>(tokens: Vec<Token<'a>>, fixed: &Fixed<'_>) -> Vec<Token<'a>> {
    let templated = replace(&tokens, fixed, true);
    replace(&templated, fixed, false)
}

fn replace<'a>(tokens: &[Token<'a>], fixed: &Fixed<'_>, is_templated: bool) -> Vec<Token<'a>> {
    let mut counts = FxHashMap::<&[Token<'a>], usize>::default();
    let (mut pieces, mut position) = (Vec::with_capacity(tokens.len()), 0);
    while position < tokens.len() {
        let length =
            type_length(tokens, position, fixed).filter(|&length| (length > 1) == is_templated);
        let piece = &tokens[position..position + length.unwrap_or(1)];
        if length.is_some() {
            *counts.entry(piece).or_default() += 1;
        }
        pieces.push((piece, length.is_some()));
        position += piece.len();
    }

    let (mut replaced, mut declarations) = (Vec::with_capacity(tokens.len()), Vec::new());
    let mut names = FxHashMap::<&[Token<'a>], Token<'a>>::default();
    for (piece, is_type) in pieces {
        if !is_type || !pays(piece, counts[piece]) {
            replaced.extend_from_slice(piece);
            continue;
        }
        let number = names.len();
        let name = names.entry(piece).or_insert_with(|| {
            // No name of the printer's starts with two underscores.
            let name = Token::Owned(format!("__{is_templated}{number}"));
            declarations.extend(["alias".into(), name.clone(), "=".into()]);
            declarations.extend_from_slice(piece);
            declarations.push(";".into());
            name
        });
        replaced.push(name.clone());
    }
    replaced.append(&mut declarations);
    replaced
}

/// Whether an alias makes the text shorter, if half of all names have two letters.
fn pays(ty: &[Token<'_>], uses: usize) -> bool {
    let length: usize = ty.iter().map(|token| token.len()).sum();
    uses * length > "alias ab=;".len() + length + uses * 3 / 2
}

/// How many tokens the predeclared type at `position` takes, if there is one.
fn type_length(tokens: &[Token<'_>], position: usize, fixed: &Fixed<'_>) -> Option<usize> {
    let (word, previous) = (&*tokens[position], &*tokens[position.checked_sub(1)?]);
    let next = &**tokens.get(position + 1)?;
    let is_other_use = matches!(previous, "." | "enable") || next == ":";
    if !is_type(word) || is_other_use || fixed.declarations.contains(word) {
        return None;
    }
    if next != "<" {
        // A constructor that infers its type names no type.
        return (!matches!(word, "array" | "vec2" | "vec3" | "vec4")).then_some(1);
    }
    let mut depth = 0;
    for (length, token) in (2..).zip(&tokens[position + 1..]) {
        match &**token {
            "<" => depth += 1,
            ">" => depth -= 1,
            ">>" => depth -= 2,
            // A count that is an expression makes a type of its own each time that it is spelt.
            "(" | ";" => return None,
            _ => {}
        }
        if depth <= 0 {
            return (depth == 0).then_some(length);
        }
    }
    None
}
