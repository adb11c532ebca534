//! Expressions, and their parentheses.

use smalt_transforms::sem::{
    BinaryOp, ExprId, ExprKind, Exprs, Swizzle, TypeId, UnaryOp, index_of,
};

use super::{Dialect, Printer};

/// The outermost syntax of a printed expression.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    /// It can take a `.` or `[]`.
    Primary,
    /// A literal, a cast, or a unary operator.
    Unary,
    Binary(BinaryOp),
}

impl<'m, D: Dialect<'m>> Printer<'m, D> {
    /// Each kind has a function of its own, out of line, so that this one only jumps to it.
    pub fn expr(&mut self, exprs: &Exprs, id: ExprId) {
        let expr = exprs[id];
        match expr.kind {
            ExprKind::Const { value, name } => self.constant(value, name),
            ExprKind::Global(id) => D::variable(self, id),
            ExprKind::Local(id) => self.name(self.local_names[index_of(id)]),
            ExprKind::Load(reference) => D::load(self, exprs, reference),
            // A pointer is only ever a parameter, which each of the languages passes by reference.
            ExprKind::AddressOf(inner) | ExprKind::Deref(inner) => self.expr(exprs, inner),
            ExprKind::Member { base, index } => D::member(self, exprs, base, index),
            ExprKind::Index { base, index } => D::element(self, exprs, base, index),
            ExprKind::Swizzle { base, swizzle } => self.swizzle(exprs, base, swizzle),
            ExprKind::Unary { op, operand } => D::unary(self, exprs, op, operand),
            ExprKind::Binary { op, left, right } => D::binary(self, exprs, id, op, [left, right]),
            ExprKind::Construct(parts) => D::construct(self, exprs, expr.ty, &exprs[parts]),
            ExprKind::Convert(operand) => D::convert(self, exprs, expr.ty, operand),
            ExprKind::Call { function, args } => D::call(self, exprs, function, &exprs[args]),
            ExprKind::Builtin { builtin, args } => {
                D::builtin(self, exprs, builtin, &exprs[args], expr.ty)
            }
            other => unreachable!("lowering leaves no {other:?}"),
        }
    }

    /// Writes an expression where an initializer list may stand.
    pub fn initializer(&mut self, exprs: &Exprs, id: ExprId) {
        match exprs[id].kind {
            ExprKind::Const { value, name: None } => self.constant_initializer(value),
            _ => self.expr(exprs, id),
        }
    }

    /// Writes expressions with commas between them.
    pub fn list(&mut self, exprs: &Exprs, items: &[ExprId]) {
        for (position, &item) in items.iter().enumerate() {
            self.out.separate(position);
            self.expr(exprs, item);
        }
    }

    /// Writes an expression so that anything may come before or after it.
    pub fn primary(&mut self, exprs: &Exprs, id: ExprId) {
        D::primary(self, exprs, id);
    }

    pub fn operand(&mut self, exprs: &Exprs, id: ExprId, is_parenthesised: bool) {
        if is_parenthesised {
            self.out.push("(");
            self.expr(exprs, id);
            self.out.push(")");
        } else {
            self.expr(exprs, id);
        }
    }

    /// Writes `op operand`.
    #[inline(never)]
    pub fn prefix(&mut self, exprs: &Exprs, op: UnaryOp, operand: ExprId) {
        self.out.push(op.symbol());
        self.primary(exprs, operand);
    }

    /// Writes `left op right`. WGSL's rules for parentheses are stricter than C's, and agree with
    /// them.
    #[inline(never)]
    pub fn infix(&mut self, exprs: &Exprs, op: BinaryOp, [left, right]: [ExprId; 2]) {
        let is_loose =
            matches!(D::form(self, exprs, left), Form::Binary(inner) if !op.accepts_left(inner));
        self.operand(exprs, left, is_loose);
        self.operator_and_right(exprs, op, right);
    }

    /// Writes ` op right`.
    pub fn operator_and_right(&mut self, exprs: &Exprs, op: BinaryOp, right: ExprId) {
        self.operator(op);
        let is_loose =
            matches!(D::form(self, exprs, right), Form::Binary(inner) if !op.accepts_right(inner));
        self.operand(exprs, right, is_loose);
    }

    /// Writes an operator between spaces.
    pub fn operator(&mut self, op: BinaryOp) {
        self.out.push(" ");
        self.out.push_short(op.symbol());
        self.out.push(" ");
    }

    /// Writes `base[index]`.
    #[inline(never)]
    pub fn subscript(&mut self, exprs: &Exprs, base: ExprId, index: ExprId) {
        self.primary(exprs, base);
        self.out.push("[");
        self.expr(exprs, index);
        self.out.push("]");
    }

    /// Writes `base.member` or `base.x`.
    #[inline(never)]
    pub fn dotted(&mut self, exprs: &Exprs, base: ExprId, index: u32) {
        self.primary(exprs, base);
        self.out.push(".");
        let ty = exprs.ty(base).store();
        if ty.is_vector() {
            self.component(index);
        } else {
            let name = self.member_name(ty, index);
            self.name(name);
        }
    }

    /// Writes a constructor call or an initializer list.
    #[inline(never)]
    pub fn composite(&mut self, exprs: &Exprs, ty: TypeId, parts: &[ExprId]) {
        let end = D::open_composite(self, ty);
        for (position, &part) in parts.iter().enumerate() {
            D::start_part(self, ty, position);
            self.initializer(exprs, part);
        }
        self.out.push(end);
    }

    /// The form of an expression in a language that writes each operator as an operator, and each
    /// constructor and conversion as a call.
    #[inline(always)]
    pub fn form_in_c(&self, exprs: &Exprs, id: ExprId) -> Form {
        match exprs[id].kind {
            ExprKind::Const { name: None, .. } if exprs.ty(id).is_scalar() => Form::Unary,
            ExprKind::Unary { .. } => Form::Unary,
            ExprKind::Binary { op, .. } => Form::Binary(op),
            _ => Form::Primary,
        }
    }

    #[inline(never)]
    fn swizzle(&mut self, exprs: &Exprs, base: ExprId, swizzle: Swizzle) {
        self.primary(exprs, base);
        self.out.push(".");
        swizzle.components().iter().for_each(|&component| self.component(component.into()));
    }

    fn component(&mut self, index: u32) {
        self.out.push_ascii(b"xyzw"[index as usize]);
    }
}
