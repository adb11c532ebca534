//! The stream of tokens that the parser reads: the lexer's, with template lists discovered.

use logos::{Lexer, Logos};
use smallvec::SmallVec;

use crate::token::Token;

/// A token between its start and end offsets.
pub(crate) type Spanned = (u32, Token, u32);

/// Lexing runs this far ahead of parsing, since each is faster in a loop of its own.
const BATCH: usize = 128;

pub(crate) struct Tokens<'s> {
    lexer: Lexer<'s, Token>,
    previous: Token,
    ahead: Vec<Spanned>,
    next_ahead: usize,
}

/// A `<` that may yet turn out to open a template list.
struct Candidate {
    position: usize,
    depth: u32,
}

impl<'s> Tokens<'s> {
    pub fn new(source: &'s str) -> Self {
        let ahead = Vec::with_capacity(BATCH + BATCH / 4);
        Tokens { lexer: Token::lexer(source), previous: Token::Semicolon, ahead, next_ahead: 0 }
    }

    /// A stream of tokens that have been through another.
    pub fn replay(tokens: Vec<Spanned>) -> Self {
        Tokens { lexer: Token::lexer(""), previous: Token::Semicolon, ahead: tokens, next_ahead: 0 }
    }

    /// Reads one token ahead, and tells whether it is a `<` that follows a name.
    #[inline(always)]
    fn lex(&mut self) -> Option<bool> {
        // The lexer would skip these too, but at the cost of a token.
        let blanks = self.lexer.remainder().bytes().take_while(u8::is_ascii_whitespace).count();
        self.lexer.bump(blanks);
        let mut token = self.lexer.next()?.unwrap_or(Token::Invalid);
        if self.previous == Token::At
            && matches!(self.lexer.slice(), "builtin" | "interpolate" | "sampler_state")
        {
            token = Token::WordAttribute;
        }
        let is_candidate = token == Token::Operator
            && matches!(self.previous, Token::Name | Token::Var)
            && self.lexer.slice() == "<";
        self.previous = token;
        let span = self.lexer.span();
        self.ahead.push((span.start as u32, token, span.end as u32));
        Some(is_candidate)
    }

    #[inline(never)]
    fn refill(&mut self) {
        self.ahead.clear();
        self.next_ahead = 0;
        while self.ahead.len() < BATCH
            && let Some(is_candidate) = self.lex()
        {
            if is_candidate {
                self.discover_templates();
            }
        }
    }

    /// The specification's template list discovery, from the candidate that was read last until no
    /// candidate is left. Outside such stretches the algorithm has nothing to do.
    #[inline(never)]
    fn discover_templates(&mut self) {
        let mut pending = SmallVec::<[Candidate; 8]>::new();
        pending.push(Candidate { position: self.ahead.len() - 1, depth: 0 });
        let mut depth = 0;

        while let Some(innermost) = pending.last()
            && let Some(is_candidate) = self.lex()
        {
            let position = self.ahead.len() - 1;
            match (self.previous, self.lexer.slice().as_bytes()) {
                _ if is_candidate => pending.push(Candidate { position, depth }),
                (_, [b'>', ..]) if innermost.depth == depth => {
                    self.ahead[innermost.position].1 = Token::OpenTemplate;
                    pending.pop();
                    self.ahead[position] = self.split_closer(self.ahead[position]);
                }
                (Token::OpenParen | Token::OpenBracket, _) => depth += 1,
                (Token::CloseParen | Token::CloseBracket, _) => {
                    pending.truncate(pending.partition_point(|it| it.depth < depth));
                    depth = depth.saturating_sub(1);
                }
                (_, b"&&" | b"||") => {
                    pending.truncate(pending.partition_point(|it| it.depth < depth))
                }
                (Token::CompoundAssign, _) | (_, b"=" | b";" | b"{" | b":") => pending.clear(),
                _ => {}
            }
        }
    }

    /// Takes the first `>` of a token to close a template list, and lexes the rest again.
    fn split_closer(&mut self, (start, _, end): Spanned) -> Spanned {
        if end > start + 1 {
            self.lexer = Token::lexer(self.lexer.source());
            self.lexer.bump(start as usize + 1);
        }
        (start, Token::CloseTemplate, start + 1)
    }
}

impl Iterator for Tokens<'_> {
    type Item = Spanned;

    #[inline]
    fn next(&mut self) -> Option<Spanned> {
        if self.next_ahead >= self.ahead.len() {
            self.refill();
        }
        self.next_ahead += 1;
        self.ahead.get(self.next_ahead - 1).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The source without blanks, with the brackets of template lists as `«` and `»`.
    fn discovered(source: &str) -> String {
        let text = |(start, token, end): Spanned| match token {
            Token::OpenTemplate => "«",
            Token::CloseTemplate => "»",
            _ => &source[start as usize..end as usize],
        };
        Tokens::new(source).map(text).collect()
    }

    #[test]
    fn finds_template_lists() {
        assert_eq!(discovered("array<vec2<f32>>"), "array«vec2«f32»»");
        assert_eq!(discovered("var<private> a: vec2<f32>= b"), "var«private»a:vec2«f32»=b");
        assert_eq!(discovered("a<b<c>>==d"), "a«b«c»»==d");
        assert_eq!(discovered("array<i32, (a > b)>"), "array«i32,(a>b)»");
        assert_eq!(discovered("array<i32, 1 << 2>"), "array«i32,1<<2»");
        assert_eq!(discovered("f(a < b, c > d)"), "f(a«b,c»d)");
        assert_eq!(discovered("a /* /* x */ */ < b >"), "a«b»");
    }

    #[test]
    fn leaves_comparisons_alone() {
        for source in ["a<b||c>d", "(a<b)>c", "a<b;c>d", "a<=b>c", "1<b>c", "a[b<c]>d", "a<b{c>d"] {
            assert_eq!(discovered(source), source);
        }
    }
}
