//! Finding, reading and writing files.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use rayon::prelude::*;
use smalt_lang::LineIndex;
use smalt_lang::limits::SOURCE_BYTES;
use walkdir::WalkDir;

use crate::console::Failure;

/// A UTF-16 file takes up to twice the bytes of its text.
const LARGEST_FILE: usize = 2 * SOURCE_BYTES + 2;

/// A shader that the command line names, or that is in a folder which it names.
pub struct Input {
    pub path: PathBuf,
    /// Its path within that folder, or else its file name.
    pub relative: PathBuf,
}

/// The files in `paths`, with each folder replaced by the WGSL files under it in order of name.
pub fn find(paths: &[PathBuf]) -> Result<Vec<Input>, Failure> {
    let mut inputs = Vec::new();
    for path in paths {
        if !path.is_dir() {
            let relative = path.file_name().unwrap_or_default().into();
            inputs.push(Input { path: path.clone(), relative });
            continue;
        }
        let before = inputs.len();
        for entry in WalkDir::new(path).sort_by_file_name() {
            let entry = entry.map_err(|error| Failure(format!("cannot read a folder: {error}")))?;
            let is_wgsl =
                entry.path().extension().is_some_and(|it| it.eq_ignore_ascii_case("wgsl"));
            if is_wgsl && !entry.path().is_dir() {
                let relative = entry.path().strip_prefix(path).unwrap_or(entry.path()).to_owned();
                inputs.push(Input { path: entry.into_path(), relative });
            }
        }
        if inputs.len() == before {
            return Err(Failure(format!("there is no .wgsl file under {}", path.display())));
        }
    }
    Ok(inputs)
}

/// Does `work` for each item on every core, with a progress bar if standard error is a terminal.
pub fn in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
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

/// What messages call an input.
pub fn name(path: &Path) -> String {
    if is_standard_stream(path) { "<stdin>".to_owned() } else { path.display().to_string() }
}

/// Reads UTF-8, or the encoding that a byte-order mark names.
pub fn read_text(path: &Path) -> Result<String, Failure> {
    let bytes = read_bytes(path).map_err(|error| Failure::file("read", path, &error))?;
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed {
        let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        let place = LineIndex::new(&text).location(offset as u32);
        return Err(Failure(format!(
            "{}:{}:{}: these bytes are not {} text; save the file as UTF-8",
            name(path),
            place.line,
            place.column,
            encoding.name(),
        )));
    }
    Ok(text.into_owned())
}

fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let reader: Box<dyn Read> =
        if is_standard_stream(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::with_capacity(16 << 10);
    reader.take(LARGEST_FILE as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > LARGEST_FILE {
        let limit = SOURCE_BYTES >> 20;
        return Err(io::Error::other(format!(
            "it is over the limit of {limit} MiB of source text"
        )));
    }
    Ok(bytes)
}

/// Replaces a file all at once, so that a failure leaves it as it was.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    replace(path, bytes).map_err(|error| Failure::file("write", path, &error))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|it| !it.is_file()) {
        // A device or a pipe is written to, not replaced.
        return fs::write(path, bytes);
    }
    let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(Path::new("."));
    // Opened by hand, the file gets the permissions of any new file, not a temporary's.
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    file.write_all(bytes)?;
    if let Some(existing) = existing {
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.persist(&path).map(drop).map_err(|failure| failure.error)
}

/// Whether two paths lead to one existing file.
pub fn is_same(first: &Path, second: &Path) -> bool {
    matches!((fs::canonicalize(first), fs::canonicalize(second)), (Ok(a), Ok(b)) if a == b)
}
