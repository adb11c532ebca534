//! Places in source text.

use std::ops::Range;

/// A range of bytes in the source text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    /// The offset of the first byte.
    pub start: u32,
    /// The offset just past the last byte.
    pub end: u32,
}

impl Span {
    /// The span of code that has no place in the source, such as code that a transform made.
    pub const NONE: Span = Span::new(0, 0);

    /// The bytes from `start` up to `end`.
    pub const fn new(start: u32, end: u32) -> Span {
        Span { start, end }
    }

    /// From the start of this span to the end of `last`.
    pub const fn to(self, last: Span) -> Span {
        Span::new(self.start, last.end)
    }

    /// The span as a range that slices the source text.
    pub const fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A place in the source as people and editors count it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The line, from 1.
    pub line: u32,
    /// The column in Unicode code points, from 1.
    pub column: u32,
    /// The column in UTF-16 code units, from 1.
    pub utf16_column: u32,
    /// UTF-16 code units from the start of the source.
    pub utf16_offset: u32,
}

/// Turns byte offsets into lines and columns, by WGSL's definition of a line break.
#[derive(Clone, Debug)]
pub struct LineIndex<'s> {
    source: &'s str,
    lines: Vec<LineStart>,
}

#[derive(Clone, Copy, Debug, Default)]
struct LineStart {
    offset: u32,
    utf16_offset: u32,
}

impl<'s> LineIndex<'s> {
    /// Finds the lines of `source`.
    pub fn new(source: &'s str) -> Self {
        let mut lines = vec![LineStart::default()];
        let mut utf16_offset = 0;
        for (offset, character) in source.char_indices() {
            utf16_offset += character.len_utf16() as u32;
            let next = offset + character.len_utf8();
            if is_line_break(character) && !source[offset..].starts_with("\r\n") {
                let offset = next as u32;
                lines.push(LineStart { offset, utf16_offset });
            }
        }
        LineIndex { source, lines }
    }

    /// The line, from 1, that holds the byte at `offset`.
    pub fn line(&self, offset: u32) -> u32 {
        self.lines.partition_point(|line| line.offset <= offset) as u32
    }

    /// Where the byte at `offset` is. An offset past the end counts as the end.
    pub fn location(&self, offset: u32) -> Location {
        let line = self.line(offset);
        let start = self.lines[line as usize - 1];
        let end = self.source.floor_char_boundary(offset as usize);
        let before = &self.source[start.offset as usize..end];
        let units = before.encode_utf16().count() as u32;
        Location {
            line,
            column: before.chars().count() as u32 + 1,
            utf16_column: units + 1,
            utf16_offset: start.utf16_offset + units,
        }
    }

    /// The bytes of a line, counted from 1, without its line break.
    pub fn line_span(&self, line: u32) -> Span {
        let start = self.lines[line as usize - 1].offset;
        let next = self.lines.get(line as usize);
        let end = next.map_or(self.source.len(), |next| next.offset as usize);
        let text = self.source[start as usize..end].trim_end_matches(is_line_break);
        Span::new(start, start + text.len() as u32)
    }

    /// The text that was indexed.
    pub fn source(&self) -> &'s str {
        self.source
    }
}

pub(crate) fn is_line_break(character: char) -> bool {
    matches!(character, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_line_break_counts_once() {
        let source = "a\nb\r\nc\rd\u{b}e\u{c}f\u{85}g\u{2028}h\u{2029}i";
        let index = LineIndex::new(source);
        for (letter, line) in ('a'..='i').zip(1..) {
            let location = index.location(source.find(letter).unwrap() as u32);
            assert_eq!((location.line, location.column), (line, 1));
            assert_eq!(&source[index.line_span(line).range()], letter.to_string());
        }
    }

    #[test]
    fn columns_count_code_points_and_utf16_units() {
        let source = "𐰓\né𐰓x";
        let location = LineIndex::new(source).location(source.find('x').unwrap() as u32);
        assert_eq!((location.column, location.utf16_column), (3, 4));
        assert_eq!(location.utf16_offset, 6);
    }
}
