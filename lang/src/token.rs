//! WGSL's tokens.

use logos::{Lexer, Logos};

use crate::span::is_line_break;

/// A kind of token. It is a bare `u32`, because the processor stalls when the parser copies a
/// narrower enum, or one with fields, that it has just written.
///
/// The lexer's states call one another, and an unoptimised build keeps a frame for each call. So a
/// pattern may repeat only single bytes, and only ASCII blanks are skipped: a callback reads the
/// rest of a comment, or of a word that leaves ASCII.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
#[logos(skip r"[ \t-\r]+")]
pub enum Token {
    /// A [`Word`](Token::Word) that is not a keyword.
    Name,
    /// The suffixes `li`, `lu` and `lf` are wgpu's. The resolver decides whether they are allowed.
    #[regex(r"(0|[1-9][0-9]*|0[xX][0-9a-fA-F]+)(l?[iu])?")]
    #[regex(r"(0|[1-9][0-9]*)(l?f|h)")]
    #[regex(r"([0-9]*\.[0-9]+|[0-9]+\.)([eE][+-]?[0-9]+)?(l?f|h)?")]
    #[regex(r"[0-9]+[eE][+-]?[0-9]+(l?f|h)?")]
    #[regex(r"0[xX]([0-9a-fA-F]*\.[0-9a-fA-F]+|[0-9a-fA-F]+\.)([pP][+-]?[0-9]+(l?f|h)?)?")]
    #[regex(r"0[xX][0-9a-fA-F]+[pP][+-]?[0-9]+(l?f|h)?")]
    Number,
    /// Text in double quotes on one line, where `\` keeps the next character from ending it.
    #[token("\"", finish_string)]
    String,

    Alias,
    Break,
    Case,
    Const,
    ConstAssert,
    Continue,
    Continuing,
    Default,
    Diagnostic,
    Discard,
    Else,
    Enable,
    False,
    Fn,
    For,
    If,
    Let,
    Loop,
    Override,
    Requires,
    Return,
    Struct,
    Switch,
    True,
    Var,
    While,
    Underscore,

    #[token("@")]
    At,
    #[token("(")]
    OpenParen,
    #[token(")")]
    CloseParen,
    #[token("[")]
    OpenBracket,
    #[token("]")]
    CloseBracket,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token(",")]
    Comma,
    #[token(":")]
    Colon,
    #[token(";")]
    Semicolon,
    #[token(".")]
    Dot,
    #[token("->")]
    Arrow,
    #[token("=")]
    Equals,
    #[token("++")]
    PlusPlus,
    #[token("--")]
    MinusMinus,
    #[token("!")]
    Bang,
    #[token("~")]
    Tilde,
    #[token("-")]
    Minus,
    #[token("*")]
    Star,
    #[token("&")]
    Ampersand,

    /// A binary operator that is not also a unary one.
    #[token("+")]
    #[token("/")]
    #[token("%")]
    #[token("<<")]
    #[token(">>")]
    #[token("|")]
    #[token("^")]
    #[token("&&")]
    #[token("||")]
    #[token("==")]
    #[token("!=")]
    #[token("<")]
    #[token("<=")]
    #[token(">")]
    #[token(">=")]
    Operator,
    #[token("+=")]
    #[token("-=")]
    #[token("*=")]
    #[token("/=")]
    #[token("%=")]
    #[token("<<=")]
    #[token(">>=")]
    #[token("&=")]
    #[token("|=")]
    #[token("^=")]
    CompoundAssign,

    /// The `<` of a template list.
    OpenTemplate,
    /// The `>` of a template list.
    CloseTemplate,
    /// A whole template list of one name and no blanks, as in `vec3<f32>`. Most are so, and the
    /// parser then takes one step in place of five.
    ShortTemplate,
    /// The name of an attribute whose arguments are bare words, not expressions.
    WordAttribute,
    /// What recovery puts in the place of text with a syntax error.
    Broken,

    // The grammar has no use for the rest.
    /// A name or a keyword. Outside ASCII, every character but a blank is taken as a letter here,
    /// which keeps the lexer small. Each distinct word is checked against Unicode's tables later.
    #[regex(r"[a-zA-Z_][a-zA-Z0-9_]*", finish_ascii_word)]
    #[regex(r"[^\x00-\x7F]", finish_word, priority = 1)]
    Word,
    /// A comment, or a blank outside ASCII.
    #[regex(r"//[\x00-\x09\x0E-\x7F]*", finish_line, allow_greedy = true)]
    #[token("/*", finish_block_comment)]
    #[regex(r"[\u{85}\u{200E}\u{200F}\u{2028}\u{2029}]")]
    Trivia,
    /// The `::` of a path in WESL.
    #[token("::")]
    PathSeparator,
    /// A `/*` that nothing closes.
    OpenComment,
    /// A `"` that nothing closes, and the rest of its line.
    OpenString,
    /// A character that starts no token.
    Invalid,
}

impl Token {
    /// What a word is. A [`WordAttribute`](Token::WordAttribute) is one only after `@`.
    pub(crate) fn of_word(word: &str) -> Token {
        match word {
            "alias" => Token::Alias,
            "break" => Token::Break,
            "case" => Token::Case,
            "const" => Token::Const,
            "const_assert" => Token::ConstAssert,
            "continue" => Token::Continue,
            "continuing" => Token::Continuing,
            "default" => Token::Default,
            "diagnostic" => Token::Diagnostic,
            "discard" => Token::Discard,
            "else" => Token::Else,
            "enable" => Token::Enable,
            "false" => Token::False,
            "fn" => Token::Fn,
            "for" => Token::For,
            "if" => Token::If,
            "let" => Token::Let,
            "loop" => Token::Loop,
            "override" => Token::Override,
            "requires" => Token::Requires,
            "return" => Token::Return,
            "struct" => Token::Struct,
            "switch" => Token::Switch,
            "true" => Token::True,
            "var" => Token::Var,
            "while" => Token::While,
            "_" => Token::Underscore,
            "builtin" | "early_depth_test" | "interpolate" | "sampler_state" => {
                Token::WordAttribute
            }
            _ => Token::Name,
        }
    }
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
