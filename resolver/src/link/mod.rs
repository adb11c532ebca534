//! Linking WESL: one tree for a shader, made from what it uses of a project's files.
//!
//! Each file is parsed once, with all of its branches. To link, the root's declarations are copied
//! without what the conditions leave out, and so is each declaration that a copy names. An import
//! is followed only when something uses it. Every module-scope declaration gets a symbol of its
//! own, so the resolver sees one flat shader in which no two modules' names can meet.

mod linker;
mod loader;
mod lookup;
mod modules;
mod naming;
mod variant;

use std::io;

use linker::Linker;
pub use loader::{Loader, ModulePath, Sources};
use rustc_hash::FxHashMap;
use smalt_lang::ast::Ast;
use smalt_lang::wesl::Excluded;
use smalt_lang::{Damage, Diagnostic, FileId, Files, SourceMap, Span, Symbol, Syntax, sort};
pub use variant::{Constant, UndefinedConditions, Variant};

use crate::resolve::Input;
use crate::{Inspection, Mention, ResolveOptions, Resolved, analyse, inspect_input, walk};

/// The files of a project, each read and parsed when a shader first needs it.
#[derive(Debug, Default)]
pub struct Library {
    files: Files,
    /// What was found at each path that has been tried.
    found: FxHashMap<(String, Syntax), Option<FileId>>,
    /// The text that each root was last given with.
    roots: FxHashMap<(String, Syntax), (String, FileId)>,
}

impl Library {
    /// Links the shader whose root module is `text`, which is the file at `path`. If `syntax` is
    /// not WESL, the shader is that file alone.
    pub fn link(
        &mut self,
        (path, text): (&str, &str),
        syntax: Syntax,
        variant: Variant<'_>,
        loader: &dyn Loader,
    ) -> Linked {
        let root = self.add_root(path, text, syntax);
        Linker::new(self, syntax, variant, loader).link(root, false)
    }

    /// As [`link`](Self::link), for an editor: it also follows the root's unused imports, so that
    /// [`Linked::inspect`] can tell where each leads.
    pub fn link_for_editor(
        &mut self,
        (path, text): (&str, &str),
        syntax: Syntax,
        variant: Variant<'_>,
        loader: &dyn Loader,
    ) -> Linked {
        let root = self.add_root(path, text, syntax);
        Linker::new(self, syntax, variant, loader).link(root, true)
    }

    /// The files that have been parsed. They tell the file of each span of a [`Linked`].
    pub fn files(&self) -> &Files {
        &self.files
    }

    fn add_root(&mut self, path: &str, text: &str, syntax: Syntax) -> FileId {
        let key = (path.to_owned(), syntax);
        let has_text = |&id: &FileId| &self.files.text()[self.files[id].span.range()] == text;
        let as_root = self.roots.get(&key).filter(|(known, _)| known == text).map(|&(_, id)| id);
        if let Some(id) = as_root.or(self.found.get(&key).copied().flatten().filter(has_text)) {
            return id;
        }
        let id = self.files.add_with(path, text, syntax);
        self.found.insert(key.clone(), Some(id));
        self.roots.insert(key, (text.to_owned(), id));
        id
    }

    fn load(
        &mut self,
        path: &str,
        syntax: Syntax,
        loader: &dyn Loader,
    ) -> io::Result<Option<FileId>> {
        let key = (path.to_owned(), syntax);
        if let Some(&known) = self.found.get(&key) {
            return Ok(known);
        }
        let id = loader.read(path)?.map(|text| self.files.add_with(path, &text, syntax));
        self.found.insert(key, id);
        Ok(id)
    }
}

/// One variant of a shader, linked but not yet checked. It needs nothing more of its [`Library`].
#[derive(Debug)]
pub struct Linked {
    text: String,
    map: SourceMap,
    ast: Ast,
    damage: Damage,
    paths: Vec<String>,
    excluded: Excluded,
    /// The name that the module gives each module-scope declaration.
    pub(crate) output_names: FxHashMap<Symbol, String>,
    /// For each path or alias, by the offset that it starts at, the place of its last segment.
    pub(crate) spellings: FxHashMap<u32, Span>,
    /// Each name in an import of the root, with the declaration that it leads to.
    imports: Vec<(Span, Span)>,
}

impl Linked {
    /// Checks the shader. Its spans count bytes of [`text`](Self::text).
    ///
    /// # Errors
    ///
    /// As for [`resolve`](crate::resolve), with those of linking among them.
    pub fn resolve(&self, options: &ResolveOptions) -> Result<Resolved, Vec<Diagnostic>> {
        analyse(walk(self.input(), options, None), options).into_result()
    }

    /// As [`inspect`](crate::inspect). A definition may be in another file. That of a whole module
    /// is the empty span at the start of its file.
    pub fn inspect(&self, options: &ResolveOptions) -> Inspection {
        let mut inspection = inspect_input(self.input(), options);
        let imported = self.imports.iter().map(|&(span, definition)| {
            let declared = inspection.mention_at(definition.start);
            let declared = declared.filter(|found| found.span == definition);
            let (ty, value) = declared.map_or((None, None), |found| (found.ty, found.value));
            Mention { span, definition: Some(definition), ty, value }
        });
        let imported: Vec<_> = imported.collect();
        inspection.mentions.extend(imported);
        sort::by_key(&mut inspection.mentions, |mention| mention.span);
        inspection
    }

    /// The text of the library's files, end to end.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Which file and line each part of [`text`](Self::text) comes from.
    pub fn map(&self) -> &SourceMap {
        &self.map
    }

    /// The declarations that the shader uses, from all of its files.
    pub fn ast(&self) -> &Ast {
        &self.ast
    }

    /// The errors of syntax and of linking.
    pub fn errors(&self) -> &[Diagnostic] {
        &self.damage.errors
    }

    /// The files that linking looked into, with the root first.
    pub fn paths(&self) -> &[String] {
        &self.paths
    }

    /// The parts of the root that the conditions leave out.
    pub fn excluded(&self) -> &[Span] {
        self.excluded.spans()
    }

    fn input(&self) -> Input<'_> {
        Input { linked: Some(self), ..Input::whole(&self.text, &self.ast, &self.damage) }
    }
}
