//! The printer's state, and declarations at module scope.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use smalt_lang::Locator;
use smalt_lang::limits::NAME_BYTES;
use smalt_transforms::Result;
use smalt_transforms::kit::CallEffects;
use smalt_transforms::sem::{
    ConstId, Function, FunctionId, GlobalId, LocalId, Module, Span, Stmt, Symbol, TypeId, index_of,
};

use super::Dialect;
use super::helpers::HelperKey;
use crate::Request;
use crate::names::Namer;
use crate::requirements::Renamed;
use crate::text::Text;

/// Prints one lowered module.
///
/// Types, constants and helper functions are declared in the preamble when they are first used, so
/// each comes after what it needs. The variables that the functions name come next, and then the
/// functions.
pub(crate) struct Printer<'m, D> {
    pub module: &'m Module,
    pub dialect: D,
    pub namer: Namer,
    pub out: Text,
    preamble: Text,
    variables: Text,
    /// The name of each type that has one, by [`TypeId::index`].
    pub type_names: Vec<Option<Symbol>>,
    pub(super) is_declared: Vec<bool>,
    pub(super) has_printed_functions: bool,
    /// For each struct whose members have names, where those start in `member_names`.
    pub(super) first_member: Vec<Option<u32>>,
    pub(super) member_names: Vec<Symbol>,
    pub(super) constant_names: FxHashMap<(ConstId, Option<Symbol>), Symbol>,
    pub(super) helper_names: FxHashMap<HelperKey, Symbol>,
    pub global_names: Vec<Option<Symbol>>,
    is_global_used: Vec<bool>,
    pub function_names: Vec<Option<Symbol>>,
    pub local_names: Vec<Option<Symbol>>,
    /// How many loops and statements that jump have been written.
    pub(super) jumps: usize,
    /// Worked out for the first pointer parameter.
    calls: OnceCell<CallEffects>,
    /// The source's files and lines, for `#line`.
    debug_info: Option<Locator<'m>>,
}

impl<'m, D: Dialect<'m>> Printer<'m, D> {
    pub fn new(module: &'m Module, request: &Request<'m>, dialect: D) -> Self {
        let nodes: usize = module.functions.values().map(|function| function.exprs.bound()).sum();
        let source = request.source;
        Printer {
            module,
            namer: Namer::new(&module.names, dialect.classifier()),
            dialect,
            out: Text::with_capacity(1024 + 10 * nodes),
            preamble: Text::with_capacity(2048),
            variables: Text::with_capacity(64 * module.globals.bound()),
            type_names: vec![None; module.types.bound()],
            is_declared: vec![false; module.types.bound()],
            has_printed_functions: false,
            first_member: vec![None; module.types.bound()],
            member_names: Vec::with_capacity(64),
            constant_names: FxHashMap::default(),
            helper_names: FxHashMap::default(),
            global_names: vec![None; module.globals.bound()],
            is_global_used: vec![false; module.globals.bound()],
            function_names: vec![None; module.functions.bound()],
            local_names: Vec::new(),
            jumps: 0,
            calls: OnceCell::new(),
            debug_info: (request.options.debug_info)
                .then(|| Locator::new(source.name, source.text, source.map)),
        }
    }

    /// Prints the entry points, and what they use.
    pub fn print(&mut self) {
        let module = self.module;
        let functions = module.functions_reached(module.entry_points().map(|(id, _)| id));
        self.name_declarations(&functions);
        functions.iter().for_each(|&id| self.function_declaration(id));
        self.has_printed_functions = true;

        // Only now is it known which variables the transforms have left in use.
        std::mem::swap(&mut self.out, &mut self.variables);
        for (id, _) in module.globals.iter() {
            if self.is_used(id) {
                D::global_declaration(self, id);
            }
        }
        std::mem::swap(&mut self.out, &mut self.variables);
    }

    /// All that has been printed, after `header`.
    pub fn text(&self, header: &Text) -> Result<String> {
        Text::join(&[header, &self.preamble, &self.variables, &self.out])
    }

    /// Hosts know entry points by name, so those choose first. A user's struct is next, since a
    /// debugger shows its name at every use.
    fn name_declarations(&mut self, functions: &[FunctionId]) {
        let module = self.module;
        for (id, function) in module.entry_points() {
            self.function_names[index_of(id)] = Some(self.namer.global(function.name));
        }
        for (ty, definition) in module.types.structs() {
            if definition.span != Span::NONE {
                self.type_names[ty.index()] = Some(self.namer.global(definition.name));
            }
        }
        for (id, _) in module.globals.iter() {
            let hint = D::global_hint(self, id);
            self.global_names[index_of(id)] = Some(self.namer.global(hint));
        }
        for &id in functions {
            let name = module.functions[id].name;
            self.function_names[index_of(id)].get_or_insert_with(|| self.namer.global(name));
        }
    }

    /// Each entry point's name in the output.
    pub fn entry_point_names(&self) -> Vec<(FunctionId, String)> {
        let name_of = |id| self.text_of(self.function_names[index_of(id)]).to_owned();
        self.module.entry_points().map(|(id, _)| (id, name_of(id))).collect()
    }

    /// The entry points and resources that could not keep their names.
    pub fn renamed(&self) -> Vec<Renamed> {
        let module = self.module;
        let entry_points = module
            .entry_points()
            .map(|(id, function)| (function.name, self.function_names[index_of(id)]));
        let resources = (module.globals.iter())
            .filter(|&(id, global)| {
                global.binding.is_some() && global.span != Span::NONE && self.is_used(id)
            })
            .map(|(id, global)| (global.name, self.global_names[index_of(id)]));
        let changed = entry_points.chain(resources).filter(|&(own, given)| given != Some(own));
        let describe = |(own, given)| {
            let from: &str = &module.names[own];
            let from = from[..from.floor_char_boundary(NAME_BYTES)].to_owned();
            Renamed { from, to: self.text_of(given).to_owned() }
        };
        changed.map(describe).collect()
    }

    /// Whether a function has named the variable.
    pub fn is_used(&self, id: GlobalId) -> bool {
        self.is_global_used[index_of(id)]
    }

    /// The text of a name. A declaration has one before anything refers to it.
    pub fn text_of(&self, name: Option<Symbol>) -> &str {
        &self.namer[name.expect("the declaration comes before its use")]
    }

    /// Writes a name.
    #[inline]
    pub fn name(&mut self, name: impl Into<Option<Symbol>>) {
        self.write_name(name.into());
    }

    #[inline(never)]
    fn write_name(&mut self, name: Option<Symbol>) {
        let name = name.expect("the declaration comes before its use");
        let (length, text) = self.namer.names().length_and_text(name);
        self.out.push_start(length, text);
    }

    /// Writes the name of a module-scope variable, which then gets a declaration.
    #[inline]
    pub fn global(&mut self, id: GlobalId) {
        self.is_global_used[index_of(id)] = true;
        self.name(self.global_names[index_of(id)]);
    }

    /// Writes a type as a constructor or a cast spells it.
    pub fn ty(&mut self, ty: TypeId) {
        D::ty(self, ty);
    }

    /// Writes a type and a name.
    pub fn declarator(&mut self, ty: TypeId, name: Symbol) {
        D::declarator(self, ty, name);
    }

    /// Names a local, and writes its type and that name.
    pub fn declare_local(&mut self, function: &Function, local: LocalId) {
        let name = self.namer.local(function.locals[local].name);
        self.local_names[index_of(local)] = Some(name);
        D::local_declarator(self, function, local, name);
    }

    /// Writes what follows a function's result type and opens its body, in a language that copies
    /// a pointer's memory in and out.
    pub fn signature_with_inout(&mut self, id: FunctionId) {
        let function = &self.module.functions[id];
        self.out.push(" ");
        self.name(self.function_names[index_of(id)]);
        self.out.push("(");
        for (position, param) in function.params.iter().enumerate() {
            self.out.separate(position);
            // `inout` copies back, which would undo a write by another name. WGSL forbids another
            // name for what a function writes through a pointer, but not for what it only passes.
            let calls = || self.calls.get_or_init(|| CallEffects::new(self.module));
            if function.locals[param.local].ty.is_pointer() && calls().writes_through(id, position)
            {
                self.out.push("inout ");
            }
            self.declare_local(function, param.local);
        }
        self.out.push(") ");
        self.out.open();
    }

    /// Adds what `write` prints to the preamble, after whatever that itself adds.
    pub fn declare(&mut self, write: impl FnOnce(&mut Self)) {
        let start = self.out.interrupt();
        write(self);
        self.preamble.paragraph();
        self.out.move_since(start, &mut self.preamble);
    }

    /// Starts the line of something that is at `span` in the source.
    #[inline]
    pub fn line_at(&mut self, span: Span) {
        if let Some(locator) = &self.debug_info
            && span != Span::NONE
        {
            write!(self.out, "\n#line {}", locator.line(span.start));
            if D::LINE_NAMES_FILE {
                write!(self.out, " {}", quoted(locator.path(span.start)));
            }
        }
        self.out.line();
    }

    fn function_declaration(&mut self, id: FunctionId) {
        let function = &self.module.functions[id];
        self.local_names.clear();
        self.local_names.resize(function.locals.len(), None);
        self.out.end_line();
        self.line_at(function.span);
        let scope = self.namer.enter();
        match function.entry_point {
            Some(entry_point) => D::entry_point_start(self, id, entry_point),
            None => D::function_start(self, id),
        }
        self.statements(function, function.body);
        let last = function.stmts.last(function.body).map(|last| function.stmts[last]);
        if function.result != TypeId::VOID && !matches!(last, Some(Stmt::Return(_))) {
            // Nothing reaches the end, but compilers do not always see that (crbug.com/378517038).
            self.out.line();
            D::last_return(self, function);
            self.out.push(";");
        }
        self.out.close();
        self.namer.leave(scope);
    }
}

/// A string literal that no name can break out of.
fn quoted(name: &str) -> String {
    let mut text = String::from('"');
    for character in name.chars() {
        match character {
            '"' | '\\' | '?' => text.extend(['\\', character]),
            '\u{2028}' | '\u{2029}' => text.push(' '),
            _ if character.is_control() => text.push(' '),
            _ => text.push(character),
        }
    }
    text + "\""
}
