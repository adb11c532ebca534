//! The automatic conversions of abstract values.

use smalt_lang::Diagnostic;

use super::operand::{Form, Operand};
use super::{Fallible, Reported, Resolver};
use crate::eval::Evaluator;
use crate::sem::*;
use crate::wording::short_name;

impl Resolver<'_> {
    /// Whether WGSL converts `from` to `to` by itself.
    pub(super) fn converts(&self, from: TypeId, to: TypeId) -> bool {
        let types = &self.module.types;
        if from == to || !types.has(from, Traits::HAS_ABSTRACT) {
            return from == to;
        }
        if let (Some(source), Some(target)) = (from.scalar(), to.scalar()) {
            return from.shape() == to.shape() && source.converts_to(target);
        }
        match (types.get(from), types.get(to)) {
            (Type::Array { element, count }, Type::Array { element: target, count: length }) => {
                count == length && self.converts(element, target)
            }
            (Type::Struct(from), Type::Struct(to)) => {
                match (types[from].predeclared, types[to].predeclared) {
                    (Some(Predeclared::Frexp(from)), Some(Predeclared::Frexp(to)))
                    | (Some(Predeclared::Modf(from)), Some(Predeclared::Modf(to))) => {
                        self.converts(from, to)
                    }
                    _ => false,
                }
            }
            _ => false,
        }
    }

    /// What a type becomes where nothing asks for another.
    pub(super) fn concrete_type(&mut self, ty: TypeId) -> TypeId {
        if let Some(scalar) = ty.scalar() {
            return ty.with_scalar(scalar.concrete());
        }
        match self.module.types.get(ty) {
            _ if !self.module.types.has(ty, Traits::HAS_ABSTRACT) => ty,
            Type::Array { element, count } => {
                let element = self.concrete_type(element);
                self.module.types.array(element, count)
            }
            _ => {
                match self.module.types.as_struct(ty).and_then(|definition| definition.predeclared)
                {
                    Some(Predeclared::Frexp(of)) => self
                        .module
                        .predeclared_struct(Predeclared::Frexp(of.with_scalar(Scalar::F32))),
                    Some(Predeclared::Modf(of)) => self
                        .module
                        .predeclared_struct(Predeclared::Modf(of.with_scalar(Scalar::F32))),
                    _ => ty,
                }
            }
        }
    }

    /// The type that all of `operands`, of which there is at least one, convert to.
    pub(super) fn common_type(&mut self, operands: &[Operand], what: &str) -> Fallible<TypeId> {
        let mut widest = operands[0];
        for &operand in operands {
            if self.converts(operand.ty, widest.ty) {
                continue;
            }
            if !self.converts(widest.ty, operand.ty) {
                let message =
                    format!("{what} must have one type, but this is `{}`", self.show(operand.ty));
                let note = format!("and this is `{}`", self.show(widest.ty));
                return Err(self.report(
                    Diagnostic::error(operand.span, message).with_note(widest.span, note),
                ));
            }
            widest = operand;
        }
        Ok(widest.ty)
    }

    /// Converts an operand to a type that it [`converts`](Self::converts) to.
    #[inline]
    pub(super) fn convert(&mut self, operand: Operand, ty: TypeId) -> Fallible<Operand> {
        match operand.form {
            Form::Const(value, name) if operand.ty != ty => {
                self.convert_constant(value, name, ty, operand.span)
            }
            _ => Ok(operand),
        }
    }

    #[inline]
    pub(super) fn convert_in_place(&mut self, operand: &mut Operand, ty: TypeId) -> Fallible<()> {
        if operand.ty != ty {
            *operand = self.convert(*operand, ty)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn convert_constant(
        &mut self,
        value: ConstId,
        name: Option<Symbol>,
        ty: TypeId,
        span: Span,
    ) -> Fallible<Operand> {
        let outcome = Evaluator::new(self.module).convert(value, ty, &mut self.conversions);
        let mut converted = self.evaluated(outcome, ty, span)?;
        if let Form::Const(_, hint) = &mut converted.form {
            *hint = name;
        }
        Ok(converted)
    }

    #[inline]
    pub(super) fn concretize(&mut self, operand: Operand) -> Fallible<Operand> {
        if operand.constant().is_none() {
            return Ok(operand);
        }
        let ty = self.concrete_type(operand.ty);
        self.convert(operand, ty)
    }

    /// Converts an operand to the type that `place`, such as "a condition", needs.
    #[inline]
    pub(super) fn coerce(
        &mut self,
        operand: Operand,
        ty: TypeId,
        place: &str,
    ) -> Fallible<Operand> {
        if operand.ty == ty {
            Ok(operand)
        } else if self.converts(operand.ty, ty) {
            self.convert(operand, ty)
        } else {
            Err(self.mismatch(operand, ty, place))
        }
    }

    /// Advice for a vector that has the right components, but too few or too many.
    pub(super) fn resize_help(&self, operand: Operand, wanted: TypeId) -> Option<String> {
        let (found, needed) = (operand.ty.width()? as usize, wanted.width()? as usize);
        let fits = operand.ty.scalar()?.converts_to(wanted.scalar()?);
        if !fits || found == 1 || found == needed {
            return None;
        }
        if needed < found {
            return Some(format!("pick its first components with `.{}`", &"xyzw"[..needed]));
        }
        // The fourth component of a position or of an opaque colour is 1.
        let padding = ["0", "0", "0", "1"][found..needed].join(", ");
        let (name, value) = (short_name(wanted), self.quote(operand.span));
        wanted.is_float().then(|| format!("write `{name}({value}, {padding})`"))
    }

    #[cold]
    pub(super) fn mismatch(&mut self, operand: Operand, wanted: TypeId, place: &str) -> Reported {
        let (found, name) = (operand.ty, self.show(wanted));
        let is_numeric = found.scalar().is_some() && wanted.scalar().is_some();
        let help = if wanted == TypeId::BOOL && found.is_scalar() {
            Some("compare it with zero: `... != 0`".to_owned())
        } else if wanted == TypeId::BOOL && found.scalar() == Some(Scalar::Bool) {
            Some("reduce it with `all(...)` or `any(...)`".to_owned())
        } else if is_numeric
            && (found.shape() == wanted.shape() || (found.is_scalar() && wanted.is_vector()))
        {
            Some(format!("WGSL does not convert it by itself; write `{name}(...)`"))
        } else if wanted.is_pointer() && wanted.store() == found {
            Some("take its address with `&`".to_owned())
        } else if found.is_pointer() && found.store() == wanted {
            Some("read through the pointer with `*`".to_owned())
        } else {
            self.resize_help(operand, wanted)
        };
        let message = format!("{place} needs `{name}`, but this is `{}`", self.show(found));
        self.report(Diagnostic::error(operand.span, message).with_optional_help(help))
    }
}
