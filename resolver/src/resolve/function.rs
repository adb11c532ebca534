//! Function declarations. Every signature is resolved before any body, so no body waits on another.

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
    &[Vertex, Fragment, Compute, WorkgroupSize, SubgroupSize, MustUse, Diagnostic]
};

const IO_ATTRIBUTES: &[Attr] = {
    use Attr::*;
    &[Builtin, Location, BlendSrc, Interpolate, Invariant]
};

impl Resolver<'_> {
    pub(super) fn functions(&mut self) {
        let module_filters = self.filters;
        let count = (0..self.ast.declarations.len()).filter(|&it| self.is_function(it)).count();
        self.module.functions.reserve(count);
        let mut bodies = Vec::with_capacity(count);
        for (index, declaration) in self.ast.declarations.iter().enumerate() {
            if let DeclarationKind::Function(source) = &declaration.kind {
                let id =
                    self.signature(declaration, source).map(|it| self.module.functions.add(it));
                self.define(index, id.map(Meaning::Function));
                let filters = replace(&mut self.filters, module_filters);
                bodies.extend(id.map(|id| (id, source, filters)));
            }
        }
        for (id, source, filters) in bodies {
            self.filters = filters;
            self.function_body(id, source);
        }
    }

    /// Fails only if a type does, since the body and the callers need nothing else.
    fn signature(
        &mut self,
        declaration: &Declaration,
        source: &ast::Function,
    ) -> Fallible<Function> {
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
        for param in params {
            let ty = self.param_type(param.ty)?;
            let local = function.add_param(self.intern(param.name.symbol), ty, Io::default());
            function.locals[local].span = param.name.span;
        }
        if let Some(result) = source.result {
            function.result = self.ty(result)?;
            self.check_constructible(
                function.result,
                self.ast[result].span,
                "a function's result",
            )?;
        }
        _ = self.signature_attributes(&mut function, source);
        Ok(function)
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
            locals: take(&mut function.locals),
            depth: 0,
            jumps: Jumps::default(),
        };

        let scope = self.scopes.open();
        for (index, field) in self.ast[source.params].iter().enumerate() {
            let local = self.module.functions[id].params[index].local;
            self.declare(field.name, Ok(Meaning::Local(local)));
        }
        let body = self.ast[source.body];
        self.body.stmts.set_block_span(block, body.span);
        self.statement_attributes(body.attributes);
        let behavior = self.statements(&self.ast[body.statements], block);
        self.scopes.close(scope);

        let result = self.module.functions[id].result;
        if result != TypeId::VOID && behavior.contains(Behavior::NEXT) {
            let (name, result) = (self.text(source.name.symbol), self.show(result));
            let message = format!("`{name}` can reach its end without returning `{result}`");
            self.error(Span::new(body.span.end - 1, body.span.end), message);
        }

        self.facts.end_function();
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
