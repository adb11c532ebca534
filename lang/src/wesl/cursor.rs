//! Reading tokens one at a time, for the small grammars of imports and conditions.

use crate::ast::Ident;
use crate::scanner::Spanned;
use crate::token::Token;
use crate::{Diagnostic, Span};

/// The segments of one path, and the levels of brackets in one import or condition.
pub(super) const DEEPEST: usize = 64;

pub(super) struct Cursor<'a> {
    pub source: &'a str,
    pub tokens: &'a [Spanned],
    pub position: usize,
}

impl<'a> Cursor<'a> {
    pub fn token_at(&self, position: usize) -> Option<Token> {
        self.tokens.get(position).map(|spanned| spanned.token)
    }

    pub fn text_at(&self, position: usize) -> &'a str {
        self.tokens.get(position).map_or("", |spanned| &self.source[spanned.span().range()])
    }

    pub fn text(&self) -> &'a str {
        self.text_at(self.position)
    }

    /// The place of the next token, or at the end that of the last.
    pub fn span(&self) -> Span {
        self.tokens.get(self.position).or(self.tokens.last()).map_or(Span::NONE, |last| last.span())
    }

    /// Steps over the next token if it is spelt `text`.
    pub fn eat(&mut self, text: &str) -> bool {
        let is_next = self.text() == text;
        self.position += usize::from(is_next);
        is_next
    }

    pub fn expect(&mut self, text: &str) -> Result<(), Diagnostic> {
        if self.eat(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    /// Takes a name, which may be a reserved word.
    pub fn name(&mut self, wanted: &str) -> Result<Ident, Diagnostic> {
        match self.tokens.get(self.position) {
            Some(&spanned @ Spanned { token: Token::Name, symbol: Some(symbol), .. }) => {
                self.position += 1;
                Ok(Ident { symbol, span: spanned.span() })
            }
            _ => Err(self.unexpected(wanted)),
        }
    }

    pub fn unexpected(&self, wanted: &str) -> Diagnostic {
        let found = match self.text() {
            "" => "the end of the source".to_owned(),
            text => format!("`{text}`"),
        };
        Diagnostic::error(self.span(), format!("expected {wanted}, found {found}"))
    }

    pub fn check_depth(&self, depth: usize, what: &str) -> Result<(), Diagnostic> {
        if depth < DEEPEST {
            return Ok(());
        }
        Err(Diagnostic::error(self.span(), format!("this is over the limit of {DEEPEST} {what}")))
    }
}
