//! Diagnostics as text for people.

use std::fmt::Write;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};

use crate::{Diagnostic, LineIndex, Severity, Span};

/// Excerpts of longer lines, as in a minified shader, are left out.
const LONGEST_EXCERPT: usize = 4096;

/// How to show a diagnostic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Style {
    /// With source excerpts.
    #[default]
    Plain,
    /// With source excerpts and ANSI colours.
    Coloured,
    /// One `file:line:column: severity: message` line.
    Short,
}

impl Diagnostic {
    /// The diagnostic as text, with no final line break. `path` names the source in it.
    pub fn render(&self, path: &str, lines: &LineIndex<'_>, style: Style) -> String {
        let renderer = match style {
            Style::Plain => Renderer::plain(),
            Style::Coloured => Renderer::styled(),
            Style::Short => return format!("{}: {self}", position(path, lines, self.span)),
        };
        let level = match self.severity {
            Severity::Info => Level::INFO,
            Severity::Warning => Level::WARNING,
            Severity::Error => Level::ERROR,
            Severity::Internal => Level::ERROR.with_name("internal error"),
        };
        let excerpt = |group, span, kind| add_excerpt(group, path, lines, span, kind);

        let mut groups = Vec::new();
        let mut group = Group::with_title(level.primary_title(&self.message));
        if let Some(span) = self.span {
            group = excerpt(group, span, AnnotationKind::Primary);
        }
        for note in &self.notes {
            let level = if note.is_help { Level::HELP } else { Level::NOTE };
            group = match note.span {
                Some(span) => {
                    groups.push(group);
                    let title = Group::with_title(level.secondary_title(&note.message));
                    excerpt(title, span, AnnotationKind::Primary)
                }
                None => group.element(level.message(&note.message)),
            };
        }
        groups.push(group);
        renderer.render(&groups)
    }
}

fn position(path: &str, lines: &LineIndex<'_>, span: Option<Span>) -> String {
    let mut text = path.to_owned();
    if let Some(span) = span {
        let location = lines.location(span.start);
        _ = write!(text, ":{}:{}", location.line, location.column);
    }
    text
}

/// Shows the first line of `span`. The renderer gets that line alone, since it knows only `\n`
/// as a line break.
fn add_excerpt<'a>(
    group: Group<'a>,
    path: &'a str,
    lines: &LineIndex<'a>,
    span: Span,
    kind: AnnotationKind,
) -> Group<'a> {
    let number = lines.line(span.start);
    let line = lines.line_span(number);
    let text = &lines.source()[line.range()];
    if text.len() > LONGEST_EXCERPT {
        let place = format!("at {}", position(path, lines, Some(span)));
        return group.element(Level::NOTE.message(place));
    }
    let within = |offset: u32| text.floor_char_boundary(offset.saturating_sub(line.start) as usize);
    let snippet: Snippet<'_, Annotation<'_>> = Snippet::source(text)
        .path(path)
        .line_start(number as usize)
        .annotation(kind.span(within(span.start)..within(span.end)));
    group.element(snippet)
}
