//! Instructions as words.

use spirv::Op;

/// The result of an instruction. Zero is no id.
pub(super) type Id = u32;

/// The most words in one instruction.
pub(super) const LONGEST_INSTRUCTION: usize = u16::MAX as usize;

/// A run of instructions.
#[derive(Default)]
pub(super) struct Section {
    words: Vec<u32>,
    /// An instruction that had too many words.
    pub(super) too_long: Option<Op>,
}

impl Section {
    pub(super) fn with_capacity(words: usize) -> Section {
        Section { words: Vec::with_capacity(words), too_long: None }
    }

    pub(super) fn words(&self) -> &[u32] {
        &self.words
    }

    /// Adds an instruction with a fixed number of operands.
    #[inline]
    pub(super) fn push<const N: usize>(&mut self, op: Op, operands: [u32; N]) {
        self.words.reserve(N + 1);
        self.words.push((N as u32 + 1) << 16 | op as u32);
        self.words.extend(operands);
    }

    /// Adds an instruction that ends with a list.
    #[inline]
    pub(super) fn push_list<const N: usize>(&mut self, op: Op, operands: [u32; N], list: &[u32]) {
        self.start(op, N + list.len());
        self.words.extend(operands);
        self.words.extend(list.iter().copied());
    }

    /// Adds an instruction with a string between two runs of operands. `text` must hold no NUL.
    pub(super) fn push_text(&mut self, op: Op, before: &[u32], text: &str, after: &[u32]) {
        let (whole, rest) = text.as_bytes().as_chunks::<4>();
        let mut last = [0; 4];
        last[..rest.len()].copy_from_slice(rest);
        self.start(op, before.len() + whole.len() + 1 + after.len());
        self.words.extend_from_slice(before);
        self.words.extend(whole.iter().chain([&last]).map(|&bytes| u32::from_le_bytes(bytes)));
        self.words.extend_from_slice(after);
    }

    /// Puts runs of instructions in before the word at `position`.
    pub(super) fn insert(&mut self, mut position: usize, runs: &[&[u32]]) {
        let (end, added) = (self.words.len(), runs.iter().map(|run| run.len()).sum::<usize>());
        self.words.resize(end + added, 0);
        self.words.copy_within(position..end, position + added);
        for run in runs {
            self.words[position..][..run.len()].copy_from_slice(run);
            position += run.len();
        }
    }

    pub(super) fn clear(&mut self) {
        self.words.clear();
    }

    pub(super) fn into_words(mut self) -> Vec<u32> {
        self.words.shrink_to_fit();
        self.words
    }

    #[inline]
    fn start(&mut self, op: Op, operands: usize) {
        if operands >= LONGEST_INSTRUCTION {
            self.too_long = Some(op);
        }
        self.words.reserve(operands + 1);
        self.words.push((operands as u32 + 1) << 16 | op as u32);
    }
}
