//! A shader's text, with the name that messages call it by.

/// WGSL text. Any `&str` or `&String` converts to one, named `shader.wgsl`.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    pub(crate) path: &'a str,
    pub(crate) text: &'a str,
}

impl<'a> Source<'a> {
    /// `text`, which messages and debug information call `path`. No file is read.
    pub fn new(path: &'a str, text: &'a str) -> Self {
        Source { path, text }
    }

    /// The name in messages.
    pub fn path(&self) -> &'a str {
        self.path
    }

    /// The WGSL.
    pub fn text(&self) -> &'a str {
        self.text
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
