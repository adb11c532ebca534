//! Calls: telling their kinds apart, and those of the shader's own functions.

use smalt_lang::Diagnostic;
use smalt_lang::ast::{self, List};

use super::operand::{Operand, Operands, Phase};
use super::unknown_name::Wanted;
use super::{Fallible, Meaning, Reported, Resolver};
use crate::analysis::PointerArgument;
use crate::sem::*;
use crate::wording::counted;

impl Resolver<'_> {
    #[inline]
    pub(super) fn call_expression(
        &mut self,
        callee: ast::ExprId,
        args: List<ast::ExprId>,
        span: Span,
    ) -> Fallible<Operand> {
        let result = self.call(callee, args, span)?;
        if result.ty == TypeId::VOID {
            return Err(self.call_error(callee, span, "returns no value"));
        }
        Ok(result)
    }

    pub(super) fn call_statement(&mut self, id: ast::ExprId) -> Fallible<ExprId> {
        let ast::Expr { kind: ast::ExprKind::Call { callee, args }, span } = self.ast[id] else {
            unreachable!("the parser accepts only a call")
        };
        if let [format, values @ ..] = &self.ast[args]
            && let ast::ExprKind::String = self.ast[*format].kind
            && let (name, template) = self.callee_name(callee)
            && self.lookup(name, self.ast[callee].span) == Meaning::Builtin(Builtin::DebugPrintf)
        {
            self.template_type(Builtin::DebugPrintf, &self.ast[template], span)?;
            return self.debug_printf(self.ast[*format].span, values, span);
        }
        let result = self.call(callee, args, span)?;
        let must_use = match self.scopes.get(self.callee_name(callee).0) {
            Meaning::Function(function) => self.module.functions[function].must_use,
            Meaning::Builtin(builtin) => builtin.must_use(),
            _ => true,
        };
        if must_use {
            return Err(self.call_error(
                callee,
                span,
                "has a result that must be used; `_ = ...;` drops it",
            ));
        }
        Ok(self.node(result))
    }

    #[cold]
    fn call_error(&mut self, callee: ast::ExprId, span: Span, problem: &str) -> Reported {
        self.error(span, format!("`{}` {problem}", self.text(self.callee_name(callee).0)))
    }

    fn callee_name(&self, callee: ast::ExprId) -> (Symbol, List<ast::ExprId>) {
        match self.ast[callee].kind {
            ast::ExprKind::Name { name, template } => (name, template),
            _ => unreachable!("the grammar calls only names"),
        }
    }

    #[inline(never)]
    fn call(
        &mut self,
        callee: ast::ExprId,
        args: List<ast::ExprId>,
        span: Span,
    ) -> Fallible<Operand> {
        let mut values = Operands::new();
        let outcome = self.values(&self.ast[args], &mut values);
        self.dispatch(callee, outcome.map(|()| &mut values[..]), span)
    }

    /// A wrong callee is reported even when the arguments have failed.
    #[inline(never)]
    fn dispatch(
        &mut self,
        callee: ast::ExprId,
        args: Fallible<&mut [Operand]>,
        span: Span,
    ) -> Fallible<Operand> {
        let ((name, template), name_span) = (self.callee_name(callee), self.ast[callee].span);
        match self.lookup(name, name_span) {
            Meaning::Builtin(builtin) => {
                self.builtin_call(builtin, &self.ast[template], args?, span)
            }
            Meaning::Generator(generator) if template.is_empty() && generator.can_be_inferred() => {
                self.construct_inferred(generator, args?, span)
            }
            Meaning::Type(_) | Meaning::Generator(_) => {
                let ty = self.ty(callee)?;
                self.construct(ty, args?, span)
            }
            Meaning::Function(_) | Meaning::Pending(_) if self.body.function.is_none() => {
                let problem = "cannot be called here, since it is not known before the shader runs";
                Err(self.call_error(callee, span, problem))
            }
            Meaning::Function(function) if template.is_empty() => {
                self.function_call(function, args?, span)
            }
            Meaning::Function(_) => Err(self.unwanted_template(name, name_span)),
            _ => Err(self.wrong_name(name, name_span, Wanted::Callee)),
        }
    }

    fn function_call(
        &mut self,
        function: FunctionId,
        args: &mut [Operand],
        span: Span,
    ) -> Fallible<Operand> {
        let caller = self.body.function.ok_or(Reported)?;
        let callee = &self.module.functions[function];
        if function == caller || callee.entry_point.is_some() || callee.params.len() != args.len() {
            return Err(self.wrong_call(function, args.len(), span));
        }
        let result = callee.result;

        let call = self.facts.footprints.record_call(function, span);
        for (position, arg) in args.iter_mut().enumerate() {
            let callee = &self.module.functions[function];
            let param = callee.locals[callee.params[position].local];
            if self.converts(arg.ty, param.ty) {
                self.convert_in_place(arg, param.ty)?;
            } else if !self.shrinks_buffer(arg.ty, param.ty) {
                let place = format!("the parameter `{}`", &self.module.names[param.name]);
                return Err(self.mismatch(*arg, param.ty, &place));
            }
            if arg.ty.is_pointer() {
                let pointer = self.node(*arg);
                let origin = self.facts.origin(caller, &self.exprs, pointer);
                if !origin.is_whole {
                    let what = "passing a pointer to part of a variable";
                    self.require(Extension::UnrestrictedPointerParameters, arg.span, what);
                }
                let (callee, root, span) = (function, origin.root, arg.span);
                self.facts.record_pointer_argument(PointerArgument {
                    call,
                    callee,
                    position,
                    root,
                    span,
                });
            }
        }
        let args = self.node_list(args);
        Ok(self.emit(ExprKind::Call { function, args }, result, Phase::Runtime, span))
    }

    /// Whether a pointer to a buffer is passed as one to a smaller or runtime-sized buffer.
    fn shrinks_buffer(&self, from: TypeId, to: TypeId) -> bool {
        let types = &self.module.types;
        let shrinks = match (types.get(from.store()), types.get(to.store())) {
            (Type::Buffer(_), Type::Buffer(Count::Runtime)) => true,
            (Type::Buffer(Count::Fixed(from)), Type::Buffer(Count::Fixed(to))) => to <= from,
            _ => false,
        };
        shrinks && from.with_store(to.store()) == to
    }

    #[cold]
    fn wrong_call(&mut self, function: FunctionId, given: usize, span: Span) -> Reported {
        let callee = &self.module.functions[function];
        let name = &self.module.names[callee.name];
        let message = if Some(function) == self.body.function {
            format!("`{name}` calls itself, and WGSL has no recursion")
        } else if callee.entry_point.is_some() {
            format!("`{name}` is an entry point, so it cannot be called")
        } else {
            format!("`{name}` takes {}, not {given}", counted(callee.params.len(), "argument"))
        };
        let note = format!("`{name}` is declared here");
        self.report(Diagnostic::error(span, message).with_note(callee.span, note))
    }
}
