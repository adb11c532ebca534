//! Building expressions.

use std::fmt::Display;

use smallvec::{SmallVec, smallvec};

use super::{Arguments, Editor};
use crate::sem::{
    BinaryOp, Builtin, ConstId, ExprId, ExprKind, FunctionId, GlobalId, Literal, LocalId, Scalar,
    Swizzle, TypeId, UnaryOp, binary_type, can_bitcast, unary_type,
};

/// What a builder method takes for an expression: an [`ExprId`], a number or `bool`, a constant,
/// or a local or global, which stands for its name.
pub trait Operand {
    /// The expression.
    fn build(self, editor: &mut Editor) -> ExprId;
}

impl Operand for ExprId {
    #[inline]
    fn build(self, _: &mut Editor) -> ExprId {
        self
    }
}

impl Operand for LocalId {
    fn build(self, editor: &mut Editor) -> ExprId {
        editor.add(ExprKind::Local(self), editor.function.locals[self].expr_type())
    }
}

impl Operand for GlobalId {
    fn build(self, editor: &mut Editor) -> ExprId {
        editor.add(ExprKind::Global(self), editor.module.globals[self].expr_type())
    }
}

impl Operand for ConstId {
    fn build(self, editor: &mut Editor) -> ExprId {
        editor.add(ExprKind::constant(self), editor.module.constants.ty(self))
    }
}

macro_rules! literal_operands {
    ($($type:ty),*) => {$(
        impl Operand for $type {
            fn build(self, editor: &mut Editor) -> ExprId {
                editor.module.constants.scalar(self).build(editor)
            }
        }
    )*};
}

literal_operands!(Literal, bool, i32, u32, f32);

/// A list of [`Operand`]s: a tuple, an array, or a slice of expressions.
pub trait Operands {
    /// Their values.
    fn values(self, editor: &mut Editor) -> Arguments;
}

impl Operands for &[ExprId] {
    fn values(self, editor: &mut Editor) -> Arguments {
        self.iter().map(|&operand| editor.value(operand)).collect()
    }
}

impl<T: Operand, const N: usize> Operands for [T; N] {
    fn values(self, editor: &mut Editor) -> Arguments {
        let mut values = Arguments::new();
        for operand in self {
            values.push(editor.value(operand));
        }
        values
    }
}

macro_rules! tuple_operands {
    ($(($($type:ident $index:tt),*))*) => {$(
        impl<$($type: Operand),*> Operands for ($($type,)*) {
            fn values(self, editor: &mut Editor) -> Arguments {
                smallvec![$(editor.value(self.$index)),*]
            }
        }
    )*};
}

tuple_operands!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));

/// Building expressions. Where a value is needed, a reference is loaded, as in WGSL.
impl Editor<'_> {
    /// Adds any expression.
    // Inlined, it would bring all of `Uses::of_expr` into each pass, which is slow to build.
    #[inline(never)]
    pub fn add(&mut self, kind: ExprKind, ty: TypeId) -> ExprId {
        self.function.exprs.add(kind, ty, self.cursor.span)
    }

    /// An operand as it is: a variable gives a reference.
    #[inline]
    pub fn expr(&mut self, operand: impl Operand) -> ExprId {
        operand.build(self)
    }

    /// An operand under the load rule: a reference gets a [`Load`](ExprKind::Load).
    #[inline]
    pub fn value(&mut self, operand: impl Operand) -> ExprId {
        let id = operand.build(self);
        self.load_if_reference(id)
    }

    fn load_if_reference(&mut self, id: ExprId) -> ExprId {
        let ty = self.ty(id);
        if ty.is_reference() { self.add(ExprKind::Load(id), ty.store()) } else { id }
    }

    /// The zero value of a type.
    pub fn zero(&mut self, ty: TypeId) -> ExprId {
        self.module.constants.zero(ty).build(self)
    }

    /// A scalar or vector constant with `literal` in every component.
    pub fn splat(&mut self, ty: TypeId, literal: impl Into<Literal>) -> ExprId {
        let part = self.module.constants.scalar(literal);
        self.module.constants.splat(ty, part).build(self)
    }

    /// `&reference`
    #[track_caller]
    pub fn address_of(&mut self, reference: impl Operand) -> ExprId {
        let reference = reference.build(self);
        match self[reference].kind {
            ExprKind::Deref(pointer) => pointer,
            _ if !self.ty(reference).is_reference() => self.refuse("`&`", &[reference]),
            _ => self.add(ExprKind::AddressOf(reference), self.ty(reference).to_pointer()),
        }
    }

    /// `*pointer`
    #[track_caller]
    pub fn deref(&mut self, pointer: impl Operand) -> ExprId {
        let pointer = pointer.build(self);
        match self[pointer].kind {
            ExprKind::AddressOf(reference) => reference,
            _ if !self.ty(pointer).is_pointer() => self.refuse("`*`", &[pointer]),
            _ => self.add(ExprKind::Deref(pointer), self.ty(pointer).to_reference()),
        }
    }

    /// A struct's member or a vector's component; a reference if `base` is one.
    #[track_caller]
    pub fn member(&mut self, base: impl Operand, index: u32) -> ExprId {
        let base = base.build(self);
        let ty = self.ty(base);
        let Some(part) = self.module.types.part(ty.store(), index) else {
            self.refuse(format_args!("member {index}"), &[base])
        };
        self.add(ExprKind::Member { base, index }, ty.with_store(part))
    }

    /// `base[index]`; a reference if `base` is one.
    #[track_caller]
    pub fn element(&mut self, base: impl Operand, index: impl Operand) -> ExprId {
        let (base, index) = (base.build(self), self.value(index));
        let ty = self.ty(base);
        let elements =
            self.module.types.indexed(ty.store()).filter(|_| self.ty(index).is_integer());
        let Some((element, _)) = elements else { self.refuse("`[]`", &[base, index]) };
        self.add(ExprKind::Index { base, index }, ty.with_store(element))
    }

    /// A member, component, column or element, whichever `base` has.
    #[track_caller]
    pub fn part(&mut self, base: impl Operand, index: u32) -> ExprId {
        let base = base.build(self);
        let ty = self.ty(base).store();
        if ty.is_vector() || self.module.types.as_struct(ty).is_some() {
            self.member(base, index)
        } else {
            self.element(base, index)
        }
    }

    /// One to four components of a vector value.
    #[track_caller]
    pub fn swizzle(&mut self, base: impl Operand, components: &[u8]) -> ExprId {
        if let [only] = *components {
            let component = self.member(base, only.into());
            return self.value(component);
        }
        let base = self.value(base);
        let Some(scalar) = self.ty(base).scalar().filter(|_| self.ty(base).is_vector()) else {
            self.refuse("a swizzle", &[base])
        };
        let ty = TypeId::vector(components.len() as u32, scalar);
        self.add(ExprKind::Swizzle { base, swizzle: Swizzle::new(components) }, ty)
    }

    /// `op operand`
    #[track_caller]
    pub fn unary(&mut self, op: UnaryOp, operand: impl Operand) -> ExprId {
        let operand = self.value(operand);
        let Some(ty) = unary_type(op, self.ty(operand)) else {
            self.refuse(format_args!("`{}`", op.symbol()), &[operand])
        };
        self.add(ExprKind::Unary { op, operand }, ty)
    }

    /// `left op right`
    #[track_caller]
    pub fn binary(&mut self, left: impl Operand, op: BinaryOp, right: impl Operand) -> ExprId {
        let (left, right) = (self.value(left), self.value(right));
        let Some(ty) = binary_type(op, self.ty(left), self.ty(right)) else {
            self.refuse(format_args!("`{}`", op.symbol()), &[left, right])
        };
        self.add(ExprKind::Binary { op, left, right }, ty)
    }

    /// `ty(parts)`
    pub fn construct(&mut self, ty: TypeId, parts: impl Operands) -> ExprId {
        let parts = parts.values(self);
        let parts = self.function.exprs.add_list(&parts);
        self.add(ExprKind::Construct(parts), ty)
    }

    /// A scalar, vector or matrix with another component type, unless it has that one.
    #[track_caller]
    pub fn convert(&mut self, operand: impl Operand, scalar: Scalar) -> ExprId {
        let operand = self.value(operand);
        if self.ty(operand).scalar().is_none() {
            self.refuse(format_args!("a conversion to `{scalar}`"), &[operand]);
        }
        let ty = self.ty(operand).with_scalar(scalar);
        match self.integer(operand) {
            _ if ty == self.ty(operand) => operand,
            Some(value) if scalar == Scalar::U32 => (value as u32).build(self),
            _ => self.add(ExprKind::Convert(operand), ty),
        }
    }

    /// `bitcast<ty>(operand)`, unless it has that type.
    #[track_caller]
    pub fn bitcast(&mut self, operand: impl Operand, ty: TypeId) -> ExprId {
        let operand = self.value(operand);
        if ty == self.ty(operand) {
            return operand;
        }
        if !can_bitcast(self.ty(operand), ty) {
            self.refuse(format_args!("`bitcast<{}>`", self.module.type_name(ty)), &[operand]);
        }
        let args = self.function.exprs.add_list(&[operand]);
        self.add(ExprKind::Builtin { builtin: Builtin::Bitcast, args }, ty)
    }

    /// A call of a function of the module.
    #[track_caller]
    pub fn call(&mut self, function: FunctionId, args: impl Operands) -> ExprId {
        let args = args.values(self);
        let args = self.function.exprs.add_list(&args);
        self.add(ExprKind::Call { function, args }, self.module.functions[function].result)
    }

    /// A call of a builtin function that takes no template argument.
    #[track_caller]
    pub fn builtin(&mut self, builtin: Builtin, args: impl Operands) -> ExprId {
        let args = args.values(self);
        self.builtin_with(builtin, None, &args)
    }

    /// A call of a builtin function, with its template argument if it takes one.
    #[track_caller]
    pub fn builtin_with(
        &mut self,
        builtin: Builtin,
        template: Option<TypeId>,
        args: &[ExprId],
    ) -> ExprId {
        let types: SmallVec<[TypeId; 8]> = args.iter().map(|&arg| self.ty(arg)).collect();
        let Some(signature) = builtin.signature(self.module, template, &types) else {
            self.refuse(format_args!("`{builtin}`"), args)
        };
        self.builtin_giving(signature.result(), builtin, args)
    }

    #[cold]
    #[track_caller]
    fn refuse(&self, operation: impl Display, operands: &[ExprId]) -> ! {
        let name_of = |&operand| self.module.type_name(self.ty(operand)).to_string();
        let types: Vec<_> = operands.iter().map(name_of).collect();
        panic!("{operation} does not take ({})", types.join(", "))
    }

    /// A call of a builtin function whose result is known to be `ty`, which spares finding the
    /// overload.
    pub(crate) fn builtin_giving(
        &mut self,
        ty: TypeId,
        builtin: Builtin,
        args: &[ExprId],
    ) -> ExprId {
        let args = self.function.exprs.add_list(args);
        self.add(ExprKind::Builtin { builtin, args }, ty)
    }
}
