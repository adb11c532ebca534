//! WGSL's tokens.

use logos::{FilterResult, Lexer, Logos};

/// A token. The text of a name, number or operator is read from the source when it is needed.
///
/// It fills a word, because the parser stalls on copying single bytes.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
#[logos(skip r"[ \t-\r\u{85}\u{200E}\u{200F}\u{2028}\u{2029}]+")]
#[logos(skip(r"//[^\n-\r\u{85}\u{2028}\u{2029}]*", allow_greedy = true))]
pub enum Token {
    /// Outside ASCII, every character but a blank is taken as a letter here, which keeps the
    /// lexer small. Each distinct name is checked against Unicode's tables once, later.
    #[regex(r"[a-zA-Z_[^\x00-\x7F\u{85}\u{200E}\u{200F}\u{2028}\u{2029}]][a-zA-Z0-9_[^\x00-\x7F\u{85}\u{200E}\u{200F}\u{2028}\u{2029}]]*", priority = 1)]
    Name,
    #[regex(r"(0|[1-9][0-9]*|0[xX][0-9a-fA-F]+)[iu]?")]
    #[regex(r"(0|[1-9][0-9]*)[fh]")]
    #[regex(r"([0-9]*\.[0-9]+|[0-9]+\.)([eE][+-]?[0-9]+)?[fh]?")]
    #[regex(r"[0-9]+[eE][+-]?[0-9]+[fh]?")]
    #[regex(r"0[xX]([0-9a-fA-F]*\.[0-9a-fA-F]+|[0-9a-fA-F]+\.)([pP][+-]?[0-9]+[fh]?)?")]
    #[regex(r"0[xX][0-9a-fA-F]+[pP][+-]?[0-9]+[fh]?")]
    Number,

    #[token("alias")]
    Alias,
    #[token("break")]
    Break,
    #[token("case")]
    Case,
    #[token("const")]
    Const,
    #[token("const_assert")]
    ConstAssert,
    #[token("continue")]
    Continue,
    #[token("continuing")]
    Continuing,
    #[token("default")]
    Default,
    #[token("diagnostic")]
    Diagnostic,
    #[token("discard")]
    Discard,
    #[token("else")]
    Else,
    #[token("enable")]
    Enable,
    #[token("false")]
    False,
    #[token("fn")]
    Fn,
    #[token("for")]
    For,
    #[token("if")]
    If,
    #[token("let")]
    Let,
    #[token("loop")]
    Loop,
    #[token("override")]
    Override,
    #[token("requires")]
    Requires,
    #[token("return")]
    Return,
    #[token("struct")]
    Struct,
    #[token("switch")]
    Switch,
    #[token("true")]
    True,
    #[token("var")]
    Var,
    #[token("while")]
    While,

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
    #[token("_")]
    Underscore,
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

    // These three come from `Tokens`, not from the lexer.
    /// The `<` of a template list.
    OpenTemplate,
    /// The `>` of a template list.
    CloseTemplate,
    /// The name of an attribute whose arguments are bare words, not expressions.
    WordAttribute,

    // The grammar has no use for the rest.
    /// A `/*` that nothing closes. A closed comment is skipped.
    #[token("/*", skip_block_comment)]
    OpenComment,
    /// A character that starts no token.
    Invalid,
}

fn skip_block_comment(lexer: &mut Lexer<'_, Token>) -> FilterResult<(), ()> {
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
            return FilterResult::Skip;
        }
    }
    lexer.bump(rest.len());
    FilterResult::Emit(())
}
