//! Laying out declarations, statements and expressions.
//!
//! The layout of a range of tokens leaves out the gap before its first, which is the caller's.

use std::cell::Cell;
use std::ops::Range;

use pretty::{Arena, DocAllocator, DocBuilder};

use crate::gaps::Space;
use crate::tokens::{Bracket, Kind, Token};
use crate::{INDENT, WIDTH};

pub type Doc<'a> = DocBuilder<'a, Arena<'a>>;

pub struct Layout<'a> {
    pub arena: &'a Arena<'a>,
    pub tokens: &'a [Token<'a>],
    /// Set within a table, where the spaces that line up its columns are kept.
    pub is_in_table: Cell<bool>,
}

pub fn render(tokens: &[Token<'_>]) -> String {
    let end = tokens.len() - 1;
    if end == 0 && tokens[end].comments.is_empty() {
        return String::new();
    }
    let arena = Arena::new();
    let layout = Layout { arena: &arena, tokens, is_in_table: Cell::new(false) };
    let file = layout.statements(0..end) + layout.gap(end, Space::Break);
    file.pretty(WIDTH).to_string()
}

impl<'a> Layout<'a> {
    /// The positions in `range` that no bracket within it holds. An opening bracket stands for all
    /// up to its partner.
    pub fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let all = std::iter::successors(Some(range.start), |&at| {
            self.tokens.get(at).map(|token| token.last + 1)
        });
        all.take_while(move |&at| at < range.end)
    }

    pub fn text(&self, at: usize) -> Doc<'a> {
        self.arena.text(self.tokens[at].text)
    }

    /// Statements or declarations, each with the gap before it.
    fn statements(&self, range: Range<usize>) -> Doc<'a> {
        let (mut doc, mut start) = (self.arena.nil(), range.start);
        while start < range.end {
            let end = self.statement_end(start..range.end);
            let is_spare_semicolon = start > range.start && self.tokens[start].text == ";";
            let space =
                if start == 0 || is_spare_semicolon { Space::Nothing } else { Space::Break };
            doc += self.gap(start, space) + self.statement(start..end);
            start = end;
        }
        doc
    }

    fn statement_end(&self, range: Range<usize>) -> usize {
        let is_last = |token: &&Token<'_>| match token.kind {
            Kind::Open(Bracket::Block | Bracket::Members) => {
                self.tokens[token.last + 1].text != "else"
            }
            _ => token.text == ";",
        };
        let last = self.outermost(range.clone()).map(|at| &self.tokens[at]).find(is_last);
        last.map_or(range.end, |token| token.last + 1)
    }

    fn statement(&self, range: Range<usize>) -> Doc<'a> {
        let (mut doc, mut start) = (self.arena.nil(), range.start);
        for at in self.outermost(range.clone()) {
            let token = &self.tokens[at];
            if token.text == "fn" && at > start {
                doc += self.expression(start..at) + self.gap(at, Space::Break);
                start = at;
            } else if matches!(token.kind, Kind::Open(Bracket::Block | Bracket::Members)) {
                doc += self.header(start..at) + self.braces(at);
                start = token.last + 1;
                if start < range.end {
                    doc += self.gap(start, Space::One);
                }
            }
        }
        doc + self.expression(start..range.end)
    }

    /// What comes before a `{`, with the gap. After a broken condition the brace has its own line.
    fn header(&self, range: Range<usize>) -> Doc<'a> {
        if range.is_empty() {
            return self.arena.nil();
        }
        let has_operator = self.loosest_level(range.clone()).is_some();
        let space = if has_operator { Space::OneOrBreak } else { Space::One };
        (self.chain(range.clone()) + self.gap(range.end, space)).group()
    }

    fn braces(&self, open: usize) -> Doc<'a> {
        let close = self.tokens[open].last;
        let is_empty = close == open + 1 && self.tokens[close].comments.is_empty();
        let inside = match self.tokens[open].kind {
            Kind::Open(Bracket::Members) => self.members(open),
            _ => self.statements(open + 1..close),
        };
        self.enclose(open, inside, if is_empty { Space::Nothing } else { Space::Break })
    }

    /// Puts the bracket at `open` and its partner around `inside`, and indents that.
    pub fn enclose(&self, open: usize, inside: Doc<'a>, before_close: Space) -> Doc<'a> {
        let close = self.tokens[open].last;
        let (comments, blanks) = self.split_gap(close, before_close);
        self.text(open) + (inside + comments).nest(INDENT) + blanks + self.text(close)
    }

    /// An expression, with any words around it, as in `let x = a + b;`.
    pub fn expression(&self, range: Range<usize>) -> Doc<'a> {
        self.chain(range).group()
    }

    fn loosest_level(&self, range: Range<usize>) -> Option<u8> {
        let levels = self.outermost(range).filter_map(|at| match self.tokens[at].kind {
            Kind::Binary(level) => Some(level),
            _ => None,
        });
        levels.min()
    }

    /// Operands, with a place to break before each of the loosest operators.
    fn chain(&self, range: Range<usize>) -> Doc<'a> {
        let Some(level) = self.loosest_level(range.clone()) else { return self.operand(range) };
        let is_operator = |&at: &usize| self.tokens[at].kind == Kind::Binary(level);
        let mut cuts: Vec<_> = self.outermost(range.clone()).filter(is_operator).collect();
        cuts.push(range.end);

        let mut rest = self.arena.nil();
        for &[operator, end] in cuts.array_windows() {
            rest += self.gap(operator, Space::OneOrBreak) + self.text(operator);
            rest += self.gap(operator + 1, Space::One) + self.expression(operator + 1..end);
        }
        self.expression(range.start..cuts[0]) + rest.nest(INDENT)
    }

    /// Tokens with no operator between them.
    fn operand(&self, range: Range<usize>) -> Doc<'a> {
        let mut doc = self.arena.nil();
        for at in self.outermost(range.clone()) {
            let piece = match self.tokens[at].kind {
                Kind::Open(bracket) => self.brackets(at, bracket),
                _ => self.text(at),
            };
            doc += if at == range.start { piece } else { self.continuation(at, piece) };
        }
        doc
    }

    /// `piece`, which starts at `at`, with its gap. It is indented if a comment ends the line.
    fn continuation(&self, at: usize, piece: Doc<'a>) -> Doc<'a> {
        let token = &self.tokens[at];
        let is_broken = !token.comments.is_empty() && token.follows_line_break();
        let doc = self.gap(at, self.space_before(at)) + piece;
        if is_broken { doc.nest(INDENT) } else { doc }
    }

    fn brackets(&self, open: usize, bracket: Bracket) -> Doc<'a> {
        match bracket {
            Bracket::Call | Bracket::Imports => self.list(open),
            Bracket::ForHeader => self.for_header(open),
            _ => self.tight_brackets(open),
        }
    }

    /// Brackets that stay on the lines of what they hold.
    pub fn tight_brackets(&self, open: usize) -> Doc<'a> {
        let close = self.tokens[open].last;
        let mut inside = self.arena.nil();
        if open + 1 < close {
            inside = self.continuation(open + 1, self.expression(open + 1..close));
        }
        self.text(open) + inside + self.closing_bracket(close)
    }

    fn closing_bracket(&self, close: usize) -> Doc<'a> {
        let (comments, blanks) = self.split_gap(close, Space::Nothing);
        comments.nest(INDENT) + blanks + self.text(close)
    }
}
