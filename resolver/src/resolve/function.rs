//! Function declarations. Every signature is resolved before any body, so bodies need no order.

use std::mem::{replace, swap, take};

use la_arena::Arena;
use smalt_lang::ast::{self, Declaration, DeclarationKind};
use smalt_lang::limits;

use super::attributes::Attr;
use super::control_flow::Jumps;
use super::{Body, Fallible, Meaning, Resolver};
use crate::analysis::Behavior;
use crate::rules::check_stage_io;
use crate::sem::*;

const FUNCTION_ATTRIBUTES: &[Attr] = {
    use Attr::*;
    &[Vertex, Fragment, Compute, WorkgroupSize, SubgroupSize, EarlyDepthTest, MustUse, Diagnostic]
};

const IO_ATTRIBUTES: &[Attr] = {
    use Attr::*;
    &[Builtin, Location, BlendSrc, Interpolate, Invariant]
};

impl Resolver<'_> {
    pub(super) fn functions(&mut self) {
        let module_filters = self.filters;
        let count =
            (0..self.input.declarations.len()).filter(|&index| self.is_function(index)).count();
        self.module.functions.reserve(count);
        let mut bodies = Vec::with_capacity(count);
        for (index, declaration) in self.input.declarations.iter().enumerate() {
            if let DeclarationKind::Function(source) = &declaration.kind {
                let signature = self.signature(declaration, source);
                let added =
                    signature.map(|(function, types)| (self.module.functions.add(function), types));
                self.define(
                    index,
                    added.and_then(|(id, types)| types.map(|()| Meaning::Function(id))),
                );
                let filters = replace(&mut self.filters, module_filters);
                bodies.extend(added.map(|(id, _)| (id, source, filters)));
            }
        }
        for (id, source, filters) in bodies {
            self.filters = filters;
            self.function_body(id, source);
        }
    }

    /// The function without its body, and whether all of its types resolved. One that did not is
    /// `VOID`: calls of the function cannot be checked then, but the rest of its body can.
    fn signature(
        &mut self,
        declaration: &Declaration,
        source: &ast::Function,
    ) -> Fallible<(Function, Fallible<()>)> {
        let (name, params) = (source.name, &self.ast[source.params]);
        if params.len() > limits::PARAMETERS {
            return Err(self.over_limit(name.span, limits::PARAMETERS, "parameters"));
        }
        // Most functions with attributes are entry points, which gain code for their inputs.
        let (counts, spare) =
            (declaration.counts, if source.attributes.is_empty() { 0 } else { 16 });
        let mut function = Function::with_arenas(
            self.intern(name.symbol),
            Exprs::with_capacity(
                declaration.exprs.len() * 5 / 4 + spare,
                counts.listed_exprs * 2 + spare,
            ),
            Stmts::with_capacity(counts.statements * 9 / 8 + spare / 4, counts.blocks * 2),
            Arena::with_capacity(counts.variables + params.len() + spare / 4),
        );
        function.span = name.span;
        function.params.reserve_exact(params.len());
        let mut types = Ok(());
        let mut or_void = |ty: Fallible<TypeId>| {
            types = types.and(ty.map(drop));
            ty.unwrap_or(TypeId::VOID)
        };
        for param in params {
            let ty = or_void(self.param_type(param.ty));
            let local = function.add_param(self.intern(param.name.symbol), ty, Io::default());
            function.locals[local].span = param.name.span;
        }
        if let Some(result) = source.result {
            function.result = or_void(self.result_type(result));
        }
        if types.is_ok() {
            _ = self.signature_attributes(&mut function, source);
        }
        Ok((function, types))
    }

    fn result_type(&mut self, id: ast::ExprId) -> Fallible<TypeId> {
        let ty = self.ty(id)?;
        self.check_constructible(ty, self.ast[id].span, "a function's result").map(|()| ty)
    }

    fn param_type(&mut self, id: ast::ExprId) -> Fallible<TypeId> {
        let (ty, span) = (self.ty(id)?, self.ast[id].span);
        match ty.space() {
            Some(AddressSpace::Function | AddressSpace::Private) => {}
            Some(_) => {
                let what = "a pointer parameter in this address space";
                self.require(Extension::UnrestrictedPointerParameters, span, what);
            }
            None if self.module.types.has(ty, Traits::HANDLE) => {}
            None => self.check_constructible(ty, span, "a parameter")?,
        }
        Ok(ty)
    }

    fn signature_attributes(
        &mut self,
        function: &mut Function,
        source: &ast::Function,
    ) -> Fallible<()> {
        let attributes = self.attributes(source.attributes, FUNCTION_ATTRIBUTES, "a function")?;
        if let Some(given) = attributes.get(Attr::MustUse) {
            if function.result == TypeId::VOID {
                return Err(self.error(given.span, "`@must_use` needs a function with a result"));
            }
            function.must_use = true;
        }
        function.entry_point = self.entry_point(&attributes)?;

        let (allowed, place) = match function.entry_point {
            Some(_) => (IO_ATTRIBUTES, "an entry point's parameter or result"),
            None => (&[][..], "the parameter or result of a function that is not an entry point"),
        };
        for (param, field) in function.params.iter_mut().zip(&self.ast[source.params]) {
            let attributes = self.attributes(field.attributes, allowed, place)?;
            param.io = self.io(&attributes, function.locals[param.local].ty)?;
        }
        let attributes = self.attributes(source.result_attributes, allowed, place)?;
        function.result_io = self.io(&attributes, function.result)?;

        let result_span = source.result.map_or(Span::NONE, |ty| self.ast[ty].span);
        check_stage_io(self.module, function, result_span).map_err(|error| self.report(error))
    }

    fn function_body(&mut self, id: FunctionId, source: &ast::Function) {
        let function = &mut self.module.functions[id];
        let block = function.body;
        let has_pointer_params = function.locals.values().any(|param| param.ty.is_pointer());
        self.module.exprs = replace(&mut self.exprs, take(&mut function.exprs));
        self.body = Body {
            function: Some(id),
            stmts: take(&mut function.stmts),
            has_pointer_params,
            has_unknown_result: source.result.is_some() && function.result == TypeId::VOID,
            has_gaps: false,
            has_deep_expression: false,
            locals: take(&mut function.locals),
            depth: 0,
            jumps: Jumps::default(),
        };

        let scope = self.scopes.open();
        for (index, field) in self.ast[source.params].iter().enumerate() {
            let local = self.module.functions[id].params[index].local;
            let is_known = self.body.locals[local].ty != TypeId::VOID;
            self.declare(
                field.name,
                Ok(if is_known { Meaning::Local(local) } else { Meaning::Failed }),
            );
        }
        let body = self.ast[source.body];
        self.body.stmts.set_block_span(block, body.span);
        self.statement_attributes(body.attributes);
        let behavior = self.statements(&self.ast[body.statements], block);
        self.scopes.close(scope);

        let result = self.module.functions[id].result;
        if result != TypeId::VOID && behavior.contains(Behavior::NEXT) && !self.body.has_gaps {
            let (name, result) = (self.text(source.name.symbol), self.show(result));
            let message = format!("`{name}` can reach its end without returning `{result}`");
            self.error(Span::new(body.span.end - 1, body.span.end), message);
        }

        self.facts.end_function();
        self.exprs.note_resolved(!self.body.has_deep_expression);
        let Body { stmts, locals, .. } = take(&mut self.body);
        let function = &mut self.module.functions[id];
        (function.stmts, function.locals) = (stmts, locals);
        function.exprs = replace(&mut self.exprs, take(&mut self.module.exprs));
    }

    /// Runs `resolve` with new expressions going to the module, and not to the current function.
    pub(super) fn at_module_scope<T>(&mut self, resolve: impl FnOnce(&mut Self) -> T) -> T {
        let Some(function) = self.body.function.take() else { return resolve(self) };
        swap(&mut self.exprs, &mut self.module.exprs);
        let result = resolve(self);
        swap(&mut self.exprs, &mut self.module.exprs);
        self.body.function = Some(function);
        result
    }
}
