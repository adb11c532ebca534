//! The files of a project, parsed once for all the shaders that are made of them.

use std::ops::{Index, Range};

use la_arena::{Arena, Idx};

use crate::ast::{Ast, Declaration, Directive};
use crate::parse::{Damage, parse_into, too_long};
use crate::render::Excerpt;
use crate::{Diagnostic, LineIndex, Span, Style, limits};

/// Identifies a [`File`] within its [`Files`].
pub type FileId = Idx<File>;

/// A set of parsed files. Index it with a [`FileId`].
///
/// Their texts lie end to end in one range of offsets, so a [`Span`] tells its own file. They share
/// one tree and one table of names, so a shader can be made of any of them without parsing again.
/// The limits on bytes and tokens hold for the set as a whole.
#[derive(Debug, Default)]
pub struct Files {
    text: String,
    files: Arena<File>,
    /// Where each file starts in `text`.
    starts: Vec<u32>,
    tokens: usize,
    ast: Ast,
}

/// One file of a [`Files`].
#[derive(Debug)]
#[non_exhaustive]
pub struct File {
    /// What messages call it.
    pub path: String,
    /// Where it lies in [`Files::text`].
    pub span: Span,
    /// What is wrong with its syntax.
    pub damage: Damage,
    directives: Range<usize>,
    declarations: Range<usize>,
}

impl Files {
    /// Parses a file and adds it, even if it has errors.
    pub fn add(&mut self, path: &str, text: &str) -> FileId {
        // A line break between two files gives the end of the first an offset of its own.
        if !self.files.is_empty() {
            self.text.push('\n');
        }
        let start = self.text.len();
        let (directives, declarations) = (self.ast.directives.len(), self.ast.declarations.len());
        let damage = if start + text.len() <= limits::SOURCE_BYTES {
            self.text.push_str(text);
            parse_into(&mut self.ast, &self.text, start, &mut self.tokens)
        } else {
            Damage { errors: vec![too_long()], ..Damage::default() }
        };
        self.starts.push(start as u32);
        self.files.alloc(File {
            path: path.to_owned(),
            span: Span::new(start as u32, self.text.len() as u32),
            damage,
            directives: directives..self.ast.directives.len(),
            declarations: declarations..self.ast.declarations.len(),
        })
    }

    /// The text of all the files, which every span slices.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The tree of all the files.
    pub fn ast(&self) -> &Ast {
        &self.ast
    }

    /// The directives of one file.
    pub fn directives(&self, file: FileId) -> &[Directive] {
        &self.ast.directives[self[file].directives.clone()]
    }

    /// The declarations of one file.
    pub fn declarations(&self, file: FileId) -> &[Declaration] {
        &self.ast.declarations[self[file].declarations.clone()]
    }

    /// The file that a span is in, and the span counted from the start of that file.
    pub fn locate(&self, span: Span) -> Option<(FileId, Span)> {
        let index = self.starts.partition_point(|&start| start <= span.start).checked_sub(1)?;
        let id = FileId::from_raw((index as u32).into());
        let Span { start, end } = self[id].span;
        (span != Span::NONE && span.end <= end)
            .then(|| (id, Span::new(span.start - start, span.end - start)))
    }

    /// A diagnostic as text, with no final line break. Each of its places is shown in its own file.
    pub fn render(&self, diagnostic: &Diagnostic, style: Style) -> String {
        let spans = diagnostic.notes.iter().map(|note| note.span).chain([diagnostic.span]);
        let mut ids: Vec<_> = spans.filter_map(|span| Some(self.locate(span?)?.0)).collect();
        ids.sort_unstable();
        ids.dedup();
        let index = |&id: &FileId| LineIndex::new(&self.text[self[id].span.range()]);
        let lines: Vec<_> = ids.iter().map(index).collect();
        diagnostic.render_with("smalt", style, |span| {
            let (id, span) = self.locate(span)?;
            Some(Excerpt {
                path: &self[id].path,
                lines: &lines[ids.binary_search(&id).ok()?],
                span,
            })
        })
    }
}

impl Index<FileId> for Files {
    type Output = File;

    fn index(&self, id: FileId) -> &File {
        &self.files[id]
    }
}
