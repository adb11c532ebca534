//! From an input to a checked module: what it may import, and which variant of it is wanted.

use std::cell::Cell;
use std::io;
use std::path::{Path, PathBuf};

use clap::ValueHint;
use smalt::build::Folders;
use smalt::{Constant, Loader, Module, ModulePath, Options, Project, Source};
use smalt_lang::token_spans;

use crate::args::MessageFormat;
use crate::console::{Failure, Log, Status};
use crate::files;

#[derive(clap::Args)]
#[command(next_help_heading = "Inputs and messages")]
pub struct SourceArgs {
    /// Set a condition of @if; a value is also constants::NAME
    #[arg(short = 'D', long = "define", value_name = "NAME[=VALUE]", value_parser = parse_define)]
    defines: Vec<(String, Constant)>,
    /// Let shaders import from FOLDER as the package NAME
    #[arg(long = "package", value_name = "NAME=FOLDER", value_parser = parse_package)]
    packages: Vec<(String, PathBuf)>,
    /// Accept the #line directives of another preprocessor
    #[arg(long)]
    line_directives: bool,
    /// Treat standard input as the file at this path, in messages and for imports
    #[arg(long, value_name = "PATH", value_hint = ValueHint::FilePath)]
    stdin_name: Option<PathBuf>,
    /// Make every warning an error
    #[arg(long)]
    deny_warnings: bool,
    /// How to show errors and warnings
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    pub message_format: MessageFormat,
}

impl SourceArgs {
    /// `options`, with what the flags add to them.
    pub fn apply(&self, mut options: Options) -> Options {
        options.line_directives |= self.line_directives;
        for (name, value) in &self.defines {
            options.conditions.insert(name.clone(), *value != Constant::Bool(false));
            options.constants.insert(name.clone(), *value);
        }
        options
    }

    /// The path that messages and imports know an input by.
    pub fn path_of<'a>(&'a self, input: &'a Path) -> &'a Path {
        self.stdin_name.as_deref().filter(|_| files::is_standard_stream(input)).unwrap_or(input)
    }

    pub fn log(&self, input: &Path) -> Log {
        Log::new(self.path_of(input), self.message_format, self.deny_warnings)
    }

    /// Reads an input. A failure goes to `log`.
    pub fn read(&self, input: &Path, options: &Options, log: &mut Log) -> Option<Shader> {
        let text = files::read_text(input).map_err(|failure| log.failure(&failure)).ok()?;
        let (path, mut folders) = (self.path_of(input), Folders::default());
        self.packages.iter().for_each(|(name, folder)| folders.add_package(name, folder));

        // Whoever has given none of these may be asking whether the file is standard WGSL.
        let is_asked_for = files::has_extension(path, "wesl")
            || !self.packages.is_empty()
            || !options.conditions.is_empty()
            || !options.constants.is_empty();
        let is_in_project =
            !files::is_standard_stream(path) && folders.has_manifest(path).unwrap_or(true);
        let project = Project::new(Disk { folders, has_failed: Cell::new(false) });
        let project = (is_asked_for || is_in_project).then_some(project);
        Some(Shader { name: files::name(path), text, project })
    }
}

/// An input that has been read.
pub struct Shader {
    name: String,
    text: String,
    /// Set if it is WESL.
    project: Option<Project<Disk>>,
}

impl Shader {
    /// Whether it is WESL that has no entry point under any condition.
    pub fn is_only_for_import(&self) -> bool {
        let mut previous = "";
        let mut tokens = token_spans(&self.text).map(|span| &self.text[span.range()]);
        let is_stage = |token| {
            let is_attribute = std::mem::replace(&mut previous, token) == "@";
            is_attribute && matches!(token, "vertex" | "fragment" | "compute")
        };
        self.project.is_some() && !tokens.any(is_stage)
    }

    /// Links and checks it. Errors go to `log`, and so do the paths that were looked at.
    pub fn check(self, options: &Options, log: &mut Log) -> Option<Module> {
        let source = Source::new(&self.name, &self.text);
        let checked = match self.project {
            None => Module::with_options(source, options),
            Some(mut project) => {
                let checked = project.module(source, options);
                log.paths_tried = project.loader().folders.paths_tried();
                if project.loader().has_failed.get() {
                    log.status = Status::CannotRun;
                }
                checked
            }
        };
        checked.map_err(|error| log.report(error)).ok()
    }
}

/// Files on disk. One that cannot be read has an exit status of its own.
struct Disk {
    folders: Folders,
    has_failed: Cell<bool>,
}

impl Disk {
    fn noted<T>(&self, outcome: io::Result<T>) -> io::Result<T> {
        outcome.inspect_err(|_| self.has_failed.set(true))
    }
}

impl Loader for Disk {
    fn read(&self, path: &str) -> io::Result<Option<String>> {
        self.noted(self.folders.read(path))
    }

    fn locate(&self, path: &str) -> io::Result<ModulePath> {
        self.noted(self.folders.locate(path))
    }

    fn package(&self, name: &str, from: &str) -> io::Result<Option<String>> {
        self.noted(self.folders.package(name, from))
    }
}

fn parse_define(text: &str) -> Result<(String, Constant), String> {
    let (name, value) = text.split_once('=').unwrap_or((text, "true"));
    let value = value.trim();
    let float = value.parse().ok().filter(|float: &f64| float.is_finite()).map(Constant::Float);
    let parsed = (value.parse().ok().map(Constant::Bool))
        .or(value.parse().ok().map(Constant::Int))
        .or(float)
        .ok_or_else(|| format!("`{value}` is not a number, true or false"))?;
    Ok((word(name)?, parsed))
}

fn parse_package(text: &str) -> Result<(String, PathBuf), String> {
    let (name, folder) = text.split_once('=').ok_or("expected NAME=FOLDER")?;
    if !Path::new(folder).is_dir() {
        return Err(Failure::file("open", Path::new(folder), &io::ErrorKind::NotFound.into()).0);
    }
    Ok((word(name)?, folder.into()))
}

fn word(name: &str) -> Result<String, String> {
    let name = name.trim();
    let is_word = name.starts_with(|first: char| first.is_alphabetic() || first == '_');
    if is_word && token_spans(name).count() == 1 {
        Ok(name.to_owned())
    } else {
        Err(format!("`{}` is not a name", name.escape_default()))
    }
}
