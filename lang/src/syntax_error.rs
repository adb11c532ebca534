//! Saying what the parser wanted, in the user's terms.

use crate::scanner::Spanned;
use crate::span::is_line_break;
use crate::token::Token;
use crate::{Diagnostic, Span, identifier};

/// A place where the parser could not go on.
pub(crate) struct SyntaxError<'a> {
    pub source: &'a str,
    pub tokens: &'a [Spanned],
    /// The index of the token that it refused, or the number of tokens at the end of the source.
    pub position: usize,
    /// The terminals of the grammar that it could have taken, each in quotes.
    pub expected: &'a [String],
}

impl SyntaxError<'_> {
    pub fn diagnose(&self) -> Diagnostic {
        let Some(&Spanned { start, token, end, .. }) = self.tokens.get(self.position) else {
            return self.at_end();
        };
        let (span, text) = (Span::new(start, end), self.text(0));
        let error = match token {
            Token::OpenComment => {
                return Diagnostic::error(
                    Span::new(start, start + 2),
                    "this comment is never closed",
                )
                .with_help("block comments nest, so each `/*` needs its own `*/`");
            }
            Token::OpenString => {
                let span = Span::new(start, start + 1);
                return Diagnostic::error(span, "this `\"` is not closed on its line");
            }
            Token::Invalid => {
                let character = text.chars().next().unwrap_or_default();
                Diagnostic::error(span, identifier::stray_character(character))
            }
            _ if self.lacks_semicolon() => {
                return Diagnostic::error(self.span(-1), "expected `;` after this");
            }
            Token::Name if let Some(message) = identifier::name_error(text) => {
                Diagnostic::error(span, message)
            }
            _ => Diagnostic::error(span, format!("expected {}, found `{text}`", self.wanted())),
        };
        error.with_optional_help(self.habit())
    }

    fn at_end(&self) -> Diagnostic {
        let message = format!("expected {}, found the end of the source", self.wanted());
        Diagnostic::error(self.span(-1), message)
    }

    /// The error for a declaration that ends with a block still open.
    ///
    /// By counting alone, that is always the outermost block. A `}` that is indented less than
    /// the line of the `{` that it would close was meant for an outer one, so that `{` is shown.
    pub fn unclosed_brace(&self, declaration: &[Spanned]) -> Option<Diagnostic> {
        let (mut open, mut misaligned) = (Vec::new(), None);
        let (mut indent, mut previous_end) = (0, declaration.first()?.start);
        for spanned in declaration {
            let gap = self.source.get(previous_end as usize..spanned.start as usize);
            if let Some((_, blanks)) = gap.and_then(|gap| gap.rsplit_once(is_line_break)) {
                indent = blanks.len();
            }
            previous_end = spanned.end;
            if spanned.token == Token::OpenBrace {
                open.push((spanned.span(), indent));
            } else if spanned.token == Token::CloseBrace {
                let closed = open.pop().filter(|&(_, opened_at)| indent < opened_at);
                misaligned = misaligned.or(closed);
            }
        }
        let innermost = open.pop().filter(|_| self.expects("}"))?;
        let error =
            Diagnostic::error(misaligned.unwrap_or(innermost).0, "this `{` is never closed");
        Some(error.with_note(self.span(-1), "the declaration ends here, without its last `}`"))
    }

    pub fn lacks_semicolon(&self) -> bool {
        let may_end_here = self.starts_line() || self.text(0) == "}";
        self.expects(";") && !self.expects("const_assert") && may_end_here
    }

    /// Whether the refused token is the first on its line.
    pub fn starts_line(&self) -> bool {
        self.token(0).is_some_and(|Spanned { start, .. }| {
            self.source[Span::new(self.span(-1).end, start).range()].contains(is_line_break)
        })
    }

    fn wanted(&self) -> String {
        if self.expects("struct") {
            return "a declaration".to_owned();
        }
        if self.expects("return") {
            return "a statement or `}`".to_owned();
        }
        if self.expects("true") {
            return "an expression".to_owned();
        }
        if self.expects("op=") {
            return "`=` or a call".to_owned();
        }
        if self.expects("name") {
            let is_type = matches!(self.text(-1), ":" | "->" | "=");
            return if is_type { "a type" } else { "a name" }.to_owned();
        }

        // What could only lengthen the phrase before the error is rarely what was meant.
        let lengthens = |terminal: &&str| match *terminal {
            "operator" | "-" | "--" | "*" | "&" | "." | "[" | "<" | "<name>" | "@" => true,
            "(" => self.expects("<") || self.expects("operator") || self.expects("@"),
            _ => false,
        };
        let terminals = self.terminals().filter(|terminal| !lengthens(terminal));
        let mut names: Vec<_> = terminals.map(|terminal| format!("`{terminal}`")).collect();
        match names.pop() {
            Some(last) if !names.is_empty() => format!("{} or {last}", names.join(", ")),
            last => last.unwrap_or_else(|| "something else".to_owned()),
        }
    }

    /// Advice for a habit from GLSL, HLSL, C or early WGSL.
    fn habit(&self) -> Option<String> {
        let (previous, found, next) = (self.text(-1), self.text(0), self.text(1));
        let is_name = |offset| self.is_name(offset);
        let at_module_scope = self.expects("struct");
        let is_digits = found.starts_with(|first: char| first.is_ascii_digit());
        let advice = match (previous, found, next) {
            (_, "?", _) => "WGSL has no `c ? a : b`; write `select(b, a, c)`",
            ("0", _, _) if self.span(-1).end == self.span(0).start && is_digits => {
                "an integer cannot start with `0`, and WGSL has no octal"
            }
            (_, "import" | "::", _) | ("@", "if" | "else", _) => {
                "imports, paths and `@if` are WESL, which is read from a file named `.wesl`"
            }
            (_, "#", "line") => "to accept `#line`, turn on the option `line_directives`",
            (_, "#", _) => "WGSL has no preprocessor; use `const`, `override` or `alias`",
            (_, "[", "[") => "attributes are written `@location(0)`, not `[[location(0)]]`",
            (_, "type" | "typedef", _) => "a type is given a name with `alias Name = T;`",
            (_, "++", _) => "`++` is a statement, written after its target: `i++;`",
            (_, ";", _) if self.expects(",") && self.expects("}") => {
                "struct members are separated by `,`"
            }
            (_, "=", _) if self.expects("{") => "to compare, write `==`",
            (_, "{", _) if previous == "=" => {
                "build a value with its constructor: `array(1, 2, 3)`"
            }
            ("do", "{", _) => "write `loop { ... continuing { break if !(condition); } }`",
            _ if at_module_scope && is_name(0) && is_name(1) && self.text(2) == "(" => {
                return Some(format!("a function is declared as `fn {next}(...) -> T`"));
            }
            _ if at_module_scope && is_name(0) && is_name(1) => {
                "a declaration starts with `var`, `const`, `override`, `alias`, `struct` or `fn`"
            }
            _ if is_name(-1) && is_name(0) && self.expects("op=") => {
                return Some(format!(
                    "a variable is declared as `var {found}: T` or `let {found}`"
                ));
            }
            _ if is_name(-1) && is_name(0) && self.expects(":") => {
                return Some(format!("the type comes after the name: `{found}: T`"));
            }
            _ if self.expects("{") && self.expects("operator") => "a body always needs braces",
            (_, _, _) if self.expects("name") && self.is_keyword() => {
                return Some(format!("`{found}` is a keyword, so it cannot be a name"));
            }
            _ => return None,
        };
        Some(advice.to_owned())
    }

    fn is_name(&self, offset: isize) -> bool {
        matches!(self.token(offset), Some(Spanned { token: Token::Name, .. }))
    }

    fn is_keyword(&self) -> bool {
        !self.is_name(0) && !self.expects("true") && self.text(0).starts_with(char::is_alphabetic)
    }

    fn terminals(&self) -> impl Iterator<Item = &str> {
        self.expected.iter().map(|terminal| terminal.trim_matches('"'))
    }

    fn expects(&self, terminal: &str) -> bool {
        self.terminals().any(|expected| expected == terminal)
    }

    fn token(&self, offset: isize) -> Option<Spanned> {
        self.tokens.get(self.position.checked_add_signed(offset)?).copied()
    }

    fn span(&self, offset: isize) -> Span {
        self.token(offset).map_or(Span::NONE, Spanned::span)
    }

    fn text(&self, offset: isize) -> &str {
        &self.source[self.span(offset).range()]
    }
}
