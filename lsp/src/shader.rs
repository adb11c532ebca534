//! Parsing and linking a document, with the editor's text in the place of what is on disk.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};

use smalt_lang::{Diagnostic, File, FileId, Files, Span};
use smalt_resolver::link::{Library, Linked, Loader, ModulePath, Variant};
use smalt_resolver::{Inspection, ResolveOptions};

use crate::braces::mend;
use crate::cursor::tokens;
use crate::uri;
use crate::workspace::{Document, Place, Workspace};

/// The most conditions for which every combination is tried.
const MOST_COMBINED: usize = 5;

/// Values that take precedence over those of the settings.
pub type Conditions = BTreeMap<String, bool>;

/// A document with what it imports. Its own text comes first, so its offsets are the shader's.
pub struct Shader {
    form: Form,
    options: ResolveOptions,
    /// Each other file that was looked for.
    pub reads: BTreeSet<PathBuf>,
}

enum Form {
    Alone(Box<Files>),
    Linked(Box<(Library, Linked)>),
}

impl Shader {
    /// The shader that `document` would be if it held `text`.
    pub fn new(
        workspace: &Workspace<'_>,
        document: &Document,
        text: &str,
        conditions: &Conditions,
    ) -> Shader {
        let (settings, path) = (&document.settings, document.path.to_string_lossy());
        let buffers = Buffers { workspace, disk: &*settings.loader, reads: RefCell::default() };
        let form = if settings.syntax.wesl {
            let mut all_conditions = settings.conditions.clone();
            all_conditions.extend(conditions.clone());
            let variant = Variant {
                conditions: &all_conditions,
                constants: &settings.constants,
                undefined_conditions: settings.undefined_conditions,
            };
            let mut library = Library::default();
            let linked = library.link_for_editor((&path, text), settings.syntax, variant, &buffers);
            Form::Linked(Box::new((library, linked)))
        } else {
            let mut files = Files::default();
            files.add_with(&path, text, settings.syntax);
            Form::Alone(Box::new(files))
        };
        Shader { form, options: settings.options, reads: buffers.reads.into_inner() }
    }

    pub fn root_id() -> FileId {
        FileId::from_raw(0.into())
    }

    pub fn root(&self) -> &File {
        &self.files()[Shader::root_id()]
    }

    pub fn files(&self) -> &Files {
        match &self.form {
            Form::Alone(files) => files,
            Form::Linked(parts) => parts.0.files(),
        }
    }

    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let outcome = match &self.form {
            Form::Alone(files) => {
                smalt_resolver::resolve_files(files, &[Shader::root_id()], &self.options)
            }
            Form::Linked(parts) => parts.1.resolve(&self.options),
        };
        outcome.map_or_else(|errors| errors, |resolved| resolved.diagnostics)
    }

    pub fn inspect(&self) -> Inspection {
        match &self.form {
            Form::Alone(files) => {
                smalt_resolver::inspect(files, &[Shader::root_id()], &self.options)
            }
            Form::Linked(parts) => parts.1.inspect(&self.options),
        }
    }

    /// Whether the conditions leave out the document's byte at `offset`.
    pub fn leaves_out(&self, offset: u32) -> bool {
        let Form::Linked(parts) = &self.form else { return false };
        parts.1.excluded().iter().any(|span| (span.start..span.end).contains(&offset))
    }

    pub fn is_in_root(&self, span: Span) -> bool {
        span.end <= self.root().span.end
    }

    pub fn place(&self, span: Span) -> Option<Place> {
        let (file, span) = self.files().locate(span)?;
        Some(Place { path: uri::real(Path::new(&self.files()[file].path)), span })
    }

    /// Other values of its conditions, which bring in the code that it leaves out.
    pub fn other_variants(&self) -> Vec<Conditions> {
        let names = condition_names(self.files().text());
        let variant = |value: &dyn Fn(usize) -> bool| {
            names.iter().enumerate().map(|(index, &name)| (name.to_owned(), value(index))).collect()
        };
        match names.len() {
            0 => Vec::new(),
            count @ ..=MOST_COMBINED => {
                (0..1 << count).map(|bits| variant(&|index| bits >> index & 1 == 1)).collect()
            }
            // All true or all false, but for at most one.
            count => (0..=count)
                .flat_map(|odd| [true, false].map(|most| variant(&|index| most != (index == odd))))
                .collect(),
        }
    }
}

/// The document alone, with every branch of its conditions.
pub fn parse(document: &Document) -> Files {
    let (mut files, mut syntax) = (Files::default(), document.settings.syntax);
    syntax.wesl = true;
    files.add_with("", &mend(document.text.as_str()).text, syntax);
    files
}

fn condition_names(text: &str) -> BTreeSet<&str> {
    let (mut names, mut depth) = (BTreeSet::new(), 0);
    for [first, second, token] in tokens(text).array_windows() {
        match token.text {
            "(" if depth > 0 || first.text == "@" && matches!(second.text, "if" | "elif") => {
                depth += 1;
            }
            ")" if depth > 0 => depth -= 1,
            ";" | "{" => depth = 0,
            name if depth > 0 && token.is_name() => _ = names.insert(name),
            _ => {}
        }
    }
    names
}

struct Buffers<'a> {
    workspace: &'a Workspace<'a>,
    disk: &'a dyn Loader,
    reads: RefCell<BTreeSet<PathBuf>>,
}

impl Loader for Buffers<'_> {
    fn read(&self, path: &str) -> io::Result<Option<String>> {
        let real = uri::real(Path::new(path));
        let open = self.workspace.open.get(&real);
        self.reads.borrow_mut().insert(real);
        match open {
            Some(document) => Ok(Some(document.text.as_str().to_owned())),
            None => self.disk.read(path),
        }
    }

    fn locate(&self, path: &str) -> io::Result<ModulePath> {
        self.disk.locate(path)
    }

    fn package(&self, name: &str, from: &str) -> io::Result<Option<String>> {
        self.disk.package(name, from)
    }
}
