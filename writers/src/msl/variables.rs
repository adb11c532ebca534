//! Module-scope variables, which MSL does not have.
//!
//! An entry point takes its resources as parameters, and declares its other variables. Those that
//! other functions name reach them in one struct of pointers, and each function starts by giving
//! its own their names again. So a function's body reads as it does in WGSL:
//!
//! ```text
//! float brightness(const thread Globals& globals) {
//!     constant Light& light = *globals.light;
//!     return light.power;
//! }
//! ```

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use smalt_lang::sort;
use smalt_transforms::kit::CallGraph;
use smalt_transforms::sem::{
    AddressSpace, Count, FunctionId, Global, GlobalId, Module, Symbol, Traits, Type, index_of,
};
use smalt_transforms::{Budget, Result};

use super::dialect::Printer;
use super::signature::Parameters;
use super::words::PADDING;

/// Whether the code itself declares a variable, as a `constexpr sampler`.
pub(super) fn is_literal_sampler(global: &Global) -> bool {
    global.sampler_state.is_some() && global.binding.is_none()
}

/// Which functions need which variables.
pub(super) struct Variables {
    /// For an entry point, all that it reaches. For another function, those that it names.
    needed: FxHashMap<FunctionId, Vec<GlobalId>>,
    /// The variables that are in the struct of pointers, by id.
    is_passed: Vec<bool>,
    /// The functions that have that struct, by id.
    has_globals: Vec<bool>,
    /// The name of the struct's type, and of each variable of that type.
    names: Option<(Symbol, Symbol)>,
}

impl Variables {
    pub fn new(module: &Module) -> Result<Variables> {
        let (mut graph, mut budget) = (CallGraph::new(module), Budget::for_module(module));
        let mut variables = Variables {
            needed: FxHashMap::default(),
            is_passed: vec![false; module.globals.bound()],
            has_globals: vec![false; module.functions.bound()],
            names: None,
        };
        for id in graph.callees_first(module.entry_points().map(|(id, _)| id)) {
            let function = &module.functions[id];
            let is_entry_point = function.entry_point.is_some();
            let mut needed =
                if is_entry_point { graph.globals_reached(id) } else { graph.globals(id).to_vec() };
            needed.retain(|&global| !is_literal_sampler(&module.globals[global]));
            if is_entry_point {
                let work = graph.functions_reached([id]).len() / 8 + 4 * needed.len();
                budget.spend_on(work, function.span, "passing each entry point its variables")?;
            } else {
                needed.iter().for_each(|&global| variables.is_passed[index_of(global)] = true);
            }
            variables.has_globals[index_of(id)] = (!is_entry_point && !needed.is_empty())
                || graph.callees(id).iter().any(|&callee| variables.has_globals[index_of(callee)]);
            variables.needed.insert(id, needed);
        }
        Ok(variables)
    }
}

/// Where an entry point gets a variable.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    Parameter,
    /// A pointer or handle in this argument buffer.
    ArgumentBuffer(Symbol),
    /// A member of this block of threadgroup memory.
    Threadgroup(Symbol),
    Declaration,
}

impl Printer<'_> {
    /// Writes the signature of a function that is no entry point, and opens its body.
    pub(super) fn function_signature(&mut self, id: FunctionId) {
        let function = &self.module.functions[id];
        let names = self.globals_of(id);
        self.ty(function.result);
        self.out.push(" ");
        self.name(self.function_names[index_of(id)]);
        self.out.push("(");
        for (position, param) in function.params.iter().enumerate() {
            self.out.separate(position);
            self.declare_local(function, param.local);
        }
        if let Some((ty, globals)) = names {
            self.out.separate(function.params.len());
            self.out.push("const thread ");
            self.name(ty);
            self.out.push("& ");
            self.name(globals);
        }
        self.out.push(") ");
        self.out.open();
        if let Some((_, globals)) = names {
            for variable in self.dialect.variables.needed.remove(&id).unwrap_or_default() {
                self.bind_to_pointer(variable, globals);
            }
        }
    }

    /// Writes the struct of pointers as the argument at `position`, if `callee` takes it.
    pub(super) fn pass_globals(&mut self, callee: FunctionId, position: usize) {
        if let Some((_, globals)) = self.globals_of(callee) {
            self.out.separate(position);
            self.name(globals);
        }
    }

    /// Writes the parameters that bring an entry point its variables, and says where each is.
    pub(super) fn variable_parameters(
        &mut self,
        id: FunctionId,
        parameters: &mut Parameters,
    ) -> Vec<(GlobalId, Origin)> {
        let mut origins = Vec::new();
        let mut argument_buffers = BTreeMap::<_, Vec<_>>::new();
        let mut in_threadgroup = Vec::new();
        for variable in self.dialect.variables.needed[&id].clone() {
            match self.dialect.slots.place_of(self.module, variable) {
                Some(place) if let Some(buffer) = place.argument_buffer => {
                    let members = argument_buffers.entry((buffer.group, buffer.index)).or_default();
                    members.push((place.index, variable));
                }
                Some(place) => {
                    parameters.next(&mut self.out);
                    self.variable_declarator(variable, "& ");
                    self.indexed_attribute(place.table.name(), place.index);
                    origins.push((variable, Origin::Parameter));
                }
                None if self.is_in_threadgroup_block(variable) => in_threadgroup.push(variable),
                None => origins.push((variable, Origin::Declaration)),
            }
        }
        for ((group, index), mut members) in argument_buffers {
            sort::ascending(&mut members);
            parameters.next(&mut self.out);
            let origin = Origin::ArgumentBuffer(self.argument_buffer(id, group, index, &members));
            origins.extend(members.iter().map(|&(_, variable)| (variable, origin)));
        }
        if !in_threadgroup.is_empty() {
            parameters.next(&mut self.out);
            let origin = Origin::Threadgroup(self.threadgroup_block(id, &in_threadgroup));
            origins.extend(in_threadgroup.iter().map(|&variable| (variable, origin)));
        }
        origins
    }

    /// Writes the statements that give an entry point its variables, and its callees theirs.
    pub(super) fn declare_variables(&mut self, id: FunctionId, origins: &[(GlobalId, Origin)]) {
        let mut threadgroup = None;
        for &(variable, origin) in origins {
            match origin {
                Origin::Parameter => {}
                Origin::ArgumentBuffer(buffer) => self.bind_to_pointer(variable, buffer),
                Origin::Threadgroup(block) => {
                    let (block, access) = *threadgroup.get_or_insert_with(|| self.escaped(block));
                    self.out.line();
                    self.variable_declarator(variable, "& ");
                    self.out.push(" = ");
                    self.name(block);
                    self.out.push(access);
                    self.global(variable);
                    self.out.push(";");
                }
                Origin::Declaration => self.declare_variable(variable),
            }
        }
        let Some((ty, globals)) = self.globals_of(id) else { return };
        self.out.line();
        self.name(ty);
        self.out.push(" ");
        self.name(globals);
        self.out.push(";");
        for &(variable, _) in origins {
            if self.dialect.variables.is_passed[index_of(variable)] {
                self.out.line();
                self.variable_in(globals, variable);
                self.out.push(if self.is_reference(variable) { " = &" } else { " = " });
                self.global(variable);
                self.out.push(";");
            }
        }
    }

    /// The length that the host must give an entry point's threadgroup parameter, if it has one.
    pub(super) fn threadgroup_bytes(&self, id: FunctionId) -> Option<u32> {
        let types = &self.module.types;
        let needed = self.dialect.variables.needed[&id].iter();
        // No type is larger in MSL than its stride in WGSL, or more aligned.
        let end = needed.filter(|&&variable| self.is_in_threadgroup_block(variable)).fold(
            0u64,
            |end, &variable| {
                let ty = self.module.globals[variable].ty;
                end.next_multiple_of(types.align_of(ty).into()) + u64::from(types.stride_of(ty))
            },
        );
        (end > 0).then(|| u32::try_from(end.next_multiple_of(16)).unwrap_or(u32::MAX - 15))
    }

    /// Metal cannot declare a matrix as a `threadgroup` variable.
    fn is_in_threadgroup_block(&self, variable: GlobalId) -> bool {
        let global = &self.module.globals[variable];
        global.space == AddressSpace::Workgroup
            && (self.dialect.options.threadgroup_parameters
                || self.module.types.has(global.ty, Traits::HAS_MATRIX))
    }

    fn threadgroup_block(&mut self, id: FunctionId, variables: &[GlobalId]) -> Symbol {
        let ty = self.own_struct(&self.named_after(id, "memory"), |printer| {
            for &variable in variables {
                printer.out.line();
                printer.ty(printer.module.globals[variable].ty);
                printer.out.push(" ");
                printer.global(variable);
                printer.out.push(";");
            }
        });
        self.out.push("threadgroup ");
        let name = self.own_local(ty, "& ", "memory");
        self.indexed_attribute("threadgroup", 0);
        name
    }

    /// A way to the block of threadgroup memory, and what comes between that and a member's name.
    ///
    /// Metal takes the parameter to be the only way to its memory, and so may move a load from it
    /// over a barrier (<https://github.com/gfx-rs/wgpu/issues/4500>). It cannot know that of a
    /// pointer that has been through a `volatile` variable.
    fn escaped(&mut self, block: Symbol) -> (Symbol, &'static str) {
        if !self.dialect.has_uniform_loads {
            return (block, ".");
        }
        let hint = self.namer.hint("shared_memory");
        let pointer = self.namer.local(hint);
        self.out.line();
        self.out.push("threadgroup auto* volatile ");
        self.name(pointer);
        self.out.push(" = &");
        self.name(block);
        self.out.push(";");
        (pointer, "->")
    }

    /// Writes the parameter for an argument buffer with these `members`, which are sorted by id.
    /// The ids that it skips get pointers, so that each resource's place depends on its id alone.
    fn argument_buffer(
        &mut self,
        id: FunctionId,
        group: u32,
        index: u32,
        members: &[(u32, GlobalId)],
    ) -> Symbol {
        let hint = format!("group{group}");
        let ty = self.own_struct(&self.named_after(id, &hint), |printer| {
            let mut next = 0;
            for &(id, variable) in members {
                if let skipped @ 1.. = id - next {
                    printer.out.line();
                    write!(
                        printer.out,
                        "constant uint* {PADDING}{next} [[id({next})]] [{skipped}];"
                    );
                }
                printer.out.line();
                printer.variable_declarator(variable, "* ");
                printer.indexed_attribute("id", id);
                printer.out.push(";");
                next = id + 1;
            }
        });
        self.out.push("constant ");
        let name = self.own_local(ty, "& ", &hint);
        self.indexed_attribute("buffer", index);
        name
    }

    fn declare_variable(&mut self, variable: GlobalId) {
        let global = self.module.globals[variable];
        let is_private = global.space == AddressSpace::Private;
        self.out.line();
        self.out.push(if is_private { "" } else { "threadgroup " });
        self.ty(global.ty);
        self.out.push(" ");
        self.global(variable);
        if is_private {
            self.out.push(" = ");
            match global.initializer {
                Some(value) => self.initializer(&self.module.exprs, value),
                None => self.zero(global.ty),
            }
        }
        self.out.push(";");
    }

    /// The names of the struct of pointers, if a function has it. It is declared on first use.
    fn globals_of(&mut self, id: FunctionId) -> Option<(Symbol, Symbol)> {
        if !self.dialect.variables.has_globals[index_of(id)] {
            return None;
        }
        if self.dialect.variables.names.is_none() {
            let ty = self.own_struct("Globals", |printer| {
                for (variable, _) in printer.module.globals.iter() {
                    if printer.dialect.variables.is_passed[index_of(variable)] {
                        printer.out.line();
                        printer.variable_declarator(variable, "* ");
                        printer.out.push(";");
                    }
                }
            });
            let hint = self.namer.hint("globals");
            self.dialect.variables.names = Some((ty, self.namer.global(hint)));
        }
        self.dialect.variables.names
    }

    /// Gives its own name to a variable whose pointer or handle is a member of `holder`.
    fn bind_to_pointer(&mut self, variable: GlobalId, holder: Symbol) {
        self.out.line();
        self.variable_declarator(variable, "& ");
        self.out.push(if self.is_reference(variable) { " = *" } else { " = " });
        self.variable_in(holder, variable);
        self.out.push(";");
    }

    fn variable_in(&mut self, holder: Symbol, variable: GlobalId) {
        self.name(holder);
        self.out.push(".");
        self.global(variable);
    }

    /// Whether a variable's name is a reference. That of a texture or sampler is a value, and that
    /// of a runtime-sized array or a binding array is a pointer to its first element.
    fn is_reference(&self, variable: GlobalId) -> bool {
        let global = &self.module.globals[variable];
        global.space != AddressSpace::Handle
            && global.array.is_none()
            && !matches!(
                self.module.types.get(global.ty),
                Type::Array { count: Count::Runtime, .. }
            )
    }

    /// Writes a variable's type and name, with `indirection` between them if it is a reference.
    fn variable_declarator(&mut self, variable: GlobalId, indirection: &str) {
        let global = &self.module.globals[variable];
        if global.array.is_some() {
            self.binding_array_type(variable);
            return self.global(variable);
        }
        if global.space == AddressSpace::Handle {
            self.ty(global.ty);
            self.out.push(" ");
            return self.global(variable);
        }
        self.out.push(if global.is_coherent { "coherent " } else { "" });
        self.address_space(global.expr_type().view().expect("a variable's name is a reference"));
        match self.module.types.get(global.ty) {
            Type::Array { element, count: Count::Runtime } => self.ty(element),
            _ if global.space.is_host_shared() => self.packed_type(global.ty),
            _ => self.ty(global.ty),
        }
        self.out.push(if self.is_reference(variable) { indirection } else { "* " });
        self.global(variable);
    }
}
