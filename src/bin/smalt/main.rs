//! The `smalt` command.

mod args;
mod batch;
mod check;
mod console;
mod files;
mod options;
mod reflect;
mod transforms;
mod translate;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::args::{Args, Command};
use crate::console::{Failure, Status};

fn main() -> ExitCode {
    let args = Args::parse();
    let status = run(args).unwrap_or_else(|failure| {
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
        Some(Command::Batch) => batch::run(),
        Some(Command::Transforms) => console::print(transforms::list().as_bytes()),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Args::command(), "smalt", &mut script);
            console::print(&script)
        }
    }
}
