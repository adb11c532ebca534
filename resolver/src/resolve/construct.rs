//! Value constructors: zero values, conversions, and composites made of their parts.

use smalt_lang::limits;

use super::operand::Operand;
use super::predeclared::Generator;
use super::{Fallible, Reported, Resolver};
use crate::eval::Operation;
use crate::sem::*;
use crate::wording::counted;

impl Resolver<'_> {
    /// `vec3(...)`, `mat2x2(...)` or `array(...)`, whose arguments decide the type.
    pub(super) fn construct_inferred(
        &mut self,
        generator: Generator,
        args: &mut [Operand],
        span: Span,
    ) -> Fallible<Operand> {
        let ty = match generator {
            Generator::Vector { size } => {
                let first =
                    args.first().and_then(|arg| arg.ty.scalar()).unwrap_or(Scalar::AbstractInt);
                TypeId::vector(size.into(), widest_scalar(first, args))
            }
            _ if args.is_empty() => {
                return Err(
                    self.error(span, "with no arguments, this type needs its template list")
                );
            }
            Generator::Matrix { columns, rows } => TypeId::matrix(
                columns.into(),
                rows.into(),
                widest_scalar(Scalar::AbstractFloat, args),
            ),
            _ => {
                let element = self.common_type(args, "the elements of an array")?;
                self.array_type(element, Count::Fixed(args.len() as u32), span)?
            }
        };
        self.construct(ty, args, span)
    }

    pub(super) fn construct(
        &mut self,
        ty: TypeId,
        args: &mut [Operand],
        span: Span,
    ) -> Fallible<Operand> {
        if ty.scalar().is_none() {
            if !self.module.types.has(ty, Traits::CONSTRUCTIBLE) {
                return Err(self.error(span, format!("`{}` cannot be constructed", self.show(ty))));
            }
            self.check_constructible(ty, span, "a value")?;
            if self.module.types.has(ty, Traits::HAS_SUBGROUP_MATRIX)
                && (args.is_empty() || self.module.types.as_subgroup_matrix(ty).is_some())
            {
                return self.construct_matrix(ty, args, span);
            }
        }
        match args {
            [] => return Ok(Operand::of_constant(self.module.constants.zero(ty), ty, span)),
            [only] if only.ty == ty && ty.scalar().is_some() => {
                return Ok(Operand { span, ..*only });
            }
            [only] if ty.shape().is_some() && only.ty.shape() == ty.shape() => {
                return self.apply(Operation::Convert, args, ty, span);
            }
            _ => {}
        }
        match self.module.types.get(ty) {
            Type::Scalar(_) => return Err(self.wrong_arguments(ty, args, "one scalar", span)),
            Type::Vector { size, scalar } => {
                let total: Option<u32> = args.iter().map(|arg| arg.ty.width()).sum();
                if total != Some(size) && total != Some(1) {
                    let wanted = format!("one scalar, or {size} components in all");
                    return Err(self.wrong_arguments(ty, args, &wanted, span));
                }
                self.coerce_components(args, scalar)?;
            }
            Type::Matrix { columns, rows, scalar } => {
                let all = |count: u32, width: u32| {
                    args.len() == count as usize
                        && args.iter().all(|arg| arg.ty.width() == Some(width))
                };
                if !all(columns, rows) && !all(columns * rows, 1) {
                    let wanted =
                        format!("{columns} columns of {rows}, or {} scalars", columns * rows);
                    return Err(self.wrong_arguments(ty, args, &wanted, span));
                }
                self.coerce_components(args, scalar)?;
            }
            _ => self.coerce_parts(ty, args, span)?,
        }
        self.apply(Operation::Construct, args, ty, span)
    }

    fn coerce_components(&mut self, args: &mut [Operand], scalar: Scalar) -> Fallible<()> {
        for arg in args {
            if arg.ty.scalar() != Some(scalar) {
                *arg = self.coerce(*arg, arg.ty.with_scalar(scalar), "this constructor")?;
            }
        }
        Ok(())
    }

    fn coerce_parts(&mut self, ty: TypeId, args: &mut [Operand], span: Span) -> Fallible<()> {
        let count = self.module.types.part_count(ty).unwrap_or(0) as usize;
        if args.len() != count {
            let (wanted, given) = (counted(count, "argument"), args.len());
            return Err(
                self.error(span, format!("`{}` takes {wanted}, not {given}", self.show(ty)))
            );
        }
        if count > limits::ARRAY_ARGUMENTS {
            return Err(self.over_limit(
                span,
                limits::ARRAY_ARGUMENTS,
                "arguments of a constructor",
            ));
        }
        for (index, arg) in args.iter_mut().enumerate() {
            let part = self.module.types.part(ty, index as u32).ok_or(Reported)?;
            *arg = self.coerce(*arg, part, "this constructor")?;
        }
        Ok(())
    }

    #[cold]
    fn wrong_arguments(
        &mut self,
        ty: TypeId,
        args: &[Operand],
        wanted: &str,
        span: Span,
    ) -> Reported {
        let (ty, given) = (self.concrete_type(ty), self.show_arguments(args));
        self.error(span, format!("`{}` takes {wanted}, but this has `({given})`", self.show(ty)))
    }

    /// The types of a call's arguments, for a message.
    pub(super) fn show_arguments(&self, args: &[Operand]) -> String {
        const MOST_SHOWN: usize = 17;
        let mut names: Vec<_> = args.iter().take(MOST_SHOWN).map(|arg| self.show(arg.ty)).collect();
        if args.len() > MOST_SHOWN {
            names.push("...".to_owned());
        }
        names.join(", ")
    }
}

/// The component type that `least` and the arguments convert to. Those that do not are left for
/// the constructor to report.
fn widest_scalar(least: Scalar, args: &[Operand]) -> Scalar {
    let scalars = args.iter().filter_map(|arg| arg.ty.scalar());
    scalars.fold(least, |widest, scalar| widest.common(scalar).unwrap_or(widest))
}
