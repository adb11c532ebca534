//! Finding the commonest tokens without the lexer.
//!
//! The lexer jumps through a table for each token and each run of blanks, and loops over a word.
//! The processor guesses both badly. This looks at many bytes at once instead, and leaves all that
//! is rare to the lexer.

use crate::token::Token;

/// What 64 bytes of the source are, with one bit for each.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    start: usize,
    blanks: u64,
    /// The ASCII bytes that may be in a word.
    letters: u64,
}

impl Window {
    const SIZE: usize = 64;

    /// It stays out of line, where the compiler makes vector code of it.
    #[inline(never)]
    pub(crate) fn move_to(&mut self, source: &[u8], start: usize) {
        *self = Window::new(source, start);
    }

    #[inline(always)]
    pub(crate) fn new(source: &[u8], start: usize) -> Window {
        let Some(bytes) = source[start..].first_chunk() else {
            // Near the end of the source it finds nothing.
            return Window { start, blanks: 0, letters: u64::MAX };
        };
        let is_within = |byte: u8, first: u8, last: u8| byte.wrapping_sub(first) <= last - first;
        let is_letter = |byte: u8| {
            is_within(byte | 0x20, b'a', b'z') | is_within(byte, b'0', b'9') | (byte == b'_')
        };
        let is_blank = |byte: u8| (byte == b' ') | is_within(byte, b'\t', b'\r');
        Window { start, blanks: bits(bytes, is_blank), letters: bits(bytes, is_letter) }
    }

    /// Whether enough of it lies after `position` for a blank and a short word.
    #[inline(always)]
    pub(crate) fn serves(&self, position: usize) -> bool {
        position - self.start < Window::SIZE - 20
    }

    /// How many blanks start at `position`, as far as the window goes.
    #[inline(always)]
    pub(crate) fn blanks_at(&self, position: usize) -> usize {
        (self.blanks >> (position - self.start)).trailing_ones() as usize
    }

    /// How many letters start at `position`, if they end within the window.
    #[inline(always)]
    pub(crate) fn letters_at(&self, position: usize) -> Option<usize> {
        let offset = position - self.start;
        let count = self.letters.unbounded_shr(offset as u32).trailing_ones() as usize;
        (offset + count < Window::SIZE).then_some(count)
    }
}

/// One bit for each of `bytes`, which is set if `wanted` accepts it.
#[inline(always)]
fn bits(bytes: &[u8; Window::SIZE], wanted: impl Fn(u8) -> bool) -> u64 {
    /// A product with this has the lowest bit of each byte in its highest byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut flags = [0; Window::SIZE];
    for (flag, &byte) in flags.iter_mut().zip(bytes) {
        *flag = u8::from(wanted(byte));
    }
    let mut packed = [0; 8];
    for (byte, &eight_flags) in packed.iter_mut().zip(flags.as_chunks().0) {
        *byte = (u64::from_le_bytes(eight_flags).wrapping_mul(GATHER) >> 56) as u8;
    }
    u64::from_le_bytes(packed)
}

/// What a token that starts with `first` is, if `second` cannot belong to it. That is
/// [`Token::Word`] for any word, and [`Token::Invalid`] where the lexer must decide.
#[inline(always)]
pub(crate) fn token_of(first: u8, second: u8) -> Token {
    /// The token of each first byte: before a second that may extend it, and before any other.
    const TOKENS: [[Token; 2]; 256] = {
        let mut tokens = [[Token::Invalid; 2]; 256];
        let mut byte = 0;
        while byte < tokens.len() {
            tokens[byte] = match byte as u8 {
                b'a'..=b'z' | b'A'..=b'Z' | b'_' => [Token::Word; 2],
                b'@' => [Token::At; 2],
                b'(' => [Token::OpenParen; 2],
                b')' => [Token::CloseParen; 2],
                b'[' => [Token::OpenBracket; 2],
                b']' => [Token::CloseBracket; 2],
                b'{' => [Token::OpenBrace; 2],
                b'}' => [Token::CloseBrace; 2],
                b',' => [Token::Comma; 2],
                b';' => [Token::Semicolon; 2],
                b':' => [Token::Invalid, Token::Colon],
                b'.' => [Token::Invalid, Token::Dot],
                b'=' => [Token::Invalid, Token::Equals],
                b'-' => [Token::Invalid, Token::Minus],
                b'*' => [Token::Invalid, Token::Star],
                b'+' | b'/' | b'<' | b'>' => [Token::Invalid, Token::Operator],
                _ => [Token::Invalid; 2],
            };
            byte += 1;
        }
        tokens
    };
    // Every second byte of an operator, a comment or a number is from `*` to `>`.
    TOKENS[usize::from(first)][usize::from(!(b'*'..=b'>').contains(&second))]
}

#[cfg(test)]
mod tests {
    use logos::Logos;

    use super::*;

    /// The first token and its length, by the lexer.
    fn lexed(text: &str) -> (Token, usize) {
        let (token, range) = Token::lexer(text).spanned().next().unwrap();
        (token.unwrap_or(Token::Invalid), range.end)
    }

    #[test]
    fn the_lexer_agrees_on_every_pair_of_bytes() {
        for (first, second) in (0..128).flat_map(|first| (0..128).map(move |next| (first, next))) {
            let text = String::from_utf8(vec![first, second, b'=']).unwrap();
            match token_of(first, second) {
                Token::Invalid => {}
                Token::Word => assert_eq!(lexed(&text).0, Token::Word),
                token => assert_eq!(lexed(&text), (token, 1), "{text:?}"),
            }
        }
    }

    #[test]
    fn the_lexer_agrees_on_where_words_and_blanks_end() {
        for (count, last) in
            (1..70).flat_map(|count| ('\0'..='\x7f').map(move |last| (count, last)))
        {
            let text = format!("{}{last}{}", "a".repeat(count), ";".repeat(64));
            let expected = Some(lexed(&text).1).filter(|&length| length < Window::SIZE);
            assert_eq!(Window::new(text.as_bytes(), 0).letters_at(0), expected, "{text:?}");

            let text = text.replacen('a', " ", count);
            let start = Token::lexer(&text).spanned().next().unwrap().1.start;
            let blanks = Window::new(text.as_bytes(), 0).blanks_at(0);
            assert_eq!(blanks, start.min(Window::SIZE), "{text:?}");
        }
    }
}
