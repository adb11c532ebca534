//! The sets of words that a language keeps for itself.

/// A fixed set of words.
pub(crate) struct WordSet(pub fn(&str) -> bool);

impl WordSet {
    #[inline]
    pub(crate) fn contains(&self, word: &str) -> bool {
        self.0(word)
    }
}

/// Makes a [`WordSet`]. A `match` compares lengths and then a few integers, which is quicker than
/// hashing the word.
macro_rules! word_set {
    ($($word:literal),* $(,)?) => {
        WordSet(|word| matches!(word, $($word)|*))
    };
}

pub(crate) use word_set;
