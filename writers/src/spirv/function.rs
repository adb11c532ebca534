//! The state of one function, and the instructions that everything in it is made of.

use smalt_transforms::kit::UniformValues;
use smalt_transforms::sem::{Function, FunctionId, Module, Span, TypeId, index_of};
use spirv::{FunctionControl, GlslStd450Op, Op};

use super::debug_scopes::Scopes;
use super::entry_points::Interface;
use super::section::{Id, Section};
use super::statements::Jumps;
use super::writer::{GLSL, Words, Writer};

/// Buffers that one function after another uses.
pub(super) struct Scratch {
    /// The function's `OpVariable`s, which must come before all else.
    pub(super) variables: Section,
    /// By local: the value of a `let` or parameter, or the pointer to a `var`.
    pub(super) locals: Vec<Id>,
    /// The operands of the instructions that are being put together, innermost last.
    pub(super) operands: Vec<Id>,
}

impl Scratch {
    pub(super) fn new(module: &Module) -> Scratch {
        let locals =
            module.functions.values().map(|function| function.locals.len()).max().unwrap_or(0);
        Scratch {
            variables: Section::with_capacity(5 * locals),
            locals: vec![0; locals],
            operands: Vec::with_capacity(32),
        }
    }
}

pub(super) struct FunctionWriter<'w, 'a> {
    pub(super) writer: &'w mut Writer<'a>,
    pub(super) scratch: &'w mut Scratch,
    pub(super) module: &'a Module,
    pub(super) function: &'a Function,
    /// The block that is being written; none after a jump, where nothing can run.
    pub(super) block: Option<Id>,
    pub(super) jumps: Jumps,
    pub(super) interface: Interface,
    pub(super) scopes: Scopes,
    /// Known only in a module that may have binding arrays.
    pub(super) uniform_values: Option<UniformValues>,
}

impl<'w, 'a> FunctionWriter<'w, 'a> {
    /// Writes a function, and gives the inputs and outputs that it has as an entry point.
    pub(super) fn write(
        writer: &'w mut Writer<'a>,
        scratch: &'w mut Scratch,
        id: FunctionId,
        function: &'a Function,
    ) -> Interface {
        let (module, jumps, interface) = (writer.module, Jumps::default(), Interface::default());
        let mut this = FunctionWriter {
            writer,
            scratch,
            module,
            function,
            block: None,
            jumps,
            interface,
            scopes: Scopes::default(),
            uniform_values: module.may_be_native.then(|| UniformValues::new(function)),
        };
        this.signature(id);
        let start = this.writer.functions.words().len();
        if let Some(stage) = function.stage() {
            this.begin_entry_point(stage);
        }
        this.describe_function(id);
        this.statements(function.body);
        if this.block.is_some() {
            // WGSL has made sure that a function with a result never gets here.
            this.jump(
                if function.result == TypeId::VOID { Op::Return } else { Op::Unreachable },
                [],
            );
        }
        let functions = &mut this.writer.functions;
        functions.insert(start, &[this.scratch.variables.words()]);
        this.scratch.variables.clear();
        functions.push(Op::FunctionEnd, []);
        this.interface
    }

    /// Everything up to the first label. An entry point has variables for parameters and result.
    fn signature(&mut self, id: FunctionId) {
        let (writer, function) = (&mut *self.writer, self.function);
        let (result, params) = match function.entry_point {
            Some(_) => (TypeId::VOID, &[][..]),
            None => (function.result, &function.params[..]),
        };
        let param_types = params.iter().map(|param| function.locals[param.local].ty);
        let types: Words =
            [result].into_iter().chain(param_types).map(|ty| writer.ty(ty)).collect();
        let (id, ty) = (writer.function_id(id), writer.unique_type(Op::TypeFunction, &types));
        writer.name(id, function.name);
        if let Some(line) = writer.lines.as_ref().and_then(|lines| lines.locate(function.span)) {
            writer.functions.push(Op::Line, line);
        }
        writer.functions.push(Op::Function, [types[0], id, FunctionControl::NONE.bits(), ty]);
        for (param, &ty) in params.iter().zip(&types[1..]) {
            let id = writer.new_id();
            writer.functions.push(Op::FunctionParameter, [ty, id]);
            writer.name(id, function.locals[param.local].name);
            self.scratch.locals[index_of(param.local)] = id;
        }
        let label = writer.new_id();
        writer.functions.push(Op::Label, [label]);
        self.block = Some(label);
    }

    /// Says where in the source the next instructions come from.
    #[inline]
    pub(super) fn mark_line(&mut self, span: Span) {
        if let Some(line) = self.writer.lines.as_ref().and_then(|lines| lines.locate(span)) {
            self.writer.functions.push(Op::Line, line);
            self.describe_line(span);
        }
    }

    /// Adds an instruction with a result of type `ty`.
    #[inline]
    pub(super) fn op(&mut self, op: Op, ty: TypeId, operands: &[Id]) -> Id {
        let ty = self.writer.ty(ty);
        self.op_of_type(op, ty, operands)
    }

    #[inline]
    pub(super) fn op_of_type(&mut self, op: Op, ty: Id, operands: &[Id]) -> Id {
        let id = self.writer.new_id();
        self.writer.functions.push_list(op, [ty, id], operands);
        id
    }

    /// Adds an instruction whose operands are those that have been gathered since `start`.
    pub(super) fn op_with_gathered(&mut self, op: Op, ty: TypeId, start: usize) -> Id {
        let (ty, id) = (self.writer.ty(ty), self.writer.new_id());
        self.writer.functions.push_list(op, [ty, id], &self.scratch.operands[start..]);
        self.scratch.operands.truncate(start);
        id
    }

    /// Adds an instruction of `GLSL.std.450`.
    pub(super) fn glsl(&mut self, op: GlslStd450Op, ty: TypeId, operands: &[Id]) -> Id {
        self.writer.uses_glsl = true;
        let (ty, id) = (self.writer.ty(ty), self.writer.new_id());
        self.writer.functions.push_list(Op::ExtInst, [ty, id, GLSL, op as u32], operands);
        id
    }

    pub(super) fn begin_block(&mut self, label: Id) {
        self.writer.functions.push(Op::Label, [label]);
        self.block = Some(label);
    }

    /// Ends the block.
    pub(super) fn jump<const N: usize>(&mut self, op: Op, operands: [u32; N]) {
        self.writer.functions.push(op, operands);
        self.block = None;
    }

    pub(super) fn new_labels<const N: usize>(&mut self) -> [Id; N] {
        [(); N].map(|()| self.writer.new_id())
    }
}
