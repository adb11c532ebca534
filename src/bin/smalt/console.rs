//! What the command prints, and the status that it ends with.

use std::io::{self, ErrorKind, Write};
use std::path::Path;

use serde::Serialize;
use smalt::{Diagnostic, Message, Report, Severity, Source, Span, Style};

use crate::args::MessageFormat;
use crate::files;

/// Extensions of shaders in other languages, which get a hint when they fail as WGSL.
const OTHER_LANGUAGES: &[&str] = &["spvasm", "hlsl", "glsl", "vert", "frag", "comp", "metal"];

/// The exit status. Of several, the greatest counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    Done = 0,
    WrongShader = 1,
    CannotRun = 2,
}

/// The call is wrong, or a file cannot be read or written.
#[derive(Debug)]
pub struct Failure(pub String);

impl Failure {
    pub fn file(action: &str, path: &Path, error: &io::Error) -> Failure {
        let reason = match error.kind() {
            ErrorKind::NotFound => "no such file or folder".to_owned(),
            ErrorKind::IsADirectory => "it is a folder".to_owned(),
            ErrorKind::PermissionDenied => "permission denied".to_owned(),
            _ => error.to_string(),
        };
        Failure(format!("cannot {action} {}: {reason}", printable(path)))
    }

    pub fn render(&self) -> String {
        format!("{}\n", Report::from(self.diagnostic()).render(Style::Coloured))
    }

    fn diagnostic(&self) -> Diagnostic {
        Diagnostic::error(Span::NONE, &self.0)
    }
}

/// All that there is to say about one input. It is kept until its turn comes, so that inputs
/// handled in parallel are reported in order.
pub struct Log<'a> {
    input: &'a Path,
    format: MessageFormat,
    pub text: String,
    pub status: Status,
    pub errors: usize,
    pub warnings: usize,
}

#[derive(Serialize)]
struct FileMessage<'a> {
    file: &'a str,
    #[serde(flatten)]
    message: Message,
}

impl<'a> Log<'a> {
    pub fn new(input: &'a Path, format: MessageFormat) -> Self {
        Log { input, format, text: String::new(), status: Status::Done, errors: 0, warnings: 0 }
    }

    /// Adds a report about `source`, the input's text.
    pub fn report(&mut self, report: &Report, source: &str) {
        let mut diagnostics = report.diagnostics().to_vec();
        if OTHER_LANGUAGES.iter().any(|extension| files::has_extension(self.input, extension))
            && let Some(first) = diagnostics.first_mut().filter(|first| first.is_error())
        {
            *first = first.clone().with_help("Smalt reads only WGSL, whatever the file's name");
        }
        self.add(diagnostics, source);
    }

    pub fn failure(&mut self, failure: &Failure) {
        self.status = Status::CannotRun;
        self.add(vec![failure.diagnostic()], "");
    }

    fn add(&mut self, diagnostics: Vec<Diagnostic>, source: &str) {
        if diagnostics.is_empty() {
            return;
        }
        for diagnostic in &diagnostics {
            self.errors += usize::from(diagnostic.is_error());
            self.warnings += usize::from(diagnostic.severity == Severity::Warning);
        }
        if self.errors > 0 {
            self.status = self.status.max(Status::WrongShader);
        }
        let name = files::name(self.input);
        let report = Report::new(Source::new(&printable(&name), source), diagnostics);
        match self.format {
            MessageFormat::Human => self.text += &(report.render(Style::Coloured) + "\n\n"),
            MessageFormat::Short => self.text += &(report.render(Style::Short) + "\n"),
            MessageFormat::Json => {
                for message in report.messages() {
                    self.text += &json(&FileMessage { file: &name, message });
                    self.text.push('\n');
                }
            }
        }
    }
}

/// A path with escapes for the characters that would steer a terminal, or break or reorder a line.
pub fn printable(path: impl AsRef<Path>) -> String {
    let mut text = String::new();
    for character in path.as_ref().to_string_lossy().chars() {
        let is_layout = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || is_layout {
            text.extend(character.escape_default());
        } else {
            text.push(character);
        }
    }
    text
}

pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every map has strings for keys")
}

/// Writes to standard output. A reader that has gone away is no error.
pub fn print(bytes: &[u8]) -> Result<Status, Failure> {
    let mut stdout = io::stdout().lock();
    printed(stdout.write_all(bytes).and_then(|()| stdout.flush()))
}

/// What a write to standard output means for the run.
pub fn printed(outcome: io::Result<()>) -> Result<Status, Failure> {
    match outcome {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(Status::Done),
    }
}

/// Writes to standard error, where colours reach only a terminal.
pub fn eprint(text: &str) {
    // If standard error cannot be written, there is nowhere to say so.
    _ = anstream::stderr().write_all(text.as_bytes());
}

/// `1 file`, `2 files`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
