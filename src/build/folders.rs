//! Modules on disk.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::manifest::{FILE_NAME, Manifest};
use super::read_text;
use crate::{Loader, ModulePath};

/// A [`Loader`] that reads files, and follows `wesl.toml`.
///
/// A shader's package is that of the nearest `wesl.toml` above it, if its root holds the shader.
/// Otherwise it is the [added package](Self::add_package) that holds it, or else its own folder.
#[derive(Debug, Default)]
pub struct Folders {
    packages: BTreeMap<String, PathBuf>,
    /// The manifests that have been read, by their folder.
    manifests: RefCell<BTreeMap<PathBuf, Rc<Manifest>>>,
    tried: RefCell<BTreeSet<PathBuf>>,
}

impl Folders {
    /// Lets every shader import from `folder` as the package `name`, whatever a `wesl.toml` says
    /// of that name. If `folder` has a `wesl.toml` of its own, that gives the package's root.
    pub fn add_package(&mut self, name: impl Into<String>, folder: impl Into<PathBuf>) {
        self.packages.insert(name.into(), folder.into());
    }

    /// Each file that has been looked for, in order of path. Some may not exist.
    pub fn paths_tried(&self) -> Vec<PathBuf> {
        self.tried.borrow().iter().cloned().collect()
    }

    /// Whether the file at `path` is under the root of a `wesl.toml`.
    pub fn has_manifest(&self, path: &Path) -> io::Result<bool> {
        Ok(self.manifest_of(&real_file(path)?)?.is_some())
    }

    /// Whether the `include` or `exclude` of its `wesl.toml` leaves out the file at `path`.
    pub fn is_excluded(&self, path: &Path) -> io::Result<bool> {
        let file = real_file(path)?;
        Ok(self.manifest_of(&file)?.is_some_and(|manifest| !manifest.admits(&file)))
    }

    fn manifest_of(&self, file: &Path) -> io::Result<Option<Rc<Manifest>>> {
        let folder = file.ancestors().skip(1).find(|folder| folder.join(FILE_NAME).is_file());
        let manifest = folder.map(|folder| self.manifest_in(folder)).transpose()?;
        Ok(manifest.filter(|manifest| file.with_extension("").starts_with(&manifest.root)))
    }

    fn manifest_in(&self, folder: &Path) -> io::Result<Rc<Manifest>> {
        if let Some(known) = self.manifests.borrow().get(folder) {
            return Ok(known.clone());
        }
        let path = spell(&folder.join(FILE_NAME));
        self.tried.borrow_mut().insert(path.clone().into());
        let manifest = Manifest::read(folder).map_err(|error| about(&path, &error))?;
        Ok(self.manifests.borrow_mut().entry(folder.to_owned()).or_insert(manifest.into()).clone())
    }

    /// The root of the package in `folder`.
    fn root_of(&self, folder: &Path) -> io::Result<PathBuf> {
        let real = dunce::canonicalize(folder).map_err(|error| about(&spell(folder), &error))?;
        let has_manifest = real.join(FILE_NAME).is_file();
        Ok(if has_manifest { self.manifest_in(&real)?.root.clone() } else { real })
    }
}

impl Loader for Folders {
    fn read(&self, path: &str) -> io::Result<Option<String>> {
        self.tried.borrow_mut().insert(path.into());
        // Reading a pipe or a device may never end.
        match Path::new(path).metadata() {
            Ok(found) if found.is_file() => {}
            Err(error) if error.kind() == ErrorKind::PermissionDenied => return Err(error),
            _ => return Ok(None),
        }
        if self.is_excluded(Path::new(path))? {
            return Err(io::Error::other(format!("{FILE_NAME} leaves it out of its package")));
        }
        read_text(File::open(path)?).map(Some)
    }

    fn locate(&self, path: &str) -> io::Result<ModulePath> {
        let file = real_file(Path::new(path))?;
        let stem = file.with_extension("");
        let root = match self.manifest_of(&file)? {
            Some(manifest) => manifest.root.clone(),
            None => {
                let roots = self.packages.values().map(|folder| self.root_of(folder));
                let mut roots = roots.collect::<io::Result<Vec<_>>>()?;
                roots.retain(|root| file.starts_with(root));
                roots.into_iter().max().unwrap_or_else(|| file.with_file_name(""))
            }
        };
        let within = stem.strip_prefix(&root).unwrap_or(&stem);
        let within = if within == Path::new("package") { Path::new("") } else { within };
        let segments = within.iter().map(|segment| segment.to_string_lossy().into_owned());
        Ok(ModulePath { root: spell(&root), segments: segments.collect() })
    }

    fn package(&self, name: &str, from: &str) -> io::Result<Option<String>> {
        let is_owner = |manifest: &&Rc<Manifest>| spell(&manifest.root) == from;
        let owner = self.manifests.borrow().values().find(is_owner).cloned();
        let folder = match (self.packages.get(name), owner) {
            (Some(folder), _) => Some(folder.clone()),
            (None, Some(manifest)) => manifest.dependency(name)?,
            (None, None) => None,
        };
        folder.map(|folder| Ok(spell(&self.root_of(&folder)?))).transpose()
    }
}

/// The path of a file, which need not exist, with no link among its folders.
fn real_file(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    let real = path.parent().and_then(|folder| dunce::canonicalize(folder).ok());
    Ok(real.zip(path.file_name()).map_or(path.clone(), |(folder, name)| folder.join(name)))
}

/// A path as messages show it: from the current folder, if it is under that.
fn spell(path: &Path) -> String {
    let current = std::env::current_dir().and_then(dunce::canonicalize);
    let relative = current.ok().and_then(|current| path.strip_prefix(current).ok());
    relative.unwrap_or(path).components().as_path().to_string_lossy().into_owned()
}

fn about(path: &str, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{path}: {error}"))
}
