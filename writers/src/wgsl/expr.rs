//! Expressions, with the parentheses that WGSL needs and no others.

use smalt_resolver::sem::{
    BinaryOp, BuiltinTraits, Count, ExprId, ExprKind, Exprs, UnaryOp, index_of,
};

use super::printer::Printer;

/// The outermost syntax of a printed expression.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// It can take a `.` or `[]`.
    Primary,
    /// It starts with `-`.
    Negative,
    /// It starts with another unary operator.
    Prefixed,
    Binary(BinaryOp),
}

impl Printer<'_> {
    pub fn expr(&mut self, exprs: &Exprs, id: ExprId) {
        let expr = exprs[id];
        match expr.kind {
            ExprKind::Const { value, name } => self.constant(value, name),
            ExprKind::Override(id) => self.count(Count::Override(id)),
            ExprKind::Global(id) => self.name(self.global_names[index_of(id)]),
            ExprKind::Local(id) => self.name(self.local_names[index_of(id)]),
            ExprKind::Load(reference) => self.expr(exprs, reference),
            ExprKind::AddressOf(operand) => self.prefixed(exprs, "&", operand),
            ExprKind::Deref(operand) => self.prefixed(exprs, "*", operand),
            ExprKind::Unary { op, operand } => self.prefixed(exprs, op.symbol(), operand),
            ExprKind::Member { base, index } => self.member(exprs, base, index),
            ExprKind::Index { base, index } => {
                self.accessed(exprs, base);
                self.out.push("[");
                self.typed(exprs, index);
                self.out.push("]");
            }
            ExprKind::Swizzle { base, swizzle } => {
                self.base(exprs, base);
                write!(self.out, ".{swizzle}");
            }
            ExprKind::Binary { op, left, right } => self.binary(exprs, op, left, right),
            ExprKind::Construct(args) => {
                self.constructor(expr.ty);
                self.arguments(exprs, &exprs[args], self.is_spellable(expr.ty));
            }
            ExprKind::Convert(operand) => {
                self.ty(expr.ty);
                self.operand(exprs, operand, true);
            }
            ExprKind::Call { function, args } => {
                self.name(self.function_names[index_of(function)]);
                self.arguments(exprs, &exprs[args], true);
            }
            ExprKind::Builtin { builtin, args } => {
                if builtin.is(BuiltinTraits::NATIVE)
                    && self.native_call(exprs, builtin, &exprs[args], expr.ty)
                {
                    return;
                }
                self.out.push(builtin.name());
                if builtin.is(BuiltinTraits::TEMPLATED) {
                    self.out.push("<");
                    self.ty(expr.ty.store());
                    self.out.push(">");
                }
                self.arguments(exprs, &exprs[args], false);
            }
            unknown => self.refuse(unknown),
        }
    }

    /// Writes an expression in a place that gives a number its type.
    pub fn typed(&mut self, exprs: &Exprs, id: ExprId) {
        self.typed_operand(exprs, id, false, true);
    }

    fn typed_operand(&mut self, exprs: &Exprs, id: ExprId, parenthesised: bool, is_typed: bool) {
        match exprs[id].kind {
            ExprKind::Const { value, name: None } if is_typed => self.typed_constant(value),
            _ => self.operand(exprs, id, parenthesised),
        }
    }

    pub fn operand(&mut self, exprs: &Exprs, id: ExprId, parenthesised: bool) {
        if parenthesised {
            self.out.push("(");
            self.expr(exprs, id);
            self.out.push(")");
        } else {
            self.expr(exprs, id);
        }
    }

    pub fn prefixed(&mut self, exprs: &Exprs, operator: &str, operand: ExprId) {
        self.out.push(operator);
        let parenthesised = match self.form(exprs, operand) {
            Form::Binary(_) => true,
            Form::Negative => operator == "-",
            Form::Primary | Form::Prefixed => false,
        };
        self.operand(exprs, operand, parenthesised);
    }

    fn base(&mut self, exprs: &Exprs, base: ExprId) {
        self.operand(exprs, base, self.form(exprs, base) != Form::Primary);
    }

    /// Writes what a member or element is taken from. A vector or matrix that is loaded first goes
    /// into its constructor, since `v[f()]` would load only after `f` has run.
    fn accessed(&mut self, exprs: &Exprs, base: ExprId) {
        let loaded_from =
            exprs.ty(exprs.unwrap_load(base)).view().filter(|_| exprs.ty(base).scalar().is_some());
        if loaded_from.is_some_and(|view| view.access.can_write()) {
            self.ty(exprs.ty(base));
            self.operand(exprs, base, true);
        } else {
            self.base(exprs, base);
        }
    }

    fn member(&mut self, exprs: &Exprs, base: ExprId, index: u32) {
        self.accessed(exprs, base);
        self.out.push(".");
        let ty = exprs.ty(base).store();
        if ty.is_vector() {
            self.out.push(["x", "y", "z", "w"][index as usize]);
        } else {
            let name = self.member_name(ty, index);
            self.name(Some(name));
        }
    }

    fn binary(&mut self, exprs: &Exprs, op: BinaryOp, left: ExprId, right: ExprId) {
        let left_needs =
            matches!(self.form(exprs, left), Form::Binary(inner) if !op.accepts_left(inner));
        let right_needs = match self.form(exprs, right) {
            // `a < b >> c` would open a template list.
            Form::Binary(BinaryOp::ShiftRight) if op == BinaryOp::Less => true,
            Form::Binary(inner) => !op.accepts_right(inner),
            _ => false,
        };
        // One operand gives the other its type, except in a shift.
        let is_typed_by = |other| !op.is_shift() && exprs.constant(other).is_none();
        self.typed_operand(exprs, left, left_needs, is_typed_by(right));
        self.out.push(" ");
        self.out.push(op.symbol());
        self.out.push(" ");
        self.typed_operand(exprs, right, right_needs, is_typed_by(left));
    }

    pub fn arguments(&mut self, exprs: &Exprs, args: &[ExprId], are_typed: bool) {
        self.out.push("(");
        // In `f(a < b, c > d)`, the angle brackets would make a template list.
        let mut may_be_open = false;
        for (position, &arg) in args.iter().enumerate() {
            self.out.separate(position);
            let may_hold_angle = matches!(
                self.form(exprs, arg),
                Form::Binary(op) if op.is_comparison() || op.is_shift() || op.is_short_circuit()
            );
            let start = self.out.as_str().len();
            self.typed_operand(exprs, arg, may_be_open && may_hold_angle, are_typed);
            may_be_open |= may_hold_angle && self.out.as_str()[start..].contains(" < ");
        }
        self.out.push(")");
    }

    fn form(&self, exprs: &Exprs, id: ExprId) -> Form {
        match exprs[exprs.unwrap_load(id)].kind {
            ExprKind::Const { value, name: None } => match self.module.constants.literal(value) {
                Some(literal) if literal.to_f64().is_sign_negative() => Form::Negative,
                _ => Form::Primary,
            },
            ExprKind::Unary { op: UnaryOp::Negate, .. } => Form::Negative,
            ExprKind::Unary { .. } | ExprKind::AddressOf(_) | ExprKind::Deref(_) => Form::Prefixed,
            ExprKind::Binary { op, .. } => Form::Binary(op),
            ExprKind::Override(id) => match self.module.overrides[id] {
                declaration if declaration.name.is_some() => Form::Primary,
                declaration => {
                    let form = |value| self.form(&self.module.exprs, value);
                    declaration.initializer.map_or(Form::Primary, form)
                }
            },
            _ => Form::Primary,
        }
    }
}
