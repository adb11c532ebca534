//! The `smalt` command.

mod args;
mod batch;
mod bindings;
mod c_header;
mod check;
mod console;
mod depfile;
mod destination;
mod files;
mod fmt;
mod lsp;
mod options;
mod outputs;
mod reflect;
mod sources;
mod trace;
mod transforms;
mod translate;
mod watch;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::args::{Args, Command};
use crate::console::{Failure, Status};

fn main() -> ExitCode {
    let outcome = match Args::try_parse() {
        Ok(args) => run(args),
        Err(mistake) if mistake.use_stderr() => mistake.exit(),
        // clap's own exit would ignore a failure to print the help or the version.
        Err(help) => console::printed(help.print().and_then(|()| io::stdout().flush())),
    };
    let status = outcome.unwrap_or_else(|failure| {
        console::eprint(&failure.render());
        Status::CannotRun
    });
    ExitCode::from(status as u8)
}

fn run(args: Args) -> Result<Status, Failure> {
    match args.command {
        None => translate::run(&args.translate),
        Some(Command::Check(args)) => check::run(&args),
        Some(Command::Reflect(args)) => reflect::run(&args),
        Some(Command::Bindings(args)) => bindings::run(&args),
        Some(Command::Fmt(args)) => fmt::run(&args),
        Some(Command::Lsp(args)) => lsp::run(&args),
        Some(Command::Batch) => batch::run(),
        Some(Command::Transforms) => console::print(transforms::list().as_bytes()),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Args::command(), "smalt", &mut script);
            console::print(&script)
        }
    }
}
