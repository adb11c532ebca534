//! What the command prints, and the status that it ends with.

use std::io::{self, ErrorKind, Write};
use std::path::Path;

use serde::Serialize;
use smalt::{Diagnostic, Message, Report, Severity, Source, Span, Style};

use crate::args::MessageFormat;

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
        Failure(format!("cannot {action} {}: {reason}", path.display()))
    }

    pub fn render(&self) -> String {
        format!("{}\n", self.report("").render(Style::Coloured))
    }

    fn report(&self, path: &str) -> Report {
        Report::new(Source::new(path, ""), vec![Diagnostic::error(Span::NONE, &self.0)])
    }
}

/// All that there is to say about one input. It is kept until its turn comes, so that inputs
/// handled in parallel are reported in order.
#[derive(Default)]
pub struct Log {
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

impl Log {
    pub fn report(&mut self, path: &str, report: &Report, format: MessageFormat) {
        if report.is_empty() {
            return;
        }
        let diagnostics = report.diagnostics();
        self.errors += diagnostics.iter().filter(|it| it.is_error()).count();
        self.warnings += diagnostics.iter().filter(|it| it.severity == Severity::Warning).count();
        if self.errors > 0 {
            self.status = self.status.max(Status::WrongShader);
        }
        match format {
            MessageFormat::Human => self.text += &(report.render(Style::Coloured) + "\n\n"),
            MessageFormat::Short => self.text += &(report.render(Style::Short) + "\n"),
            MessageFormat::Json => {
                for message in report.messages() {
                    self.text += &json(&FileMessage { file: path, message });
                    self.text.push('\n');
                }
            }
        }
    }

    pub fn failure(&mut self, path: &str, failure: &Failure, format: MessageFormat) {
        self.status = Status::CannotRun;
        self.report(path, &failure.report(path), format);
    }
}

pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every map has strings for keys")
}

/// Writes to standard output. A reader that has gone away is no error.
pub fn print(bytes: &[u8]) -> Result<Status, Failure> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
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
