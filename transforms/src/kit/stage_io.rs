//! Reading and changing the inputs and outputs of an entry point.

use super::{Arguments, Editor};
use crate::Diagnostic;
use crate::sem::{
    BuiltinValue, ExprId, Function, Io, Local, LocalId, LocalKind, Member, Module, Param, Span,
    Stmt, Struct, Symbol, TypeId,
};

/// The inputs of an entry point, with structs taken apart: name, type and attributes.
pub fn inputs<'a>(
    module: &'a Module,
    function: &'a Function,
) -> impl Iterator<Item = (Symbol, TypeId, Io)> + 'a {
    function.params.iter().flat_map(|param| {
        let local = function.locals[param.local];
        flatten(module, local.name, local.ty, param.io)
    })
}

/// The outputs of an entry point, as [`inputs`] gives the inputs. A lone result is named after the
/// function.
pub fn outputs<'a>(
    module: &'a Module,
    function: &Function,
) -> impl Iterator<Item = (Symbol, TypeId, Io)> + use<'a> {
    flatten(module, function.name, function.result, function.result_io)
}

fn flatten(
    module: &Module,
    name: Symbol,
    ty: TypeId,
    io: Io,
) -> impl Iterator<Item = (Symbol, TypeId, Io)> {
    let members = module.types.as_struct(ty).map_or(&[][..], |definition| &definition.members);
    let itself = (!io.is_empty()).then_some((name, ty, io));
    members.iter().map(|member| (member.name, member.ty, member.io)).chain(itself)
}

/// The inputs and outputs of an entry point. These methods move the cursor.
impl Editor<'_> {
    /// Makes every input a parameter of its own. A struct is put together again in a `let`.
    pub fn flatten_inputs(&mut self) {
        self.move_to_start(self.function.body);
        for param in std::mem::take(&mut self.function.params) {
            let ty = self.function.locals[param.local].ty;
            let Some(definition) = self.module.types.as_struct(ty) else {
                self.function.params.push(param);
                continue;
            };
            let mut parts = Arguments::new();
            for member in definition.members.clone() {
                let part = self.function.add_param(member.name, member.ty, member.io);
                self.function.locals[part].span = member.span;
                parts.push(self.expr(part));
            }
            let value = self.construct(ty, &parts[..]);
            self.function.locals[param.local].kind = LocalKind::Let;
            self.emit(Stmt::Let { local: param.local, value });
        }
    }

    /// The parameter that holds a builtin input, if the entry point has that input.
    pub fn find_input(&mut self, builtin: BuiltinValue) -> Option<LocalId> {
        let position = |function: &Function| {
            function
                .params
                .iter()
                .find(|param| param.io.builtin == Some(builtin))
                .map(|param| param.local)
        };
        let is_declared =
            inputs(self.module, &self.function).any(|(.., io)| io.builtin == Some(builtin));
        if is_declared && position(&self.function).is_none() {
            self.flatten_inputs();
        }
        position(&self.function)
    }

    /// The parameter that holds a builtin input of type `ty`, which is added if there is none.
    pub fn input(&mut self, builtin: BuiltinValue, ty: TypeId) -> LocalId {
        self.find_input(builtin).unwrap_or_else(|| {
            let name = self.module.names.intern(builtin.name());
            self.function.add_param(name, ty, Io::builtin(builtin))
        })
    }

    /// Turns a parameter into a `let` at the start of the body, with the value that `build` makes
    /// from other parameters.
    pub fn compute_input(&mut self, param: LocalId, build: impl FnOnce(&mut Self) -> ExprId) {
        self.function.params.retain(|declared| declared.local != param);
        self.function.locals[param].kind = LocalKind::Let;
        self.move_to_start(self.function.body);
        let value = build(self);
        self.emit(Stmt::Let { local: param, value });
    }

    /// Gives the body what `build` makes of an input. The input itself gets the type `ty` and the
    /// attributes `io`.
    pub fn map_input(
        &mut self,
        param: LocalId,
        (ty, io): (TypeId, Io),
        build: impl FnOnce(&mut Self, LocalId) -> ExprId,
    ) {
        let name = self.function.locals[param].name;
        let local = self.function.locals.alloc(Local::new(name, LocalKind::Param, ty));
        if let Some(slot) = self.function.params.iter_mut().find(|slot| slot.local == param) {
            *slot = Param { local, io };
        }
        self.compute_input(param, |editor| build(editor, local));
    }

    /// Leaves the user's name to what `build` makes of an input, and calls the input itself `name`.
    pub(crate) fn correct_input(
        &mut self,
        param: LocalId,
        name: &str,
        build: impl FnOnce(&mut Self, LocalId) -> ExprId,
    ) {
        let declared = self.function.params.iter().find(|declared| declared.local == param);
        let io = declared.expect("the local is a parameter").io;
        self.map_input(param, (self.function.locals[param].ty, io), |editor, input| {
            editor.function.locals[input].name = editor.module.names.intern(name);
            build(editor, input)
        });
    }

    /// Adds an output after those that there are, in a new struct. At each `return`, `build` makes
    /// its value, and may [`copy`](Self::copy) those of the others.
    pub fn add_output(
        &mut self,
        name: &str,
        (ty, io): (TypeId, Io),
        mut build: impl FnMut(&mut Self, &[ExprId]) -> ExprId,
    ) {
        let added = (self.module.names.intern(name), ty, io);
        let members = outputs(self.module, &self.function).chain([added]).map(|(name, ty, io)| {
            let mut member = Member::new(name, ty);
            member.io = io;
            member
        });
        let members: Vec<_> = members.collect();
        let (old_count, was_struct) =
            (members.len() as u32 - 1, self.function.result_io.is_empty());
        let definition = Struct::new(self.module.names.intern("Outputs"), members);
        let new_type = self.module.types.add_struct(definition);
        (self.function.result, self.function.result_io) = (new_type, Io::default());

        for stmt in self.find_stmts(|_, stmt| matches!(stmt, Stmt::Return(_))) {
            let Stmt::Return(Some(result)) = self[stmt] else { continue };
            self.move_before(stmt);
            self.share(result);
            let mut parts = Arguments::new();
            for index in 0..old_count {
                let whole = self.copy(result);
                parts.push(if was_struct { self.member(whole, index) } else { whole });
            }
            parts.push(build(self, &parts));
            let value = self.construct(new_type, &parts[..]);
            self.replace(result, value);
        }
    }

    /// At each `return`, replaces a builtin output with what `build` makes of it. `build` may
    /// [`copy`](Self::copy) its argument. Nothing changes if there is no such output.
    pub fn map_output(
        &mut self,
        builtin: BuiltinValue,
        mut build: impl FnMut(&mut Self, ExprId) -> ExprId,
    ) {
        let is_wanted = |(.., io): (Symbol, TypeId, Io)| io.builtin == Some(builtin);
        let Some(member) = outputs(self.module, &self.function).position(is_wanted) else { return };
        for stmt in self.find_stmts(|_, stmt| matches!(stmt, Stmt::Return(_))) {
            let Stmt::Return(Some(result)) = self[stmt] else { continue };
            self.move_before(stmt);
            if !self.function.result_io.is_empty() {
                self.share(result);
                self.wrap(result, &mut build);
                continue;
            }
            self.wrap(result, |editor, result| {
                let output = editor.declare_var("output", result);
                let target = editor.member(output, member as u32);
                let old = editor.copy(target);
                let old = editor.value(old);
                let new = build(editor, old);
                editor.assign(target, new);
                editor.value(output)
            });
        }
    }
}

/// The error for a workgroup size or an array whose size is still an override.
pub(crate) fn needs_overrides(span: Span) -> Diagnostic {
    Diagnostic::error(span, "this size depends on an override, and the transform needs its value")
        .with_help("apply `substitute_overrides` first")
}
