//! What a name or a path means in a module.

use smalt_lang::wesl::{Import, SEPARATOR};
use smalt_lang::{Diagnostic, Span, Symbol};

use super::ModulePath;
use super::linker::Linker;
use super::modules::ModuleId;
use crate::wording::{clash, did_you_mean};

/// The package that holds the host's values.
const CONSTANTS: &str = "constants";

/// A segment of a path, with the place to blame if it leads nowhere.
type Segment = (String, Span);

/// What a path leads to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Target {
    /// A declaration, by its name in the library's tree.
    Item(ModuleId, Symbol),
    Constant(String),
    /// A module, and the one that the path reached it from.
    Module(ModuleId, Option<ModuleId>),
}

/// An error, or nothing if another error explains it.
pub(super) type Failure = Option<Box<Diagnostic>>;

fn fail<T>(error: Diagnostic) -> Result<T, Failure> {
    Err(Some(Box::new(error)))
}

impl Linker<'_> {
    /// The declaration or constant that `text`, a name or a path, stands for in `module`. A name
    /// that the module neither declares nor imports gives `None`: it may be predeclared.
    pub fn look_up(
        &mut self,
        module: ModuleId,
        text: &str,
        span: Span,
    ) -> Result<Option<Target>, Failure> {
        let mut path: Vec<_> = text.split(SEPARATOR).map(|name| (name.to_owned(), span)).collect();
        let first = self.library.files.ast().names.get(&path[0].0);
        let import = first.map(|first| self.import_of(module, first)).transpose()?.flatten();
        match (import, first) {
            (Some(import), _) => _ = path.splice(..1, self.segments(&import)),
            (None, _) if path.len() > 1 => {}
            (None, Some(name)) if self.modules[module].items.contains_key(&name) => {
                return Ok(Some(Target::Item(module, name)));
            }
            (None, _) => return Ok(None),
        }
        match self.follow(module, &path)? {
            Target::Module(found, parent) => Err(self.not_an_item(found, parent, &path, span)),
            target => Ok(Some(target)),
        }
    }

    pub fn segments(&self, import: &Import) -> Vec<Segment> {
        import.path.iter().map(|name| (self.text(name.symbol).to_owned(), name.span)).collect()
    }

    /// The import that brings `name` into the scope of `module`.
    fn import_of(&self, module: ModuleId, name: Symbol) -> Result<Option<Import>, Failure> {
        let module = &self.modules[module];
        let Some([first, others @ ..]) = module.imports.get(&name).map(Vec::as_slice) else {
            return Ok(None);
        };
        let symbols = |import: &Import| import.path.iter().map(|at| at.symbol).collect::<Vec<_>>();
        if let Some(other) = others.iter().find(|other| symbols(other) != symbols(first)) {
            let message = format!("`{}` is imported from two places", self.text(name));
            return fail(clash(other.name.span, first.name.span, message));
        }
        if let Some(declared) = self.declared_at(module, name) {
            let message = format!("`{}` is both imported and declared", self.text(name));
            return fail(clash(declared, first.name.span, message));
        }
        Ok(Some(first.clone()))
    }

    /// Follows a whole path, as it is written in `from`.
    pub fn follow(&mut self, from: ModuleId, path: &[Segment]) -> Result<Target, Failure> {
        if let [(package, _), (name, _)] = path
            && package == CONSTANTS
            && self.variant.constants.contains_key(name)
        {
            return Ok(Target::Constant(name.clone()));
        }
        let (start, rest) = self.start(from, path)?;
        let (mut current, mut parent) = (self.module_at(start, path[0].1), None);
        for (position, (name, span)) in rest.iter().enumerate() {
            let symbol = self.library.files.ast().names.get(name);
            let item = symbol.filter(|symbol| self.modules[current].items.contains_key(symbol));
            match (item, rest.get(position + 1)) {
                (Some(item), None) => return Ok(Target::Item(current, item)),
                (Some(_), Some(_)) => {
                    let message = format!("`{name}` is a declaration, not a module");
                    return fail(Diagnostic::error(*span, message));
                }
                (None, _) => {}
            }
            let mut child = self.modules[current].path.clone();
            child.segments.push(name.clone());
            (current, parent) = (self.module_at(child, *span), Some(current));
        }
        Ok(Target::Module(current, parent))
    }

    /// The module that a path starts from, and the segments that go on from there.
    fn start<'p>(
        &self,
        from: ModuleId,
        path: &'p [Segment],
    ) -> Result<(ModulePath, &'p [Segment]), Failure> {
        let mut start = self.modules[from].path.clone();
        let (name, span) = &path[0];
        let supers = path.iter().take_while(|(name, _)| name == "super").count();
        if supers > start.segments.len() {
            let message = "`super` leads out of the package";
            return fail(Diagnostic::error(path[start.segments.len()].1, message));
        } else if supers > 0 {
            start.segments.truncate(start.segments.len() - supers);
            return Ok((start, &path[supers..]));
        }
        let root = match name.as_str() {
            "package" => Ok(Some(start.root)),
            _ => self.loader.package(name, &start.root),
        };
        match root {
            Ok(Some(root)) => Ok((ModulePath { root, segments: Vec::new() }, &path[1..])),
            Ok(None) => fail(self.unknown_package(path)),
            Err(error) => {
                fail(Diagnostic::error(*span, format!("cannot open the package `{name}`: {error}")))
            }
        }
    }

    fn unknown_package(&self, path: &[Segment]) -> Diagnostic {
        if let [(package, _), (name, span)] = path
            && package == CONSTANTS
        {
            let known = self.variant.constants.keys().map(String::as_str);
            let help = did_you_mean(name, known)
                .unwrap_or_else(|| format!("give it a value, as with `--define {name}=1`"));
            let message = format!("the constant `{name}` is not defined");
            return Diagnostic::error(*span, message).with_help(help);
        }
        let (name, span) = &path[0];
        Diagnostic::error(*span, format!("unknown package `{name}`")).with_help(format!(
            "for a module of this package, write `package::{name}`; for another package, list it \
             in `wesl.toml` or pass `--package {name}=FOLDER`"
        ))
    }

    /// The error for a path that is used as a declaration at `used`, and leads to none.
    fn not_an_item(
        &self,
        found: ModuleId,
        parent: Option<ModuleId>,
        path: &[Segment],
        used: Span,
    ) -> Failure {
        let names: Vec<_> = path.iter().map(|(name, _)| name.as_str()).collect();
        let ((name, span), last) = (&path[path.len() - 1], path.len() - 1);
        let (files, owner) = (&self.library.files, names[..last].join(SEPARATOR));
        let parent = parent.filter(|_| self.modules[found].file.is_none());
        let error = match parent.map(|id| (&self.modules[id], self.modules[id].file)) {
            None => {
                let message = format!("`{}` is a module, not a declaration", names.join(SEPARATOR));
                Diagnostic::error(used, message)
            }
            Some((parent, None)) if parent.path.segments.is_empty() => {
                Diagnostic::error(*span, format!("`{owner}` has no declaration `{name}`"))
                    .with_help(format!("name its module too: `{owner}::MODULE::{name}`"))
            }
            Some((parent, None)) => {
                let stem = parent.path.stem();
                Diagnostic::error(path[last - 1].1, format!("there is no module `{owner}`"))
                    .with_help(format!("neither `{stem}.wesl` nor `{stem}.wgsl` exists"))
            }
            Some((parent, Some(file))) => {
                let ast = files.ast();
                if files[file].damage.unread.iter().any(|&word| self.text(word) == name) {
                    return None;
                }
                let error =
                    Diagnostic::error(*span, format!("`{owner}` has no declaration `{name}`"));
                let mut all = files.declarations(file).iter().filter_map(|at| ast.name_of(at));
                match all.clone().find(|declared| self.text(declared.symbol) == name) {
                    Some(left_out) => error.with_note(left_out.span, "a condition leaves it out"),
                    None => {
                        let kept = all.by_ref().filter(|at| !parent.excluded.contains(at.span));
                        let help = did_you_mean(name, kept.map(|at| self.text(at.symbol)));
                        error.with_optional_help(help)
                    }
                }
            }
        };
        Some(Box::new(error))
    }
}
