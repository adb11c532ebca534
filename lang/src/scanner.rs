//! The tokens that the parser reads: the lexer's, with words interned and template lists found.

use logos::Logos;
use smallvec::SmallVec;

use crate::short_cuts::{Window, token_of};
use crate::token::Token;
use crate::{Diagnostic, Names, Span, Symbol, identifier, limits};

/// A token with its place. `token` lies between `start` and `end` on purpose: if the offsets were
/// neighbours, one wide load would copy both from the lexer, and wait for the two stores there.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Spanned {
    pub start: u32,
    pub token: Token,
    pub end: u32,
    /// The word in it.
    pub symbol: Option<Symbol>,
}

impl Spanned {
    pub fn span(self) -> Span {
        Span::new(self.start, self.end)
    }
}

pub(crate) struct Tokens {
    pub list: Vec<Spanned>,
    pub names: Names,
    /// An error for each word that cannot be a name, where it first appears.
    pub bad_names: Vec<Diagnostic>,
}

/// Lexes `source` from the offset `start` on, and adds its words to `names`.
///
/// All of it is lexed before any is parsed, since each is faster in a loop of its own.
pub(crate) fn tokenize(source: &str, start: usize, mut names: Names) -> Tokens {
    let bytes = source.len() - start;
    let likely_words = (bytes / 64).max((bytes / 16).min(256)) + 16;
    if names.is_empty() {
        names = Names::with_capacity(likely_words);
    }
    let mut words = Vec::with_capacity(names.len() + likely_words);
    words.resize(names.len(), Token::Word);
    let list = Vec::with_capacity((bytes / 3).min(limits::TOKENS));
    let tokens = Tokens { list, names, bad_names: Vec::new() };
    let mut scanner = Scanner {
        source,
        start,
        end: start,
        window: Window::new(source.as_bytes(), start),
        words,
        tokens,
    };
    while let Some(token) = scanner.read() {
        if scanner.is_candidate(token) {
            scanner.discover_templates();
        }
    }
    scanner.tokens
}

struct Scanner<'s> {
    source: &'s str,
    /// The place of the token that was read last.
    start: usize,
    end: usize,
    window: Window,
    /// The token of each word, by its symbol. One that only earlier files have is still a `Word`.
    words: Vec<Token>,
    tokens: Tokens,
}

/// A `<` that may yet turn out to open a template list.
struct Candidate {
    position: usize,
    depth: u32,
}

impl<'s> Scanner<'s> {
    /// Adds the next token to the list.
    #[inline(always)]
    fn read(&mut self) -> Option<Token> {
        let (token, symbol) = self.take_short_cut().or_else(|| self.lex())?;
        let Span { start, end } = self.span();
        self.tokens.list.push(Spanned { start, token, end, symbol });
        Some(token)
    }

    /// Skips blanks, and reads the next token if it is a short word or plain punctuation.
    #[inline(always)]
    fn take_short_cut(&mut self) -> Option<(Token, Option<Symbol>)> {
        let bytes = self.source.as_bytes();
        if !self.window.serves(self.end) {
            self.window.move_to(bytes, self.end);
        }
        self.start = self.end + self.window.blanks_at(self.end);
        let ahead = bytes[self.start..].first_chunk()?;
        match token_of(ahead[0], ahead[1]) {
            Token::Word => {
                let length = self.window.letters_at(self.start)?;
                if !ahead.get(length)?.is_ascii() {
                    return None;
                }
                self.end = self.start + length;
                let text = || &self.source[self.start..self.end];
                let symbol = self.tokens.names.intern_start_of(ahead, length, text);
                Some((self.word(symbol), Some(symbol)))
            }
            Token::Invalid => None,
            token => {
                self.end = self.start + 1;
                Some((token, None))
            }
        }
    }

    /// Reads any token, from where the short cut has stopped.
    #[inline(never)]
    fn lex(&mut self) -> Option<(Token, Option<Symbol>)> {
        let mut lexer = Token::lexer(self.source);
        lexer.bump(self.start);
        let token = lexer.find(|&token| token != Ok(Token::Trivia))?.unwrap_or(Token::Invalid);
        (self.start, self.end) = (lexer.span().start, lexer.span().end);
        if token != Token::Word {
            return Some((token, None));
        }
        let symbol = self.tokens.names.intern(lexer.slice());
        Some((self.word(symbol), Some(symbol)))
    }

    #[inline(always)]
    fn word(&mut self, symbol: Symbol) -> Token {
        let known = self.words.get(symbol.index()).copied().filter(|&token| token != Token::Word);
        match known.unwrap_or_else(|| self.new_word(symbol)) {
            Token::WordAttribute
                if self.tokens.list.last().is_none_or(|last| last.token != Token::At) =>
            {
                Token::Name
            }
            token => token,
        }
    }

    #[inline(never)]
    fn new_word(&mut self, symbol: Symbol) -> Token {
        let text = self.slice();
        // wgpu has attributes named by reserved words. They stay unknown, so that a later use as
        // a name is still reported.
        if matches!(text, "coherent" | "volatile")
            && self.tokens.list.last().is_some_and(|last| last.token == Token::At)
        {
            self.words.resize(self.tokens.names.len(), Token::Word);
            return Token::Name;
        }
        if self.tokens.bad_names.len() <= limits::MESSAGES
            && let Some(message) = identifier::name_error(text)
        {
            let is_called = self.source[self.end..].starts_with('(');
            let help = (text == "mod" && is_called).then_some(
                "WGSL takes remainders with `%`; for GLSL's sign, write `x - y * floor(x / y)`",
            );
            self.tokens
                .bad_names
                .push(Diagnostic::error(self.span(), message).with_optional_help(help));
        }
        let token = Token::of_word(text);
        match self.words.get_mut(symbol.index()) {
            Some(slot) => *slot = token,
            None => self.words.push(token),
        }
        token
    }

    #[inline]
    fn span(&self) -> Span {
        Span::new(self.start as u32, self.end as u32)
    }

    #[inline]
    fn slice(&self) -> &'s str {
        &self.source[self.start..self.end]
    }

    /// Whether `token`, which was read last, is a `<` that follows a name.
    #[inline]
    fn is_candidate(&self, token: Token) -> bool {
        token == Token::Operator
            && self.slice() == "<"
            && matches!(
                self.tokens.list[..],
                [.., Spanned { token: Token::Name | Token::Var, .. }, _]
            )
    }

    /// The specification's template list discovery, from the candidate that was read last until no
    /// candidate is left. Outside such stretches the algorithm has nothing to do.
    #[inline(never)]
    fn discover_templates(&mut self) {
        let mut pending = SmallVec::<[Candidate; 8]>::new();
        pending.push(Candidate { position: self.tokens.list.len() - 1, depth: 0 });
        let mut depth = 0;

        while let Some(innermost) = pending.last()
            && let Some(token) = self.read()
        {
            match token {
                _ if self.is_candidate(token) => {
                    pending.push(Candidate { position: self.tokens.list.len() - 1, depth });
                }
                Token::Operator | Token::CompoundAssign
                    if innermost.depth == depth && self.slice().starts_with('>') =>
                {
                    self.close_template(innermost.position);
                    pending.pop();
                }
                Token::OpenParen | Token::OpenBracket => depth += 1,
                Token::CloseParen | Token::CloseBracket => {
                    pending.truncate(pending.partition_point(|open| open.depth < depth));
                    depth = depth.saturating_sub(1);
                }
                Token::Operator if matches!(self.slice(), "&&" | "||") => {
                    pending.truncate(pending.partition_point(|open| open.depth < depth));
                }
                Token::CompoundAssign
                | Token::Equals
                | Token::Semicolon
                | Token::OpenBrace
                | Token::Colon => return,
                _ => {}
            }
        }
    }

    /// Takes the first `>` of the last token to close the list that starts at `opener`, and leaves
    /// the rest of that token to be lexed again.
    fn close_template(&mut self, opener: usize) {
        let start = self.span().start;
        let list = &mut self.tokens.list;
        let closer = list.len() - 1;
        match list[opener..] {
            [open, Spanned { token: Token::Name, symbol, start: first, end: last }, _]
                if open.end == first && last == start =>
            {
                list[opener] =
                    Spanned { token: Token::ShortTemplate, end: start + 1, symbol, ..open };
                list.truncate(opener + 1);
            }
            _ => {
                list[opener].token = Token::OpenTemplate;
                list[closer] =
                    Spanned { start, token: Token::CloseTemplate, end: start + 1, symbol: None };
            }
        }
        self.end = self.start + 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The source without blanks, with the brackets of template lists as `«` and `»`.
    fn discovered(source: &str) -> String {
        let text = |spanned: Spanned| match spanned.token {
            Token::OpenTemplate | Token::CloseTemplate | Token::ShortTemplate => {
                source[spanned.span().range()].replace('<', "«").replace('>', "»")
            }
            _ => source[spanned.span().range()].to_owned(),
        };
        tokenize(source, 0, Names::default()).list.into_iter().map(text).collect()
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

    #[test]
    fn blanks_outside_ascii_end_words_and_line_breaks_end_comments() {
        let source = "fné\u{200E}é1\u{85}a// é\u{200F}b\u{2028}c//\u{c}d";
        let tokens = tokenize(source, 0, Names::default()).list;
        let texts = tokens.iter().map(|spanned| &source[spanned.span().range()]);
        assert_eq!(texts.collect::<Vec<_>>(), ["fné", "é1", "a", "c", "d"]);
        assert!(tokens.iter().all(|spanned| spanned.token == Token::Name));
    }

    #[test]
    fn a_token_is_the_same_wherever_it_lies_in_a_window() {
        let line =
            "fifteen_letters.sixteen_letters_+aé\u{200E}b 1u.x .5 a<b>=c->d::e /= /*/ */ -- é;";
        let alone: Vec<_> = Token::lexer(line).spanned().map(|(_, range)| &line[range]).collect();
        let expected = alone.concat().replace(['\u{200E}'], "").replace("/*/ */", "");
        let first = tokenize(line, 0, Names::default()).list;
        for blanks in 0..130 {
            let source = format!("{}{line}{}", " ".repeat(blanks), " ".repeat(blanks));
            let tokens = tokenize(&source, 0, Names::default()).list;
            let texts = tokens.iter().map(|spanned| &source[spanned.span().range()]);
            assert_eq!(texts.collect::<String>(), expected);
            let kinds = |list: &[Spanned]| -> Vec<_> {
                list.iter().map(|spanned| (spanned.token, spanned.symbol)).collect()
            };
            assert_eq!(kinds(&tokens), kinds(&first));
        }
    }

    #[test]
    fn long_runs_take_no_stack() {
        for piece in ["é", "aé", "// é\n ", "/**/ ", " \u{85}", "0x1", "1", "1e1", ".1"] {
            let source = format!("{} // {}", piece.repeat(100_000), "é".repeat(100_000));
            assert!(
                tokenize(&source, 0, Names::default())
                    .list
                    .iter()
                    .all(|spanned| spanned.token != Token::Invalid)
            );
        }
    }
}
