//! Functions, scopes, lines and locals, as a debugger needs them.

use smalt_transforms::sem::{BlockId, FunctionId, LocalId, LocalKind, Span, index_of};
use spirv::Op;

use super::debugger::{Debug, FLAG_IS_LOCAL, FLAG_IS_PUBLIC};
use super::function::FunctionWriter;
use super::section::Id;

/// Where the statement that is being written is.
#[derive(Clone, Copy, Default)]
pub(super) struct Scopes {
    /// The innermost scope. It is zero if no variables are described.
    current: Id,
    /// The label and the scope of the last `DebugScope`, which holds to the end of its block.
    announced: (Option<Id>, Id),
}

impl FunctionWriter<'_, '_> {
    /// Describes the function and its parameters, which must have their values.
    pub(super) fn describe_function(&mut self, id: FunctionId) {
        let (writer, function) = (&mut *self.writer, self.function);
        if writer.debugger.is_none() {
            return;
        }
        let flags = writer.u32(FLAG_IS_PUBLIC);
        let mut signature = vec![flags, writer.describe_type(function.result)];
        for param in &function.params {
            signature.push(writer.describe_type(function.locals[param.local].ty));
        }
        let ty = writer.describe(Debug::TypeFunction, &signature);
        let (name, unit) = (writer.name_string(function.name), writer.debugger().unit);
        let [source, line, column] = writer.debug_place(function.span);
        let operands = [name, ty, source, line, column, unit, name, flags, line];
        let described = writer.describe(Debug::Function, &operands);
        if function.entry_point.is_some() {
            let (compiler, arguments) = (writer.string("Smalt"), writer.string(""));
            writer.describe(Debug::EntryPoint, &[described, unit, compiler, arguments]);
        }
        let id = writer.function_id(id);
        self.scopes.current = described;
        self.describe_line(function.span);
        self.note(Debug::FunctionDefinition, &[described, id]);
        for param in &function.params {
            self.describe_local(param.local);
        }
    }

    /// Writes a block whose declarations end with it.
    #[inline]
    pub(super) fn in_scope(&mut self, block: BlockId, write: impl FnOnce(&mut Self)) {
        let outer = self.scopes.current;
        if outer != 0 {
            self.open_scope(block);
        }
        write(self);
        self.scopes.current = outer;
    }

    #[cold]
    fn open_scope(&mut self, block: BlockId) {
        let stmts = &self.function.stmts;
        let Some(first) = stmts.first(block).filter(|_| block != self.function.body) else {
            return;
        };
        let [source, line, column] = self.writer.debug_place(stmts.span(first));
        let operands = [source, line, column, self.scopes.current];
        self.scopes.current = self.writer.describe(Debug::LexicalBlock, &operands);
    }

    pub(super) fn describe_line(&mut self, span: Span) {
        if self.scopes.current == 0 {
            return;
        }
        let here = (self.block, self.scopes.current);
        if std::mem::replace(&mut self.scopes.announced, here) != here {
            self.note(Debug::Scope, &[self.scopes.current]);
        }
        if span != Span::NONE {
            let [source, line, column] = self.writer.debug_place(span);
            self.note(Debug::Line, &[source, line, line, column, column]);
        }
    }

    /// Describes a local of the user's, which has just been given its value or its variable.
    #[inline]
    pub(super) fn describe_local(&mut self, id: LocalId) {
        let local = &self.function.locals[id];
        if self.scopes.current == 0 || local.span == Span::NONE {
            return;
        }
        let writer = &mut *self.writer;
        let (name, ty) = (writer.name_string(local.name), writer.describe_type(local.ty));
        let [source, line, column] = writer.debug_place(local.span);
        let flags = writer.u32(FLAG_IS_LOCAL);
        let mut operands = vec![name, ty, source, line, column, self.scopes.current, flags];
        let position = self.function.params.iter().position(|param| param.local == id);
        operands.extend(position.map(|position| writer.u32(position as u32 + 1)));
        let described = writer.describe(Debug::LocalVariable, &operands);
        let operands = [described, self.scratch.locals[index_of(id)], writer.debugger().identity];
        let is_memory = local.kind == LocalKind::Var
            || (local.kind == LocalKind::Param && local.ty.is_pointer());
        // A short circuit in the value may have started another block.
        self.describe_line(Span::NONE);
        self.note(if is_memory { Debug::Declare } else { Debug::Value }, &operands);
    }

    /// Adds an instruction of the set to the function.
    fn note(&mut self, instruction: Debug, operands: &[Id]) {
        let head = self.writer.debug_head(instruction);
        self.writer.functions.push_list(Op::ExtInst, head, operands);
    }
}
