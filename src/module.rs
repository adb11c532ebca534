//! A checked shader.

use std::borrow::Cow;
use std::sync::Arc;

use smalt_lang::Diagnostic;
use smalt_resolver::ResolveOptions;
use smalt_resolver::link::{Library, Linked, Sources};

use crate::project::link;
use crate::reflection::{Reflection, describe_declared};
use crate::translate::{Checked, find_entry_point, is_wesl, needs_linking, resolve_options};
use crate::unmatched::unmatched_options;
use crate::{Code, Error, Options, Output, Report, Request, Source, Target, sem};

/// A valid shader. Translating leaves it unchanged and never parses again, so threads can share
/// one.
///
/// ```
/// # #[cfg(feature = "spirv")] {
/// use smalt::{Module, Request};
///
/// let module = Module::new(
///     "override size: u32;
///      @group(0) @binding(0) var<storage, read_write> numbers: array<u32>;
///      @compute @workgroup_size(size)
///      fn double(@builtin(global_invocation_id) id: vec3u) { numbers[id.x] *= 2; }",
/// )?;
/// assert_eq!(module.reflect().entry_points[0].resources[0].name, "numbers");
///
/// for size in [32.0, 64.0] {
///     let request = Request::new().entry_point("double").overrides([("size", size)]);
///     assert_eq!(module.to_spirv(request)?.entry_point(), Some("double"));
/// }
/// # }
/// # Ok::<(), smalt::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Module {
    sem: sem::Module,
    origin: Origin,
    constants: Vec<(sem::Symbol, sem::ConstId)>,
    warnings: Vec<Diagnostic>,
    checked_with: ResolveOptions,
}

#[derive(Clone, Debug)]
enum Origin {
    File { path: String, text: String },
    Linked(Arc<Linked>),
}

impl Origin {
    fn file(source: Source<'_>) -> Origin {
        Origin::File { path: source.path.to_owned(), text: source.text.to_owned() }
    }

    fn source(&self) -> Source<'_> {
        match self {
            Origin::File { path, text } => Source::new(path, text),
            Origin::Linked(linked) => linked_source(linked),
        }
    }
}

fn linked_source(linked: &Linked) -> Source<'_> {
    Source { path: &linked.paths()[0], text: linked.text(), map: linked.map() }
}

impl Module {
    /// Checks a shader, which may use every extension.
    pub fn new<'a>(source: impl Into<Source<'a>>) -> Result<Module, Error> {
        Module::with_options(source, &Options::default())
    }

    /// Checks a shader under the options that say what it means: `dialect`, the extensions,
    /// `diagnostics`, `implicit_lod`, `line_directives`, and the conditions and constants. Every
    /// translation keeps to those, and the other options count only in a [`Request`].
    pub fn with_options<'a>(
        source: impl Into<Source<'a>>,
        options: &Options,
    ) -> Result<Module, Error> {
        let source = source.into();
        if needs_linking(source, options) {
            let (mut library, no_files) = (Library::default(), Sources::default());
            let linked = link(&mut library, source, is_wesl(source, options), options, &no_files);
            return Module::of_linked(linked, options);
        }
        let Checked { module, constants, warnings, .. } = Checked::new(source, options)?;
        Ok(Module {
            sem: module.into_owned(),
            origin: Origin::file(source),
            constants: constants.into_owned(),
            warnings: warnings.into_owned(),
            checked_with: resolve_options(options),
        })
    }

    pub(crate) fn of_linked(linked: Linked, options: &Options) -> Result<Module, Error> {
        let resolved = (linked.resolve(&resolve_options(options)))
            .map_err(|errors| Report::new(linked_source(&linked), errors))?;
        Ok(Module {
            sem: resolved.module,
            origin: Origin::Linked(linked.into()),
            constants: resolved.constants,
            warnings: resolved.diagnostics,
            checked_with: resolve_options(options),
        })
    }

    /// Takes a semantic module that was built or edited elsewhere, for any writer. It must be well
    /// formed, and keep WGSL's rules for stages, bindings and constants. `source` is the text that
    /// its spans count bytes of.
    pub fn from_sem<'a>(sem: sem::Module, source: impl Into<Source<'a>>) -> Result<Module, Error> {
        let source = source.into();
        (smalt_transforms::verify(&sem).and_then(|()| smalt_resolver::check(&sem)))
            .map_err(|error| Report::new(source, vec![error]))?;
        let mut checked_with = ResolveOptions::default();
        (checked_with.dialect, checked_with.implicit_lod) = (sem.dialect, sem.implicit_lod);
        Ok(Module {
            sem,
            checked_with,
            origin: Origin::file(source),
            constants: Vec::new(),
            warnings: Vec::new(),
        })
    }

    /// The warnings from checking it.
    pub fn warnings(&self) -> Report {
        Report::new(self.source(), self.warnings.clone())
    }

    /// Its [`warnings`](Self::warnings), and one more for each declaration that nothing uses. It
    /// checks the shader again.
    pub fn lint(&self) -> Report {
        let mut options = self.checked_with;
        options.warn_unused = true;
        let outcome = match &self.origin {
            Origin::File { text, .. } => smalt_resolver::resolve(text, &options),
            Origin::Linked(linked) => linked.resolve(&options),
        };
        Report::new(self.source(), outcome.map_or_else(|errors| errors, |valid| valid.diagnostics))
    }

    /// Its interface, as it is declared. Past a limit the answer is empty, and not
    /// [`is_complete`](Reflection::is_complete).
    pub fn reflect(&self) -> Reflection {
        self.try_reflect().unwrap_or_else(|_| Reflection::incomplete(self.sem.extensions))
    }

    /// As [`reflect`](Self::reflect), with an error that names the limit.
    pub fn try_reflect(&self) -> Result<Reflection, Error> {
        describe_declared(&self.sem, None, &self.constants)
            .map_err(|error| Report::new(self.source(), vec![error]))
    }

    /// As [`try_reflect`](Self::try_reflect), with one entry point alone.
    pub fn reflect_entry_point(&self, name: &str) -> Result<Reflection, Error> {
        find_entry_point(&self.sem, name)
            .and_then(|id| describe_declared(&self.sem, Some(id), &self.constants))
            .map_err(|error| Report::new(self.source(), vec![error]))
    }

    /// Makes the checks of pipeline creation, which each translation makes too: that the entry
    /// point exists, and that the overrides have values which keep the shader valid. It knows no
    /// target, so no two resources may share a binding.
    pub fn check_pipeline(&self, request: Request<'_>) -> Result<Output<()>, Error> {
        self.checked().check_pipeline(request)
    }

    /// Translates it. `to_spirv` and its kin are the short forms.
    pub fn translate(&self, target: Target, request: Request<'_>) -> Result<Output<Code>, Error> {
        self.checked().translate(target, request)
    }

    /// A warning for each binding in `options` that matches none of its resources. A translation
    /// ignores those, so that a host can pass its whole layout.
    pub fn unmatched_options(&self, options: &Options) -> Report {
        Report::new(self.source(), unmatched_options(&self.sem, options))
    }

    /// Its semantic module, for questions that reflection does not answer.
    pub fn sem(&self) -> &sem::Module {
        &self.sem
    }

    /// Its text, which gives the [place](Source::place) of a span and the
    /// [syntax tree](Source::parse).
    pub fn source(&self) -> Source<'_> {
        self.origin.source()
    }

    /// The paths of the files that it is made from, with its root first.
    pub fn files(&self) -> &[String] {
        match &self.origin {
            Origin::File { path, .. } => std::slice::from_ref(path),
            Origin::Linked(linked) => linked.paths(),
        }
    }

    fn checked(&self) -> Checked<'_> {
        Checked {
            module: Cow::Borrowed(&self.sem),
            source: self.source(),
            constants: Cow::Borrowed(&self.constants),
            warnings: Cow::Borrowed(&self.warnings),
        }
    }
}
