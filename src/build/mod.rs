//! Shaders on disk, and building them from a `build.rs`.

mod folders;
mod manifest;
mod text;

use std::path::PathBuf;
use std::{env, fs};

pub use folders::Folders;
pub use text::read_text;

use crate::{Diagnostic, Error, Module, Options, Project, Request, Span, Style, bindings};

/// Builds shaders for a crate that uses wgpu. It tells Cargo of their warnings, and to run again
/// when any file that they are made of changes.
///
/// ```no_run
/// // build.rs
/// let mut build = smalt::build::Build::new();
/// build.shader("scene", "shaders/scene.wesl", &smalt::Options::default())?;
/// # Ok::<(), smalt::Error>(())
/// ```
///
/// The crate then has `mod scene { include!(concat!(env!("OUT_DIR"), "/scene.rs")); }`.
#[derive(Debug, Default)]
pub struct Build {
    project: Project<Folders>,
}

impl Build {
    /// A build with no packages but those that a `wesl.toml` lists.
    pub fn new() -> Build {
        Build::default()
    }

    /// A build that finds its files through `folders`.
    pub fn with_folders(folders: Folders) -> Build {
        Build { project: Project::new(folders) }
    }

    /// Links the shader at `path`, and writes two files in `OUT_DIR`. `NAME.wgsl` is its
    /// [WGSL for wgpu](crate::wgsl::Options::for_wgpu). `NAME.rs` has its [bindings](bindings::rust),
    /// and that text as `WGSL`. Call it once for each variant.
    ///
    /// It gives the module, for any other target.
    pub fn shader(&mut self, name: &str, path: &str, options: &Options) -> Result<Module, Error> {
        let module = self.module(path, options)?;
        let mut options = options.clone();
        options.wgsl.for_wgpu = true;
        let wgsl = module.to_wgsl(Request::new().options(&options))?.code;
        let mut rust = bindings::rust(&bindings::interface(&module, &options)?)?;
        rust += "\n/// The shader's text.\n#[allow(dead_code)]\npub const WGSL: &::core::primitive::str =\n";
        let file = format!("/{name}.wgsl");
        rust += &format!("    include_str!(concat!(env!(\"OUT_DIR\"), {file:?}));\n");
        self.write(&format!("{name}.wgsl"), wgsl)?;
        self.write(&format!("{name}.rs"), rust)?;
        Ok(module)
    }

    /// Links and checks the shader at `path`, and writes nothing.
    pub fn module(&mut self, path: &str, options: &Options) -> Result<Module, Error> {
        let module = self.project.open(path, options);
        // Cargo runs a script every time if a file that it watches does not exist.
        for file in self.project.loader().paths_tried().iter().filter(|file| file.exists()) {
            println!("cargo::rerun-if-changed={}", file.display());
        }
        for line in module.as_ref().map_err(Clone::clone)?.warnings().render(Style::Plain).lines() {
            println!("cargo::warning={line}");
        }
        module
    }

    /// Writes the file `name` in `OUT_DIR`, unless it already holds these bytes.
    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<(), Error> {
        let failure = |reason: String| {
            Diagnostic::error(Span::NONE, format!("cannot write `{name}`: {reason}"))
        };
        let folder = env::var_os("OUT_DIR").ok_or_else(|| failure("OUT_DIR is not set".into()))?;
        let path = PathBuf::from(folder).join(name);
        if fs::read(&path).is_ok_and(|old| old == bytes.as_ref()) {
            return Ok(());
        }
        let made = path.parent().map_or(Ok(()), fs::create_dir_all);
        let written = made.and_then(|()| fs::write(&path, bytes));
        Ok(written.map_err(|error| failure(error.to_string()))?)
    }
}
