//! The stream of tokens that the parser reads: the lexer's, with template lists discovered.

use logos::{Lexer, Logos};
use smallvec::SmallVec;

use crate::BinaryOp;
use crate::token::Token;

/// A token between its start and end offsets.
pub(crate) type Spanned = (u32, Token, u32);

pub(crate) struct Tokens<'s> {
    lexer: Lexer<'s, Token>,
    previous: Token,
    /// Tokens read ahead while deciding whether a `<` opens a template list.
    ahead: SmallVec<[Spanned; 32]>,
    next_ahead: usize,
}

/// A `<` that may yet turn out to open a template list.
struct Candidate {
    position: usize,
    depth: u32,
}

impl<'s> Tokens<'s> {
    pub fn new(source: &'s str) -> Self {
        Tokens {
            lexer: Token::lexer(source),
            previous: Token::Semicolon,
            ahead: SmallVec::new(),
            next_ahead: 0,
        }
    }

    /// The lexer's next token, and whether it is a `<` that follows a name.
    #[inline]
    fn lex(&mut self) -> Option<(Spanned, bool)> {
        let mut token = self.lexer.next()?.unwrap_or(Token::Invalid);
        if self.previous == Token::At
            && matches!(self.lexer.slice(), "builtin" | "interpolate" | "sampler_state")
        {
            token = Token::WordAttribute;
        }
        let is_candidate = matches!(token, Token::Operator(BinaryOp::Less))
            && matches!(self.previous, Token::Name | Token::Var);
        self.previous = token;
        let span = self.lexer.span();
        Some(((span.start as u32, token, span.end as u32), is_candidate))
    }

    /// The specification's template list discovery, from the candidate `first` until no candidate
    /// is left. Outside such stretches the algorithm has nothing to do.
    fn discover_templates(&mut self, first: Spanned) {
        self.ahead.clear();
        self.ahead.push(first);
        self.next_ahead = 0;
        let mut pending = SmallVec::<[Candidate; 8]>::new();
        pending.push(Candidate { position: 0, depth: 0 });
        let mut depth = 0;

        while let Some(innermost) = pending.last()
            && let Some((mut spanned, is_candidate)) = self.lex()
        {
            match spanned.1 {
                _ if is_candidate => pending.push(Candidate { position: self.ahead.len(), depth }),
                Token::Operator(
                    BinaryOp::Greater | BinaryOp::GreaterEqual | BinaryOp::ShiftRight,
                )
                | Token::CompoundAssign(BinaryOp::ShiftRight)
                    if innermost.depth == depth =>
                {
                    self.ahead[innermost.position].1 = Token::OpenTemplate;
                    pending.pop();
                    spanned = self.split_closer(spanned);
                }
                Token::OpenParen | Token::OpenBracket => depth += 1,
                Token::CloseParen | Token::CloseBracket => {
                    pending.truncate(pending.partition_point(|it| it.depth < depth));
                    depth = depth.saturating_sub(1);
                }
                Token::Operator(BinaryOp::LogicalAnd | BinaryOp::LogicalOr) => {
                    pending.truncate(pending.partition_point(|it| it.depth < depth));
                }
                Token::Equals
                | Token::CompoundAssign(_)
                | Token::Semicolon
                | Token::OpenBrace
                | Token::Colon => pending.clear(),
                _ => {}
            }
            self.ahead.push(spanned);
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
        if self.next_ahead == self.ahead.len() {
            let (spanned, is_candidate) = self.lex()?;
            if !is_candidate {
                return Some(spanned);
            }
            self.discover_templates(spanned);
        }
        self.next_ahead += 1;
        Some(self.ahead[self.next_ahead - 1])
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
