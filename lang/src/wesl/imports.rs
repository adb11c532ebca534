//! `import` statements, and the paths that stand in the place of a name.

use super::SEPARATOR;
use super::cursor::Cursor;
use crate::Diagnostic;
use crate::ast::Ident;

/// One name that an `import` brings into scope. `import a::{b, c as d};` holds two.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Import {
    /// The segments of its path, which may start with `package` or with any number of `super`.
    pub path: Vec<Ident>,
    /// The last segment, or the name after `as`.
    pub name: Ident,
}

impl Cursor<'_> {
    /// Reads what follows the word `import`, up to and including the `;`.
    pub fn import(&mut self, imports: &mut Vec<Import>) -> Result<(), Diagnostic> {
        let mut path = self.relative_start()?;
        if self.text() == "{" {
            self.collection(&mut path, imports)?;
        } else {
            self.path_or_item(&mut path, imports)?;
        }
        self.expect(";")
    }

    /// Reads a path in an expression or a type.
    pub fn inline_path(&mut self) -> Result<Vec<Ident>, Diagnostic> {
        let mut path = self.relative_start()?;
        path.push(self.segment(path.len())?);
        while self.eat(SEPARATOR) {
            path.push(self.segment(path.len())?);
        }
        Ok(path)
    }

    fn relative_start(&mut self) -> Result<Vec<Ident>, Diagnostic> {
        let mut path = Vec::new();
        let is_package = self.text() == "package";
        while self.text() == "super" && !is_package || path.is_empty() && is_package {
            self.check_depth(path.len(), "segments in a path")?;
            path.push(self.name("a name")?);
            self.expect(SEPARATOR)?;
        }
        Ok(path)
    }

    fn segment(&mut self, position: usize) -> Result<Ident, Diagnostic> {
        const WANTED: &str = "the name of a module or an item";
        self.check_depth(position, "segments in a path")?;
        match self.text() {
            "as" | "import" | "package" | "self" | "super" => Err(self.unexpected(WANTED)),
            _ => self.name(WANTED),
        }
    }

    fn path_or_item(
        &mut self,
        path: &mut Vec<Ident>,
        imports: &mut Vec<Import>,
    ) -> Result<(), Diagnostic> {
        let segment = self.segment(path.len())?;
        path.push(segment);
        if !self.eat(SEPARATOR) {
            let name = if self.eat("as") { self.segment(0)? } else { segment };
            imports.push(Import { path: path.clone(), name });
        } else if self.text() == "{" {
            self.collection(path, imports)?;
        } else {
            self.path_or_item(path, imports)?;
        }
        path.pop();
        Ok(())
    }

    fn collection(
        &mut self,
        path: &mut Vec<Ident>,
        imports: &mut Vec<Import>,
    ) -> Result<(), Diagnostic> {
        self.expect("{")?;
        self.path_or_item(path, imports)?;
        while self.eat(",") && self.text() != "}" {
            self.path_or_item(path, imports)?;
        }
        self.expect("}")
    }
}
