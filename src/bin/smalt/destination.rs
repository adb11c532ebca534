//! Where output goes, and writing it there without losing a file.

use std::collections::HashMap;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{self, Component, Path, PathBuf};
use std::process;

use same_file::Handle;

use crate::console::{self, Failure};
use crate::files;

/// Linux follows as many links in one path.
const MOST_LINKS: usize = 40;

/// What an output's path leads to.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Destination {
    StandardOutput,
    StandardError,
    /// A device, a pipe or an open descriptor. It is written to, and never replaced.
    Stream(PathBuf),
    /// A file, which need not exist, by a path with no link in it.
    File(PathBuf),
}

impl Destination {
    /// Where `path` leads, once its missing folders have been made.
    pub fn of(path: &Path) -> Result<Destination, Failure> {
        if files::is_standard_stream(path) {
            return Ok(Destination::StandardOutput);
        }
        if path.to_string_lossy().ends_with(path::is_separator) {
            return Err(Failure::file("write", path, &io::ErrorKind::IsADirectory.into()));
        }
        let real = path::absolute(path)
            .and_then(|absolute| follow_links(PathBuf::new(), &absolute, &mut 0))
            .map_err(|error| Failure::file("write", path, &error))?;
        let is_descriptor = |number: &str| {
            real == Path::new("/dev/fd").join(number)
                || real == Path::new(&format!("/proc/{}/fd", process::id())).join(number)
        };
        Ok(if is_descriptor("1") {
            Destination::StandardOutput
        } else if is_descriptor("2") {
            Destination::StandardError
        } else if names_descriptor(&real) || real.exists() && !real.is_file() {
            Destination::Stream(real)
        } else {
            Destination::File(real)
        })
    }

    /// Writes the output that the command line calls `path`. A failure leaves a file as it was.
    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<(), Failure> {
        let written = match self {
            Destination::StandardOutput => return console::print(bytes).map(drop),
            Destination::StandardError => io::stderr().write_all(bytes),
            Destination::Stream(real) => {
                File::options().append(true).open(real).and_then(|mut file| file.write_all(bytes))
            }
            Destination::File(real) => replace(real, bytes),
        };
        written.map_err(|error| Failure::file("write", path, &error))
    }

    fn identity(&self) -> Option<Identity> {
        match self {
            Destination::StandardOutput => Identity::of(Handle::stdout()),
            Destination::StandardError => Identity::of(Handle::stderr()),
            Destination::Stream(real) | Destination::File(real) => Identity::of_path(real),
        }
    }
}

/// Goes from the folder `real` along `path`. Unlike `fs::canonicalize`, it passes through what does
/// not exist yet, and it does not follow a descriptor to the file that is open there.
fn follow_links(mut real: PathBuf, path: &Path, links: &mut usize) -> io::Result<PathBuf> {
    let mut components = path.components().peekable();
    while let Some(component) = components.next() {
        match component {
            Component::CurDir => continue,
            Component::ParentDir => _ = real.pop(),
            _ => real.push(component),
        }
        if components.peek().is_none() && names_descriptor(&real) {
            break;
        }
        if let Ok(target) = fs::read_link(&real) {
            *links += 1;
            if *links > MOST_LINKS {
                return Err(io::Error::other("its links go round in a circle"));
            }
            real.pop();
            real = follow_links(real, &target, links)?;
        }
    }
    Ok(real)
}

fn names_descriptor(real: &Path) -> bool {
    let is_in_system_folder = real.starts_with("/proc") || real.starts_with("/dev/fd");
    is_in_system_folder && real.parent().is_some_and(|folder| folder.ends_with("fd"))
}

/// Writes a temporary file beside `path`, and renames it. A file that already holds the bytes is
/// left alone, so that what depends on it is not rebuilt.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let has_length = fs::metadata(path).is_ok_and(|old| old.len() == bytes.len() as u64);
    if has_length && fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    // A process that is killed leaves the temporary behind, so its name says what it was for. The
    // output's name is cut to leave room within a file system's 255 bytes.
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let prefix = format!(".{}.", &name[..name.floor_char_boundary(200)]);
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    // Opened by hand, the file gets the permissions of any new file, not a temporary's.
    let mut file = (tempfile::Builder::new().prefix(&prefix).suffix(".tmp"))
        .make_in(folder, |path| File::create_new(path))?;
    file.write_all(bytes)?;
    if let Ok(existing) = fs::metadata(path) {
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.persist(path).map(drop).map_err(|failure| failure.error)
}

/// Tells a regular file from all others, whichever path or stream leads to it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Identity(u64);

impl Identity {
    pub fn of_path(path: &Path) -> Option<Identity> {
        // Opening a pipe would wait for its writer.
        path.is_file().then(|| Identity::of(Handle::from_path(path)))?
    }

    fn of(handle: io::Result<Handle>) -> Option<Identity> {
        // Only a hash is kept, since a handle holds its file open and inputs may be thousands.
        let handle = handle.ok()?;
        let mut hasher = DefaultHasher::new();
        handle.hash(&mut hasher);
        handle.as_file().metadata().ok()?.is_file().then(|| Identity(hasher.finish()))
    }
}

/// Refuses a run in which any output would go to any file that the run reads.
pub fn protect_inputs<'a>(
    inputs: impl Iterator<Item = &'a Path>,
    outputs: impl Iterator<Item = &'a Destination>,
) -> Result<(), Failure> {
    let identify = |path: &'a Path| {
        let is_stream = files::is_standard_stream(path);
        let identity =
            if is_stream { Identity::of(Handle::stdin()) } else { Identity::of_path(path) };
        Some((identity?, path))
    };
    let inputs: HashMap<_, _> = inputs.filter_map(identify).collect();
    match outputs.filter_map(Destination::identity).find_map(|output| inputs.get(&output)) {
        Some(input) => {
            Err(Failure(format!("the output would overwrite {}", files::printable_name(input))))
        }
        None => Ok(()),
    }
}
