//! Names for the text targets: the user's own where possible, and never two alike in one scope.
//!
//! No name that the [`Namer`] gives shadows another, so a writer may move code between scopes and
//! need not care when a target starts the scope of a declaration.

use std::fmt::Write;
use std::ops::Index;

use smalt_lang::limits::NAME_BYTES;
use smalt_resolver::sem::{Member, Names, Symbol};

/// What a target language makes of a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Word {
    /// Anything may have this name.
    Free,
    /// The output may need its predeclared meaning. Only a struct member may have this name.
    Predeclared,
    /// Nothing may have this name.
    Keyword,
    /// It is not an identifier, even with a suffix, as when it starts with a reserved prefix.
    Illegal,
}

#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    word: Option<Word>,
    is_taken: bool,
    /// The last struct that has a member of this name.
    owner: u32,
    /// For a hint, the last name that it gave to a member of that struct.
    last_member: Option<Symbol>,
    /// For a hint, the last substitute that was given for it in the open scopes.
    last_substitute: Option<Symbol>,
    /// The substitute to try after this name.
    successor: Option<Symbol>,
    /// For a substitute, its suffix.
    number: u32,
}

/// What to undo when a scope ends.
#[derive(Clone, Copy, Debug)]
struct Declared {
    name: Symbol,
    hint: Symbol,
    last_substitute: Option<Symbol>,
}

/// The start of a scope, for [`Namer::leave`].
#[derive(Clone, Copy, Debug)]
#[must_use]
pub(crate) struct Scope(usize);

/// Gives each declaration a name. Index it with that name for the text.
pub(crate) struct Namer {
    names: Names,
    /// Substitutes avoid the first so many names, which the module may yet declare.
    own_names: usize,
    classify: fn(&str) -> Word,
    slots: Vec<Slot>,
    locals: Vec<Declared>,
    structs: u32,
}

impl Namer {
    pub(crate) fn new(names: &Names, classify: fn(&str) -> Word) -> Namer {
        let mut slots = Vec::with_capacity(names.len() + 32);
        slots.resize(names.len(), Slot::default());
        Namer {
            names: names.clone(),
            own_names: names.len(),
            classify,
            slots,
            locals: Vec::with_capacity(64),
            structs: 0,
        }
    }

    #[inline]
    pub(crate) fn names(&self) -> &Names {
        &self.names
    }

    /// A hint that the module does not have.
    pub(crate) fn hint(&mut self, text: &str) -> Symbol {
        let symbol = self.names.intern(text);
        self.slots.resize(self.names.len(), Slot::default());
        symbol
    }

    /// Keeps a name from everything but struct members.
    pub(crate) fn reserve(&mut self, name: Symbol) {
        self.slots[name.index()].is_taken = true;
    }

    /// Keeps a name from struct members too.
    pub(crate) fn forbid(&mut self, name: Symbol) {
        self.slots[name.index()].word = Some(Word::Keyword);
    }

    /// Whether a declaration could have `name` as it is.
    pub(crate) fn is_available(&mut self, name: Symbol) -> bool {
        !self.slots[name.index()].is_taken && self.word(name) == Word::Free
    }

    /// Names a declaration at module scope, whichever scopes are open.
    pub(crate) fn global(&mut self, hint: Symbol) -> Symbol {
        let hint = self.legal(hint);
        self.take(hint)
    }

    /// Names a declaration in the innermost scope.
    pub(crate) fn local(&mut self, hint: Symbol) -> Symbol {
        let hint = self.legal(hint);
        let last_substitute = self.slots[hint.index()].last_substitute;
        let name = self.take(hint);
        self.locals.push(Declared { name, hint, last_substitute });
        name
    }

    /// Names one more member of the struct whose members were named last.
    pub(crate) fn member(&mut self, hint: Symbol) -> Symbol {
        let hint = self.legal(hint);
        let Slot { owner, last_member, .. } = self.slots[hint.index()];
        let mut name = last_member.filter(|_| owner == self.structs).unwrap_or(hint);
        while self.slots[name.index()].owner == self.structs || self.word(name) == Word::Keyword {
            name = self.successor(hint, name);
        }
        self.slots[hint.index()].owner = self.structs;
        self.slots[hint.index()].last_member = Some(name);
        self.slots[name.index()].owner = self.structs;
        self.slots[name.index()].last_member = Some(name);
        name
    }

    /// Names the members of one struct.
    pub(crate) fn members(&mut self, members: &[Member], names: &mut Vec<Symbol>) {
        self.structs += 1;
        names.extend(members.iter().map(|member| self.member(member.name)));
    }

    /// Opens a scope.
    pub(crate) fn enter(&self) -> Scope {
        Scope(self.locals.len())
    }

    /// Frees the names of a scope.
    pub(crate) fn leave(&mut self, scope: Scope) {
        for declared in self.locals.drain(scope.0..).rev() {
            self.slots[declared.name.index()].is_taken = false;
            self.slots[declared.hint.index()].last_substitute = declared.last_substitute;
        }
    }

    fn take(&mut self, hint: Symbol) -> Symbol {
        let mut name = hint;
        if !self.is_available(hint) {
            name = self.slots[hint.index()].last_substitute.unwrap_or(hint);
            while !self.is_available(name) {
                name = self.successor(hint, name);
            }
            self.slots[hint.index()].last_substitute = Some(name);
        }
        self.reserve(name);
        name
    }

    fn word(&mut self, name: Symbol) -> Word {
        *self.slots[name.index()].word.get_or_insert_with(|| (self.classify)(&self.names[name]))
    }

    /// The hint, cut if it is very long, and respelt in ASCII if the target cannot have it.
    fn legal(&mut self, mut hint: Symbol) -> Symbol {
        if self.names.length_and_text(hint).0 > NAME_BYTES {
            // Half leaves room for a suffix, so that printing the output again cuts nothing.
            let text = &self.names[hint];
            let start = text[..text.floor_char_boundary(NAME_BYTES / 2)].to_owned();
            hint = self.hint(&start);
        }
        if self.word(hint) != Word::Illegal {
            return hint;
        }
        let mut text = String::new();
        for character in self.names[hint].trim_matches('_').chars() {
            match character {
                // Two underscores in a row are reserved in C++ and in GLSL.
                '_' if text.ends_with('_') => {}
                'a'..='z' | 'A'..='Z' | '0'..='9' | '_' => text.push(character),
                _ => _ = write!(text, "u{:04x}", u32::from(character)),
            }
        }
        let starts_well = text.starts_with(|first: char| first.is_ascii_alphabetic());
        if !starts_well
            || (self.classify)(&text) == Word::Illegal
            || (self.classify)(&format!("{text}_1")) == Word::Illegal
        {
            text.insert(0, 'v');
        }
        self.hint(&text)
    }

    /// Whether another hint has this name as a substitute already.
    fn is_in_a_chain(&self, name: Symbol) -> bool {
        self.slots[name.index()].number != 0
    }

    /// The substitute for `hint` that follows `name`: `x_1` after `x`, `x_2` after `x_1`.
    fn successor(&mut self, hint: Symbol, name: Symbol) -> Symbol {
        let Slot { successor, mut number, .. } = self.slots[name.index()];
        if let Some(successor) = successor {
            return successor;
        }
        let successor = loop {
            number += 1;
            let mut text = [&self.names[hint], "_", itoa::Buffer::new().format(number)].concat();
            // A suffix can complete what is reserved: `gl` and `x_` are fine, but not with `_1`.
            if (self.classify)(&text) == Word::Illegal {
                text = format!("v{}_{number}", self.names[hint].trim_end_matches('_'));
            }
            let candidate = self.hint(&text);
            if candidate.index() >= self.own_names && !self.is_in_a_chain(candidate) {
                break candidate;
            }
        };
        self.slots[successor.index()].number = number;
        self.slots[name.index()].successor = Some(successor);
        successor
    }
}

impl Index<Symbol> for Namer {
    type Output = str;

    #[inline]
    fn index(&self, name: Symbol) -> &str {
        &self.names[name]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn namer(own: &[&str]) -> Namer {
        let mut names = Names::default();
        own.iter().for_each(|name| _ = names.intern(name));
        Namer::new(&names, |word| match word {
            "int" => Word::Keyword,
            _ if !word.is_ascii() || word.starts_with("gl_") || word.contains("__") => {
                Word::Illegal
            }
            _ => Word::Free,
        })
    }

    fn declare(namer: &mut Namer, hint: &str) -> String {
        let hint = namer.hint(hint);
        let name = namer.local(hint);
        namer[name].to_owned()
    }

    #[test]
    fn a_substitute_leaves_the_users_other_names_alone() {
        let mut namer = namer(&["x", "x_1"]);
        let names = ["x", "x", "x_1", "x"].map(|hint| declare(&mut namer, hint));
        assert_eq!(names, ["x", "x_2", "x_1", "x_3"]);
    }

    #[test]
    fn names_are_free_again_after_their_scope() {
        let mut namer = namer(&["x"]);
        declare(&mut namer, "x");
        for _ in 0..2 {
            let scope = namer.enter();
            assert_eq!(declare(&mut namer, "x"), "x_1");
            namer.leave(scope);
        }
    }

    #[test]
    fn long_names_are_cut_and_stay_distinct() {
        let long = ["a", "b"].map(|end| "x".repeat(NAME_BYTES) + end);
        let mut namer = namer(&[&long[0], &long[1]]);
        let start = "x".repeat(NAME_BYTES / 2);
        assert_eq!(long.map(|hint| declare(&mut namer, &hint)), [start.clone(), start + "_1"]);
    }

    #[test]
    fn no_name_has_a_reserved_prefix_or_two_underscores() {
        let hints = ["gl_Position", "gl", "gl", "x_", "x_", "a__b"];
        let mut namer = namer(&hints);
        let names = hints.map(|hint| declare(&mut namer, hint));
        assert_eq!(names, ["vgl_Position", "gl", "vgl_1", "x_", "vx_1", "a_b"]);
    }

    #[test]
    fn keywords_and_illegal_words_are_replaced() {
        let mut namer = namer(&["int", "größe", "gru00f6u00dfe"]);
        let names = ["int", "größe", "gru00f6u00dfe"].map(|hint| declare(&mut namer, hint));
        assert_eq!(names, ["int_1", "gru00f6u00dfe", "gru00f6u00dfe_1"]);
    }
}
