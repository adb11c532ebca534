//! Expressions: the walk, names, literals, and the load rule.

use smalt_lang::ast::{self, Number};
use smalt_lang::limits;

use super::operand::{Form, Operand, Operands, Phase};
use super::unknown_name::Wanted;
use super::{Fallible, Meaning, Reported, Resolver};
use crate::sem::*;

/// A level of the source may bring a load, a dereference or a conversion with it.
const SHALLOW_DEPTH: u32 = Exprs::SHALLOW_LEVELS as u32 / 2 - 4;

impl Resolver<'_> {
    /// Resolves an expression, which may be a reference.
    #[inline]
    pub(super) fn expr(&mut self, id: ast::ExprId) -> Fallible<Operand> {
        let source = &self.ast[id];
        match source.kind {
            ast::ExprKind::Name { name, template } => {
                self.name(name, template.is_empty(), source.span)
            }
            ast::ExprKind::Number(ref number) => Ok(self.number(number, source.span)),
            _ => self.deeper(source),
        }
    }

    /// Out of line, so that names and numbers do not pay for its frame.
    #[inline(never)]
    fn deeper(&mut self, source: &ast::Expr) -> Fallible<Operand> {
        self.nested(source.span, |this| this.compound(source))
    }

    fn compound(&mut self, source: &ast::Expr) -> Fallible<Operand> {
        use ast::ExprKind::*;
        let span = source.span;
        match source.kind {
            Bool(value) => Ok(self.literal(Literal::Bool(value), span)),
            Call { callee, args } => self.call_expression(callee, args, span),
            Unary { op, operand } => self.unary(op, operand, span),
            Binary { op, left, right, is_mixed: true, .. } => self.mixed(op, left, right, span),
            Binary { op, left, right, .. } if op.is_short_circuit() => {
                self.short_circuit(op, left, right, span)
            }
            Binary { op, left, right, .. } => self.binary(op, left, right, span),
            AddressOf(operand) => {
                self.expr(operand).and_then(|reference| self.address_of(reference, span))
            }
            Deref(operand) => {
                self.value(operand).and_then(|pointer| self.dereference(pointer, span))
            }
            Member { base, name } => match &mut self.expr(base) {
                Ok(base) => self.member(base, name, span),
                Err(reported) => Err(*reported),
            },
            Index { base, index } => {
                let (base, index) = (self.expr(base), self.index_value(index));
                self.index(base?, index?, span)
            }
            UnfinishedMember { base } => Err(self.unfinished_member(base, span)),
            String => Err(self.error(span, "a string can only be the format of `debugPrintf`")),
            Broken => {
                self.body.has_gaps = true;
                Err(Reported)
            }
            Name { .. } | Number(_) | Word(..) | Default => unreachable!("it is not compound"),
        }
    }

    /// Runs `resolve` one level deeper in an expression or a type.
    #[inline]
    pub(super) fn nested<T>(
        &mut self,
        span: Span,
        resolve: impl FnOnce(&mut Self) -> Fallible<T>,
    ) -> Fallible<T> {
        if self.expression_depth >= SHALLOW_DEPTH {
            self.body.has_deep_expression = true;
            if self.expression_depth >= limits::EXPRESSION_DEPTH {
                return Err(self.too_deep(span));
            }
        }
        self.expression_depth += 1;
        let result = resolve(self);
        self.expression_depth -= 1;
        result
    }

    #[cold]
    fn too_deep(&mut self, span: Span) -> Reported {
        const WHAT: &str = "levels in one expression";
        // The siblings of the expression are as deep, and would repeat the message.
        if self.diagnostics.last().is_some_and(|last| last.message.ends_with(WHAT)) {
            return Reported;
        }
        self.over_limit(span, limits::EXPRESSION_DEPTH as usize, WHAT)
    }

    /// Resolves an expression where a value is needed.
    #[inline]
    pub(super) fn value(&mut self, id: ast::ExprId) -> Fallible<Operand> {
        use ast::ExprKind::{Deref, Index, Member, Name};
        // Where nothing can need loading, the operand goes to the caller without a copy.
        match self.ast[id].kind {
            Name { .. } | Member { .. } | Index { .. } | Deref(_) => self.loaded(id),
            _ => self.expr(id),
        }
    }

    #[inline(never)]
    fn loaded(&mut self, id: ast::ExprId) -> Fallible<Operand> {
        match &self.expr(id) {
            Ok(operand) => self.load(operand),
            Err(reported) => Err(*reported),
        }
    }

    pub(super) fn concrete_value(&mut self, id: ast::ExprId) -> Fallible<Operand> {
        let value = self.value(id)?;
        self.concretize(value)
    }

    /// Resolves every expression of a list into the empty `values`, even after one fails.
    #[inline]
    pub(super) fn values(&mut self, ids: &[ast::ExprId], values: &mut Operands) -> Fallible<()> {
        values.reserve_exact(ids.len());
        for &id in ids {
            if let Ok(value) = self.value(id) {
                values.push(value);
            }
        }
        if values.len() == ids.len() { Ok(()) } else { Err(Reported) }
    }

    /// WGSL's load rule: a reference becomes the value that it refers to. Every `Load` node is
    /// made here, so this is also the one place that records a read for alias analysis.
    ///
    /// It borrows the operand, because a copy would wait for the stores that have just made it.
    #[inline(always)]
    pub(super) fn load(&mut self, operand: &Operand) -> Fallible<Operand> {
        let (Form::Node(reference), true) = (operand.form, operand.ty.is_reference()) else {
            return Ok(*operand);
        };
        let ty = operand.ty.unwrap_ref();
        if ty.scalar().is_none() && !self.is_loadable(ty) {
            return self.load_unloadable(*operand);
        }
        self.record_access(reference, Access::Read, operand.span);
        Ok(self.emit(ExprKind::Load(reference), ty, Phase::Runtime, operand.span))
    }

    #[inline(never)]
    fn is_loadable(&self, ty: TypeId) -> bool {
        self.module.types.traits(ty).intersects(Traits::HANDLE | Traits::CONSTRUCTIBLE)
    }

    #[cold]
    fn load_unloadable(&mut self, reference: Operand) -> Fallible<Operand> {
        let ty = reference.ty.store();
        let help = match self.module.types.get(ty) {
            Type::Atomic(_) => return self.plain_atomic_load(reference),
            Type::BindingArray { .. } => "pick one of its resources with `[...]`",
            Type::RayQuery { .. } => "take its address with `&`",
            _ => "use one part of it, or take its address with `&`",
        };
        let message = format!("`{}` cannot be used as a value", self.show(ty));
        Err(self.error_with_help(reference.span, message, help))
    }

    /// Notes a read or write for alias analysis, unless it cannot conflict with another.
    #[inline]
    pub(super) fn record_access(&mut self, view: ExprId, access: Access, span: Span) {
        let may_alias = match self.exprs.ty(view).view() {
            Some(View { space: AddressSpace::Function, .. }) => self.body.has_pointer_params,
            view => view.is_some_and(|view| view.access.can_write()),
        };
        if let (true, Some(function)) = (may_alias, self.body.function) {
            let root = self.facts.origin(function, &self.exprs, view).root;
            self.facts.record_access(root, access, span);
        }
    }

    #[inline(never)]
    fn number(&mut self, number: &Number, span: Span) -> Operand {
        let literal = match *number {
            Number::AbstractInt(value) => Literal::AbstractInt(value),
            Number::AbstractFloat(value) => Literal::AbstractFloat(value),
            Number::I32(value) => Literal::I32(value),
            Number::U32(value) => Literal::U32(value),
            Number::F32(value) => Literal::F32(value),
            Number::F16(value) => {
                self.require(Extension::F16, span, "the suffix `h`");
                Literal::F16(value)
            }
            Number::I64(value) => self.native_literal(Literal::I64(value), span),
            Number::U64(value) => self.native_literal(Literal::U64(value), span),
            Number::F64(value) => self.native_literal(Literal::F64(value), span),
        };
        self.literal(literal, span)
    }

    #[inline]
    pub(super) fn literal(&mut self, literal: Literal, span: Span) -> Operand {
        let value = self.module.constants.scalar(literal);
        Operand::of_constant(value, TypeId::of(literal.scalar()), span)
    }

    #[inline(never)]
    fn name(&mut self, name: Symbol, is_plain: bool, span: Span) -> Fallible<Operand> {
        let operand = match self.lookup(name, span) {
            Meaning::Local(id) => self.emit(
                ExprKind::Local(id),
                self.body.locals[id].expr_type(),
                Phase::Runtime,
                span,
            ),
            Meaning::Global(id) => {
                if self.body.function.is_some() {
                    self.facts.footprints.record_global(self.module, id, span);
                }
                self.emit(
                    ExprKind::Global(id),
                    self.module.globals[id].expr_type(),
                    Phase::Runtime,
                    span,
                )
            }
            Meaning::Override(id) => self.emit(
                ExprKind::Override(id),
                self.module.overrides[id].ty,
                Phase::Override,
                span,
            ),
            Meaning::Const(value) => {
                let form = Form::Const(value, Some(self.intern(name)));
                Operand { form, ty: self.module.constants.ty(value), phase: Phase::Const, span }
            }
            _ => return Err(self.wrong_name(name, span, Wanted::Value)),
        };
        if is_plain { Ok(operand) } else { Err(self.unwanted_template(name, span)) }
    }
}
