//! Calls of builtin functions.

use std::ops::RangeInclusive;

use smallvec::SmallVec;
use smalt_lang::{Diagnostic, ast};

use super::operand::{Form, Operand, Phase};
use super::{Fallible, Reported, Resolver};
use crate::Rule;
use crate::eval::Operation;
use crate::sem::*;
use crate::wording::short_name;

impl Resolver<'_> {
    pub(super) fn builtin_call(
        &mut self,
        builtin: Builtin,
        template: &[ast::ExprId],
        args: &mut [Operand],
        span: Span,
    ) -> Fallible<Operand> {
        if builtin.is(BuiltinTraits::NATIVE) {
            return self.native_call(builtin, template, args, span);
        }
        let template = self.template_type(builtin, template, span)?;
        if let (Some(ty), true) = (template, builtin.is(BuiltinTraits::BUFFER)) {
            self.check_viewed_type(builtin, ty, span)?;
        }
        self.overloaded_call(builtin, template, args, span)
    }

    #[inline]
    pub(super) fn template_type(
        &mut self,
        builtin: Builtin,
        template: &[ast::ExprId],
        span: Span,
    ) -> Fallible<Option<TypeId>> {
        let message = match (template, builtin.is(BuiltinTraits::TEMPLATED)) {
            ([], false) => return Ok(None),
            (&[ty], true) => return self.ty(ty).map(Some),
            (_, false) => format!("`{builtin}` takes no template arguments"),
            (_, true) if builtin.is(BuiltinTraits::SUBGROUP_MATRIX) => {
                format!("`{builtin}` takes the type of the matrix, as in `{builtin}<M>(...)`")
            }
            (_, true) => format!("`{builtin}` takes one type, as in `{builtin}<u32>(...)`"),
        };
        Err(self.error(span, message))
    }

    /// Picks the overload, converts the arguments, and folds the call or gives it a node.
    pub(super) fn overloaded_call(
        &mut self,
        builtin: Builtin,
        template: Option<TypeId>,
        args: &mut [Operand],
        span: Span,
    ) -> Fallible<Operand> {
        let types: SmallVec<[TypeId; 8]> = args.iter().map(|arg| arg.ty).collect();
        let all_const =
            builtin.is(BuiltinTraits::CONST) && args.iter().all(|arg| arg.phase == Phase::Const);
        let Some(signature) = builtin.pick_overload(self.module, template, &types, all_const)
        else {
            if builtin == Builtin::SubgroupBallot && args.is_empty() {
                return self.ballot_of_all(span);
            }
            return Err(self.no_overload(builtin, args, &types, span));
        };
        for (arg, &ty) in args.iter_mut().zip(signature.params()) {
            self.convert_in_place(arg, ty)?;
        }

        let ty = signature.result();
        if builtin.traits() == BuiltinTraits::CONST {
            return self.apply(Operation::Builtin(builtin), args, ty, span);
        }
        self.check_special_call(builtin, args, ty, span)?;
        let call = self.apply(Operation::Builtin(builtin), args, ty, span)?;
        if let (Form::Node(call), Some(function)) = (call.form, self.body.function) {
            self.record_builtin(function, builtin, call, span);
        }
        Ok(call)
    }

    #[cold]
    fn no_overload(
        &mut self,
        builtin: Builtin,
        args: &[Operand],
        types: &[TypeId],
        span: Span,
    ) -> Reported {
        let message = format!("no overload of `{builtin}` takes `({})`", self.show_arguments(args));
        let mut error = Diagnostic::error(span, message);
        for candidate in builtin.nearest_candidates(self.module, types) {
            error = error.with_note(Span::NONE, format!("there is {candidate}"));
        }
        let is_glsl_atan = builtin == Builtin::Atan && args.len() == 2;
        let help = if is_glsl_atan {
            Some("WGSL calls this one `atan2`".to_owned())
        } else {
            self.splat_help(builtin, args)
        };
        self.report(error.with_optional_help(help))
    }

    /// Advice for a call that would be right if its scalars were vectors, as GLSL's need not be.
    fn splat_help(&mut self, builtin: Builtin, args: &[Operand]) -> Option<String> {
        let vector = args.iter().find(|arg| arg.ty.is_vector())?.ty;
        let widen = |arg: &Operand| match arg.ty.scalar() {
            Some(scalar) if arg.ty.is_scalar() && scalar != Scalar::Bool => {
                vector.with_scalar(scalar)
            }
            _ => arg.ty,
        };
        let widened: Vec<_> = args.iter().map(widen).collect();
        let signature = builtin.signature(self.module, None, &widened)?;
        let changed = args
            .iter()
            .zip(signature.params())
            .filter(|(arg, ty)| arg.ty.is_scalar() && ty.is_vector());
        let calls =
            changed.map(|(arg, &ty)| format!("`{}({})`", short_name(ty), self.quote(arg.span)));
        let calls: Vec<_> = calls.collect();
        (!calls.is_empty()).then(|| {
            format!("`{builtin}` does not mix scalars with vectors; write {}", calls.join(" and "))
        })
    }

    fn check_viewed_type(&mut self, builtin: Builtin, ty: TypeId, span: Span) -> Fallible<()> {
        let traits = self.module.types.traits(ty);
        let needs = if !traits.contains(Traits::HOST_SHAREABLE) {
            "a host-shareable type"
        } else if traits.contains(Traits::HAS_ATOMIC)
            || matches!(self.module.types.get(ty), Type::Buffer(_))
        {
            "a type with no atomic or buffer in it"
        } else if builtin == Builtin::BufferArrayView && traits.contains(Traits::FIXED_FOOTPRINT) {
            "a type that is or ends with a runtime-sized array"
        } else {
            return Ok(());
        };
        Err(self.error(span, format!("`{builtin}` needs {needs}, not `{}`", self.show(ty))))
    }

    /// The rules beyond types, which only the functions with more than arithmetic to them have.
    fn check_special_call(
        &mut self,
        builtin: Builtin,
        args: &[Operand],
        result: TypeId,
        span: Span,
    ) -> Fallible<()> {
        if builtin.is(BuiltinTraits::PACKED_4X8) {
            self.require(Extension::Packed4x8IntegerDotProduct, span, "this function");
        } else if builtin.is(BuiltinTraits::SUBGROUP) {
            self.require(Extension::Subgroups, span, "this function");
        } else if builtin.is(BuiltinTraits::ATOMIC) && self.module.may_be_native {
            self.check_float_atomic(builtin, args[0], span)?;
        } else if builtin == Builtin::TextureBarrier {
            self.require(Extension::ReadonlyAndReadwriteStorageTextures, span, "this function");
        }

        if matches!(builtin, Builtin::SubgroupBroadcast | Builtin::QuadBroadcast)
            && args[1].phase != Phase::Const
        {
            return Err(self.error(
                args[1].span,
                format!("the `id` of `{builtin}` must be a const-expression"),
            ));
        }
        if result.space() == Some(AddressSpace::Uniform) {
            self.check_uniform_layout(result.store(), span)?;
        }
        if builtin.is(BuiltinTraits::TEXTURE)
            && let Some(texture) = args.iter().find_map(|arg| self.module.types.as_texture(arg.ty))
        {
            let named = TextureArgs::new(builtin, texture, args);
            self.check_constant_range(named.component, 0..=3, "the component to gather")?;
            self.check_constant_range(named.offset, -8..=7, "a texel offset")?;
        }
        Ok(())
    }

    fn check_constant_range(
        &mut self,
        arg: Option<Operand>,
        range: RangeInclusive<i64>,
        what: &str,
    ) -> Fallible<()> {
        let Some(arg) = arg else { return Ok(()) };
        let Some(value) = arg.constant() else {
            return Err(self.error(arg.span, format!("{what} must be a const-expression")));
        };
        let components = self.module.constants.components(value);
        let outside =
            components.filter_map(Literal::as_integer).find(|value| !range.contains(value));
        let Some(outside) = outside else { return Ok(()) };
        let (low, high) = range.into_inner();
        Err(self.error(arg.span, format!("{what} must be from {low} to {high}, not {outside}")))
    }

    /// Tells the analyses what the call touches, which stages allow it, and what it needs of
    /// control flow.
    fn record_builtin(&mut self, function: FunctionId, builtin: Builtin, call: ExprId, span: Span) {
        let access = match builtin {
            Builtin::AtomicLoad | Builtin::WorkgroupUniformLoad => Some(Access::Read),
            Builtin::AtomicStore => Some(Access::Write),
            _ => builtin
                .is(BuiltinTraits::ATOMIC | BuiltinTraits::RAY_QUERY)
                .then_some(Access::ReadWrite),
        };
        if let (Some(access), ExprKind::Builtin { args, .. }) = (access, self.exprs[call].kind) {
            self.record_access(self.exprs[args][0], access, span);
        }

        self.facts.footprints.record_builtin(self.module, builtin, span);

        if builtin.is(BuiltinTraits::SUBGROUP_MATRIX) {
            return self.record_matrix_call(function, builtin, call, span);
        }

        let mildest = &mut self.module.functions[function].filters;
        let severity = if builtin.is(BuiltinTraits::DERIVATIVE) {
            mildest.derivative = mildest.derivative.min(self.filters.derivative);
            self.filters.derivative
        } else if builtin.is(BuiltinTraits::SUBGROUP) {
            mildest.subgroup = mildest.subgroup.min(self.filters.subgroup);
            self.filters.subgroup
        } else if builtin.is(BuiltinTraits::BARRIER) {
            self.options.severity(Rule::BarrierUniformity)
        } else {
            None
        };
        if let Some(severity) = severity {
            self.facts.record_collective(function, builtin, call, severity);
        }
    }
}
