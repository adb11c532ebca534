//! Laying out arguments, parameters, members, tables and the header of a `for`.

use std::ops::Range;

use pretty::DocAllocator;

use crate::gaps::Space;
use crate::layout::{Doc, Layout};
use crate::tokens::{Bracket, Kind};

/// The longest item that shares its line when a list is too long for one.
const SHORT_ITEM: usize = 12;

/// The most spaces before a row that are taken to line up its first column.
const WIDEST_MARGIN: usize = 3;

type Item = Range<usize>;

impl<'a> Layout<'a> {
    /// What the bracket at `open` holds, cut at each `separator`.
    fn items(&self, open: usize, separator: &str) -> Vec<Item> {
        let (mut start, close) = (open + 1, self.tokens[open].last);
        if start == close {
            return Vec::new();
        }
        let ends = self.outermost(start..close).filter(|&at| self.tokens[at].text == separator);
        ends.chain([close]).map(|end| std::mem::replace(&mut start, end + 1)..end).collect()
    }

    /// Items and the separators between them. `gap` gives what goes before an item.
    fn join(&self, items: &[Item], gap: impl Fn(usize, &Item) -> Doc<'a>) -> Doc<'a> {
        let mut doc = self.arena.nil();
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                doc += self.gap(item.start - 1, Space::Nothing) + self.text(item.start - 1);
            }
            if !item.is_empty() {
                doc += gap(index, item) + self.expression(item.clone());
            }
        }
        doc
    }

    pub fn members(&self, open: usize) -> Doc<'a> {
        let items = self.items(open, ",");
        let comma = if items.is_empty() { "" } else { "," };
        self.join(&items, |_, item| self.gap(item.start, Space::Break)) + comma
    }

    pub fn for_header(&self, open: usize) -> Doc<'a> {
        let gap = |index, item: &Item| self.gap(item.start, space_in_list(index));
        self.enclose(open, self.join(&self.items(open, ";"), gap), Space::NothingOrBreak).group()
    }

    /// A list on one line if it fits, and otherwise with an item on each.
    pub fn list(&self, open: usize) -> Doc<'a> {
        let items = self.items(open, ",");
        if items.is_empty() || self.holds_only_a_call(open) {
            return self.tight_brackets(open);
        }
        if self.is_table(open, &items) {
            return self.table(open, &items);
        }
        let is_filled = self.is_constructor(open) && items.iter().all(|item| self.is_short(item));
        let inside = self.join(&items, |index, item| {
            let gap = self.gap(item.start, space_in_list(index));
            let gap = if is_filled && index > 0 { gap.group() } else { gap };
            gap + self.arena.nil().flat_alt(self.padding(item.start, index))
        });
        let comma = self.arena.text(",").flat_alt(self.arena.nil());
        self.enclose(open, inside + comma, Space::NothingOrBreak).group()
    }

    /// Whether it is like `f(g(a, b))`, where only the inner list need break.
    fn holds_only_a_call(&self, open: usize) -> bool {
        let (first, close) = (open + 1, self.tokens[open].last);
        let mut kinds = self.outermost(first..close).map(|at| self.tokens[at].kind);
        kinds.all(|kind| matches!(kind, Kind::Operand | Kind::Open(_)))
            && self.tokens[close - 1].kind == Kind::Close(Bracket::Call)
            && [first, close].iter().all(|&at| self.tokens[at].comments.is_empty())
    }

    fn is_short(&self, item: &Item) -> bool {
        let tokens = &self.tokens[item.clone()];
        tokens.iter().all(|token| matches!(token.kind, Kind::Operand | Kind::Prefix))
            && tokens.iter().map(|token| token.text.len()).sum::<usize>() <= SHORT_ITEM
    }

    /// Whether the list at `open` makes a matrix or an array.
    fn is_constructor(&self, open: usize) -> bool {
        let mut callee = open - 1;
        if self.tokens[callee].kind == Kind::Close(Bracket::Template) {
            let opener = self.tokens[..callee].iter().rposition(|token| token.last == callee);
            callee = opener.map_or(callee, |opener| opener - 1);
        }
        let name = self.tokens[callee].text.as_bytes();
        matches!(name, b"array" | [b'm', b'a', b't', b'2'..=b'4', b'x', b'2'..=b'4', ..])
    }

    /// Whether it is a matrix or an array that is written in rows. An alias may hide its type, so
    /// any call whose rows are all as long as one another counts too.
    fn is_table(&self, open: usize, items: &[Item]) -> bool {
        let rows = items.chunk_by(|_, next| !self.tokens[next.start].follows_line_break());
        let lengths: Vec<_> = rows.map(<[Item]>::len).collect();
        let is_grid = lengths.iter().all(|&length| length > 1 && length == lengths[0])
            && self.tokens[open + 1].follows_line_break()
            && !(open >= 2 && self.tokens[open - 2].text == "fn");
        lengths.len() > 1 && (is_grid || self.is_constructor(open))
    }

    fn table(&self, open: usize, items: &[Item]) -> Doc<'a> {
        let blanks = items.iter().map(|item| self.tokens[item.start].blanks);
        let margins = blanks.filter(|blanks| blanks.line_breaks > 0).map(|blanks| blanks.spaces);
        let least_margin = margins.min().unwrap_or(0);

        let was_in_table = self.is_in_table.replace(true);
        let inside = self.join(items, |index, item| {
            let token = &self.tokens[item.start];
            if index > 0 && !token.follows_line_break() {
                return self.gap(item.start, Space::One) + self.padding(item.start, index);
            }
            let margin = token.blanks.spaces.saturating_sub(least_margin);
            let is_kept = token.blanks.line_breaks > 0 && margin <= WIDEST_MARGIN;
            self.gap(item.start, Space::Break) + self.spaces(if is_kept { margin } else { 0 })
        });
        self.is_in_table.set(was_in_table);
        self.enclose(open, inside + ",", Space::Break)
    }

    /// The extra spaces that put the item at `at` in its column of a table.
    fn padding(&self, at: usize, index: usize) -> Doc<'a> {
        let token = &self.tokens[at];
        if !self.is_in_table.get() || token.follows_line_break() || !token.comments.is_empty() {
            return self.arena.nil();
        }
        self.spaces(token.blanks.spaces.saturating_sub(usize::from(index > 0)))
    }

    fn spaces(&self, count: usize) -> Doc<'a> {
        if count == 0 { self.arena.nil() } else { self.without_width(&" ".repeat(count)) }
    }
}

fn space_in_list(index: usize) -> Space {
    if index == 0 { Space::NothingOrBreak } else { Space::OneOrBreak }
}
