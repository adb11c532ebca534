//! WGSL's tokens. Their patterns are in `lexer.logos`.

/// A kind of token. It is a bare `u32`, because the processor stalls when the parser copies a
/// narrower enum, or one with fields, that it has just written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Token {
    /// A [`Word`](Token::Word) that is not a keyword.
    Name,
    Number,
    /// Text in double quotes on one line, where `\` keeps the next character from ending it.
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

    At,
    OpenParen,
    CloseParen,
    OpenBracket,
    CloseBracket,
    OpenBrace,
    CloseBrace,
    Comma,
    Colon,
    Semicolon,
    Dot,
    Arrow,
    Equals,
    PlusPlus,
    MinusMinus,
    Bang,
    Tilde,
    Minus,
    Star,
    Ampersand,

    /// A binary operator that is not also a unary one.
    Operator,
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
    /// A name or a keyword.
    Word,
    /// A comment, or a blank outside ASCII.
    Trivia,
    /// The `::` of a path in WESL.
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
