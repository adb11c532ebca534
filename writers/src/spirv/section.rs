//! Instructions as words.

use rspirv::spirv::Op;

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

    /// Moves the instructions of `other` here.
    pub(super) fn append(&mut self, other: &mut Section) {
        self.words.append(&mut other.words);
        self.too_long = self.too_long.or(other.too_long);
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
