//! Finding and reading files.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use indicatif::ProgressBar;
use rayon::prelude::*;
use smalt::build::{self, Folders};

use crate::console::{Failure, printable};

/// A shader that the command line names, or that is in a folder which it names.
pub struct Input {
    pub path: PathBuf,
    /// Its path within that folder, or else its file name.
    pub relative: PathBuf,
}

/// The files in `paths`, with each folder replaced by the shaders under it in order of name.
pub fn find(paths: &[PathBuf], excluded: &[String]) -> Result<Vec<Input>, Failure> {
    let mut inputs = Vec::new();
    for path in paths {
        if !path.is_dir() {
            let relative = path.file_name().unwrap_or_default().into();
            inputs.push(Input { path: path.clone(), relative });
            continue;
        }
        let shaders = shaders_under(path, patterns(excluded)?)?;
        if shaders.is_empty() {
            return Err(Failure(format!(
                "there is no .wgsl or .wesl file under {}",
                printable(path)
            )));
        }
        inputs.extend(shaders.into_iter().map(|shader| Input {
            relative: shader.strip_prefix(path).unwrap_or(&shader).to_owned(),
            path: shader,
        }));
    }
    Ok(inputs)
}

fn patterns(lines: &[String]) -> Result<Gitignore, Failure> {
    let mut builder = GitignoreBuilder::new(".");
    let added = lines.iter().try_for_each(|line| builder.add_line(None, line).map(drop));
    added.and_then(|()| builder.build()).map_err(|error| Failure(format!("--exclude: {error}")))
}

fn shaders_under(folder: &Path, excluded: Gitignore) -> Result<Vec<PathBuf>, Failure> {
    let root = folder.to_owned();
    let is_wanted = move |entry: &ignore::DirEntry| {
        let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
        let spellings = [entry.path(), entry.path().strip_prefix(&root).unwrap_or(entry.path())];
        !spellings.iter().any(|path| excluded.matched(path, is_folder).is_ignore())
    };
    let mut walk = WalkBuilder::new(folder);
    // A build must not depend on whether it is in a clone, nor on the user's own settings.
    walk.require_git(false).git_global(false).git_exclude(false);
    walk.follow_links(true).sort_by_file_name(Ord::cmp).filter_entry(is_wanted);

    let mut shaders = Vec::new();
    for entry in walk.build() {
        match entry {
            // A pipe or a device is passed over, since reading one may never end.
            Ok(entry) if entry.path().is_file() => shaders.push(entry.into_path()),
            Ok(_) => {}
            Err(error) => {
                // Any other error is a bad line of an ignore file, or a link back to a folder that
                // the search is already in.
                let Some(cause) = error.io_error() else { continue };
                match path_of(&error) {
                    // If a broken link is named as a shader, reading it reports the cause.
                    Some(link) if link.is_symlink() && !link.exists() => shaders.push(link.into()),
                    path => return Err(Failure::file("read", path.unwrap_or(folder), cause)),
                }
            }
        }
    }
    // A manifest that cannot be read is reported with the shader.
    let folders = Folders::default();
    shaders.retain(|path| has_extension(path, "wgsl") || has_extension(path, "wesl"));
    shaders.retain(|path| !folders.is_excluded(path).unwrap_or(false));
    Ok(shaders)
}

fn path_of(error: &ignore::Error) -> Option<&Path> {
    match error {
        ignore::Error::WithPath { path, .. } => Some(path),
        ignore::Error::WithDepth { err, .. } => path_of(err),
        _ => None,
    }
}

pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// Does `work` for each item on every core, with a progress bar if standard error is a terminal.
pub fn in_parallel<'a, T: Sync, R: Send>(
    items: &'a [T],
    work: impl Fn(&'a T) -> R + Sync,
) -> Vec<R> {
    if let [only] = items {
        return vec![work(only)];
    }
    let progress = ProgressBar::new(items.len() as u64);
    let results = items.par_iter().map(&work).inspect(|_| progress.inc(1)).collect();
    progress.finish_and_clear();
    results
}

pub fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

/// What JSON messages and debug information call an input.
pub fn name(path: &Path) -> String {
    if is_standard_stream(path) { "<stdin>".to_owned() } else { path.display().to_string() }
}

/// What messages for people call an input.
pub fn printable_name(path: &Path) -> String {
    printable(name(path))
}

/// Reads UTF-8, or the encoding that a byte-order mark names.
pub fn read_text(path: &Path) -> Result<String, Failure> {
    let text = match is_standard_stream(path) {
        true => build::read_text(io::stdin()),
        false => File::open(path).and_then(build::read_text),
    };
    text.map_err(|error| match error.kind() {
        ErrorKind::InvalidData => Failure(format!("{}:{error}", printable_name(path))),
        _ => Failure::file("read", path, &error),
    })
}
