//! What wgpu and Dawn have beyond standard WGSL. No standard shader reaches this code.

mod atomics;
mod matrices;
mod names;
mod printf;

use smalt_lang::{Diagnostic, ast};

pub(super) use names::ray_constant;

use super::operand::Operand;
use super::{Fallible, Resolver};
use crate::eval::Operation;
use crate::sem::*;
use crate::{Dialect, Rule};

impl Resolver<'_> {
    /// Notes the use of something that wgpu has without a directive. Resolving can go on.
    #[cold]
    pub(super) fn require_dialect(&mut self, span: Span, what: &str) {
        self.module.may_be_native = true;
        let is_allowed = self.options.dialect == Dialect::Wgpu || self.is_import;
        if !is_allowed && !std::mem::replace(&mut self.has_missed_dialect, true) {
            let message = format!("{what} is an extension of wgpu's, and not part of WGSL");
            self.error_with_help(span, message, "to accept it, set the option `dialect` to `wgpu`");
        }
    }

    /// Notes the use of a native extension that has a directive. Resolving can go on.
    #[cold]
    pub(super) fn require_native(&mut self, extension: Extension, span: Span, what: &str) {
        self.module.may_be_native = true;
        self.require(extension, span, what);
    }

    /// Reports the breach of a rule that wgpu does not keep. It fails only if that is an error.
    #[cold]
    pub(super) fn tolerate(&mut self, rule: Rule, error: Diagnostic) -> Fallible<()> {
        match self.options.grade(rule, error) {
            Some(error) if error.is_error() => return Err(self.report(error)),
            Some(warning) => self.warn(warning),
            None => {}
        }
        Ok(())
    }

    #[cold]
    pub(super) fn require_scalar(&mut self, scalar: Scalar, span: Span) {
        let what = format!("`{scalar}`");
        match scalar {
            Scalar::F64 => self.require_native(Extension::WgpuF64, span, &what),
            Scalar::I16 | Scalar::U16 => self.require_native(Extension::WgpuInt16, span, &what),
            _ => self.require_dialect(span, &what),
        }
    }

    #[cold]
    pub(super) fn native_literal(&mut self, literal: Literal, span: Span) -> Literal {
        self.require_scalar(literal.scalar(), span);
        literal
    }

    /// An index of 16 or 64 bits as one of 32, so that no later step meets another. One that does
    /// not fit stays out of range.
    #[cold]
    pub(super) fn native_index(&mut self, mut index: Operand) -> Fallible<Operand> {
        let span = index.span;
        let literal = index.constant().and_then(|value| self.module.constants.literal(value));
        if let Some(value) = literal.and_then(Literal::as_wide_integer)
            && u32::try_from(value).is_err()
            && !self.is_unevaluated
        {
            return Err(self.error(span, format!("index {value} is out of bounds")));
        }
        if self.module.types.has(index.ty, Traits::HAS_INT64) {
            let unsigned = TypeId::of(Scalar::U64);
            index = self.construct(unsigned, &mut [index], span)?;
            let most = self.literal(Literal::U64(u32::MAX.into()), span);
            index = self.apply(Operation::Builtin(Builtin::Min), &[index, most], unsigned, span)?;
        }
        let is_signed = index.ty.scalar().is_some_and(Scalar::is_signed);
        self.construct(if is_signed { TypeId::I32 } else { TypeId::U32 }, &mut [index], span)
    }

    /// The old name of `immediate`.
    #[cold]
    pub(super) fn push_constant(&mut self, word: &str, span: Span) -> Option<AddressSpace> {
        if word != "push_constant" {
            return None;
        }
        if self.options.dialect != Dialect::Wgpu {
            let help = "write `immediate`, or set the option `dialect` to `wgpu`";
            self.error_with_help(span, "`push_constant` is wgpu's old name for `immediate`", help);
        }
        Some(AddressSpace::Immediate)
    }

    #[cold]
    pub(super) fn binding_array(
        &mut self,
        element: ast::ExprId,
        count: Option<ast::ExprId>,
        span: Span,
    ) -> Fallible<Type> {
        let element = self.ty(element)?;
        let count = self.count(count, "a binding array's count")?;
        let class = self.module.types.as_texture(element).map(|texture| texture.class);
        let is_chromes =
            matches!((class, count), (Some(TextureClass::Sampled(_)), Count::Fixed(_)));
        let extension = if is_chromes && self.has(Extension::SizedBindingArray) {
            Extension::SizedBindingArray
        } else {
            Extension::WgpuBindingArray
        };
        self.require_native(extension, span, "this binding array");

        let types = &self.module.types;
        let is_resource = (types.has(element, Traits::HANDLE)
            || types.as_struct(element).is_some())
            && class != Some(TextureClass::External);
        if !is_resource {
            let message = format!("a binding array cannot hold `{}`", self.show(element));
            let help =
                "it holds textures, samplers, acceleration structures, or buffers of a struct";
            return Err(self.error_with_help(span, message, help));
        }
        if let Count::Override(_) = count {
            let help = "leave it out, and give it with the option `bindings`";
            let message = "a binding array's count must be a const-expression";
            return Err(self.error_with_help(span, message, help));
        }
        Ok(Type::BindingArray { element, count })
    }

    /// Whether the template list of a ray query or an acceleration structure is `<vertex_return>`.
    #[cold]
    pub(super) fn ray_template(&mut self, args: &[ast::ExprId], span: Span) -> Fallible<bool> {
        const WORD: &str = "vertex_return";
        self.require_native(Extension::WgpuRayQuery, span, "this type");
        let &[word] = args else { return Ok(false) };
        self.require_native(Extension::WgpuRayQueryVertexReturn, span, "`vertex_return`");
        self.enumerant_by(word, "flag", &[WORD], |_, word| (word == WORD).then_some(true))
    }

    /// A call of a function that standard WGSL lacks.
    #[cold]
    pub(super) fn native_call(
        &mut self,
        builtin: Builtin,
        template: &[ast::ExprId],
        args: &mut [Operand],
        span: Span,
    ) -> Fallible<Operand> {
        let what = format!("`{builtin}`");
        if builtin.is(BuiltinTraits::SUBGROUP_MATRIX) {
            return self.matrix_call(builtin, template, args, span);
        } else if builtin.is(BuiltinTraits::RAY_QUERY) {
            self.require_native(Extension::WgpuRayQuery, span, &what);
        } else if builtin == Builtin::DebugPrintf {
            let message = "the first argument of `debugPrintf` must be text in double quotes";
            return Err(self.error(span, message));
        } else {
            self.require_dialect(span, &what);
        }
        self.template_type(builtin, template, span)?;
        self.overloaded_call(builtin, None, args, span)
    }

    /// `subgroupBallot()`
    #[cold]
    pub(super) fn ballot_of_all(&mut self, span: Span) -> Fallible<Operand> {
        self.require_dialect(span, "`subgroupBallot` without an argument");
        let everyone = self.literal(Literal::Bool(true), span);
        self.overloaded_call(Builtin::SubgroupBallot, None, &mut [everyone], span)
    }

    /// The value of a `bool` that must be known now.
    fn constant_flag(&mut self, operand: Operand, what: &str) -> Fallible<bool> {
        let operand = self.coerce(operand, TypeId::BOOL, what)?;
        match operand.constant() {
            Some(value) => Ok(!self.module.constants.is_zero(value)),
            None => Err(self.error(operand.span, format!("{what} must be a const-expression"))),
        }
    }
}
