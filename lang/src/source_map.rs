//! Which file and line each part of a text comes from.

use std::sync::Arc;

use crate::{Diagnostic, LineIndex, Location, Span, Style};

/// The files that lie end to end in a text, and the places that its `#line` directives name. An
/// empty map stands for a text that is one file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SourceMap {
    sections: Vec<Section>,
}

/// Whole lines that follow one another in one file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Section {
    pub start: u32,
    pub path: Arc<str>,
    pub first_line: u32,
    /// The file that holds the text, whatever file a directive names.
    pub file: Span,
}

impl Default for &SourceMap {
    fn default() -> Self {
        SourceMap::EMPTY
    }
}

impl SourceMap {
    /// The map of a text that is one file.
    pub const EMPTY: &SourceMap = &SourceMap { sections: Vec::new() };

    pub(crate) fn push(&mut self, section: Section) {
        self.sections.push(section);
    }

    /// Whether the text is one file with no `#line` directive.
    pub fn is_one_file(&self) -> bool {
        self.sections.len() <= 1
    }

    /// Each path that it names, with the part of the text that is that file. A path that only a
    /// `#line` directive names has none.
    pub fn paths(&self) -> impl Iterator<Item = (&str, Option<Span>)> {
        self.sections.iter().map(|section| {
            (&*section.path, (section.start == section.file.start).then_some(section.file))
        })
    }

    /// The part of it that covers the files which start at `starts`, which must be in order.
    #[must_use]
    pub fn of_files(&self, starts: &[u32]) -> SourceMap {
        let is_wanted = |section: &&Section| starts.binary_search(&section.file.start).is_ok();
        SourceMap { sections: self.sections.iter().filter(is_wanted).cloned().collect() }
    }

    fn section(&self, offset: u32) -> Option<&Section> {
        self.sections[..self.sections.partition_point(|section| section.start <= offset)].last()
    }
}

/// Turns offsets in a text into files, lines and columns.
#[derive(Clone, Debug)]
pub struct Locator<'a> {
    path: &'a str,
    map: &'a SourceMap,
    lines: LineIndex<'a>,
}

impl<'a> Locator<'a> {
    /// Finds the lines of `text`. What `map` does not cover is in the file `path`.
    pub fn new(path: &'a str, text: &'a str, map: &'a SourceMap) -> Self {
        Locator { path, map, lines: LineIndex::new(text) }
    }

    /// The file that the byte at `offset` comes from.
    pub fn path(&self, offset: u32) -> &'a str {
        self.map.section(offset).map_or(self.path, |section| &section.path)
    }

    /// The line of that file, from 1.
    pub fn line(&self, offset: u32) -> u32 {
        let line = self.lines.line(offset);
        self.map.section(offset).map_or(line, |section| {
            section.first_line.saturating_add(line - self.lines.line(section.start))
        })
    }

    /// Where the file that holds the byte at `offset` starts.
    pub fn file_start(&self, offset: u32) -> u32 {
        self.map.section(offset).map_or(0, |section| section.file.start)
    }

    /// Where the byte at `offset` is within its file.
    pub fn location(&self, offset: u32) -> Location {
        let mut location = self.lines.location(offset);
        location.line = self.line(offset);
        location.utf16_offset -= self.lines.location(self.file_start(offset)).utf16_offset;
        location
    }

    /// The lines of the whole text.
    pub fn lines(&self) -> &LineIndex<'a> {
        &self.lines
    }

    /// A diagnostic as text, with no final line break. Each of its places is shown in its own file.
    pub fn render(&self, diagnostic: &Diagnostic, style: Style) -> String {
        let origin = |offset| (self.path(offset), self.line(offset));
        diagnostic.render_with(self.path, &self.lines, style, origin)
    }
}
