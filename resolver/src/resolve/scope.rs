//! What each name means at the current place.

use smalt_lang::ast::Ident;

use super::predeclared::Generator;
use super::{Fallible, Resolver};
use crate::Item;
use crate::sem::*;

/// What a name resolves to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Meaning {
    /// The shader does not declare it. It may be predeclared.
    Undeclared,
    /// The module-scope declaration with this index, which has not been resolved yet.
    Pending(u32),
    /// Its declaration has an error, or its lack of one has been reported.
    Failed,
    /// In `continuing`, a declaration that a `continue` jumps over.
    Skipped,
    Type(TypeId),
    Generator(Generator),
    /// An address space, access mode or texel format.
    Enumerant,
    Builtin(Builtin),
    Function(FunctionId),
    Const(ConstId),
    Override(OverrideId),
    Global(GlobalId),
    Local(LocalId),
}

impl Meaning {
    pub fn item(self) -> Option<Item> {
        match self {
            Meaning::Type(ty) => Some(Item::Type(ty)),
            Meaning::Global(id) => Some(Item::Global(id)),
            Meaning::Function(id) => Some(Item::Function(id)),
            Meaning::Const(id) => Some(Item::Const(id)),
            _ => None,
        }
    }
}

impl From<Item> for Meaning {
    fn from(item: Item) -> Meaning {
        match item {
            Item::Type(ty) => Meaning::Type(ty),
            Item::Global(id) => Meaning::Global(id),
            Item::Function(id) => Meaning::Function(id),
            Item::Const(id) => Meaning::Const(id),
        }
    }
}

#[derive(Clone, Copy)]
struct Entry {
    meaning: Meaning,
    /// How many scopes are open around the declaration.
    depth: u32,
    span: Span,
}

/// The current entry of every symbol, so that looking one up is a single index.
pub(super) struct Scopes {
    entries: Vec<Entry>,
    /// The entries that local declarations hide, to put back when their scope ends.
    hidden: Vec<(Symbol, Entry)>,
    depth: u32,
}

/// An open scope.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    hidden_before: usize,
}

impl Scopes {
    pub fn new(symbols: usize) -> Scopes {
        let undeclared = Entry { meaning: Meaning::Undeclared, depth: 0, span: Span::NONE };
        let hidden = Vec::with_capacity(symbols.min(256));
        Scopes { entries: vec![undeclared; symbols], hidden, depth: 0 }
    }

    #[inline]
    pub fn get(&self, symbol: Symbol) -> Meaning {
        self.entries[symbol.index()].meaning
    }

    /// Changes the meaning of the current entry.
    pub fn set(&mut self, symbol: Symbol, meaning: Meaning) {
        self.entries[symbol.index()].meaning = meaning;
    }

    /// Where the current entry is declared; nowhere, if it is predeclared.
    pub fn span(&self, symbol: Symbol) -> Span {
        self.entries[symbol.index()].span
    }

    #[inline]
    pub fn open(&mut self) -> Scope {
        self.depth += 1;
        Scope { hidden_before: self.hidden.len() }
    }

    #[inline]
    pub fn close(&mut self, scope: Scope) {
        self.depth -= 1;
        for (symbol, entry) in self.hidden.drain(scope.hidden_before..).rev() {
            self.entries[symbol.index()] = entry;
        }
    }

    /// Marks what the innermost scope declares after `jump` as [`Meaning::Skipped`].
    pub fn skip_after(&mut self, scope: Scope, jump: Span) {
        for (symbol, _) in &self.hidden[scope.hidden_before..] {
            let entry = &mut self.entries[symbol.index()];
            if entry.span.start > jump.start {
                entry.meaning = Meaning::Skipped;
            }
        }
    }
}

impl Resolver<'_> {
    /// What the name at the start of `span` means. A predeclared name is recognised the first time
    /// that it is used.
    #[inline]
    pub(super) fn lookup(&mut self, symbol: Symbol, span: Span) -> Meaning {
        let meaning = match self.scopes.get(symbol) {
            Meaning::Undeclared => self.recognise(symbol),
            meaning => meaning,
        };
        self.mention(symbol, span);
        meaning
    }

    #[inline(never)]
    fn recognise(&mut self, symbol: Symbol) -> Meaning {
        let meaning = self.predeclared(self.text(symbol));
        self.scopes.set(symbol, meaning);
        meaning
    }

    /// Declares a name in the innermost scope.
    #[inline]
    pub(super) fn declare(&mut self, name: Ident, meaning: Fallible<Meaning>) {
        let (depth, old) = (self.scopes.depth, self.scopes.entries[name.symbol.index()]);
        if old.depth == depth && old.span != Span::NONE {
            let message = format!("`{}` is declared twice in one scope", self.text(name.symbol));
            self.clash(name.span, old.span, message);
        }
        if depth > 0 {
            self.scopes.hidden.push((name.symbol, old));
        }
        let meaning = meaning.unwrap_or(Meaning::Failed);
        self.scopes.entries[name.symbol.index()] = Entry { meaning, depth, span: name.span };
        if depth > 0 {
            self.mention(name.symbol, name.span);
        }
    }

    /// Makes every module-scope name known, since each is in scope throughout.
    pub(super) fn declare_module_names(&mut self) {
        for (index, declaration) in self.input.declarations.iter().enumerate() {
            if let Some(name) = self.name_of(declaration) {
                let is_first = self.scopes.span(name.symbol) == Span::NONE;
                let meaning =
                    if is_first { Meaning::Pending(index as u32) } else { Meaning::Failed };
                self.declare(name, Ok(meaning));
            }
        }
    }

    /// Gives the module-scope declaration with this index its meaning.
    pub(super) fn define(&mut self, index: usize, meaning: Fallible<Meaning>) {
        if let Some(name) = self.name_of(&self.input.declarations[index])
            && self.scopes.get(name.symbol) == Meaning::Pending(index as u32)
        {
            self.scopes.set(name.symbol, meaning.unwrap_or(Meaning::Failed));
            self.mention(name.symbol, name.span);
            self.expect_use(name);
        }
    }
}
