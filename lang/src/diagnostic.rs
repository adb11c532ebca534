//! What the compiler tells its user.

use std::fmt;

use crate::{Span, limits};

/// How serious a [`Diagnostic`] is, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Severity {
    /// Worth knowing.
    Info,
    /// Probably a mistake, but the shader is valid.
    Warning,
    /// The shader or the options are wrong.
    Error,
    /// A bug in Smalt or in a transform.
    Internal,
}

impl Severity {
    /// The severity in lower case, as messages show it.
    pub fn name(self) -> &'static str {
        match self {
            Severity::Info => "info",
            Severity::Warning => "warning",
            Severity::Error => "error",
            Severity::Internal => "internal",
        }
    }
}

/// A message about a shader: one lower-case sentence, its place, and related places and advice.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How serious it is.
    pub severity: Severity,
    /// What is wrong, in WGSL's terms.
    pub message: String,
    /// Where, if it has a place in the source.
    pub span: Option<Span>,
    /// Related places and advice, in reading order.
    pub notes: Vec<Note>,
}

/// A remark attached to a [`Diagnostic`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// The remark.
    pub message: String,
    /// The place that it speaks of, if any.
    pub span: Option<Span>,
    /// Whether it suggests a fix, as opposed to giving context.
    pub is_help: bool,
}

impl Diagnostic {
    /// A diagnostic at `span`; with [`Span::NONE`] it has no place.
    pub fn new(severity: Severity, span: Span, message: impl Into<String>) -> Self {
        Diagnostic {
            severity,
            message: cut_long_quotes(message.into()),
            span: place(span),
            notes: Vec::new(),
        }
    }

    /// An error at `span`; with [`Span::NONE`] it has no place.
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, span, message)
    }

    /// A report of a bug in Smalt or in a transform.
    pub fn internal(message: impl Into<String>) -> Self {
        Self::new(Severity::Internal, Span::NONE, message)
    }

    /// Adds context at `span`; with [`Span::NONE`] the note has no place.
    #[must_use]
    pub fn with_note(mut self, span: Span, message: impl Into<String>) -> Self {
        self.notes.push(Note {
            message: cut_long_quotes(message.into()),
            span: place(span),
            is_help: false,
        });
        self
    }

    /// Adds a suggested fix.
    #[must_use]
    pub fn with_help(mut self, message: impl Into<String>) -> Self {
        self.notes.push(Note {
            message: cut_long_quotes(message.into()),
            span: None,
            is_help: true,
        });
        self
    }

    /// Adds a suggested fix, if there is one.
    #[must_use]
    pub fn with_optional_help(self, message: Option<impl Into<String>>) -> Self {
        match message {
            Some(message) => self.with_help(message),
            None => self,
        }
    }

    /// Whether it stops translation.
    pub fn is_error(&self) -> bool {
        self.severity >= Severity::Error
    }
}

/// Cuts what stands between backticks, since a name can be as long as the source.
fn cut_long_quotes(message: String) -> String {
    const LONGEST: usize = 2 * limits::NAME_BYTES;
    if message.len() <= LONGEST {
        return message;
    }
    let pieces = message.split('`').enumerate().map(|(index, piece)| {
        let is_quoted = index % 2 == 1;
        if is_quoted && piece.len() > LONGEST {
            format!("{}...", &piece[..piece.floor_char_boundary(limits::NAME_BYTES)])
        } else {
            piece.to_owned()
        }
    });
    pieces.collect::<Vec<_>>().join("`")
}

fn place(span: Span) -> Option<Span> {
    (span != Span::NONE).then_some(span)
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.severity.name(), self.message)
    }
}

impl std::error::Error for Diagnostic {}
