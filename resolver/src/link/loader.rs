//! Where a project's files come from.

use std::collections::BTreeMap;
use std::io;

/// Supplies the files that a shader imports. The folders in a path are joined by `/`.
///
/// The module `package::lights::sun` is the file `ROOT/lights/sun.wesl`, or else `sun.wgsl`.
pub trait Loader {
    /// The text of the file at `path`, or `None` if there is none.
    fn read(&self, path: &str) -> io::Result<Option<String>>;

    /// Which module the shader at `path` is. By default, its own folder is its package's root.
    fn locate(&self, path: &str) -> io::Result<ModulePath> {
        Ok(ModulePath::in_folder(split_folder(path).0, path))
    }

    /// The root folder of the package that is called `name` in the package whose root is `from`.
    /// By default there are no other packages.
    fn package(&self, name: &str, from: &str) -> io::Result<Option<String>> {
        _ = (name, from);
        Ok(None)
    }
}

/// A module's place in its package.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModulePath {
    /// The folder that `package::` stands for.
    pub root: String,
    /// The folders from there down to the module, and then its file's name without the extension.
    pub segments: Vec<String>,
}

impl ModulePath {
    /// The module at `path`, which starts with the folder `root`.
    fn in_folder(root: &str, path: &str) -> ModulePath {
        let rest = &path[root.len()..];
        let rest = rest.strip_suffix(".wesl").or(rest.strip_suffix(".wgsl")).unwrap_or(rest);
        let segments = rest.split(['/', '\\']).filter(|segment| !matches!(*segment, "" | "."));
        ModulePath { root: root.to_owned(), segments: segments.map(str::to_owned).collect() }
    }

    /// The path of its file without the extension, which is also the folder of its children.
    pub(super) fn stem(&self) -> String {
        let root = Some(&self.root).filter(|root| !root.is_empty());
        root.into_iter().chain(&self.segments).map(String::as_str).collect::<Vec<_>>().join("/")
    }

    /// The files that may hold it, best first.
    pub(super) fn candidates(&self) -> Vec<String> {
        let stem = self.stem();
        let mut stems = Vec::new();
        if self.segments.is_empty() {
            let folder = if stem.is_empty() { String::new() } else { format!("{stem}/") };
            stems.push(format!("{folder}package"));
        }
        if !matches!(split_folder(&stem).1, "" | "." | "..") {
            stems.push(stem);
        }
        stems.iter().flat_map(|stem| [format!("{stem}.wesl"), format!("{stem}.wgsl")]).collect()
    }
}

fn split_folder(path: &str) -> (&str, &str) {
    path.rsplit_once(['/', '\\']).unwrap_or(("", path))
}

pub(super) fn without_dot(path: &str) -> &str {
    if path == "." { "" } else { path.trim_start_matches("./") }
}

/// Files in memory, by path.
///
/// A folder at the top is also a package: `bevy/pbr.wesl` is `bevy::pbr`. In a shader whose path
/// starts with `./`, `package::` is the deepest folder that holds all such paths. In any other it
/// is the first folder of the path.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    texts: BTreeMap<String, String>,
}

impl Sources {
    /// Adds a file, or replaces it.
    pub fn insert(&mut self, path: impl Into<String>, text: impl Into<String>) {
        self.texts.insert(path.into(), text.into());
    }

    fn paths_from<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = &'a String> {
        let later = self.texts.range(prefix.to_owned()..).map(|(path, _)| path);
        later.take_while(move |path| path.starts_with(prefix))
    }
}

impl<Path: Into<String>, Text: Into<String>> FromIterator<(Path, Text)> for Sources {
    fn from_iter<Files: IntoIterator<Item = (Path, Text)>>(files: Files) -> Self {
        let texts = files.into_iter().map(|(path, text)| (path.into(), text.into()));
        Sources { texts: texts.collect() }
    }
}

impl Loader for Sources {
    fn read(&self, path: &str) -> io::Result<Option<String>> {
        let bare = without_dot(path);
        let found = self.texts.get(bare).or_else(|| self.texts.get(&format!("./{bare}")));
        Ok(found.cloned())
    }

    fn locate(&self, path: &str) -> io::Result<ModulePath> {
        let mut root = split_folder(path).0;
        if path.starts_with("./") {
            for other in self.paths_from("./") {
                while !other.starts_with(&format!("{root}/")) && root.len() > 1 {
                    root = split_folder(root).0;
                }
            }
        } else if let Some((first @ [_, ..], _)) =
            path.split_once('/').map(|(first, rest)| (first.as_bytes(), rest))
            && first != b".."
        {
            root = &path[..first.len()];
        }
        Ok(ModulePath::in_folder(root, path))
    }

    fn package(&self, name: &str, _: &str) -> io::Result<Option<String>> {
        let exists = |folder: &String| {
            let ends = ["/", ".wesl", ".wgsl"];
            ends.iter().any(|end| self.paths_from(&format!("{folder}{end}")).next().is_some())
        };
        Ok([name.to_owned(), format!("./{name}")].into_iter().find(exists))
    }
}
