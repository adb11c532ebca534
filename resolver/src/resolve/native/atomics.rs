//! Atomics of floats, and plain reads and writes of atomics, which become calls.

use smalt_lang::Diagnostic;

use crate::Rule;
use crate::resolve::operand::Operand;
use crate::resolve::{Fallible, Resolver};
use crate::sem::*;

impl Resolver<'_> {
    /// Whether an operand is a reference to an atomic.
    #[inline]
    pub(in crate::resolve) fn is_atomic(&self, operand: Operand) -> bool {
        let store = operand.ty.store();
        store.scalar().is_none()
            && operand.ty.is_reference()
            && matches!(self.module.types.get(store), Type::Atomic(_))
    }

    #[cold]
    pub(in crate::resolve) fn plain_atomic_load(&mut self, atomic: Operand) -> Fallible<Operand> {
        let message = format!("`{}` cannot be used as a value", self.show(atomic.ty.store()));
        let error = Diagnostic::error(atomic.span, message)
            .with_help("use `atomicLoad(&...)`, or pass its address to another atomic function");
        self.tolerate(Rule::PlainAtomicAccess, error)?;
        let pointer = self.address_of(atomic, atomic.span)?;
        self.overloaded_call(Builtin::AtomicLoad, None, &mut [pointer], atomic.span)
    }

    /// `atomic = value`, or `atomic op= value`.
    #[cold]
    pub(in crate::resolve) fn plain_atomic_write(
        &mut self,
        atomic: Operand,
        op: Option<BinaryOp>,
        value: Operand,
    ) -> Fallible<Stmt> {
        let message = format!("cannot assign to a whole `{}`", self.show(atomic.ty.store()));
        let error = Diagnostic::error(atomic.span, message)
            .with_help("use `atomicStore` or another atomic function");
        let builtin = match op {
            None => Builtin::AtomicStore,
            Some(BinaryOp::Add) => Builtin::AtomicAdd,
            Some(BinaryOp::Subtract) => Builtin::AtomicSub,
            Some(BinaryOp::And) => Builtin::AtomicAnd,
            Some(BinaryOp::Or) => Builtin::AtomicOr,
            Some(BinaryOp::Xor) => Builtin::AtomicXor,
            Some(_) => return Err(self.report(error)),
        };
        self.tolerate(Rule::PlainAtomicAccess, error)?;
        let pointer = self.address_of(atomic, atomic.span)?;
        let call = self.overloaded_call(builtin, None, &mut [pointer, value], atomic.span)?;
        Ok(Stmt::Evaluate(self.node(call)))
    }

    #[cold]
    pub(in crate::resolve) fn check_float_atomic(
        &mut self,
        builtin: Builtin,
        pointer: Operand,
        span: Span,
    ) -> Fallible<()> {
        if self.module.types.get(pointer.ty.store()) == Type::Atomic(Scalar::F32)
            && pointer.ty.space() != Some(AddressSpace::Storage)
            && !matches!(builtin, Builtin::AtomicLoad | Builtin::AtomicStore)
        {
            let message = format!("`{builtin}` takes an `atomic<f32>` only in `storage`");
            return Err(self.error(span, message));
        }
        Ok(())
    }
}
