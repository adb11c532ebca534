//! Names, source text and line numbers, for debuggers.

use std::collections::BTreeMap;

use smalt_lang::Locator;
use smalt_lang::limits::NAME_BYTES;
use smalt_transforms::sem::{Span, Symbol};
use spirv::{Op, SourceLanguage};

use super::section::{Id, LONGEST_INSTRUCTION};
use super::writer::Writer;
use crate::Source;

/// The most bytes of text that fit in an instruction beside a few operands.
const LONGEST_TEXT: usize = (LONGEST_INSTRUCTION - 8) * 4;

/// What an `OpLine` needs.
pub(super) struct Lines<'a> {
    /// The `OpString` of each path.
    files: BTreeMap<&'a str, Id>,
    locator: Locator<'a>,
}

impl Lines<'_> {
    /// The operands of an `OpLine`. Its column counts bytes.
    pub(super) fn locate(&self, span: Span) -> Option<[u32; 3]> {
        let lines = self.locator.lines();
        if span == Span::NONE || span.range().end > lines.source().len() {
            return None;
        }
        let file = *self.files.get(self.locator.path(span.start))?;
        let column = span.start - lines.line_span(lines.line(span.start)).start + 1;
        Some([file, self.locator.line(span.start), column])
    }
}

impl<'a> Writer<'a> {
    pub(super) fn embed_source(&mut self, source: Source<'a>) {
        let mut texts = BTreeMap::new();
        for (path, span) in source.map.paths() {
            // Lines that a directive numbers anew are no longer those of the file's text.
            let text = span.map(|span| &source.text[span.range()]);
            texts.entry(path).and_modify(|known| *known = None).or_insert(text);
        }
        if texts.is_empty() {
            texts.insert(source.name, Some(source.text));
        }
        let files: BTreeMap<_, _> =
            texts.iter().map(|(&path, &text)| (path, self.embed_file(path, text))).collect();
        if self.device.debug_variables && !self.options.strip_names {
            let root = files.get(source.name).copied();
            self.start_debugger(files.values().copied().zip(texts.into_values()), root);
        }
        let locator = Locator::new(source.name, source.text, source.map);
        self.lines = Some(Lines { files, locator });
    }

    fn embed_file(&mut self, path: &str, text: Option<&str>) -> Id {
        let file = self.new_id();
        self.strings.push_text(Op::String, &[file], cut(&path.replace('\0', "")).0, &[]);
        let Some((first, mut rest)) = text.map(cut) else { return file };
        self.strings.push_text(Op::Source, &[SourceLanguage::WGSL as u32, 1, file], first, &[]);
        while !rest.is_empty() {
            let (next, after) = cut(rest);
            self.strings.push_text(Op::SourceContinued, &[], next, &[]);
            rest = after;
        }
        file
    }

    #[inline]
    pub(super) fn name(&mut self, id: Id, name: Symbol) {
        if !self.options.strip_names {
            self.debug.push_text(Op::Name, &[id], shortened(&self.module.names[name]), &[]);
        }
    }

    /// Names an id with its number after the name, as in `color__12`.
    pub(super) fn name_with_suffix(&mut self, id: Id, name: Symbol) {
        if !self.options.strip_names {
            let text = format!("{}__{id}", shortened(&self.module.names[name]));
            self.debug.push_text(Op::Name, &[id], &text, &[]);
        }
    }

    pub(super) fn name_member(&mut self, id: Id, member: u32, name: Symbol) {
        if !self.options.strip_names {
            self.debug.push_text(
                Op::MemberName,
                &[id, member],
                shortened(&self.module.names[name]),
                &[],
            );
        }
    }
}

pub(super) fn shortened(name: &str) -> &str {
    &name[..name.floor_char_boundary(NAME_BYTES)]
}

/// As much of `text` as one instruction holds, and the rest.
pub(super) fn cut(text: &str) -> (&str, &str) {
    text.split_at(text.floor_char_boundary(LONGEST_TEXT))
}
