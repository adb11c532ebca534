//! Finding each declaration in the printer's tokens, with its uses and its scope.
//!
//! The printer never lets one name hide another that is in use, so a name's text and the open
//! blocks are enough to tell what it means.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Token;

/// A declaration. Every number is a position in the tokens.
#[derive(Default)]
pub(super) struct Declared {
    /// Each place where its name stands, in order.
    pub mentions: Vec<usize>,
    /// For a local, from its name to the end of its block.
    pub scope: Option<Range<usize>>,
    /// For a local, where its function starts.
    pub function: usize,
}

/// All the members of one name, whichever structs they are in.
#[derive(Default)]
pub(super) struct Member {
    pub mentions: Vec<usize>,
    /// Where each struct that has one starts.
    pub structs: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Found<'t> {
    pub declarations: Vec<Declared>,
    pub members: FxHashMap<&'t str, Member>,
}

pub(super) fn find<'t>(tokens: &'t [Token<'_>]) -> Found<'t> {
    let mut walker = Walker { tokens, ..Walker::default() };
    walker.declare_module_scope();
    let mut position = 0;
    while position < tokens.len() {
        position = walker.step(position);
    }
    walker.found
}

#[derive(Default)]
struct Walker<'t, 'a> {
    tokens: &'t [Token<'a>],
    found: Found<'t>,
    /// The index of the declaration that each name means.
    globals: FxHashMap<&'t str, usize>,
    locals: FxHashMap<&'t str, usize>,
    /// The locals of each open block.
    blocks: Vec<Vec<&'t str>>,
    /// Parameters and loop counters, which belong to the next block.
    early_locals: Vec<&'t str>,
    parentheses: usize,
    /// Where the current function or struct starts.
    owner: usize,
}

impl<'t> Walker<'t, '_> {
    fn text(&self, position: usize) -> &'t str {
        self.tokens.get(position).map_or("", |token| token)
    }

    /// The first position from `start` on that holds `text`, or the end.
    fn next(&self, start: usize, text: &str) -> usize {
        (start..self.tokens.len()).find(|&at| self.text(at) == text).unwrap_or(self.tokens.len())
    }

    fn declare_module_scope(&mut self) {
        let mut depth = 0;
        for position in 0..self.tokens.len() {
            let keyword = self.text(position);
            depth += i32::from(keyword == "{") - i32::from(keyword == "}");
            let name = match keyword {
                _ if depth > 0 => continue,
                "var" if self.text(position + 1) == "<" => self.next(position, ">") + 1,
                "var" | "fn" | "struct" | "alias" | "const" | "override" => position + 1,
                _ => continue,
            };
            self.globals.insert(self.text(name), self.found.declarations.len());
            self.found.declarations.push(Declared::default());
        }
    }

    /// Looks at the token at `position`, and gives the position of the next to look at.
    fn step(&mut self, position: usize) -> usize {
        match (self.text(position), self.text(position + 1)) {
            // The words of these mean nothing that is declared.
            ("enable" | "requires", _) => return self.next(position, ";"),
            ("@", "builtin" | "interpolate" | "diagnostic" | "sampler_state") => {
                return self.next(position, ")") + 1;
            }
            ("@", _) => return position + 2,
            ("fn" | "struct", _) => self.owner = position,
            ("(", _) => self.parentheses += 1,
            (")", _) => self.parentheses -= 1,
            ("{", _) => self.blocks.push(std::mem::take(&mut self.early_locals)),
            ("}", _) => self.close_block(position),
            _ => self.word(position),
        }
        position + 1
    }

    fn close_block(&mut self, end: usize) {
        for name in self.blocks.pop().unwrap_or_default() {
            let index = self.locals.remove(name);
            if let Some(scope) = index.and_then(|at| self.found.declarations[at].scope.as_mut()) {
                scope.end = end;
            }
        }
    }

    fn word(&mut self, position: usize) {
        let (word, previous) = (self.text(position), self.text(position.wrapping_sub(1)));
        let (has_type, is_in_block) = (self.text(position + 1) == ":", !self.blocks.is_empty());
        if previous == "." || has_type && is_in_block && self.text(self.owner) == "struct" {
            let member = self.found.members.entry(word).or_default();
            member.mentions.push(position);
            member.structs.extend((previous != ".").then_some(self.owner));
            return;
        }
        let is_parameter = has_type && !is_in_block && self.parentheses > 0;
        if is_parameter || is_in_block && matches!(previous, "let" | "var" | "const") {
            self.declare_local(word, position);
        }
        if let Some(&index) = self.locals.get(word).or_else(|| self.globals.get(word)) {
            self.found.declarations[index].mentions.push(position);
        }
    }

    fn declare_local(&mut self, name: &'t str, position: usize) {
        self.locals.insert(name, self.found.declarations.len());
        let scope = Some(position..self.tokens.len());
        self.found.declarations.push(Declared {
            mentions: Vec::new(),
            scope,
            function: self.owner,
        });
        match self.blocks.last_mut() {
            Some(block) if self.parentheses == 0 => block.push(name),
            _ => self.early_locals.push(name),
        }
    }
}
