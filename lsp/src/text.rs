//! A document's text, and positions in it as the protocol counts them.

use lsp_types::{Position, Range, TextDocumentContentChangeEvent};
use smalt_lang::Span;

/// This blank is as long as a byte-order mark, both in UTF-8 and in UTF-16.
const BLANK_FOR_MARK: &str = "\u{200e}";

/// Text with its lines. Unlike WGSL, the protocol ends a line only at LF, CRLF or CR.
pub struct Text {
    string: String,
    line_starts: Vec<u32>,
    is_ascii: bool,
}

impl Text {
    pub fn new(mut string: String) -> Text {
        if string.starts_with('\u{feff}') {
            string.replace_range(..BLANK_FOR_MARK.len(), BLANK_FOR_MARK);
        }
        let bytes = string.as_bytes();
        let ends = memchr::memchr2_iter(b'\n', b'\r', bytes)
            .filter(|&offset| !bytes[offset..].starts_with(b"\r\n"));
        let line_starts = [0].into_iter().chain(ends.map(|offset| offset as u32 + 1)).collect();
        Text { is_ascii: string.is_ascii(), line_starts, string }
    }

    pub fn as_str(&self) -> &str {
        &self.string
    }

    /// All that follows a byte-order mark.
    pub fn without_mark(&self) -> Span {
        let start = if self.string.starts_with(BLANK_FOR_MARK) { BLANK_FOR_MARK.len() } else { 0 };
        Span::new(start as u32, self.string.len() as u32)
    }

    pub fn changed(&self, change: TextDocumentContentChangeEvent) -> Text {
        let Some(range) = change.range else { return Text::new(change.text) };
        let Span { start, end } = self.span(range);
        let (before, after) = (&self.string[..start as usize], &self.string[end as usize..]);
        Text::new([before, &change.text, after].concat())
    }

    /// The offset of a position. One past the end of its line counts as that end.
    pub fn offset(&self, position: Position) -> u32 {
        let Some(&start) = self.line_starts.get(position.line as usize) else {
            return self.string.len() as u32;
        };
        let mut units = 0;
        let before = self.string[start as usize..].chars().take_while(|&character| {
            units += character.len_utf16();
            units <= position.character as usize && !matches!(character, '\r' | '\n')
        });
        start + before.map(char::len_utf8).sum::<usize>() as u32
    }

    pub fn span(&self, range: Range) -> Span {
        let start = self.offset(range.start);
        Span::new(start, self.offset(range.end).max(start))
    }

    pub fn position(&self, offset: u32) -> Position {
        let end = self.string.floor_char_boundary(offset as usize);
        let line = self.line_starts.partition_point(|&start| start as usize <= end) - 1;
        let before = &self.string[self.line_starts[line] as usize..end];
        let units = if self.is_ascii { before.len() } else { before.encode_utf16().count() };
        Position::new(line as u32, units as u32)
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }
}
