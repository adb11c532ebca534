//! Finding comments, which the parser never sees, and the tokens between them.

use logos::Logos;

use crate::Span;
use crate::token::Token;

/// The place of each comment in `source`, in order. A line comment's leaves out the line break.
///
/// It lexes the text again, so that parsing pays nothing for it.
///
/// ```
/// let source = "const a = 1; // one\n/* two /* three */ */";
/// let texts: Vec<_> = smalt_lang::comments(source).map(|span| &source[span.range()]).collect();
/// assert_eq!(texts, ["// one", "/* two /* three */ */"]);
/// ```
pub fn comments(source: &str) -> impl Iterator<Item = Span> {
    Token::lexer(source).spanned().filter_map(|(token, range)| {
        let span = Span::new(range.start as u32, range.end as u32);
        (token == Ok(Token::Trivia) && source[range].starts_with('/')).then_some(span)
    })
}

/// The place of each token in `source`, in order. Template lists are not looked for, so the `>>`
/// that closes two of them is one token.
pub fn token_spans(source: &str) -> impl Iterator<Item = Span> {
    let tokens = Token::lexer(source).spanned().filter(|(token, _)| *token != Ok(Token::Trivia));
    tokens.map(|(_, range)| Span::new(range.start as u32, range.end as u32))
}
