//! What may be a name, and the sets of words that a language keeps for itself.

/// Whether a word is an identifier in C: ASCII letters, digits and underscores, with no digit first.
pub(crate) fn is_identifier(word: &str) -> bool {
    // A table takes no branch for each byte, and this runs on every name in the output.
    const IS_ALLOWED: [bool; 256] = {
        let mut table = [false; 256];
        let mut byte = 0;
        while byte < table.len() {
            table[byte] = (byte as u8).is_ascii_alphanumeric() || byte as u8 == b'_';
            byte += 1;
        }
        table
    };
    !matches!(word.as_bytes(), [] | [b'0'..=b'9', ..])
        && word.bytes().fold(true, |all, byte| all & IS_ALLOWED[usize::from(byte)])
}

/// Whether a word holds two underscores in a row, which C++ and GLSL keep for themselves.
pub(crate) fn has_double_underscore(word: &str) -> bool {
    word.as_bytes().array_windows().fold(false, |any, pair| any | (pair == b"__"))
}

/// A fixed set of words.
pub(crate) struct WordSet {
    /// A bit for each word, at its [`place`]. Most names have none, and are spared the search.
    sieve: [u32; 128],
    search: fn(&[u8]) -> bool,
}

impl WordSet {
    pub(crate) const fn new(mut words: &[&[u8]], search: fn(&[u8]) -> bool) -> WordSet {
        let mut sieve = [0; 128];
        while let [word, rest @ ..] = words {
            let (row, bit) = place(word);
            sieve[row] |= bit;
            words = rest;
        }
        WordSet { sieve, search }
    }

    #[inline]
    pub(crate) fn contains(&self, word: impl AsRef<[u8]>) -> bool {
        let (row, bit) = place(word.as_ref());
        self.sieve[row] & bit != 0 && (self.search)(word.as_ref())
    }
}

/// A row of the sieve by a word's two ends, and a bit by its length.
#[inline]
const fn place(word: &[u8]) -> (usize, u32) {
    let (Some(&first), Some(&last)) = (word.first(), word.last()) else { return (0, 1) };
    ((first as usize * 11 + last as usize) % 128, 1 << (word.len() % 32))
}

/// Makes a [`WordSet`]. A `match` on bytes becomes a tree of jumps, which is quicker than hashing.
/// WebAssembly is downloaded, so it searches a list, at a fraction of the size.
macro_rules! word_set {
    ($($word:literal),* $(,)?) => {{
        const WORDS: &[&[u8]] = &[$($word),*];
        WordSet::new(WORDS, |word| match cfg!(target_family = "wasm") {
            true => WORDS.contains(&word),
            false => matches!(word, $($word)|*),
        })
    }};
}

pub(crate) use word_set;
