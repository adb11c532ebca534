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
    head: Head,
    /// Where the name is in `text`.
    place: Span,
}

impl Entry {
    #[inline(always)]
    fn has(&self, head: Head, length: usize) -> bool {
        self.head == head && (self.place.end - self.place.start) as usize == length
    }
}

/// The first bytes of a name, and then zeros. With its length that spells out a short name, so most
/// names are hashed and compared as two numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Head(u64, u64);

impl Head {
    /// The longest name that it spells out.
    const SHORT: usize = 16;

    /// Two loads that may overlap are quicker than a copy of any length.
    #[inline(always)]
    fn of(name: &str) -> Head {
        let bytes = &name.as_bytes()[..name.len().min(Head::SHORT)];
        let length = bytes.len();
        if let (Some(&first), Some(&last)) = (bytes.first_chunk(), bytes.last_chunk()) {
            let rest = u64::from_le_bytes(last).unbounded_shr(8 * (16 - length as u32));
            Head(u64::from_le_bytes(first), rest)
        } else if let (Some(&first), Some(&last)) = (bytes.first_chunk(), bytes.last_chunk()) {
            let [first, last] = [first, last].map(|half| u64::from(u32::from_le_bytes(half)));
            Head(first | last << (8 * (length - 4)), 0)
        } else if length > 0 {
            let placed = |at: usize| u64::from(bytes[at]) << (8 * at);
            Head(placed(0) | placed(length / 2) | placed(length - 1), 0)
        } else {
            Head(0, 0)
        }
    }

    #[inline]
    fn hash(self, name: &str) -> u64 {
        if name.len() > Head::SHORT {
            FxBuildHasher.hash_one(name)
        } else {
            FxBuildHasher.hash_one(self)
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
        self.get(name).unwrap_or_else(|| self.own.insert(name, Head::of(name)))
    }

    /// As [`intern`](Self::intern), for the scanner's loop: it takes no branch on the length. The
    /// name is the first `length` of `bytes`, and not all of them. `text` gives it if it is new.
    #[inline(always)]
    pub(crate) fn intern_start_of<'s>(
        &mut self,
        bytes: &[u8; Head::SHORT],
        length: usize,
        text: impl FnOnce() -> &'s str,
    ) -> Symbol {
        let name = u128::from_le_bytes(*bytes) & !(u128::MAX << (8 * length));
        let head = Head(name as u64, (name >> 64) as u64);
        self.own.find_short(head, length).unwrap_or_else(|| match self.shared {
            None => self.own.insert(text(), head),
            Some(_) => self.intern(text()),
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
        let position = self.own.add(name, Head::of(name));
        self.own.symbol(position)
    }

    /// A name's length, and a text that starts with it. That lets a printer copy a fixed length.
    #[doc(hidden)]
    #[inline(always)]
    pub fn length_and_text(&self, symbol: Symbol) -> (usize, &str) {
        let table = self.table_of(symbol);
        let Span { start, end } = table.entries[symbol.index() - table.first].place;
        ((end - start) as usize, &table.text[start as usize..])
    }

    #[inline(always)]
    fn table_of(&self, symbol: Symbol) -> &Table {
        match &self.shared {
            Some(shared) if symbol.index() < self.own.first => shared,
            _ => &self.own,
        }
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
        if name.len() <= Head::SHORT {
            return self.find_short(Head::of(name), name.len());
        }
        let is_name = |&position: &u32| self.text_at(position as usize) == name;
        self.lookup.find(Head::of(name).hash(name), is_name).map(|&position| self.symbol(position))
    }

    #[inline(always)]
    fn find_short(&self, head: Head, length: usize) -> Option<Symbol> {
        let is_name = |&position: &u32| self.entries[position as usize].has(head, length);
        self.lookup
            .find(FxBuildHasher.hash_one(head), is_name)
            .map(|&position| self.symbol(position))
    }

    /// Stores a name where no search finds it, and gives its position.
    #[inline]
    fn add(&mut self, name: &str, head: Head) -> u32 {
        let start = self.text.len() as u32;
        self.text.push_str(name);
        let place = Span::new(start, self.text.len() as u32);
        self.entries.push(Entry { head, place });
        self.entries.len() as u32 - 1
    }

    #[inline(never)]
    fn insert(&mut self, name: &str, head: Head) -> Symbol {
        if self.entries.capacity() == 0 {
            self.make_room();
        }
        let position = self.add(name, head);
        let hash_at = |&position: &u32| {
            let Entry { head, place } = self.entries[position as usize];
            head.hash(&self.text[place.range()])
        };
        self.lookup.insert_unique(head.hash(name), position, hash_at);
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
        let table = self.table_of(symbol);
        table.text_at(symbol.index() - table.first)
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
        let (new, other) = (names.intern("new"), copy.intern("other"));
        assert_eq!(["old", "an_old_name_that_is_long"].map(|name| copy.intern(name)), old);
        assert_eq!([&names[old[0]], &names[new], &copy[other]], ["old", "new", "other"]);
        assert_eq!((names.get("other"), copy.get("new"), copy.len()), (None, None, 3));
    }

    #[test]
    fn names_that_differ_in_one_byte_or_in_length_stay_apart() {
        let mut texts = Vec::new();
        for length in 0..=2 * Head::SHORT {
            texts.push("a".repeat(length));
            texts.extend((0..length).map(|at| "a".repeat(at) + "b" + &"a".repeat(length - at - 1)));
        }
        let mut names = Names::default();
        let symbols: Vec<_> = texts.iter().map(|text| names.intern(text)).collect();
        assert_eq!(names.len(), texts.len());
        for (text, symbol) in texts.iter().zip(symbols) {
            assert_eq!((names.get(text), &names[symbol]), (Some(symbol), text.as_str()));
            if text.len() < Head::SHORT {
                let longer = format!("{text:z<16}");
                let start = longer.as_bytes().first_chunk().unwrap();
                assert_eq!(names.intern_start_of(start, text.len(), || unreachable!()), symbol);
            }
        }
    }
}
