//! A shader's text, with the name that messages call it by.

use smalt_lang::ast::Ast;
use smalt_lang::{Locator, SourceMap, Span};

use crate::{Error, Place, Report};

/// WGSL text. Any `&str` or `&String` converts to one, named `shader.wgsl`.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    pub(crate) path: &'a str,
    pub(crate) text: &'a str,
    pub(crate) map: &'a SourceMap,
}

impl<'a> Source<'a> {
    /// `text`, which messages and debug information call `path`. No file is read. If `path`
    /// ends in `.wesl` the text may have conditions, and for imports it needs a
    /// [`Project`](crate::Project).
    pub fn new(path: &'a str, text: &'a str) -> Self {
        Source { path, text, map: SourceMap::EMPTY }
    }

    /// The name in messages.
    pub fn path(&self) -> &'a str {
        self.path
    }

    /// The text that spans count bytes of. For a linked module, that is several files end to end.
    pub fn text(&self) -> &'a str {
        self.text
    }

    /// The line and column of a span, within its [file](Self::file). Code that a transform made has none.
    ///
    /// It reads the whole text, so for many spans make one [`LineIndex`](crate::LineIndex).
    pub fn place(&self, span: Span) -> Option<Place> {
        let is_in_text = span != Span::NONE && self.text.get(span.range()).is_some();
        is_in_text.then(|| Place::new(&self.locator(), span))
    }

    /// The path of the file that a span is in.
    pub fn file(&self, span: Span) -> &'a str {
        self.locator().path(span.start)
    }

    pub(crate) fn locator(&self) -> Locator<'a> {
        Locator::new(self.path, self.text, self.map)
    }

    /// Its syntax tree, for a lint. Only the syntax is checked, and it must be WGSL's.
    ///
    /// ```
    /// use smalt::ast::DeclarationKind;
    ///
    /// let source = smalt::Source::from("const limit = 4;\nalias colour = vec4f;");
    /// let ast = source.parse()?;
    /// let DeclarationKind::Alias { name, .. } = ast.declarations[1].kind else { panic!() };
    /// assert_eq!(&ast.names[name.symbol], "colour");
    /// assert_eq!(source.place(name.span).map(|place| (place.line, place.column)), Some((2, 7)));
    /// # Ok::<(), smalt::Error>(())
    /// ```
    pub fn parse(&self) -> Result<Ast, Error> {
        smalt_lang::parse(self.text).map_err(|errors| Report::new(*self, errors))
    }
}

impl<'a> From<&'a str> for Source<'a> {
    fn from(text: &'a str) -> Self {
        Source::new("shader.wgsl", text)
    }
}

impl<'a> From<&'a String> for Source<'a> {
    fn from(text: &'a String) -> Self {
        Source::from(text.as_str())
    }
}
