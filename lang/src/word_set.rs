//! Fixed sets of words. Every name in a shader is looked up in some, and a `match` on hundreds of
//! strings compares each with all those of its length.

/// A hash set that is built while Smalt is compiled.
#[derive(Debug)]
pub struct WordSet {
    text: &'static [u8],
    /// Where each word starts and ends in `text`. A free slot has an empty word.
    slots: [(u16, u16); SLOTS],
}

const SLOTS: usize = 1024;

impl WordSet {
    /// The words of `text`, which ASCII blanks separate.
    pub const fn new(text: &'static str) -> WordSet {
        assert!(text.len() <= u16::MAX as usize);
        let mut set = WordSet { text: text.as_bytes(), slots: [(0, 0); SLOTS] };
        let (mut start, mut end, mut count) = (0, 0, 0);
        while end <= text.len() {
            if end == text.len() || set.text[end].is_ascii_whitespace() {
                if end > start {
                    count += 1;
                    assert!(count <= SLOTS / 2, "a fuller table is slow");
                    set.insert(start, end);
                }
                start = end + 1;
            }
            end += 1;
        }
        set
    }

    /// Whether `word` is in the set.
    #[inline]
    pub fn contains(&self, word: &str) -> bool {
        let mut slot = home(word.as_bytes());
        while let (start, end @ 1..) = self.slots[slot] {
            if &self.text[start.into()..end.into()] == word.as_bytes() {
                return true;
            }
            slot = (slot + 1) % SLOTS;
        }
        false
    }

    const fn insert(&mut self, start: usize, end: usize) {
        let mut slot = home(self.text.split_at(end).0.split_at(start).1);
        while self.slots[slot].1 != 0 {
            slot = (slot + 1) % SLOTS;
        }
        self.slots[slot] = (start as u16, end as u16);
    }
}

/// The first slot to try for a word.
#[inline]
const fn home(word: &[u8]) -> usize {
    let (Some(&first), Some(&last)) = (word.first(), word.last()) else { return 0 };
    let sample = u32::from_le_bytes([first, word[word.len() / 2], last, word.len() as u8]);
    (sample.wrapping_mul(0x9e37_79b1) >> (u32::BITS - SLOTS.ilog2())) as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tells_apart_words_that_share_a_slot() {
        let set = WordSet::new("a  axcxe\n aycye");
        assert!(["a", "axcxe", "aycye"].iter().all(|word| set.contains(word)));
        assert!(!["", " ", "azcze", "axcx", "a  axcxe"].iter().any(|word| set.contains(word)));
    }
}
