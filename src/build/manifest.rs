//! `wesl.toml`

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet};
use serde::Deserialize;

use super::read_text;

pub(super) const FILE_NAME: &str = "wesl.toml";

/// What a `wesl.toml` says. Its paths have no links in them.
#[derive(Debug)]
pub(super) struct Manifest {
    folder: PathBuf,
    /// The folder that `package::` stands for. If the root is a file, this is its path without
    /// the extension.
    pub root: PathBuf,
    include: Option<GlobSet>,
    exclude: GlobSet,
    dependencies: Dependencies,
}

/// Keys that Smalt has no use for are passed over, since other tools read the file too.
#[derive(Deserialize)]
struct Written {
    package: Option<Package>,
    /// Early editions have no `[package]` header.
    #[serde(flatten)]
    bare: Package,
    #[serde(default)]
    dependencies: Dependencies,
}

#[derive(Deserialize)]
struct Package {
    root: Option<String>,
    include: Option<Vec<String>>,
    #[serde(default)]
    exclude: Vec<String>,
}

#[derive(Debug, Deserialize)]
#[serde(untagged, expecting = "expected a table of dependencies, or \"auto\"")]
enum Dependencies {
    Listed(BTreeMap<String, Dependency>),
    Automatic(Auto),
}

#[derive(Debug, Deserialize)]
enum Auto {
    #[serde(rename = "auto")]
    Auto,
}

impl Default for Dependencies {
    fn default() -> Self {
        Dependencies::Listed(BTreeMap::new())
    }
}

#[derive(Debug, Deserialize)]
struct Dependency {
    package: Option<String>,
    path: Option<String>,
}

impl Manifest {
    /// Reads the manifest in `folder`.
    pub fn read(folder: &Path) -> io::Result<Manifest> {
        let text = read_text(File::open(folder.join(FILE_NAME))?)?;
        let written: Written = toml::from_str(&text.replace("\r\n", "\n").replace('\r', "\n"))
            .map_err(|error| io::Error::other(error.to_string().trim_end()))?;
        let package = written.package.unwrap_or(written.bare);
        let root = package.root.as_deref().unwrap_or("shaders");
        if Path::new(root).has_root() {
            return Err(io::Error::other("`root` must be a relative path"));
        }
        let root = dunce::canonicalize(folder.join(root))
            .map_err(|error| io::Error::other(format!("cannot open its root `{root}`: {error}")))?;
        Ok(Manifest {
            folder: folder.to_owned(),
            root: if root.is_file() { root.with_extension("") } else { root },
            include: package.include.as_deref().map(globs).transpose()?,
            exclude: globs(&package.exclude)?,
            dependencies: written.dependencies,
        })
    }

    /// Whether `include` and `exclude` let `file` into the package.
    pub fn admits(&self, file: &Path) -> bool {
        let Ok(relative) = file.strip_prefix(&self.folder) else { return true };
        let matches = |globs: &GlobSet| relative.ancestors().any(|path| globs.is_match(path));
        self.include.as_ref().is_none_or(matches) && !matches(&self.exclude)
    }

    /// The folder of the dependency that shaders call `name`.
    pub fn dependency(&self, name: &str) -> io::Result<Option<PathBuf>> {
        let installed = |package: &str| {
            let folders = self.folder.ancestors().map(|up| up.join("node_modules").join(package));
            folders.into_iter().find(|folder| folder.is_dir())
        };
        match &self.dependencies {
            Dependencies::Automatic(Auto::Auto) => Ok(installed(name)),
            Dependencies::Listed(listed) => match listed.get(name) {
                None => Ok(None),
                Some(Dependency { path: Some(path), .. }) => Ok(Some(self.folder.join(path))),
                Some(Dependency { package, .. }) => {
                    let package = package.as_deref().unwrap_or(name);
                    installed(package).map(Some).ok_or_else(|| {
                        io::Error::other(format!(
                            "no `node_modules` holds `{package}`; give it a `path` in {FILE_NAME}, \
                             or pass `--package {name}=FOLDER`"
                        ))
                    })
                }
            },
        }
    }
}

fn globs(patterns: &[String]) -> io::Result<GlobSet> {
    let glob = |pattern: &String| {
        let pattern = pattern.trim_start_matches("./").trim_end_matches('/');
        GlobBuilder::new(pattern).literal_separator(true).build()
    };
    let globs: Result<Vec<_>, _> = patterns.iter().map(glob).collect();
    globs.and_then(GlobSet::new).map_err(io::Error::other)
}
