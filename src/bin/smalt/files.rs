//! Finding and reading files.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use rayon::prelude::*;
use smalt_lang::LineIndex;
use smalt_lang::limits::SOURCE_BYTES;
use walkdir::WalkDir;

use crate::console::{Failure, printable};

/// A UTF-16 file takes up to twice the bytes of its text.
const LARGEST_FILE: usize = 2 * SOURCE_BYTES + 2;

const SPIRV_MAGIC: u32 = 0x0723_0203;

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
        let shaders = shaders_under(path)?;
        if shaders.is_empty() {
            return Err(Failure(format!("there is no .wgsl file under {}", printable(path))));
        }
        inputs.extend(shaders.into_iter().map(|shader| Input {
            relative: shader.strip_prefix(path).unwrap_or(&shader).to_owned(),
            path: shader,
        }));
    }
    Ok(inputs)
}

fn shaders_under(folder: &Path) -> Result<Vec<PathBuf>, Failure> {
    let mut shaders = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
        match entry {
            // A pipe or a device is passed over, since reading one may never end.
            Ok(entry) if entry.file_type().is_file() => shaders.push(entry.into_path()),
            Ok(_) => {}
            Err(error) => {
                // The only other error is a link back to a folder that the search is already in.
                let Some(cause) = error.io_error() else { continue };
                match error.path() {
                    // If a broken link is named as a shader, reading it reports the cause.
                    Some(link) if link.is_symlink() && !link.exists() => shaders.push(link.into()),
                    path => return Err(Failure::file("read", path.unwrap_or(folder), cause)),
                }
            }
        }
    }
    shaders.retain(|path| has_extension(path, "wgsl"));
    Ok(shaders)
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
    let bytes = read_bytes(path).map_err(|error| Failure::file("read", path, &error))?;
    let magics = [SPIRV_MAGIC.to_le_bytes(), SPIRV_MAGIC.to_be_bytes()];
    if magics.iter().any(|magic| bytes.starts_with(magic)) {
        let name = printable_name(path);
        return Err(Failure(format!("{name}: SPIR-V is not an input; Smalt reads WGSL")));
    }
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed {
        let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        let place = LineIndex::new(&text).location(offset as u32);
        return Err(Failure(format!(
            "{}:{}:{}: these bytes are not {} text; save the file as UTF-8",
            printable_name(path),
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
