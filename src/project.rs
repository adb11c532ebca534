//! Shaders that are made of several files.

use smalt_lang::{Diagnostic, Span, Syntax};
use smalt_resolver::link::{Library, Linked, Loader, Variant};

use crate::{Error, Module, Options, Source};

/// WESL files that import one another. Each is read and parsed once, when a shader first needs it,
/// however many shaders and variants are made from it. To see a change, make a new project.
///
/// ```
/// use smalt::{Options, Project, Sources};
///
/// let mut project = Project::new(Sources::from_iter([
///     ("main.wesl", "import package::light::power; @fragment fn main() { _ = power(); }"),
///     ("light.wesl", "fn power() -> f32 { @if(DIM) return 0.5; @else return 1; }"),
/// ]));
/// for is_dim in [false, true] {
///     let mut options = Options::default();
///     options.conditions.insert("DIM".into(), is_dim);
///     let module = project.open("main.wesl", &options)?;
///     assert_eq!(module.files(), ["main.wesl", "light.wesl"]);
/// }
/// # Ok::<(), smalt::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Project<L> {
    library: Library,
    loader: L,
}

impl<L: Loader> Project<L> {
    /// A project whose files come from `loader`.
    pub fn new(loader: L) -> Self {
        Project { library: Library::default(), loader }
    }

    /// Links and checks the shader whose root is `source`, under the conditions and constants in
    /// `options`. Every file is read as WESL, whatever its name.
    pub fn module<'a>(
        &mut self,
        source: impl Into<Source<'a>>,
        options: &Options,
    ) -> Result<Module, Error> {
        let linked = link(&mut self.library, source.into(), true, options, &self.loader);
        Module::of_linked(linked, options)
    }

    /// As [`module`](Self::module), with a root that the loader supplies too.
    pub fn open(&mut self, path: &str, options: &Options) -> Result<Module, Error> {
        let reason = match self.loader.read(path) {
            Ok(Some(text)) => return self.module(Source::new(path, &text), options),
            Ok(None) => "there is no such file".to_owned(),
            Err(error) => error.to_string(),
        };
        Err(Diagnostic::error(Span::NONE, format!("cannot read `{path}`: {reason}")).into())
    }

    /// Where its files come from.
    pub fn loader(&self) -> &L {
        &self.loader
    }
}

pub(crate) fn link(
    library: &mut Library,
    source: Source<'_>,
    is_wesl: bool,
    options: &Options,
    loader: &dyn Loader,
) -> Linked {
    let mut syntax = Syntax::default();
    (syntax.wesl, syntax.line_directives) = (is_wesl, options.line_directives);
    let variant = Variant {
        conditions: &options.conditions,
        constants: &options.constants,
        undefined_conditions: options.undefined_conditions,
    };
    library.link((source.path, source.text), syntax, variant, loader)
}
