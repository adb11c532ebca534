//! Copying what a shader uses, and binding each name in the copies to its declaration.

use std::collections::VecDeque;

use indexmap::IndexMap;
use la_arena::Arena;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smalt_lang::ast::{self, Ast, Directive, ExprKind};
use smalt_lang::wesl::{SEPARATOR, Selection};
use smalt_lang::{Damage, Diagnostic, FileId, Span, Symbol, Syntax, limits, sort, token_spans};

use super::lookup::{Failure, Target};
use super::modules::{Module, ModuleId};
use super::{Library, Linked, Loader, ModulePath, Variant};

/// Symbols are those of the library's tree, unless they are said to be the shader's.
pub(super) struct Linker<'a> {
    pub library: &'a mut Library,
    pub syntax: Syntax,
    pub variant: Variant<'a>,
    pub loader: &'a dyn Loader,
    pub modules: Arena<Module>,
    pub module_ids: FxHashMap<String, ModuleId>,
    /// The conditions that have been reported as not defined.
    pub undefined: FxHashSet<Symbol>,
    /// Set while following imports that nothing uses, whose errors do not count.
    pub is_probing: bool,
    /// The shader's tree.
    pub ast: Ast,
    pub damage: Damage,
    /// The shader's symbol for each declaration that it uses, in order of first use.
    pub items: IndexMap<(ModuleId, Symbol), Symbol, FxBuildHasher>,
    pub constants: FxHashMap<String, Symbol>,
    /// For each name or path in a module, as the shader's symbol, the one that it is bound to.
    pub bound: FxHashMap<(ModuleId, Symbol), Symbol>,
    /// The declarations that are still to be copied, by their position in their file.
    pending: VecDeque<(ModuleId, usize)>,
    spellings: FxHashMap<u32, Span>,
}

impl<'a> Linker<'a> {
    pub fn new(
        library: &'a mut Library,
        syntax: Syntax,
        variant: Variant<'a>,
        loader: &'a dyn Loader,
    ) -> Self {
        Linker {
            library,
            syntax,
            variant,
            loader,
            modules: Arena::new(),
            module_ids: FxHashMap::default(),
            undefined: FxHashSet::default(),
            is_probing: false,
            ast: Ast::default(),
            damage: Damage::default(),
            items: IndexMap::default(),
            constants: FxHashMap::default(),
            bound: FxHashMap::default(),
            pending: VecDeque::new(),
            spellings: FxHashMap::default(),
        }
    }

    pub fn link(mut self, file: FileId, probes_imports: bool) -> Linked {
        let root = self.add_root(file);
        while let Some((module, position)) = self.pending.pop_front() {
            for name in self.copy(module, position, module == root) {
                self.bind(module, name);
            }
        }
        let output_names = self.output_names(root);
        let used_files = self.modules.values().filter_map(|module| module.file);
        let paths = used_files.map(|file| self.library.files[file].path.clone()).collect();
        let imports = if probes_imports { self.probe_imports(root) } else { Vec::new() };
        let opened = self.modules.values().filter_map(|module| module.file);
        let mut starts: Vec<_> = opened.map(|file| self.library.files[file].span.start).collect();
        sort::ascending(&mut starts);
        self.damage.errors.truncate(limits::MESSAGES + 1);
        Linked {
            text: self.library.files.text().to_owned(),
            map: self.library.files.map().of_files(&starts),
            excluded: std::mem::take(&mut self.modules[root].excluded),
            ast: self.ast,
            damage: self.damage,
            spellings: self.spellings,
            paths,
            output_names,
            imports,
        }
    }

    /// Adds the root module, all of which is used.
    fn add_root(&mut self, file: FileId) -> ModuleId {
        let path = self.loader.locate(&self.library.files[file].path).unwrap_or_else(|error| {
            self.report(Diagnostic::error(Span::NONE, error.to_string()));
            ModulePath { root: String::new(), segments: Vec::new() }
        });
        let root = self.add_module(path, Some(file));
        self.start_using(root, true);
        let mut items: Vec<_> = self.modules[root].items.iter().collect();
        sort::by_key(&mut items, |(_, positions)| positions[0]);
        for (&name, positions) in items {
            self.pending.extend(positions.iter().map(|&position| (root, position)));
            self.items.insert((root, name), name);
        }
        sort::ascending(self.pending.make_contiguous());
        for ((_, name), symbol) in &mut self.items {
            *symbol = self.ast.names.add_distinct(&self.library.files.ast().names[*name]);
        }
        root
    }

    /// Brings in what comes with any use of a module: its assertions and extensions.
    fn start_using(&mut self, id: ModuleId, is_root: bool) {
        if std::mem::replace(&mut self.modules[id].is_used, true) {
            return;
        }
        let (module, from) = (&self.modules[id], self.library.files.ast());
        self.pending.extend(module.assertions.iter().map(|&position| (id, position)));
        let errors = &mut self.damage.errors;
        let mut selection = Selection::new(from, &module.excluded, &mut self.ast, errors);
        for &directive in &module.directives {
            if is_root || !matches!(directive, Directive::Diagnostic(_)) {
                selection.directive(directive);
            }
        }
    }

    /// Copies a declaration, and gives the names in it that are still to be bound.
    fn copy(&mut self, id: ModuleId, position: usize, is_root: bool) -> Vec<ast::ExprId> {
        let (module, files) = (&self.modules[id], &self.library.files);
        let Some(file) = module.file else { return Vec::new() };
        let declaration = &files.declarations(file)[position];
        let symbol = files.ast().name_of(declaration).map(|name| self.items[&(id, name.symbol)]);
        // The filters of an imported module hold for its own functions alone.
        let filters = module.directives.iter().filter_map(|directive| match *directive {
            Directive::Diagnostic(words) if !is_root => Some(words),
            _ => None,
        });
        Selection::new(files.ast(), &module.excluded, &mut self.ast, &mut self.damage.errors)
            .declaration(declaration, symbol, &filters.collect::<Vec<_>>())
    }

    fn bind(&mut self, module: ModuleId, id: ast::ExprId) {
        let ast::Expr { kind: ExprKind::Name { name, template }, span } = self.ast[id] else {
            return;
        };
        let bound = self.bound.get(&(module, name)).copied().unwrap_or_else(|| {
            let bound = self.symbol_for(module, name, span);
            self.bound.insert((module, name), bound);
            bound
        });
        self.ast.exprs[id].kind = ExprKind::Name { name: bound, template };

        let written = &self.ast.names[name];
        if written != &self.ast.names[bound] || written.contains(SEPARATOR) {
            let last = 2 * written.matches(SEPARATOR).count();
            let token = token_spans(&self.library.files.text()[span.range()]).nth(last);
            let within = |token: Span| Span::new(span.start + token.start, span.start + token.end);
            self.spellings.insert(span.start, token.map_or(span, within));
        }
    }

    /// The shader's symbol for what `name`, which is the shader's too, means in `module`.
    fn symbol_for(&mut self, module: ModuleId, name: Symbol, span: Span) -> Symbol {
        let text = self.ast.names[name].to_owned();
        let found = match self.look_up(module, &text, span) {
            Ok(Some(Target::Item(owner, item))) => Ok(self.use_item(owner, item)),
            Ok(Some(Target::Constant(constant))) => self.use_constant(constant, span),
            Ok(None | Some(Target::Module(..))) => Ok(name),
            Err(failure) => Err(failure),
        };
        found.unwrap_or_else(|failure| {
            if let Some(error) = failure {
                self.report(*error);
            }
            // A broken constant keeps the resolver quiet about each use.
            let symbol = self.ast.names.add_distinct(&text);
            self.ast.declare_constant(symbol, ExprKind::Broken);
            symbol
        })
    }

    fn use_item(&mut self, module: ModuleId, name: Symbol) -> Symbol {
        if let Some(&symbol) = self.items.get(&(module, name)) {
            return symbol;
        }
        self.start_using(module, false);
        let symbol = self.ast.names.add_distinct(&self.library.files.ast().names[name]);
        self.items.insert((module, name), symbol);
        let positions = &self.modules[module].items[&name];
        self.pending.extend(positions.iter().map(|&position| (module, position)));
        symbol
    }

    fn use_constant(&mut self, name: String, span: Span) -> Result<Symbol, Failure> {
        if let Some(&symbol) = self.constants.get(&name) {
            return Ok(symbol);
        }
        let not_finite = || Diagnostic::error(span, format!("the constant `{name}` is not finite"));
        let value =
            self.variant.constants[&name].literal().ok_or_else(|| Box::new(not_finite()))?;
        let symbol = self.ast.names.add_distinct(&name);
        self.ast.declare_constant(symbol, value);
        self.constants.insert(name, symbol);
        Ok(symbol)
    }

    /// Where each of the root's imports leads, for those that lead anywhere.
    fn probe_imports(&mut self, root: ModuleId) -> Vec<(Span, Span)> {
        self.is_probing = true;
        let mut imports: Vec<_> = self.modules[root].imports.values().flatten().cloned().collect();
        sort::by_key(&mut imports, |import| import.name.span);
        let mut found = Vec::new();
        for import in imports {
            let definition = match self.follow(root, &self.segments(&import)) {
                Ok(Target::Item(module, name)) => self.declared_at(&self.modules[module], name),
                Ok(Target::Module(module, _)) => self.modules[module].file.map(|file| {
                    let start = self.library.files[file].span.start;
                    Span::new(start, start)
                }),
                Ok(Target::Constant(_)) | Err(_) => None,
            };
            let last = import.path[import.path.len() - 1].span;
            let alias = Some(import.name.span).filter(|&alias| alias != last);
            for span in [last].into_iter().chain(alias) {
                found.extend(definition.map(|definition| (span, definition)));
            }
        }
        found
    }

    /// Where `module` declares `name`.
    pub fn declared_at(&self, module: &Module, name: Symbol) -> Option<Span> {
        let files = &self.library.files;
        let declaration = &files.declarations(module.file?)[module.items.get(&name)?[0]];
        Some(files.ast().name_of(declaration)?.span)
    }

    pub fn text(&self, symbol: Symbol) -> &str {
        &self.library.files.ast().names[symbol]
    }

    /// Whether an error would be dropped.
    pub fn is_quiet(&self) -> bool {
        self.is_probing || self.damage.errors.len() > limits::MESSAGES
    }

    pub fn report(&mut self, error: Diagnostic) {
        let is_known = || self.damage.errors.iter().any(|known| known.span == error.span);
        if !self.is_quiet() && !is_known() {
            self.damage.errors.push(error);
        }
    }
}
