//! Interned names, so that no later stage compares text.

use std::hash::BuildHasher;
use std::num::NonZeroU32;
use std::ops::Index;
use std::sync::Arc;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::Span;

/// A name in a [`Names`] table. Equal text gives equal symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(NonZeroU32);

impl Symbol {
    #[inline]
    fn at(index: usize) -> Symbol {
        Symbol(NonZeroU32::MIN.saturating_add(index as u32))
    }

    /// A number below [`Names::len`], for side tables.
    #[inline]
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// A set of names. Index it with a [`Symbol`] for the text.
///
/// Each translation starts with a copy, so the copies share the names that the source has.
#[derive(Clone, Debug, Default)]
pub struct Names {
    shared: Option<Arc<Table>>,
    /// The names after the shared ones.
    own: Table,
}

/// The names of a run of symbols, stored end to end in one string.
#[derive(Clone, Debug, Default)]
struct Table {
    /// The index of the first symbol.
    first: usize,
    text: String,
    entries: Vec<Entry>,
    /// Positions in `entries`.
    lookup: HashTable<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    ends: Ends,
    /// Where the name is in `text`.
    place: Span,
}

impl Entry {
    #[inline(always)]
    fn has(&self, ends: Ends, length: usize) -> bool {
        self.ends == ends && (self.place.end - self.place.start) as usize == length
    }
}

/// The first and last bytes of a name. With its length they spell out a short name, so most names
/// are hashed and compared as two numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Ends(u64, u64);

impl Ends {
    /// The longest name that they spell out.
    const SHORT: usize = 16;

    #[inline(always)]
    fn of(name: &str) -> Ends {
        let bytes = name.as_bytes();
        if let (Some(&first), Some(&last)) = (bytes.first_chunk::<8>(), bytes.last_chunk()) {
            Ends(u64::from_le_bytes(first), u64::from_le_bytes(last))
        } else if let (Some(&first), Some(&last)) = (bytes.first_chunk::<4>(), bytes.last_chunk()) {
            Ends(u32::from_le_bytes(first).into(), u32::from_le_bytes(last).into())
        } else if let (Some(&first), Some(&last)) = (bytes.first(), bytes.last()) {
            Ends(u16::from_le_bytes([first, bytes[bytes.len() / 2]]).into(), last.into())
        } else {
            Ends(0, 0)
        }
    }

    #[inline]
    fn hash(self, name: &str) -> u64 {
        if name.len() > Ends::SHORT {
            FxBuildHasher.hash_one(name)
        } else {
            FxBuildHasher.hash_one((self.0, self.1))
        }
    }
}

impl Names {
    /// An empty table with room for about `count` names.
    pub fn with_capacity(count: usize) -> Names {
        let own = Table {
            first: 0,
            text: String::with_capacity(count * 10),
            entries: Vec::with_capacity(count),
            lookup: HashTable::with_capacity(count),
        };
        Names { shared: None, own }
    }

    /// The symbol for `name`, which is added if it is new.
    pub fn intern(&mut self, name: &str) -> Symbol {
        self.get(name).unwrap_or_else(|| self.own.insert(name))
    }

    /// As [`intern`](Self::intern), for the scanner's loop.
    #[inline(always)]
    pub(crate) fn intern_inline(&mut self, name: &str) -> Symbol {
        let known = if name.len() <= Ends::SHORT { self.own.find_short(name) } else { None };
        known.unwrap_or_else(|| match self.shared.is_none() && name.len() <= Ends::SHORT {
            true => self.own.insert(name),
            false => self.intern(name),
        })
    }

    /// The symbol for `name`, if it has been interned.
    #[inline(never)]
    pub fn get(&self, name: &str) -> Option<Symbol> {
        self.shared.as_ref().and_then(|shared| shared.find(name)).or_else(|| self.own.find(name))
    }

    /// A new symbol with the text `name`, which differs from every other, and which
    /// [`get`](Self::get) never gives. Two modules can then each have a declaration of one name.
    pub fn add_distinct(&mut self, name: &str) -> Symbol {
        let position = self.own.add(name);
        self.own.symbol(position)
    }

    /// How many distinct names there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.own.first + self.own.entries.len()
    }

    /// Whether there are no names.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Every symbol, in the order of first appearance.
    pub fn symbols(&self) -> impl Iterator<Item = Symbol> + use<> {
        (0..self.len()).map(Symbol::at)
    }

    /// Lets copies share the names so far. It does nothing the second time.
    pub(crate) fn share(&mut self) {
        if self.shared.is_none() {
            let rest = Table { first: self.len(), ..Table::default() };
            self.shared = Some(Arc::new(std::mem::replace(&mut self.own, rest)));
        }
    }
}

impl Table {
    #[inline]
    fn symbol(&self, position: u32) -> Symbol {
        Symbol::at(self.first + position as usize)
    }

    #[inline]
    fn text_at(&self, position: usize) -> &str {
        &self.text[self.entries[position].place.range()]
    }

    fn find(&self, name: &str) -> Option<Symbol> {
        if name.len() <= Ends::SHORT {
            return self.find_short(name);
        }
        let is_name = |&position: &u32| self.text_at(position as usize) == name;
        self.lookup.find(Ends::of(name).hash(name), is_name).map(|&position| self.symbol(position))
    }

    #[inline(always)]
    fn find_short(&self, name: &str) -> Option<Symbol> {
        let ends = Ends::of(name);
        let is_name = |&position: &u32| self.entries[position as usize].has(ends, name.len());
        self.lookup.find(ends.hash(name), is_name).map(|&position| self.symbol(position))
    }

    /// Stores a name where no search finds it, and gives its position.
    #[inline]
    fn add(&mut self, name: &str) -> u32 {
        let start = self.text.len() as u32;
        self.text.push_str(name);
        let place = Span::new(start, self.text.len() as u32);
        self.entries.push(Entry { ends: Ends::of(name), place });
        self.entries.len() as u32 - 1
    }

    #[inline(never)]
    fn insert(&mut self, name: &str) -> Symbol {
        if self.entries.capacity() == 0 {
            self.make_room();
        }
        let position = self.add(name);
        let hash_at = |&position: &u32| {
            let Entry { ends, place } = self.entries[position as usize];
            ends.hash(&self.text[place.range()])
        };
        let hash = self.entries[position as usize].ends.hash(name);
        self.lookup.insert_unique(hash, position, hash_at);
        self.symbol(position)
    }

    /// Spares an empty table its first few growths.
    #[cold]
    fn make_room(&mut self) {
        *self = Table { first: self.first, ..Names::with_capacity(28).own };
    }
}

impl Index<Symbol> for Names {
    type Output = str;

    #[inline]
    fn index(&self, symbol: Symbol) -> &str {
        match &self.shared {
            Some(shared) if symbol.index() < self.own.first => shared.text_at(symbol.index()),
            _ => self.own.text_at(symbol.index() - self.own.first),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn copies_share_the_first_names_and_keep_their_later_ones_apart() {
        let mut names = Names::default();
        let old = ["old", "an_old_name_that_is_long"].map(|name| names.intern(name));
        names.share();
        let mut copy = names.clone();
        let (new, other) = (names.intern("new"), copy.intern_inline("other"));
        assert_eq!(["old", "an_old_name_that_is_long"].map(|name| copy.intern_inline(name)), old);
        assert_eq!([&names[old[0]], &names[new], &copy[other]], ["old", "new", "other"]);
        assert_eq!((names.get("other"), copy.get("new"), copy.len()), (None, None, 3));
    }

    #[test]
    fn names_that_differ_in_one_byte_or_in_length_stay_apart() {
        let mut texts = Vec::new();
        for length in 0..=2 * Ends::SHORT {
            texts.push("a".repeat(length));
            texts.extend((0..length).map(|at| "a".repeat(at) + "b" + &"a".repeat(length - at - 1)));
        }
        let mut names = Names::default();
        let symbols: Vec<_> = texts.iter().map(|text| names.intern(text)).collect();
        assert_eq!(names.len(), texts.len());
        for (text, symbol) in texts.iter().zip(symbols) {
            assert_eq!((names.get(text), &names[symbol]), (Some(symbol), text.as_str()));
        }
    }
}
