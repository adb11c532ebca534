//! The lexer that `logos` makes of `lexer.logos`, and the callbacks that its patterns name.

use logos::Lexer;

use crate::span::is_line_break;
use crate::token::Token;

// It is generated; see `tests/generated.rs`.
#[allow(clippy::all, unused)]
mod states {
    use super::*;

    include!("lexer_states.rs");
}

#[inline]
fn finish_ascii_word(lexer: &mut Lexer<'_, Token>) {
    if lexer.remainder().bytes().next().is_some_and(|next| !next.is_ascii()) {
        finish_word(lexer);
    }
}

#[cold]
fn finish_word(lexer: &mut Lexer<'_, Token>) {
    let ends_word = |character: char| match character {
        '\u{200E}' | '\u{200F}' => true,
        _ if character.is_ascii() => !character.is_ascii_alphanumeric() && character != '_',
        _ => is_line_break(character),
    };
    let rest = lexer.remainder();
    lexer.bump(rest.find(ends_word).unwrap_or(rest.len()));
}

fn finish_line(lexer: &mut Lexer<'_, Token>) {
    let rest = lexer.remainder();
    lexer.bump(rest.find(is_line_break).unwrap_or(rest.len()));
}

#[cold]
fn finish_string(lexer: &mut Lexer<'_, Token>) -> Token {
    let mut is_escaped = false;
    let ends = |character: char| {
        let was_escaped = is_escaped;
        is_escaped = character == '\\' && !was_escaped;
        is_line_break(character) || (character == '"' && !was_escaped)
    };
    let rest = lexer.remainder();
    let length = rest.find(ends).unwrap_or(rest.len());
    let is_closed = rest[length..].starts_with('"');
    lexer.bump(length + usize::from(is_closed));
    if is_closed { Token::String } else { Token::OpenString }
}

fn finish_block_comment(lexer: &mut Lexer<'_, Token>) -> Token {
    let rest = lexer.remainder().as_bytes();
    let (mut depth, mut offset) = (1usize, 0);
    while let Some(pair) = rest.get(offset..offset + 2) {
        match pair {
            b"/*" => depth += 1,
            b"*/" => depth -= 1,
            _ => {
                offset += 1;
                continue;
            }
        }
        offset += 2;
        if depth == 0 {
            lexer.bump(offset);
            return Token::Trivia;
        }
    }
    lexer.bump(rest.len());
    Token::OpenComment
}
