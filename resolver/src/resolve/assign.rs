//! Assignments, compound assignments, increments and decrements.

use smalt_lang::{Diagnostic, ast};

use super::operand::Operand;
use super::{Fallible, Meaning, Reported, Resolver};
use crate::eval::Operation;
use crate::sem::*;

/// The left side of an assignment, so far. A chain of swizzles is merged into one.
#[derive(Clone, Copy)]
struct Target {
    base: Operand,
    swizzle: Option<Swizzle>,
}

impl Resolver<'_> {
    pub(super) fn assignment(&mut self, target: ast::ExprId, value: ast::ExprId) -> Fallible<Stmt> {
        let (target, value) = (self.writable(target), self.value(value));
        let target = target?;
        if self.is_atomic(target) {
            return self.plain_atomic_write(target, None, value?);
        }
        let value = self.coerce(value?, target.ty.unwrap_ref(), "this assignment")?;
        Ok(Stmt::Assign { target: self.node(target), value: self.node(value) })
    }

    /// Without a `value`, it is `++` or `--`.
    pub(super) fn update(
        &mut self,
        target: ast::ExprId,
        op: BinaryOp,
        value: Option<ast::ExprId>,
        span: Span,
    ) -> Fallible<Stmt> {
        let reference = self.writable(target);
        let value = value.map(|value| self.value(value)).transpose();
        let (reference, value) = (reference?, value?);
        if self.is_atomic(reference) {
            let value = value.unwrap_or_else(|| self.literal(Literal::AbstractInt(1), span));
            return self.plain_atomic_write(reference, Some(op), value);
        }
        let mut current = self.load(&reference)?;
        let ty = current.ty;
        let mut value = match (value, ty.scalar()) {
            (Some(value), _) => value,
            (None, Some(scalar)) if ty.is_scalar() && scalar.is_integer() => {
                self.literal(Literal::small(scalar, 1), span)
            }
            (None, _) => {
                let (sign, ty) = (op.symbol(), self.show(ty));
                let message = format!("`{sign}{sign}` needs an `i32` or `u32`, not `{ty}`");
                return Err(self.error_with_help(span, message, format!("write `{sign}= 1`")));
            }
        };
        let Some(result) = self.match_operands(op, &mut current, &mut value)? else {
            let result = self.other_binary(op, [current, value], span)?;
            return self.matrix_update(target, reference, result);
        };
        if result != ty {
            let (symbol, result, ty) = (op.symbol(), self.show(result), self.show(ty));
            return Err(self.error(
                span,
                format!("`{symbol}` gives `{result}` here, but the target is `{ty}`"),
            ));
        }
        if Operation::Binary(op).has_checks() {
            self.check_operands(Operation::Binary(op), &[current, value], ty, span)?;
        }
        Ok(Stmt::Update { current: self.node(current), op, value: self.node(value) })
    }

    /// Resolves a reference that is about to be written.
    pub(super) fn writable(&mut self, id: ast::ExprId) -> Fallible<Operand> {
        let ast::Expr { kind, span } = self.ast[id];
        let reference = match kind {
            ast::ExprKind::Member { .. } | ast::ExprKind::Index { .. } => self.part_to_write(id),
            _ => self.expr(id),
        }?;
        let view = reference.ty.view().filter(|_| reference.ty.is_reference());
        let is_writable = view.is_some_and(|view| {
            view.access.can_write() && self.module.types.has(view.store, Traits::CONSTRUCTIBLE)
        });
        if !is_writable && !self.is_atomic(reference) {
            return Err(self.not_writable(id, reference));
        }
        let node = self.node(reference);
        self.record_access(node, Access::Write, span);
        Ok(reference)
    }

    fn part_to_write(&mut self, id: ast::ExprId) -> Fallible<Operand> {
        let Target { base, swizzle } = self.target(id)?;
        swizzle.map_or(Ok(base), |swizzle| self.pick(&base, swizzle, self.ast[id].span))
    }

    fn target(&mut self, id: ast::ExprId) -> Fallible<Target> {
        let ast::Expr { kind, span } = self.ast[id];
        match kind {
            ast::ExprKind::Member { base, name } => {
                let base = self.nested(span, |this| this.target(base))?;
                self.member_of_target(base, name, span)
            }
            ast::ExprKind::Index { base, index } => {
                let (base, index) =
                    self.nested(span, |this| Ok((this.target(base)?, this.index_value(index)?)))?;
                Ok(Target { base: self.element_of_target(base, index, span)?, swizzle: None })
            }
            _ => Ok(Target { base: self.expr(id)?, swizzle: None }),
        }
    }

    #[inline(never)]
    fn member_of_target(&mut self, target: Target, name: Symbol, span: Span) -> Fallible<Target> {
        let mut base = target.base;
        self.through_pointer(&mut base)?;
        let store = base.ty.store();
        let (Some(scalar), true) = (store.scalar(), store.is_vector() && base.ty.is_reference())
        else {
            return Ok(Target { base: self.member(&mut base, name, span)?, swizzle: None });
        };
        let swizzle = match target.swizzle {
            None => self.swizzle(store, name, span)?,
            Some(inner) => {
                let inner = inner.components();
                let outer = self.swizzle(TypeId::vector(inner.len() as u32, scalar), name, span)?;
                let picks = outer.components().iter().map(|&pick| inner[usize::from(pick)]);
                Swizzle::new(&picks.collect::<Vec<_>>())
            }
        };
        let picks = swizzle.components();
        if picks.len() == 1 {
            return Ok(Target { base: self.pick(&base, swizzle, span)?, swizzle: None });
        }
        self.require(Extension::SwizzleAssignment, span, "assigning to a swizzle");
        if (1..picks.len()).any(|index| picks[..index].contains(&picks[index])) {
            return Err(self.error(span, "cannot assign to a swizzle that repeats a component"));
        }
        Ok(Target { base, swizzle: Some(swizzle) })
    }

    /// `v.zx[i]` becomes `v[vec2(2, 0)[i]]`.
    #[inline(never)]
    fn element_of_target(
        &mut self,
        target: Target,
        mut index: Operand,
        span: Span,
    ) -> Fallible<Operand> {
        if let Some(swizzle) = target.swizzle {
            let picks = swizzle.components().iter();
            let picks: Vec<_> =
                picks.map(|&pick| self.literal(Literal::U32(pick.into()), span)).collect();
            let ty = TypeId::vector(picks.len() as u32, Scalar::U32);
            let table = self.apply(Operation::Construct, &picks, ty, span)?;
            index = self.index(table, index, span)?;
        }
        self.index(target.base, index, span)
    }

    #[cold]
    fn not_writable(&mut self, mut id: ast::ExprId, target: Operand) -> Reported {
        use ast::ExprKind::{Index, Member, Name};
        while let Member { base, .. } | Index { base, .. } = self.ast[id].kind {
            id = base;
        }
        let error = |message: String| Diagnostic::error(target.span, message);
        let error = match (target.ty.view(), self.ast[id].kind) {
            (Some(_), _) if target.ty.is_pointer() => {
                error("cannot assign to a pointer".to_owned())
                    .with_help("write through it with `*`")
            }
            (Some(view), _) if view.access.can_write() => {
                error(format!("cannot assign to a whole `{}`", self.show(view.store)))
            }
            (Some(view), _) => error(format!("cannot assign to read-only `{}` memory", view.space))
                .with_optional_help(
                    (view.space == AddressSpace::Storage)
                        .then_some("declare it as `var<storage, read_write>`"),
                ),
            (None, Name { name, .. }) => {
                let (meaning, text) = (self.scopes.get(name), self.text(name));
                let help = match meaning {
                    Meaning::Local(id) if self.body.locals[id].kind == LocalKind::Param => {
                        "copy it into a `var` first, or pass a pointer"
                    }
                    _ => "declare it with `var` if it must change",
                };
                error(format!("cannot assign to `{text}`, which is {}", self.describe(meaning)))
                    .with_note(self.scopes.span(name), format!("`{text}` is declared here"))
                    .with_help(help)
            }
            (None, _) => error("cannot assign to a value".to_owned()),
        };
        self.report(error)
    }
}
