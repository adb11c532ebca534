//! Indented lines of code, and names that do not clash in them.

use std::collections::HashSet;
use std::fmt;

/// Text that is written a line at a time. Brackets at the ends of lines set the indentation.
pub(super) struct Code {
    text: String,
    indent: &'static str,
    depth: usize,
}

impl Code {
    pub fn new(indent: &'static str) -> Code {
        Code { text: String::new(), indent, depth: 0 }
    }

    /// Adds each line of `lines`, whatever its own indentation.
    pub fn add(&mut self, lines: &str) {
        for line in lines.split('\n').map(str::trim) {
            self.depth -= usize::from(line.starts_with(['}', ']', ')']));
            if !line.is_empty() {
                self.text.extend(std::iter::repeat_n(self.indent, self.depth));
            }
            self.text += line;
            self.text.push('\n');
            self.depth += usize::from(line.ends_with(['{', '[', '(']));
        }
    }

    /// Makes `write!` add lines, with no result to ignore.
    pub fn write_fmt(&mut self, lines: fmt::Arguments<'_>) {
        self.add(&lines.to_string());
    }

    pub fn finish(self) -> String {
        self.text
    }
}

/// The names in one scope.
pub(super) struct Scope(HashSet<String>);

impl Scope {
    pub fn without<'a>(reserved: impl IntoIterator<Item = &'a &'a str>) -> Scope {
        Scope(reserved.into_iter().map(|&name| name.to_owned()).collect())
    }

    /// `wanted`, with underscores after it until it is free.
    pub fn claim(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while !self.0.insert(name.clone()) {
            name.push('_');
        }
        name
    }
}
