//! The printer's state, and declarations at module scope.

use std::fmt::Debug;

use rustc_hash::FxHashMap;
use smalt_lang::{Diagnostic, Severity};
use smalt_resolver::Dialect;
use smalt_resolver::sem::{
    Access, AddressSpace, Builtin, BuiltinValue, ConstId, Count, EntryPoint, Extension, Function,
    FunctionId, GlobalId, Io, LocalId, Module, OverrideId, Stage, Symbol, TypeId, index_of,
};
use smalt_transforms::Result;

use super::for_wgpu::takes_directive;
use super::words::classifier;
use crate::names::Namer;
use crate::text::Text;

/// Prints one module. Types and constants are declared when they are first used, in sections of
/// their own, so that those which nothing uses are left out.
pub(super) struct Printer<'m> {
    pub module: &'m Module,
    pub namer: Namer,
    pub out: Text,
    pub type_section: Text,
    pub constant_section: Text,
    pub alias_section: Text,
    /// The name of each struct and alias, by [`TypeId::index`].
    pub type_names: Vec<Option<Symbol>>,
    /// For each struct that has been declared, where its members start in `member_names`.
    pub first_member: FxHashMap<TypeId, usize>,
    pub member_names: Vec<Symbol>,
    pub constant_names: FxHashMap<(ConstId, Option<Symbol>), Symbol>,
    pub aliases: usize,
    pub large_constants: usize,
    pub global_names: Vec<Option<Symbol>>,
    pub function_names: Vec<Option<Symbol>>,
    /// The names of the locals that the current function has declared so far.
    pub local_names: Vec<Option<Symbol>>,
    /// The name of an entry point or override, if it is also that of something else.
    pub hidden_word: Option<Symbol>,
    /// Whether to leave out what the context implies, for the minifier.
    pub is_terse: bool,
    /// Whether to leave out the directives and hints that naga does not know.
    pub is_for_wgpu: bool,
    /// Why the module cannot be printed.
    refusal: Option<Diagnostic>,
    has_literal_sampler: bool,
    has_point_coord: bool,
}

impl<'m> Printer<'m> {
    pub fn new(module: &'m Module) -> Self {
        let nodes: usize = module.functions.values().map(|function| function.exprs.bound()).sum();
        let mut printer = Printer {
            module,
            namer: Namer::new(&module.names, classifier(module)),
            out: Text::with_capacity(256 + 8 * nodes),
            type_section: Text::default(),
            constant_section: Text::default(),
            alias_section: Text::default(),
            type_names: vec![None; module.types.bound()],
            first_member: FxHashMap::default(),
            member_names: Vec::new(),
            constant_names: FxHashMap::default(),
            aliases: 0,
            large_constants: 0,
            global_names: vec![None; module.globals.bound()],
            function_names: vec![None; module.functions.bound()],
            local_names: Vec::new(),
            hidden_word: None,
            is_terse: false,
            is_for_wgpu: false,
            refusal: None,
            has_literal_sampler: false,
            has_point_coord: false,
        };
        printer.name_declarations();
        printer
    }

    fn name_declarations(&mut self) {
        let module = self.module;
        for &builtin in Builtin::ALL {
            if let Some(name) = module.names.get(builtin.name())
                && module.functions.values().any(|function| function.may_call(builtin))
            {
                self.namer.reserve(name);
            }
        }
        // The host knows entry points and overrides by name, so they keep theirs.
        let entry_points = module.entry_points().map(|(_, function)| function.name);
        for name in
            entry_points.chain(module.overrides.values().filter_map(|declared| declared.name))
        {
            if !self.namer.is_available(name) {
                self.hidden_word = Some(name);
            }
            self.namer.reserve(name);
        }
        for (id, global) in module.globals.iter() {
            self.global_names[index_of(id)] = Some(self.namer.global(global.name));
        }
        for (id, function) in module.functions.iter() {
            let name = match function.entry_point {
                Some(_) => function.name,
                None => self.namer.global(function.name),
            };
            self.function_names[index_of(id)] = Some(name);
        }
        for (ty, definition) in module.types.structs() {
            self.type_names[ty.index()] = Some(match definition.predeclared {
                Some(_) => definition.name,
                None => self.namer.global(definition.name),
            });
        }
    }

    pub fn print(&mut self) -> Result<String> {
        let module = self.module;
        let overrides = self.aside(|this| {
            module.overrides.iter().for_each(|(id, _)| this.override_declaration(id));
        });
        module.globals.iter().for_each(|(id, _)| self.global_declaration(id));
        module.functions.iter().for_each(|(id, _)| self.function_declaration(id));
        if let Some(refusal) = self.refusal.take() {
            return Err(refusal);
        }
        // Overrides come after the constants that they use, so resolving the text keeps this order.
        Text::join(&[
            &self.directives(),
            &self.type_section,
            &self.constant_section,
            &overrides,
            &self.alias_section,
            &self.out,
        ])
    }

    /// Fails the output, for what WGSL cannot say or this writer does not know.
    #[cold]
    pub fn refuse(&mut self, node: impl Debug) {
        self.refusal = Some(Diagnostic::internal(format!("the WGSL writer cannot print {node:?}")));
    }

    /// Writes a name. A declaration has one before anything refers to it.
    pub fn name(&mut self, name: Option<Symbol>) {
        self.out.push(name.map_or("<undeclared>", |name| &self.namer[name]));
    }

    /// Names a local, and writes that name.
    pub fn declare_local(&mut self, function: &Function, local: LocalId) {
        let name = Some(self.namer.local(function.locals[local].name));
        self.local_names[index_of(local)] = name;
        self.name(name);
    }

    /// What `write` prints, kept apart from the text that is being written.
    pub fn aside(&mut self, write: impl FnOnce(&mut Self)) -> Text {
        let interrupted = std::mem::take(&mut self.out);
        write(self);
        std::mem::replace(&mut self.out, interrupted)
    }

    fn directives(&self) -> Text {
        let mut text = Text::default();
        for extension in self.module.extensions.iter() {
            // Once transforms have removed our own extensions, the output is standard WGSL.
            let is_needed = match extension {
                Extension::SmaltLiteralSamplers => self.has_literal_sampler,
                Extension::SmaltPointCoord => self.has_point_coord,
                Extension::Subgroups if self.module.dialect == Dialect::Wgpu => false,
                _ => !self.is_for_wgpu || takes_directive(extension),
            };
            if is_needed {
                let directive = if extension.needs_enable() { "enable" } else { "requires" };
                writeln!(text, "{directive} {extension};");
            }
        }
        text
    }

    fn override_declaration(&mut self, id: OverrideId) {
        let declaration = self.module.overrides[id];
        if declaration.name.is_none() {
            return;
        }
        if let Some(id) = declaration.id {
            write!(self.out, "@id({id}) ");
        }
        self.out.push("override ");
        self.name(declaration.name);
        self.out.push(": ");
        self.ty(declaration.ty);
        if let Some(initializer) = declaration.initializer {
            self.out.push(" = ");
            self.expr(&self.module.exprs, initializer);
        }
        self.out.push(";\n");
    }

    fn global_declaration(&mut self, id: GlobalId) {
        let global = self.module.globals[id];
        self.out.push(if global.is_coherent { "@coherent " } else { "" });
        self.out.push(if global.is_volatile { "@volatile " } else { "" });
        if let Some(point) = global.binding {
            self.number_attribute("group", point.group);
            self.number_attribute("binding", point.binding);
        } else if let Some(state) = global.sampler_state {
            self.has_literal_sampler = true;
            let (coordinates, address, filter) = (state.coordinates, state.address, state.filter);
            write!(self.out, "@sampler_state({coordinates}, {address}, {filter}) ");
        }
        match (global.space, global.access) {
            (AddressSpace::Handle, _) => self.out.push("var "),
            (AddressSpace::Storage, Access::ReadWrite) => {
                self.out.push("var<storage, read_write> ");
            }
            (space, _) => write!(self.out, "var<{space}> "),
        }
        self.name(self.global_names[index_of(id)]);
        self.type_or_initializer(global.declared_type(), &self.module.exprs, global.initializer);
        self.out.push(";\n");
    }

    fn function_declaration(&mut self, id: FunctionId) {
        let function = &self.module.functions[id];
        self.local_names.clear();
        self.local_names.resize(function.locals.len(), None);
        self.out.paragraph();
        self.filter("derivative_uniformity", function.filters.derivative);
        if !self.is_for_wgpu {
            self.filter("subgroup_uniformity", function.filters.subgroup);
        }
        self.filter("chromium.subgroup_matrix_uniformity", function.filters.subgroup_matrix);
        if function.must_use {
            self.out.push("@must_use\n");
        }
        if let Some(entry_point) = function.entry_point {
            self.stage_attributes(entry_point);
        }
        self.out.push("fn ");
        self.name(self.function_names[index_of(id)]);
        self.out.push("(");
        let scope = self.namer.enter();
        for (position, param) in function.params.iter().enumerate() {
            self.out.separate(position);
            self.io_attributes(param.io);
            self.declare_local(function, param.local);
            self.out.push(": ");
            self.ty(function.locals[param.local].ty);
        }
        self.out.push(") ");
        if function.result != TypeId::VOID {
            self.out.push("-> ");
            self.io_attributes(function.result_io);
            self.ty(function.result);
            self.out.push(" ");
        }
        self.block(function, function.body);
        self.namer.leave(scope);
    }

    fn filter(&mut self, rule: &str, severity: Option<Severity>) {
        // wgpu's dialect makes a warning of both of the standard's rules.
        let is_implied = severity == Some(Severity::Warning)
            && self.module.dialect == Dialect::Wgpu
            && !rule.contains('.');
        if severity != Some(Severity::Error) && !is_implied {
            writeln!(self.out, "@diagnostic({}, {rule})", severity.map_or("off", Severity::name));
        }
    }

    fn stage_attributes(&mut self, entry_point: EntryPoint) {
        write!(self.out, "@{}", entry_point.stage);
        if entry_point.stage == Stage::Compute {
            let size = entry_point.workgroup_size;
            let last = size.iter().rposition(|&count| count != Count::Fixed(1)).unwrap_or(0);
            self.out.push(" @workgroup_size(");
            for (position, &count) in size[..=last].iter().enumerate() {
                self.out.separate(position);
                self.count(count);
            }
            self.out.push(")");
        }
        if let Some(test) = entry_point.early_depth_test {
            write!(self.out, " @early_depth_test({test})");
        }
        if let Some(count) = entry_point.subgroup_size {
            self.out.push(" @subgroup_size(");
            self.count(count);
            self.out.push(")");
        }
        self.out.push("\n");
    }

    pub fn number_attribute(&mut self, name: &str, number: u32) {
        write!(self.out, "@{name}(");
        self.unsigned(number);
        self.out.push(") ");
    }

    pub fn io_attributes(&mut self, io: Io) {
        self.has_point_coord |= io.builtin == Some(BuiltinValue::PointCoord);
        match (io.builtin, io.depth_mode.filter(|_| !self.is_for_wgpu)) {
            (Some(builtin), Some(mode)) => write!(self.out, "@builtin({builtin}, {mode}) "),
            (Some(builtin), None) => write!(self.out, "@builtin({builtin}) "),
            (None, _) => {}
        }
        if io.invariant {
            self.out.push("@invariant ");
        }
        if let Some(location) = io.location {
            self.number_attribute("location", location);
        }
        if let Some(source) = io.blend_src {
            write!(self.out, "@blend_src({source}) ");
        }
        match io.interpolation.map(|given| (given.kind, given.sampling)) {
            Some((kind, Some(sampling))) => write!(self.out, "@interpolate({kind}, {sampling}) "),
            Some((kind, None)) => write!(self.out, "@interpolate({kind}) "),
            None => {}
        }
    }
}
