//! The printer's state, and declarations at module scope.

use rustc_hash::FxHashMap;
use smalt_lang::LineIndex;
use smalt_transforms::Result;
use smalt_transforms::sem::{
    AddressSpace, BindingPoint, ConstId, Function, FunctionId, Global, GlobalId, LocalId, Module,
    Span, Stage, Stmt, Symbol, Type, TypeId, index_of,
};

use super::memory::buffer_type;
use super::words::classify;
use super::{Options, ShaderModel};
use crate::Request;
use crate::names::Namer;
use crate::text::Text;

/// Prints one module, after the transforms that [`write`](super::write) lists.
///
/// Types, constants and helper functions are declared in the preamble when they are first used, so
/// each comes after what it needs.
pub(super) struct Printer<'m> {
    pub module: &'m Module,
    pub options: &'m Options,
    pub namer: Namer,
    pub out: Text,
    pub preamble: Text,
    /// The name of each struct, and of each array that a function returns, by [`TypeId::index`].
    pub type_names: Vec<Option<Symbol>>,
    /// For each struct that has been declared, where its members start in `member_names`.
    pub first_member: Vec<Option<u32>>,
    pub member_names: Vec<Symbol>,
    /// The structs that entry points return.
    pub output_structs: FxHashMap<TypeId, Stage>,
    pub constant_names: FxHashMap<(ConstId, Option<Symbol>), Symbol>,
    /// Helper functions, by what they do and the types of their first argument and their result.
    pub helper_names: FxHashMap<(&'static str, TypeId, TypeId), Symbol>,
    global_names: Vec<Option<Symbol>>,
    is_global_used: Vec<bool>,
    pub function_names: Vec<Option<Symbol>>,
    pub local_names: Vec<Option<Symbol>>,
    /// For a storage buffer, the variable that holds its dynamic offset.
    pub buffer_offsets: &'m [(GlobalId, GlobalId)],
    /// How many loops and statements that jump have been written.
    pub jumps: usize,
    pub uses_f16: bool,
    pub uses_wave_size: bool,
    /// The source's lines and its quoted name, for `#line`.
    debug_info: Option<(LineIndex<'m>, String)>,
}

impl<'m> Printer<'m> {
    pub fn new(
        module: &'m Module,
        request: &Request<'m>,
        buffer_offsets: &'m [(GlobalId, GlobalId)],
    ) -> Self {
        let nodes: usize = module.functions.values().map(|it| it.exprs.bound()).sum();
        let source = request.source;
        Printer {
            module,
            options: &request.options.hlsl,
            namer: Namer::new(&module.names, classify),
            out: Text::with_capacity(1024 + 10 * nodes),
            preamble: Text::with_capacity(2048),
            type_names: vec![None; module.types.bound()],
            first_member: vec![None; module.types.bound()],
            member_names: Vec::with_capacity(64),
            output_structs: (module.entry_points())
                .filter_map(|(_, it)| Some((it.result, it.stage()?)))
                .filter(|&(result, _)| module.types.as_struct(result).is_some())
                .collect(),
            constant_names: FxHashMap::default(),
            helper_names: FxHashMap::default(),
            global_names: vec![None; module.globals.bound()],
            is_global_used: vec![false; module.globals.bound()],
            function_names: vec![None; module.functions.bound()],
            local_names: Vec::new(),
            buffer_offsets,
            jumps: 0,
            uses_f16: false,
            uses_wave_size: false,
            debug_info: (request.options.debug_info)
                .then(|| (LineIndex::new(source.text), quoted(source.name))),
        }
    }

    /// The text of the entry points, and of what they use.
    pub fn print(&mut self) -> Result<String> {
        let module = self.module;
        let functions = module.functions_reached(module.entry_points().map(|(id, _)| id));
        // Hosts know entry points by name, so those choose first.
        for (id, function) in module.entry_points() {
            self.function_names[index_of(id)] = Some(self.namer.global(function.name));
        }
        for (id, global) in module.globals.iter() {
            self.global_names[index_of(id)] = Some(self.namer.global(global.name));
        }
        for &id in &functions {
            let name = module.functions[id].name;
            self.function_names[index_of(id)].get_or_insert_with(|| self.namer.global(name));
        }
        functions.iter().for_each(|&id| self.function_declaration(id));

        // Only now is it known which variables the transforms have left in use.
        let function_text =
            std::mem::replace(&mut self.out, Text::with_capacity(64 * module.globals.bound()));
        for (id, _) in module.globals.iter() {
            if self.is_global_used[index_of(id)] {
                self.global_declaration(id);
            }
        }
        Text::join(&[&self.preamble, &self.out, &function_text])
    }

    pub fn shader_model(&self) -> ShaderModel {
        let needs = [(self.uses_f16, 2), (self.uses_wave_size, 6)];
        let minor = needs.iter().filter(|&&(is_used, _)| is_used).map(|&(_, minor)| minor).max();
        ShaderModel { major: 6, minor: minor.unwrap_or(0) }
    }

    pub fn function_name(&self, id: FunctionId) -> &str {
        &self.namer[self.function_names[index_of(id)].expect("the function is in use")]
    }

    /// Writes a name. A declaration has one before anything refers to it.
    #[inline(never)]
    pub fn name(&mut self, name: Option<Symbol>) {
        self.out.push(&self.namer[name.expect("the declaration comes before its use")]);
    }

    /// Writes the name of a module-scope variable, which then gets a declaration.
    #[inline]
    pub fn global(&mut self, id: GlobalId) {
        self.is_global_used[index_of(id)] = true;
        self.name(self.global_names[index_of(id)]);
    }

    /// Names a local, and writes its type and that name.
    pub fn declare_local(&mut self, function: &Function, local: LocalId) {
        let name = self.namer.local(function.locals[local].name);
        self.local_names[index_of(local)] = Some(name);
        self.declarator(function.locals[local].ty.store(), name);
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
        if let Some((lines, name)) = &self.debug_info
            && span != Span::NONE
        {
            write!(self.out, "\n#line {} {name}", lines.line(span.start));
        }
        self.out.line();
    }

    fn global_declaration(&mut self, id: GlobalId) {
        let global = self.module.globals[id];
        let name = self.global_names[index_of(id)].expect("the variable is in use");
        let Some(point) = global.binding else {
            let is_shared = global.space == AddressSpace::Workgroup;
            self.out.push(if is_shared { "groupshared " } else { "static " });
            self.declarator(global.ty, name);
            // A `static` variable starts at zero unless it has an initializer.
            if let Some(value) = global.initializer {
                self.out.push(" = ");
                self.initializer(&self.module.exprs, value);
            }
            return self.out.push(";\n");
        };
        if self.options.vulkan_attributes {
            self.vulkan_binding(&global, point);
        }
        match global.space {
            AddressSpace::Uniform => return self.constant_buffer(global.ty, name, point),
            AddressSpace::Storage => {
                self.out.push(buffer_type(global.access.can_write()));
                self.out.push(" ");
                self.name(Some(name));
            }
            _ => self.declarator(global.ty, name),
        }
        let class = match self.module.types.get(global.ty) {
            Type::Sampler { .. } => "s",
            Type::Texture(texture) if self.is_unordered(texture) => "u",
            _ if global.access.can_write() => "u",
            _ => "t",
        };
        self.register(class, point);
        self.out.push(";\n");
    }

    fn constant_buffer(&mut self, ty: TypeId, name: Symbol, point: BindingPoint) {
        let hint = self.namer.hint(&[&self.namer[name], "_buffer"].concat());
        let block = self.namer.global(hint);
        self.out.push("cbuffer ");
        self.name(Some(block));
        self.register("b", point);
        self.out.push(" { ");
        self.declarator(ty, name);
        self.out.push("; }\n");
    }

    fn register(&mut self, class: &str, point: BindingPoint) {
        self.out.push(" : register(");
        self.out.push(class);
        self.out.integer(point.binding);
        self.out.push(", space");
        self.out.integer(point.group);
        self.out.push(")");
    }

    fn vulkan_binding(&mut self, global: &Global, point: BindingPoint) {
        write!(self.out, "[[vk::binding({}, {})]] ", point.binding, point.group);
        let texture = self.module.types.as_texture(global.ty);
        if let Some(format) = texture.and_then(super::textures::vulkan_format) {
            write!(self.out, "[[vk::image_format(\"{format}\")]] ");
        }
    }

    fn function_declaration(&mut self, id: FunctionId) {
        let function = &self.module.functions[id];
        self.local_names.clear();
        self.local_names.resize(function.locals.len(), None);
        self.out.end_line();
        self.line_at(function.span);
        let scope = self.namer.enter();
        match function.entry_point {
            Some(entry_point) => self.entry_point_start(id, entry_point),
            None => self.function_start(id),
        }
        self.statements(function, function.body);
        let last = function.stmts.last(function.body).map(|last| function.stmts[last]);
        if function.result != TypeId::VOID && !matches!(last, Some(Stmt::Return(_))) {
            // This cannot be reached, but DXC does not always see that.
            self.out.line();
            self.out.push("return ");
            self.zero(function.result);
            self.out.push(";");
        }
        self.out.close();
        self.namer.leave(scope);
    }

    /// Writes a function's signature and opens its body.
    fn function_start(&mut self, id: FunctionId) {
        let function = &self.module.functions[id];
        self.result_type(function.result);
        self.out.push(" ");
        self.name(self.function_names[index_of(id)]);
        self.out.push("(");
        for (position, param) in function.params.iter().enumerate() {
            self.out.separate(position);
            // Copying in and out is safe, since WGSL forbids an alias of what a callee writes.
            if function.locals[param.local].ty.is_pointer() {
                self.out.push("inout ");
            }
            self.declare_local(function, param.local);
        }
        self.out.push(") ");
        self.out.open();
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
