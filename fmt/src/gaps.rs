//! What goes between two tokens: a space, a line break, comments and blank lines.

use pretty::{DocAllocator, DocBuilder};

use crate::layout::{Doc, Layout};
use crate::tokens::{Blanks, Bracket, Kind};

/// What goes before a token if no comment has a say.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Space {
    Nothing,
    One,
    /// A line break if the group does not fit on one line, and otherwise nothing.
    NothingOrBreak,
    /// A line break if the group does not fit on one line, and otherwise a space.
    OneOrBreak,
    Break,
}

impl<'a> Layout<'a> {
    /// The comments and blanks before a token.
    pub fn gap(&self, at: usize, space: Space) -> Doc<'a> {
        let (comments, blanks) = self.split_gap(at, space);
        comments + blanks
    }

    /// A [`gap`](Self::gap) in two parts, since the comments before a closing bracket are indented
    /// and the bracket is not.
    pub fn split_gap(&self, at: usize, space: Space) -> (Doc<'a>, Doc<'a>) {
        let token = &self.tokens[at];
        let is_closer = matches!(token.kind, Kind::Close(_) | Kind::End);
        let is_first = at == 0 || matches!(self.tokens[at - 1].kind, Kind::Open(_));
        if token.comments.is_empty() {
            let is_paragraph = token.blanks.line_breaks > 1
                && matches!(space, Space::OneOrBreak | Space::Break)
                && !(is_first || is_closer);
            let blanks = if is_paragraph { self.blank_line() } else { self.space(space) };
            return (self.arena.nil(), blanks);
        }

        // A comment within a line leans on the next token, unless that ends something.
        let is_inline = !token.follows_line_break();
        let leans_forward = is_inline && !is_closer && !token.is_separator();
        let mut comments = self.arena.nil();
        for (index, comment) in token.comments.iter().enumerate() {
            comments += match index {
                0 if at == 0 => self.arena.nil(),
                0 if leans_forward => self.space(space),
                _ => self.as_written(comment.blanks, index > 0 || !is_first),
            };
            comments += self.without_width(comment.text);
        }
        let blanks = match is_inline && !leans_forward || token.kind == Kind::End {
            true => self.space(space),
            false => self.as_written(token.blanks, !is_closer),
        };
        (comments, blanks)
    }

    fn as_written(&self, blanks: Blanks, keeps_blank_line: bool) -> Doc<'a> {
        match blanks.line_breaks {
            0 => self.arena.space(),
            2.. if keeps_blank_line => self.blank_line(),
            _ => self.arena.hardline(),
        }
    }

    fn space(&self, space: Space) -> Doc<'a> {
        match space {
            Space::Nothing => self.arena.nil(),
            Space::One => self.arena.space(),
            Space::NothingOrBreak => self.arena.line_(),
            Space::OneOrBreak => self.arena.line(),
            Space::Break => self.arena.hardline(),
        }
    }

    /// The first break is text, so that the empty line is not indented.
    fn blank_line(&self) -> Doc<'a> {
        self.without_width("\n") + self.arena.hardline()
    }

    /// Text that does not count towards the width of its line, so it never makes code break.
    pub fn without_width(&self, text: &str) -> Doc<'a> {
        let text = self.arena.alloc(pretty::Doc::OwnedText(text.into()));
        DocBuilder(self.arena, pretty::Doc::RenderLen(0, text).into())
    }

    /// What goes before a token where the line has no reason to break.
    pub fn space_before(&self, at: usize) -> Space {
        use Bracket::*;
        let (previous, token) = (&self.tokens[at - 1], &self.tokens[at]);
        let is_number = || previous.text.starts_with(|first| matches!(first, '0'..='9' | '.'));
        match (previous.kind, token.kind) {
            // Each of these pairs would become one token.
            (Kind::Prefix, _) if matches!((previous.text, token.text), ("-", "-") | ("&", "&")) => {
                Space::One
            }
            _ if token.text == "." && is_number() => Space::One,

            (Kind::Prefix | Kind::Open(_), _)
            | (_, Kind::Close(_) | Kind::Open(Call | AttributeArguments | Index | Template)) => {
                Space::Nothing
            }
            _ if matches!(previous.text, "." | "@" | "::") => Space::Nothing,
            _ if matches!(token.text, "," | ";" | ":" | "." | "::" | "++" | "--") => Space::Nothing,
            _ => Space::One,
        }
    }
}
