//! The sets of words that a language keeps for itself.

/// A fixed set of words.
pub(crate) struct WordSet(pub fn(&[u8]) -> bool);

impl WordSet {
    #[inline]
    pub(crate) fn contains(&self, word: &str) -> bool {
        self.0(word.as_bytes())
    }
}

/// Makes a [`WordSet`]. A `match` on bytes becomes a tree of jumps, which is quicker than hashing.
/// WebAssembly is downloaded, so it searches a list, at a fraction of the size.
macro_rules! word_set {
    ($($word:literal),* $(,)?) => {
        WordSet(|word| match cfg!(target_family = "wasm") {
            true => const { &[$($word as &[u8]),*] }.contains(&word),
            false => matches!(word, $($word)|*),
        })
    };
}

pub(crate) use word_set;
