//! Expressions.

use smalt_transforms::sem::{
    AddressSpace, BinaryOp, ConstValue, ExprId, ExprKind, Exprs, FunctionId, Literal, Scalar,
    Swizzle, TypeId, UnaryOp, index_of,
};

use super::printer::Printer;

/// The outermost syntax of a printed expression.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// It can take a `.` or `[]`.
    Primary,
    /// A literal, a cast, or a unary operator.
    Unary,
    Binary(BinaryOp),
}

/// How HLSL spells a binary operation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spelling {
    Operator,
    /// DXC assumes that `int` arithmetic does not overflow, so it is done in `uint`. It assumes
    /// nothing of vectors.
    Wrapping,
    MatrixProduct,
    /// HLSL's `%` is undefined for negative integers, and imprecise for floats.
    Remainder,
}

impl Spelling {
    #[inline]
    pub fn of(op: BinaryOp, left: TypeId, right: TypeId) -> Spelling {
        use BinaryOp::*;
        match op {
            Add | Subtract | Multiply if left == TypeId::I32 && right == TypeId::I32 => {
                Spelling::Wrapping
            }
            Multiply if left.is_scalar() || right.is_scalar() => Spelling::Operator,
            Multiply if left.is_matrix() || right.is_matrix() => Spelling::MatrixProduct,
            Remainder if left.scalar() != Some(Scalar::U32) => Spelling::Remainder,
            _ => Spelling::Operator,
        }
    }
}

impl Printer<'_> {
    /// Each kind has a function of its own, out of line, so that this one only jumps to it.
    pub fn expr(&mut self, exprs: &Exprs, id: ExprId) {
        let expr = exprs[id];
        match expr.kind {
            ExprKind::Const { value, name } => self.constant(value, name),
            ExprKind::Global(id) => self.global(id),
            ExprKind::Local(id) => self.name(self.local_names[index_of(id)]),
            ExprKind::Load(from) if exprs.ty(from).space() == Some(AddressSpace::Storage) => {
                self.storage_load(exprs, from);
            }
            ExprKind::Load(inner) | ExprKind::AddressOf(inner) | ExprKind::Deref(inner) => {
                self.expr(exprs, inner);
            }
            ExprKind::Member { base, index } => self.member(exprs, base, index),
            ExprKind::Index { base, index } => self.element(exprs, base, index),
            ExprKind::Swizzle { base, swizzle } => self.swizzle(exprs, base, swizzle),
            ExprKind::Unary { op, operand } => self.unary(exprs, op, operand),
            ExprKind::Binary { op, left, right } => self.binary(exprs, id, op, (left, right)),
            ExprKind::Construct(args) => self.construct(exprs, expr.ty, &exprs[args]),
            ExprKind::Convert(operand) => self.convert(exprs, expr.ty, operand),
            ExprKind::Call { function, args } => self.call(exprs, function, &exprs[args]),
            ExprKind::Builtin { builtin, args } => {
                self.builtin(exprs, builtin, &exprs[args], expr.ty)
            }
            _ => unreachable!("a transform substitutes overrides"),
        }
    }

    /// Writes an expression where an initializer list may stand.
    pub fn initializer(&mut self, exprs: &Exprs, id: ExprId) {
        match exprs[id].kind {
            ExprKind::Const { value, name: None } => self.constant_initializer(value),
            _ => self.expr(exprs, id),
        }
    }

    /// Writes an expression where its context does not give it a type. There DXC would take a bare
    /// integer literal for a 64-bit one.
    pub fn typed(&mut self, exprs: &Exprs, id: ExprId) {
        match self.bare_integer(exprs, id) {
            Some(value) => write!(self.out, "int({value})"),
            None => self.expr(exprs, id),
        }
    }

    pub fn typed_arguments(&mut self, exprs: &Exprs, args: &[ExprId]) {
        self.out.push("(");
        for (position, &arg) in args.iter().enumerate() {
            self.out.separate(position);
            self.typed(exprs, arg);
        }
        self.out.push(")");
    }

    pub fn list(&mut self, exprs: &Exprs, items: &[ExprId]) {
        for (position, &item) in items.iter().enumerate() {
            self.out.separate(position);
            self.expr(exprs, item);
        }
    }

    /// Writes an integer scalar as a `uint` that may be the `is_left` or right operand of `parent`.
    pub fn unsigned(&mut self, exprs: &Exprs, id: ExprId, parent: Option<(BinaryOp, bool)>) {
        let needs_parentheses = |inner| parent.is_some_and(|it| !accepts(it, inner));
        if exprs.ty(id) == TypeId::U32 {
            let needs = matches!(self.form(exprs, id), Form::Binary(op) if needs_parentheses(op));
            return self.operand(exprs, id, needs);
        }
        match (self.bare_integer(exprs, id), exprs[id].kind) {
            (Some(value @ 0..), _) => self.literal(Literal::U32(value as u32)),
            (_, ExprKind::Convert(operand)) if exprs.ty(operand) == TypeId::U32 => {
                self.unsigned(exprs, operand, parent);
            }
            (_, ExprKind::Binary { op, left, right })
                if Spelling::of(op, exprs.ty(left), exprs.ty(right)) == Spelling::Wrapping =>
            {
                self.out.push(if needs_parentheses(op) { "(" } else { "" });
                self.unsigned(exprs, left, Some((op, true)));
                self.operator(op);
                self.unsigned(exprs, right, Some((op, false)));
                self.out.push(if needs_parentheses(op) { ")" } else { "" });
            }
            _ => {
                self.out.push("uint");
                self.typed_arguments(exprs, &[id]);
            }
        }
    }

    #[inline(never)]
    pub fn unary(&mut self, exprs: &Exprs, op: UnaryOp, operand: ExprId) {
        if op == UnaryOp::Negate && exprs.ty(operand) == TypeId::I32 {
            if let Some(value) = self.bare_integer(exprs, operand) {
                return write!(self.out, "int({})", (value as i32).wrapping_neg());
            }
            self.out.push("int(0u - ");
            self.unsigned(exprs, operand, Some((BinaryOp::Subtract, false)));
            return self.out.push(")");
        }
        self.out.push(op.symbol());
        self.base(exprs, operand);
    }

    /// Writes an expression so that anything may come before or after it.
    pub fn base(&mut self, exprs: &Exprs, id: ExprId) {
        match exprs[id].kind {
            // DXC cannot take a part of `(T)0`.
            ExprKind::Const { value, name } if self.is_aggregate(exprs.ty(id)) => {
                self.named_constant(value, name);
            }
            ExprKind::Const { .. } if self.bare_integer(exprs, id).is_some() => {
                self.typed(exprs, id)
            }
            _ => self.operand(exprs, id, self.form(exprs, id) != Form::Primary),
        }
    }

    fn operand(&mut self, exprs: &Exprs, id: ExprId, parenthesised: bool) {
        if parenthesised {
            self.out.push("(");
            self.expr(exprs, id);
            self.out.push(")");
        } else {
            self.expr(exprs, id);
        }
    }

    fn operator(&mut self, op: BinaryOp) {
        self.out.push(" ");
        op.symbol().bytes().for_each(|byte| self.out.push_ascii(byte));
        self.out.push(" ");
    }

    fn component(&mut self, index: u32) {
        self.out.push_ascii(b"xyzw"[index as usize]);
    }

    #[inline(never)]
    fn call(&mut self, exprs: &Exprs, function: FunctionId, args: &[ExprId]) {
        self.name(self.function_names[index_of(function)]);
        self.out.push("(");
        self.list(exprs, args);
        self.out.push(")");
    }

    #[inline(never)]
    fn element(&mut self, exprs: &Exprs, base: ExprId, index: ExprId) {
        self.base(exprs, base);
        self.out.push("[");
        self.expr(exprs, index);
        self.out.push("]");
    }

    #[inline(never)]
    fn swizzle(&mut self, exprs: &Exprs, base: ExprId, swizzle: Swizzle) {
        self.base(exprs, base);
        self.out.push(".");
        swizzle.components().iter().for_each(|&it| self.component(it.into()));
    }

    #[inline(never)]
    fn member(&mut self, exprs: &Exprs, base: ExprId, index: u32) {
        self.base(exprs, base);
        self.out.push(".");
        let ty = exprs.ty(base).store();
        if ty.is_vector() {
            self.component(index);
        } else {
            let name = self.member_name(ty, index);
            self.name(Some(name));
        }
    }

    /// A conversion is a cast. Of `float2(int2(x))`, DXC's SPIR-V back end skips the inner call.
    #[inline(never)]
    fn convert(&mut self, exprs: &Exprs, ty: TypeId, operand: ExprId) {
        if ty.scalar() == Some(Scalar::F16) && exprs.ty(operand).is_integer() {
            self.integer_to_f16(exprs.ty(operand), ty);
            self.typed_arguments(exprs, &[operand]);
        } else {
            self.cast(ty);
            self.base(exprs, operand);
        }
    }

    #[inline(never)]
    fn construct(&mut self, exprs: &Exprs, ty: TypeId, parts: &[ExprId]) {
        match *parts {
            [only] if ty.is_vector() && exprs.ty(only).is_scalar() => {
                self.cast(ty);
                self.base(exprs, only);
            }
            _ => {
                let end = self.open_composite(ty);
                for (position, &part) in parts.iter().enumerate() {
                    self.out.separate(position);
                    self.initializer(exprs, part);
                }
                self.out.push(end);
            }
        }
    }

    #[inline(never)]
    fn binary(&mut self, exprs: &Exprs, id: ExprId, op: BinaryOp, (left, right): (ExprId, ExprId)) {
        match Spelling::of(op, exprs.ty(left), exprs.ty(right)) {
            Spelling::Operator => {
                let gives_type = !op.is_shift() && self.bare_integer(exprs, right).is_none();
                match self.form(exprs, left) {
                    Form::Binary(inner) => self.operand(exprs, left, !op.accepts_left(inner)),
                    _ if gives_type => self.expr(exprs, left),
                    _ => self.typed(exprs, left),
                }
                self.operator(op);
                let needs =
                    matches!(self.form(exprs, right), Form::Binary(it) if !op.accepts_right(it));
                self.operand(exprs, right, needs);
            }
            Spelling::Wrapping => {
                self.out.push("int(");
                self.unsigned(exprs, id, None);
                self.out.push(")");
            }
            Spelling::MatrixProduct => {
                self.out.push("mul");
                self.typed_arguments(exprs, &[right, left]);
            }
            Spelling::Remainder => self.remainder(exprs, [left, right], exprs.ty(id)),
        }
    }

    /// The value of an `i32` constant that is written as digits.
    #[inline]
    pub fn bare_integer(&self, exprs: &Exprs, id: ExprId) -> Option<i64> {
        match exprs[id].kind {
            ExprKind::Const { value, name: None } if exprs.ty(id) == TypeId::I32 => {
                self.module.constants.integer(value)
            }
            _ => None,
        }
    }

    /// WGSL's rules for parentheses are stricter than C's, and agree with them.
    #[inline(always)]
    fn form(&self, exprs: &Exprs, id: ExprId) -> Form {
        let ty = exprs.ty(id);
        match exprs[id].kind {
            ExprKind::Const { value, name } if !self.is_named(value, name) => {
                match self.module.constants.get(value) {
                    ConstValue::Parts(_) => Form::Primary,
                    _ => Form::Unary,
                }
            }
            ExprKind::Unary { op: UnaryOp::Negate, .. } if ty == TypeId::I32 => Form::Primary,
            ExprKind::Unary { .. } | ExprKind::Convert(_) => Form::Unary,
            ExprKind::Construct(args) if exprs[args].len() == 1 => Form::Unary,
            ExprKind::Binary { op, left, right } => {
                match Spelling::of(op, exprs.ty(left), exprs.ty(right)) {
                    Spelling::Operator => Form::Binary(op),
                    _ => Form::Primary,
                }
            }
            _ => Form::Primary,
        }
    }
}

fn accepts((parent, is_left): (BinaryOp, bool), inner: BinaryOp) -> bool {
    if is_left { parent.accepts_left(inner) } else { parent.accepts_right(inner) }
}
