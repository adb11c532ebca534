//! Diagnostics as text for people.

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

/// A place, with the text that it is in.
#[derive(Clone, Copy)]
struct Excerpt<'a> {
    path: &'a str,
    /// The number that its line has in that file.
    number: u32,
    lines: &'a LineIndex<'a>,
    span: Span,
}

impl Diagnostic {
    /// The diagnostic as text, with no final line break. `path` names the source in it.
    pub fn render(&self, path: &str, lines: &LineIndex<'_>, style: Style) -> String {
        self.render_with(path, lines, style, |offset| (path, lines.line(offset)))
    }

    /// `subject` starts the short form of a diagnostic that has no place. `origin` gives the file
    /// and line that an offset comes from.
    pub(crate) fn render_with<'a>(
        &'a self,
        subject: &str,
        lines: &'a LineIndex<'a>,
        style: Style,
        origin: impl Fn(u32) -> (&'a str, u32),
    ) -> String {
        let excerpt = |span: Span| {
            let (path, number) = origin(span.start);
            Excerpt { path, number, lines, span }
        };
        let primary = self.span.map(excerpt);
        let renderer = match style {
            Style::Plain => Renderer::plain(),
            Style::Coloured => Renderer::styled(),
            Style::Short => {
                return format!(
                    "{}: {self}",
                    primary.map_or(printable(subject), Excerpt::position)
                );
            }
        };
        let level = match self.severity {
            Severity::Info => Level::INFO,
            Severity::Warning => Level::WARNING,
            Severity::Error => Level::ERROR,
            Severity::Internal => Level::ERROR.with_name("internal error"),
        };

        let mut groups = Vec::new();
        let mut group = Group::with_title(level.primary_title(&self.message));
        if let Some(excerpt) = primary {
            group = excerpt.add_to(group);
        }
        for note in &self.notes {
            let level = if note.is_help { Level::HELP } else { Level::NOTE };
            group = match note.span.map(excerpt) {
                Some(excerpt) => {
                    groups.push(group);
                    let title = Group::with_title(level.secondary_title(&note.message));
                    excerpt.add_to(title)
                }
                None => group.element(level.message(&note.message)),
            };
        }
        groups.push(group);
        renderer.render(&groups)
    }
}

/// A path with escapes for the characters that would steer a terminal, or break or reorder a line.
pub fn printable(path: &str) -> String {
    let mut text = String::new();
    for character in path.chars() {
        let is_layout = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || is_layout {
            text.extend(character.escape_default());
        } else {
            text.push(character);
        }
    }
    text
}

impl<'a> Excerpt<'a> {
    fn position(self) -> String {
        let location = self.lines.location(self.span.start);
        format!("{}:{}:{}", printable(self.path), self.number, location.column)
    }

    /// Shows the first line of the span. The renderer gets that line alone, since it knows only
    /// `\n` as a line break.
    fn add_to(self, group: Group<'a>) -> Group<'a> {
        let Excerpt { path, number, lines, span } = self;
        let line = lines.line_span(lines.line(span.start));
        let text = &lines.source()[line.range()];
        if text.len() > LONGEST_EXCERPT {
            let place = format!("at {}", self.position());
            return group.element(Level::NOTE.message(place));
        }
        let within =
            |offset: u32| text.floor_char_boundary(offset.saturating_sub(line.start) as usize);
        let snippet: Snippet<'_, Annotation<'_>> = Snippet::source(text)
            .path(printable(path))
            .line_start(number as usize)
            .annotation(AnnotationKind::Primary.span(within(span.start)..within(span.end)));
        group.element(snippet)
    }
}
