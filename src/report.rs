//! Diagnostics together with the source that they speak of.

use std::any::Any;
use std::fmt;

use smalt_lang::{Diagnostic, Locator, Severity, SourceMap, Span, Style};

use crate::Source;

/// What Smalt has to say about a shader. It displays as the command shows it.
///
/// ```
/// let error = smalt::Module::new("const answer = 1 / 0;").unwrap_err();
/// let place = error.messages()[0].place.unwrap();
/// assert_eq!(place.line, 1);
/// assert!(error.to_string().contains("shader.wgsl:1:"));
/// ```
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Report {
    path: String,
    text: String,
    map: SourceMap,
    diagnostics: Vec<Diagnostic>,
}

/// A [`Report`] with at least one error.
pub type Error = Report;

impl Report {
    /// A report of `diagnostics`, whose spans are in `source`.
    pub fn new(source: Source<'_>, diagnostics: Vec<Diagnostic>) -> Report {
        if diagnostics.is_empty() {
            return Report::default();
        }
        Report {
            path: source.path.to_owned(),
            text: source.text.to_owned(),
            map: source.map.clone(),
            diagnostics,
        }
    }

    /// An internal error, from what `catch_unwind` gives for a panic. Smalt panics only on a bug of
    /// its own, and a host that must outlive one can report it so.
    pub fn of_panic(payload: &(dyn Any + Send)) -> Report {
        let message = payload.downcast_ref::<String>().map(String::as_str);
        let message = message.or(payload.downcast_ref().copied()).unwrap_or("no reason given");
        Diagnostic::internal(format!("Smalt panicked: {message}")).into()
    }

    /// Whether there is nothing to say.
    pub fn is_empty(&self) -> bool {
        self.diagnostics.is_empty()
    }

    /// The diagnostics, with their places as byte ranges.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The diagnostics, for a host that treats some warnings as errors.
    pub fn diagnostics_mut(&mut self) -> &mut [Diagnostic] {
        &mut self.diagnostics
    }

    /// The diagnostics, with their places as editors and `GPUCompilationMessage` count them.
    pub fn messages(&self) -> Vec<Message> {
        let locator = Locator::new(&self.path, &self.text, &self.map);
        let place = |span: Option<Span>| span.map(|span| Place::new(&locator, span));
        let file = |span: Option<Span>| {
            span.filter(|_| !self.map.is_one_file()).map(|span| locator.path(span.start).to_owned())
        };
        let message = |diagnostic: &Diagnostic| Message {
            file: file(diagnostic.span),
            severity: diagnostic.severity,
            message: diagnostic.message.clone(),
            place: place(diagnostic.span),
            notes: (diagnostic.notes.iter())
                .map(|note| MessageNote {
                    message: note.message.clone(),
                    is_help: note.is_help,
                    file: file(note.span),
                    place: place(note.span),
                })
                .collect(),
        };
        self.diagnostics.iter().map(message).collect()
    }

    /// The diagnostics as text for people, with no final line break.
    pub fn render(&self, style: Style) -> String {
        let locator = Locator::new(&self.path, &self.text, &self.map);
        let rendered = self.diagnostics.iter().map(|diagnostic| locator.render(diagnostic, style));
        rendered.collect::<Vec<_>>().join(if style == Style::Short { "\n" } else { "\n\n" })
    }
}

/// A report of something that is not about any source text.
impl From<Diagnostic> for Report {
    fn from(mut diagnostic: Diagnostic) -> Report {
        diagnostic.span = None;
        diagnostic.notes.iter_mut().for_each(|note| note.span = None);
        Report::new(Source::new("smalt", ""), vec![diagnostic])
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(Style::Plain))
    }
}

/// The same as `Display`, so that `unwrap` and a `main` that returns the error show the excerpt.
impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Report {}

/// One diagnostic of a [`Report`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Message {
    /// The file that its place is in, if the shader has imports or `#line` directives.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub file: Option<String>,
    /// How serious it is.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// Where, if it has a place in the source.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub place: Option<Place>,
    /// Related places and advice.
    pub notes: Vec<MessageNote>,
}

/// A remark attached to a [`Message`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct MessageNote {
    /// The remark.
    pub message: String,
    /// Whether it suggests a fix.
    pub is_help: bool,
    /// The file that its place is in, if the shader has imports or `#line` directives.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub file: Option<String>,
    /// The place that it speaks of, if any.
    #[cfg_attr(feature = "serde", serde(flatten))]
    pub place: Option<Place>,
}

/// A stretch of source text, counted from the start of its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Place {
    /// The line where it starts, from 1.
    pub line: u32,
    /// The column where it starts, in code points from 1.
    pub column: u32,
    /// Its start, in bytes of UTF-8.
    pub offset: u32,
    /// Its length, in bytes of UTF-8.
    pub length: u32,
    /// The column in UTF-16 code units: WebGPU's `linePos`.
    pub utf16_column: u32,
    /// Its start in UTF-16 code units: WebGPU's `offset`.
    pub utf16_offset: u32,
    /// Its length in UTF-16 code units: WebGPU's `length`.
    pub utf16_length: u32,
}

impl Place {
    pub(crate) fn new(locator: &Locator<'_>, span: Span) -> Place {
        let (start, end) = (locator.location(span.start), locator.location(span.end));
        Place {
            line: start.line,
            column: start.column,
            offset: span.start - locator.file_start(span.start),
            length: span.end - span.start,
            utf16_column: start.utf16_column,
            utf16_offset: start.utf16_offset,
            utf16_length: end.utf16_offset.saturating_sub(start.utf16_offset),
        }
    }
}
