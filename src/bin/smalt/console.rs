//! What the command prints, and the status that it ends with.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use smalt::{Diagnostic, Report, Severity, Source, Span, Style};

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
pub struct Log {
    input: PathBuf,
    format: MessageFormat,
    denies_warnings: bool,
    pub text: String,
    pub status: Status,
    pub errors: usize,
    pub warnings: usize,
    /// The other files that the input's meaning depends on. Some may not exist.
    pub paths_tried: Vec<PathBuf>,
}

impl Log {
    pub fn new(input: &Path, format: MessageFormat, denies_warnings: bool) -> Self {
        let (text, status, errors, warnings, paths_tried) = Default::default();
        let input = input.to_owned();
        Log { input, format, denies_warnings, text, status, errors, warnings, paths_tried }
    }

    pub fn printable_name(&self) -> String {
        files::printable_name(&self.input)
    }

    pub fn report(&mut self, mut report: Report) {
        if OTHER_LANGUAGES.iter().any(|extension| files::has_extension(&self.input, extension))
            && let Some(first) =
                report.diagnostics_mut().first_mut().filter(|first| first.is_error())
        {
            *first = first.clone().with_help("Smalt reads only WGSL, whatever the file's name");
        }
        self.add(report);
    }

    pub fn failure(&mut self, failure: &Failure) {
        self.status = Status::CannotRun;
        self.add(Report::new(
            Source::new(&files::name(&self.input), ""),
            vec![failure.diagnostic()],
        ));
    }

    fn add(&mut self, mut report: Report) {
        if report.is_empty() {
            return;
        }
        for diagnostic in report.diagnostics_mut() {
            if self.denies_warnings && diagnostic.severity == Severity::Warning {
                diagnostic.severity = Severity::Error;
            }
            self.errors += usize::from(diagnostic.is_error());
            self.warnings += usize::from(diagnostic.severity == Severity::Warning);
        }
        if self.errors > 0 {
            self.status = self.status.max(Status::WrongShader);
        }
        match self.format {
            MessageFormat::Human => self.text += &(report.render(Style::Coloured) + "\n\n"),
            MessageFormat::Short => self.text += &(report.render(Style::Short) + "\n"),
            MessageFormat::Json => {
                for mut message in report.messages() {
                    message.file.get_or_insert_with(|| files::name(&self.input));
                    self.text += &(json(&message) + "\n");
                }
            }
        }
    }
}

/// A path with escapes for the characters that would steer a terminal, or break or reorder a line.
pub fn printable(path: impl AsRef<Path>) -> String {
    smalt_lang::printable(&path.as_ref().to_string_lossy())
}

/// Indented JSON, with a final line break.
pub fn pretty_json(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("every map has strings for keys") + "\n"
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
