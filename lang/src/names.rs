//! Interned names, so that no later stage compares text.

use std::hash::Hasher;
use std::num::NonZeroU32;
use std::ops::Index;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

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
    entries: Vec<Entry>,
    table: HashTable<Symbol>,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    start: u32,
    end: u32,
    hash: u32,
}

impl Names {
    /// An empty table with room for about `count` names.
    pub fn with_capacity(count: usize) -> Names {
        Names {
            text: String::with_capacity(count * 10),
            entries: Vec::with_capacity(count),
            table: HashTable::with_capacity(count),
        }
    }

    /// The symbol for `name`, which is added if it is new.
    #[inline]
    pub fn intern(&mut self, name: &str) -> Symbol {
        let hash = hash_name(name);
        self.find(name, hash).unwrap_or_else(|| self.insert(name, hash))
    }

    /// The symbol for `name`, if it has been interned.
    pub fn get(&self, name: &str) -> Option<Symbol> {
        self.find(name, hash_name(name))
    }

    /// How many distinct names there are.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are no names.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Every symbol, in the order of first appearance.
    pub fn symbols(&self) -> impl Iterator<Item = Symbol> + use<> {
        (1..=self.entries.len() as u32).filter_map(NonZeroU32::new).map(Symbol)
    }

    #[inline]
    fn find(&self, name: &str, hash: u32) -> Option<Symbol> {
        let is_name = |symbol: &Symbol| {
            let entry = self.entries[symbol.index()];
            &self.text.as_bytes()[entry.start as usize..entry.end as usize] == name.as_bytes()
        };
        self.table.find(widen(hash), is_name).copied()
    }

    fn insert(&mut self, name: &str, hash: u32) -> Symbol {
        let symbol = Symbol(NonZeroU32::MIN.saturating_add(self.entries.len() as u32));
        let start = self.text.len() as u32;
        self.text.push_str(name);
        let end = self.text.len() as u32;
        self.entries.push(Entry { start, end, hash });
        let rehash = |symbol: &Symbol| widen(self.entries[symbol.index()].hash);
        self.table.insert_unique(widen(hash), symbol, rehash);
        symbol
    }
}

impl Index<Symbol> for Names {
    type Output = str;

    #[inline]
    fn index(&self, symbol: Symbol) -> &str {
        let entry = self.entries[symbol.index()];
        &self.text[entry.start as usize..entry.end as usize]
    }
}

#[inline]
fn hash_name(name: &str) -> u32 {
    let mut hasher = FxHasher::default();
    hasher.write(name.as_bytes());
    hasher.finish() as u32
}

/// The table reads both ends of a 64-bit hash.
#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
