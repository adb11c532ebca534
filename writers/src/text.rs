//! Indented text, for the writers of text targets.

use std::fmt;

use smalt_lang::limits::OUTPUT_BYTES;
use smalt_lang::{Diagnostic, Span};
use smalt_transforms::Result;

const INDENT: &str = "    ";

/// Text that grows at its end. Past [`OUTPUT_BYTES`] it takes no more memory, and cannot be joined.
#[derive(Debug, Default)]
pub(crate) struct Text {
    buffer: String,
    depth: usize,
}

/// Where a [`Text`] was, to go back to.
pub(crate) struct Interruption {
    start: usize,
    depth: usize,
}

impl Text {
    pub(crate) fn with_capacity(bytes: usize) -> Text {
        Text { buffer: String::with_capacity(bytes), depth: 0 }
    }

    /// Lines of text as `//` comments.
    pub(crate) fn comment(lines: &impl fmt::Display) -> Text {
        let mut plain = Text::with_capacity(256);
        write!(plain, "{lines}");
        let mut comment = Text::with_capacity(plain.buffer.len() + 64);
        for line in plain.buffer.lines() {
            comment.push("// ");
            comment.push(line);
            comment.push("\n");
        }
        comment
    }

    #[inline]
    pub(crate) fn push(&mut self, text: &str) {
        if text.len() <= self.room() {
            self.buffer.push_str(text);
        } else {
            self.push_with_growth(text);
        }
    }

    /// Appends the first `length` bytes of `text`. To copy a fixed length and drop the rest takes
    /// no call, and no branch that is hard to guess.
    #[inline(always)]
    pub(crate) fn push_start(&mut self, length: usize, text: &str) {
        const BLOCK: usize = 32;
        let end = self.buffer.len() + length;
        match text.get(..BLOCK) {
            Some(block) if length <= BLOCK && BLOCK <= self.room() => {
                self.buffer.push_str(block);
                self.buffer.truncate(end);
            }
            _ => self.push_exactly(length, text),
        }
    }

    #[inline(never)]
    fn push_exactly(&mut self, length: usize, text: &str) {
        self.push(&text[..length]);
    }

    /// Appends a few bytes of ASCII, for which a loop is quicker than a call.
    #[inline]
    pub(crate) fn push_short(&mut self, text: &str) {
        text.bytes().for_each(|byte| self.push_ascii(byte));
    }

    #[inline]
    fn room(&self) -> usize {
        self.buffer.capacity() - self.buffer.len()
    }

    #[cold]
    fn push_with_growth(&mut self, text: &str) {
        if !self.is_full() {
            self.buffer.push_str(text);
        }
    }

    /// Writes an ASCII character, which is quicker than a string whose length is not a constant.
    #[inline]
    pub(crate) fn push_ascii(&mut self, byte: u8) {
        self.push(char::from(byte & 0x7f).encode_utf8(&mut [0]));
    }

    fn is_full(&self) -> bool {
        self.buffer.len() > OUTPUT_BYTES
    }

    /// Writes a comma before each item of a list but the first.
    #[inline]
    pub(crate) fn separate(&mut self, position: usize) {
        if position > 0 {
            self.push(", ");
        }
    }

    #[inline]
    pub(crate) fn integer(&mut self, value: impl itoa::Integer + TryInto<u8>) {
        match value.try_into() {
            Ok(digit @ ..10) => self.push_ascii(b'0' + digit),
            _ => self.push(itoa::Buffer::new().format(value)),
        }
    }

    /// Writes the fewest digits that read back as `value`, with a point or an exponent.
    pub(crate) fn float(&mut self, value: impl zmij::Float) {
        self.push(zmij::Buffer::new().format_finite(value));
    }

    /// Starts an indented line.
    pub(crate) fn line(&mut self) {
        const BREAK_AND_BLANKS: &str = "\n                                ";
        let first_levels = self.depth.min(BREAK_AND_BLANKS.len() / INDENT.len());
        self.push_start(1 + first_levels * INDENT.len(), BREAK_AND_BLANKS);
        for _ in first_levels..self.depth {
            self.push(INDENT);
        }
    }

    /// Writes `{` and indents the lines that follow.
    pub(crate) fn open(&mut self) {
        self.push("{");
        self.depth += 1;
    }

    /// Writes the `}` that matches [`open`](Self::open).
    pub(crate) fn close(&mut self) {
        self.depth -= 1;
        if !self.buffer.ends_with('{') {
            self.line();
        }
        self.push("}");
    }

    /// Starts text that is not indented, and that will be [moved](Self::move_since) elsewhere.
    pub(crate) fn interrupt(&mut self) -> Interruption {
        Interruption { start: self.buffer.len(), depth: std::mem::take(&mut self.depth) }
    }

    /// Moves what has been written since an interruption to `other`, and goes on from there.
    pub(crate) fn move_since(&mut self, interruption: Interruption, other: &mut Text) {
        other.push(&self.buffer[interruption.start..]);
        // Text that has lost some of its end must stay too long to be joined.
        if !self.is_full() {
            self.buffer.truncate(interruption.start);
        }
        self.depth = interruption.depth;
    }

    /// Ends the current line, if it has any text.
    pub(crate) fn end_line(&mut self) {
        if !self.buffer.is_empty() && !self.buffer.ends_with('\n') {
            self.buffer.push('\n');
        }
    }

    /// Leaves one empty line after what has been written, if anything has.
    pub(crate) fn paragraph(&mut self) {
        while !self.buffer.is_empty() && !self.buffer.ends_with("\n\n") {
            self.buffer.push('\n');
        }
    }

    /// The sections one after another, with an empty line between them and a final line break.
    pub(crate) fn join(sections: &[&Text]) -> Result<String> {
        let bytes = sections.iter().map(|section| section.buffer.len() + 2).sum();
        if bytes > OUTPUT_BYTES {
            let message = format!("the output would be over the limit of {OUTPUT_BYTES} bytes");
            return Err(Diagnostic::error(Span::NONE, message));
        }
        let mut whole = Text::with_capacity(bytes);
        for section in sections.iter().filter(|section| !section.buffer.is_empty()) {
            whole.paragraph();
            whole.push(section.buffer.trim());
            whole.push("\n");
        }
        Ok(whole.buffer)
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.buffer
    }

    /// Makes `write!` work on it, with no result to ignore.
    pub(crate) fn write_fmt(&mut self, arguments: fmt::Arguments<'_>) {
        if !self.is_full() {
            _ = fmt::Write::write_fmt(&mut self.buffer, arguments);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_of_one_digit_and_more_read_alike() {
        let mut text = Text::default();
        [0, 9, 10, -1, 265].into_iter().for_each(|value: i32| text.integer(value));
        assert_eq!(text.as_str(), "0910-1265");
    }
}
