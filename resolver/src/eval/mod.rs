//! Constant evaluation. The resolver folds const-expressions with it, and pipeline creation folds
//! override-expressions with it, so the two cannot disagree.

mod bits;
mod checks;
mod convert;
mod functions;
mod geometry;
mod operators;
mod packing;
mod real;

use smallvec::SmallVec;

pub(crate) use checks::{Argument, check_buffer_size};
pub(crate) use convert::{Conversions, convert_literal};

use crate::sem::{
    BinaryOp, Builtin, BuiltinTraits, ConstId, ExprKind, Literal, Module, Swizzle, TypeId, UnaryOp,
};

/// A value, or why there is none.
pub(crate) type Outcome<T> = Result<T, String>;

/// The components of a scalar, vector or matrix, column by column.
type Components = SmallVec<[Literal; 16]>;

/// What an expression does to its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operation {
    Unary(UnaryOp),
    Binary(BinaryOp),
    Member(u32),
    Index,
    Swizzle(Swizzle),
    Construct,
    Convert,
    Builtin(Builtin),
}

impl Operation {
    pub fn of(kind: ExprKind) -> Option<Operation> {
        Some(match kind {
            ExprKind::Unary { op, .. } => Operation::Unary(op),
            ExprKind::Binary { op, .. } => Operation::Binary(op),
            ExprKind::Member { index, .. } => Operation::Member(index),
            ExprKind::Index { .. } => Operation::Index,
            ExprKind::Swizzle { swizzle, .. } => Operation::Swizzle(swizzle),
            ExprKind::Construct(_) => Operation::Construct,
            ExprKind::Convert(_) => Operation::Convert,
            ExprKind::Builtin { builtin, .. } => Operation::Builtin(builtin),
            _ => return None,
        })
    }

    /// Whether constant operands give a constant.
    #[inline]
    pub fn is_const(self) -> bool {
        match self {
            Operation::Builtin(builtin) => builtin.is(BuiltinTraits::CONST),
            _ => true,
        }
    }
}

/// Evaluates operations on the constants of a module.
pub(crate) struct Evaluator<'m> {
    module: &'m mut Module,
}

impl<'m> Evaluator<'m> {
    pub fn new(module: &'m mut Module) -> Self {
        Evaluator { module }
    }

    /// The result, of type `ty`, of an operation whose arguments are well typed and constant.
    pub fn fold(&mut self, operation: Operation, args: &[ConstId], ty: TypeId) -> Outcome<ConstId> {
        if operation.has_checks() {
            let argument = |&id| Argument { ty: self.module.constants.ty(id), value: Some(id) };
            let arguments: SmallVec<[_; 4]> = args.iter().map(argument).collect();
            operation.check(self.module, &arguments, ty)?;
        }
        match operation {
            Operation::Unary(op) => self.map(args, ty, |args| Ok(operators::unary(op, args[0]))),
            Operation::Binary(op) => self.binary(op, args[0], args[1], ty),
            Operation::Member(index) => Ok(self.part(args[0], index)),
            Operation::Index => {
                let index = self.module.constants.integer(args[1]).unwrap_or_default();
                Ok(self.part(args[0], index as u32))
            }
            Operation::Swizzle(swizzle) => {
                let source = self.components(args[0]);
                let picked = swizzle.components().iter().map(|&pick| source[usize::from(pick)]);
                Ok(self.assemble(ty, &picked.collect::<Components>()))
            }
            Operation::Construct => Ok(self.construct(args, ty)),
            Operation::Convert => self.convert_numeric(args[0], ty),
            Operation::Builtin(builtin) => self.call(builtin, args, ty),
        }
    }

    fn construct(&mut self, args: &[ConstId], ty: TypeId) -> ConstId {
        let Module { types, constants, .. } = &mut *self.module;
        if types.part_count(ty) == Some(args.len() as u32) {
            return constants.composite(types, ty, args);
        }
        if let [only] = args {
            return constants.splat(ty, *only);
        }
        let components: Components =
            args.iter().flat_map(|&arg| constants.components(arg)).collect();
        self.assemble(ty, &components)
    }

    fn part(&mut self, composite: ConstId, index: u32) -> ConstId {
        self.module.constants.part(&self.module.types, composite, index)
    }

    fn components(&self, id: ConstId) -> Components {
        self.module.constants.components(id).collect()
    }

    /// The scalar, vector or matrix with these components.
    fn assemble(&mut self, ty: TypeId, components: &[Literal]) -> ConstId {
        let parts: SmallVec<[ConstId; 4]> = match self.module.types.indexed(ty) {
            None => return self.module.constants.scalar(components[0]),
            Some((part, _)) => {
                let size = part.width().unwrap_or(1) as usize;
                components.chunks(size).map(|chunk| self.assemble(part, chunk)).collect()
            }
        };
        self.module.constants.composite(&self.module.types, ty, &parts)
    }

    /// Applies `function` to each component in turn. A scalar argument serves every component.
    fn map(
        &mut self,
        args: &[ConstId],
        ty: TypeId,
        function: impl Fn(&[Literal]) -> Outcome<Literal>,
    ) -> Outcome<ConstId> {
        let constants = &self.module.constants;
        let (columns, rows) = ty.shape().unwrap_or((1, 1));
        let mut results = Components::new();
        for index in 0..columns * rows {
            let inputs: SmallVec<[Literal; 4]> =
                args.iter().map(|&arg| constants.component(arg, index)).collect();
            results.push(function(&inputs)?);
        }
        Ok(self.assemble(ty, &results))
    }
}
