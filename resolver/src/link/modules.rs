//! The modules of one variant: finding their files, and what the conditions leave in them.

use la_arena::Idx;
use rustc_hash::FxHashMap;
use smalt_lang::ast::{DeclarationKind, Directive, Ident};
use smalt_lang::wesl::{Excluded, Import};
use smalt_lang::{Diagnostic, FileId, Span, Symbol};

use super::ModulePath;
use super::linker::Linker;
use super::loader::without_dot;
use crate::wording::did_you_mean;

pub(super) type ModuleId = Idx<Module>;

/// A file, or a folder that has no file of its own.
pub(super) struct Module {
    pub path: ModulePath,
    pub file: Option<FileId>,
    pub excluded: Excluded,
    /// The position in the file of each declaration that is kept, by name. A name that has more
    /// than one is an error, which the resolver reports.
    pub items: FxHashMap<Symbol, Vec<usize>>,
    pub assertions: Vec<usize>,
    pub imports: FxHashMap<Symbol, Vec<Import>>,
    pub directives: Vec<Directive>,
    /// Whether the shader has anything from it.
    pub is_used: bool,
}

impl Linker<'_> {
    /// The module at `path`, which is empty if it has no file. `span` is what asks for it.
    pub fn module_at(&mut self, path: ModulePath, span: Span) -> ModuleId {
        if let Some(&known) = self.module_ids.get(without_dot(&path.stem())) {
            return known;
        }
        let mut file = None;
        for candidate in path.candidates() {
            match self.library.load(&candidate, self.syntax, self.loader) {
                Ok(None) => continue,
                Ok(found) => file = found,
                Err(error) => {
                    self.report(Diagnostic::error(
                        span,
                        format!("cannot read `{candidate}`: {error}"),
                    ));
                }
            }
            break;
        }
        self.add_module(path, file)
    }

    pub fn add_module(&mut self, path: ModulePath, file: Option<FileId>) -> ModuleId {
        let stem = without_dot(&path.stem()).to_owned();
        let mut module = Module {
            path,
            file,
            excluded: Excluded::default(),
            items: FxHashMap::default(),
            assertions: Vec::new(),
            imports: FxHashMap::default(),
            directives: Vec::new(),
            is_used: false,
        };
        if let Some(file) = file {
            module.excluded = self.evaluate_conditions(file);
            self.fill(&mut module, file);
        }
        let id = self.modules.alloc(module);
        self.module_ids.insert(stem, id);
        id
    }

    fn evaluate_conditions(&mut self, file: FileId) -> Excluded {
        let files = &self.library.files;
        let mut undefined = Vec::new();
        let excluded = Excluded::new(&files[file].additions.guards, |name| {
            let value = self.variant.condition(&files.ast().names[name.symbol]);
            if value.is_none() && self.undefined.insert(name.symbol) {
                undefined.push(name);
            }
            value.unwrap_or(false)
        });
        undefined.into_iter().for_each(|name| self.undefined_condition(name));
        excluded
    }

    fn undefined_condition(&mut self, name: Ident) {
        if self.is_quiet() {
            return;
        }
        let text = self.text(name.symbol);
        let known = self.variant.conditions.keys().map(String::as_str);
        let help = did_you_mean(text, known).unwrap_or_else(|| {
            format!(
                "pass `--define {text}` or `--define {text}=false`, or set the option \
                 `undefined_conditions` to `false`"
            )
        });
        let message = format!("the condition `{text}` is not defined");
        self.report(Diagnostic::error(name.span, message).with_help(help));
    }

    fn fill(&mut self, module: &mut Module, file: FileId) {
        let files = &self.library.files;
        let (ast, excluded) = (files.ast(), &module.excluded);
        for (position, declaration) in files.declarations(file).iter().enumerate() {
            match (ast.name_of(declaration), declaration.kind) {
                (Some(name), _) if !excluded.contains(name.span) => {
                    module.items.entry(name.symbol).or_default().push(position);
                }
                (_, DeclarationKind::Assert(id)) if !excluded.contains(ast[id].span) => {
                    module.assertions.push(position);
                }
                _ => {}
            }
        }
        for import in &files[file].additions.imports {
            if !excluded.contains(import.name.span) {
                module.imports.entry(import.name.symbol).or_default().push(import.clone());
            }
        }
        let is_kept = |directive: &&Directive| {
            let (Directive::Enable(words)
            | Directive::Requires(words)
            | Directive::Diagnostic(words)) = **directive;
            !excluded.contains(ast[ast[words][0]].span)
        };
        module.directives.extend(files.directives(file).iter().filter(is_kept));

        let damage = &files[file].damage;
        let unread = damage.unread.iter().map(|&name| self.ast.names.intern(&ast.names[name]));
        self.damage.unread.extend(unread);
        if !self.is_probing {
            self.damage.errors.extend_from_slice(&damage.errors);
        }
    }
}
