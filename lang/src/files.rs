//! The files of a project, parsed once for all the shaders that are made of them.

use std::borrow::Cow;
use std::ops::{Index, Range};
use std::sync::Arc;

use la_arena::{Arena, Idx};

use crate::ast::{Ast, Declaration, Directive};
use crate::line_directives::blank_out;
use crate::parse::{Damage, parse_into, too_long};
use crate::source_map::Section;
use crate::wesl::Additions;
use crate::{Diagnostic, Locator, SourceMap, Span, Style, limits};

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
    map: SourceMap,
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
    /// Its imports and conditions, if it is WESL.
    pub additions: Additions,
    directives: Range<usize>,
    declarations: Range<usize>,
}

/// What a file may hold beside WGSL.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Syntax {
    /// Imports, paths and conditions.
    pub wesl: bool,
    /// `#line`.
    pub line_directives: bool,
}

impl Files {
    /// Parses a file of WGSL and adds it, even if it has errors.
    pub fn add(&mut self, path: &str, text: &str) -> FileId {
        self.add_with(path, text, Syntax::default())
    }

    /// As [`add`](Self::add), for a file that may hold more than WGSL.
    pub fn add_with(&mut self, path: &str, text: &str, syntax: Syntax) -> FileId {
        // A line break between two files gives the end of the first an offset of its own.
        if !self.files.is_empty() {
            self.text.push('\n');
        }
        let start = self.text.len();
        let (directives, declarations) = (self.ast.directives.len(), self.ast.declarations.len());
        let mut additions = Additions::default();
        let damage = if start + text.len() <= limits::SOURCE_BYTES {
            let text = self.add_sections(path, text, syntax);
            self.text.push_str(&text);
            let additions = syntax.wesl.then_some(&mut additions);
            parse_into(&mut self.ast, &self.text, start, &mut self.tokens, additions)
        } else {
            Damage { errors: vec![too_long()], ..Damage::default() }
        };
        self.starts.push(start as u32);
        self.files.alloc(File {
            path: path.to_owned(),
            span: Span::new(start as u32, self.text.len() as u32),
            damage,
            additions,
            directives: directives..self.ast.directives.len(),
            declarations: declarations..self.ast.declarations.len(),
        })
    }

    /// Adds the next file to the map, and gives its text without `#line` directives.
    fn add_sections<'t>(&mut self, path: &str, text: &'t str, syntax: Syntax) -> Cow<'t, str> {
        let file = Span::new(self.text.len() as u32, (self.text.len() + text.len()) as u32);
        let mut path = Arc::<str>::from(path);
        self.map.push(Section { start: file.start, path: path.clone(), first_line: 1, file });
        if !syntax.line_directives {
            return Cow::Borrowed(text);
        }
        let (text, directives) = blank_out(text);
        for directive in directives {
            path = directive.path.map_or(path, Arc::from);
            let (start, first_line) = (file.start + directive.next_line as u32, directive.number);
            self.map.push(Section { start, path: path.clone(), first_line, file });
        }
        Cow::Owned(text)
    }

    /// Which file and line each part of [`text`](Self::text) comes from.
    pub fn map(&self) -> &SourceMap {
        &self.map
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
        Locator::new("smalt", &self.text, &self.map).render(diagnostic, style)
    }
}

impl Index<FileId> for Files {
    type Output = File;

    fn index(&self, id: FileId) -> &File {
        &self.files[id]
    }
}
