//! Names, source text and line numbers, for debuggers.

use rspirv::spirv::{Op, SourceLanguage};
use smalt_lang::LineIndex;
use smalt_lang::limits::NAME_BYTES;
use smalt_transforms::sem::{Span, Symbol};

use super::section::{Id, LONGEST_INSTRUCTION};
use super::writer::Writer;
use crate::Source;

/// The most bytes of text that fit in an instruction beside a few operands.
const LONGEST_TEXT: usize = (LONGEST_INSTRUCTION - 8) * 4;

/// What an `OpLine` needs.
pub(super) struct Lines<'a> {
    file: Id,
    index: LineIndex<'a>,
}

impl Lines<'_> {
    /// The operands of an `OpLine`. Its column counts bytes.
    pub(super) fn locate(&self, span: Span) -> Option<[u32; 3]> {
        let is_in_source = span != Span::NONE && span.range().end <= self.index.source().len();
        is_in_source.then(|| {
            let line = self.index.line(span.start);
            [self.file, line, span.start - self.index.line_span(line).start + 1]
        })
    }
}

impl<'a> Writer<'a> {
    pub(super) fn embed_source(&mut self, source: Source<'a>) {
        let file = self.new_id();
        self.debug.push_text(Op::String, &[file], cut(&source.name.replace('\0', "")).0, &[]);
        let (first, mut rest) = cut(source.text);
        self.debug.push_text(Op::Source, &[SourceLanguage::WGSL as u32, 1, file], first, &[]);
        while !rest.is_empty() {
            let (next, after) = cut(rest);
            self.debug.push_text(Op::SourceContinued, &[], next, &[]);
            rest = after;
        }
        self.lines = Some(Lines { file, index: LineIndex::new(source.text) });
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

fn shortened(name: &str) -> &str {
    &name[..name.floor_char_boundary(NAME_BYTES)]
}

/// As much of `text` as one instruction holds, and the rest.
fn cut(text: &str) -> (&str, &str) {
    text.split_at(text.floor_char_boundary(LONGEST_TEXT))
}
