//! Interned names, so that no later stage compares text.

use std::hash::BuildHasher;
use std::num::NonZeroU32;
use std::ops::Index;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::Span;

/// A name in a [`Names`] table. Equal text gives equal symbols.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(NonZeroU32);

impl Symbol {
    /// A number below [`Names::len`], for side tables.
    #[inline]
    pub fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// A set of names, stored end to end in one string. Index it with a [`Symbol`] for the text.
#[derive(Clone, Debug, Default)]
pub struct Names {
    text: String,
    /// Where each name is in `text`.
    places: Vec<Span>,
    table: HashTable<Entry>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    ends: Ends,
    length: u32,
    symbol: Symbol,
}

/// The first and last bytes of a name. With its length they spell out a short name, so most names
/// are hashed and compared as two numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Ends(u64, u64);

impl Ends {
    /// The longest name that they spell out.
    const SHORT: usize = 16;

    #[inline]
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
        Names {
            text: String::with_capacity(count * 10),
            places: Vec::with_capacity(count),
            table: HashTable::with_capacity(count),
        }
    }

    /// The symbol for `name`, which is added if it is new.
    #[inline]
    pub fn intern(&mut self, name: &str) -> Symbol {
        self.get(name).unwrap_or_else(|| self.insert(name))
    }

    /// The symbol for `name`, if it has been interned.
    #[inline(never)]
    pub fn get(&self, name: &str) -> Option<Symbol> {
        let ends = Ends::of(name);
        let is_name = |entry: &Entry| {
            entry.ends == ends
                && entry.length as usize == name.len()
                && (name.len() <= Ends::SHORT || &self[entry.symbol] == name)
        };
        self.table.find(ends.hash(name), is_name).map(|entry| entry.symbol)
    }

    /// A new symbol with the text `name`, which differs from every other, and which
    /// [`get`](Self::get) never gives. Two modules can then each have a declaration of one name.
    pub fn add_distinct(&mut self, name: &str) -> Symbol {
        let symbol = Symbol(NonZeroU32::MIN.saturating_add(self.places.len() as u32));
        let start = self.text.len() as u32;
        self.text.push_str(name);
        self.places.push(Span::new(start, self.text.len() as u32));
        symbol
    }

    /// How many distinct names there are.
    pub fn len(&self) -> usize {
        self.places.len()
    }

    /// Whether there are no names.
    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// Every symbol, in the order of first appearance.
    pub fn symbols(&self) -> impl Iterator<Item = Symbol> + use<> {
        (1..=self.places.len() as u32).filter_map(NonZeroU32::new).map(Symbol)
    }

    #[inline(never)]
    fn insert(&mut self, name: &str) -> Symbol {
        let (symbol, ends) = (self.add_distinct(name), Ends::of(name));
        let entry = Entry { ends, length: name.len() as u32, symbol };
        let rehash =
            |entry: &Entry| entry.ends.hash(&self.text[self.places[entry.symbol.index()].range()]);
        self.table.insert_unique(ends.hash(name), entry, rehash);
        symbol
    }
}

impl Index<Symbol> for Names {
    type Output = str;

    #[inline]
    fn index(&self, symbol: Symbol) -> &str {
        &self.text[self.places[symbol.index()].range()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
