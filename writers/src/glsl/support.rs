//! Refusing what a version of GLSL cannot express, at its place in the source.

use std::fmt::Display;

use smalt_transforms::sem::{
    self, Access, AddressSpace, Builtin, BuiltinTraits, BuiltinValue, Dimension, ExprKind,
    Extension, Function, FunctionId, Global, InterpolationKind, Io, Module, NativeFeature,
    Sampling, Span, Stage, TexelFormat, Texture, TextureClass, Traits, TypeId,
};
use smalt_transforms::{Diagnostic, Result};

use super::{Feature, Version};
use crate::native::refuse_features;

/// The builtin functions that need a feature, but for those of subgroups.
const BUILTINS: [(Builtin, Feature); 5] = [
    (Builtin::TextureGather, Feature::Gathers),
    (Builtin::TextureGatherCompare, Feature::Gathers),
    (Builtin::DpdxFine, Feature::FineDerivatives),
    (Builtin::DpdyFine, Feature::FineDerivatives),
    (Builtin::FwidthFine, Feature::FineDerivatives),
];

/// Checks a module that holds only what `entry_point` uses.
pub(super) fn check(module: &Module, entry_point: FunctionId, version: Version) -> Result {
    let checker = Checker { module, version };
    checker.native_features(&module.functions[entry_point])?;
    checker.entry_point(&module.functions[entry_point])?;
    module.globals.values().try_for_each(|global| checker.variable(global))?;
    module.functions.values().try_for_each(|function| checker.function(function))
}

struct Checker<'m> {
    module: &'m Module,
    version: Version,
}

impl Checker<'_> {
    fn native_features(&self, entry_point: &Function) -> Result {
        use NativeFeature::*;
        let needs = |native| match native {
            Int64 | Float64 => Some(Feature::WideNumbers),
            TextureAtomics => Some(Feature::StorageTextures),
            Coherent | Volatile => Some(Feature::StorageBuffers),
            DrawIndex => Some(Feature::DrawIndex),
            EarlyDepthTest => Some(Feature::EarlyTests),
            _ => None,
        };
        refuse_features(self.module, "Smalt's GLSL", |native| needs(native).is_none())?;
        // A promise about depth can be left out.
        let test = entry_point.entry_point.and_then(|attributes| attributes.early_depth_test);
        let is_promise = test != Some(sem::EarlyDepthTest::Force);
        for (native, span) in self.module.native_features() {
            if let Some(feature) = needs(native).filter(|_| native != EarlyDepthTest || !is_promise)
            {
                self.require(feature, native.description(), span)?;
            }
        }
        Ok(())
    }

    fn entry_point(&self, function: &Function) -> Result {
        if function.stage() == Some(Stage::Compute) {
            self.require(Feature::Compute, "compute shaders", function.span)?;
        }
        if function.entry_point.is_some_and(|entry_point| entry_point.subgroup_size.is_some()) {
            self.require(Feature::Subgroups, "subgroups", function.span)?;
        }
        // Vertex inputs and fragment outputs are not interpolated, whatever they say.
        let is_fragment = function.stage() == Some(Stage::Fragment);
        for param in &function.params {
            let local = function.locals[param.local];
            self.stage_io(local.ty, param.io, is_fragment, local.span)?;
        }
        self.stage_io(function.result, function.result_io, !is_fragment, function.span)
    }

    fn stage_io(&self, ty: TypeId, io: Io, is_varying: bool, span: Span) -> Result {
        if let Some(definition) = self.module.types.as_struct(ty) {
            let mut members = definition.members.iter();
            return members.try_for_each(|member| {
                self.stage_io(member.ty, member.io, is_varying, member.span)
            });
        }
        self.ty(ty, span)?;
        if let Some(interpolation) = io.interpolation.filter(|_| is_varying) {
            if interpolation.kind == InterpolationKind::Linear {
                self.require(Feature::LinearInterpolation, "`linear` interpolation", span)?;
            }
            if interpolation.sampling == Some(Sampling::Sample) {
                self.require(Feature::SampleShading, "`sample` interpolation", span)?;
            }
        }
        use BuiltinValue::*;
        let (builtin, feature) = match io.builtin {
            Some(builtin @ (SampleIndex | SampleMask)) => (builtin, Feature::SampleShading),
            Some(builtin @ PrimitiveIndex) => (builtin, Feature::PrimitiveIndex),
            Some(builtin @ (SubgroupInvocationId | SubgroupSize | SubgroupId | NumSubgroups)) => {
                (builtin, Feature::Subgroups)
            }
            _ => return Ok(()),
        };
        self.require(feature, format_args!("`{builtin}`"), span)
    }

    fn variable(&self, global: &Global) -> Result {
        if global.space == AddressSpace::Storage {
            self.require(Feature::StorageBuffers, "storage buffers", global.span)?;
        }
        match self.module.types.as_texture(global.ty) {
            Some(texture) => self.texture(texture, global.span),
            None => self.ty(global.ty, global.span),
        }
    }

    fn texture(&self, texture: Texture, span: Span) -> Result {
        match texture.dimension {
            Dimension::Buffer => self.require(Feature::TexelBuffers, "texel buffers", span)?,
            Dimension::CubeArray => self.require(Feature::CubeArrays, "cube arrays", span)?,
            _ => {}
        }
        if texture.is_multisampled() {
            self.require(Feature::MultisampledTextures, "multisampled textures", span)?;
        }
        let TextureClass::Storage(format, access) = texture.class else { return Ok(()) };
        use TexelFormat::*;
        match format {
            R32Uint | R32Sint | R32Float => {}
            Rgba8Unorm | Rgba8Snorm | Rgba8Uint | Rgba8Sint | Bgra8Unorm | Rgba16Uint
            | Rgba16Sint | Rgba16Float | Rgba32Uint | Rgba32Sint | Rgba32Float => {
                if access == Access::ReadWrite {
                    let what = format_args!("`read_write` access to `{format}`");
                    self.require(Feature::AllImageFormats, what, span)?;
                }
            }
            _ => {
                let what = format_args!("storage textures of `{format}`");
                self.require(Feature::AllImageFormats, what, span)?;
            }
        }
        self.require(Feature::StorageTextures, "storage textures", span)
    }

    fn function(&self, function: &Function) -> Result {
        let may_fail = self.module.extensions.contains(Extension::F16)
            || function.may_call_any(BuiltinTraits::SUBGROUP)
            || (BUILTINS.iter()).any(|&(builtin, feature)| {
                function.may_call(builtin) && !self.version.has(feature)
            });
        if !may_fail {
            return Ok(());
        }
        function.locals.values().try_for_each(|local| self.ty(local.ty, local.span))?;
        self.ty(function.result, function.span)?;
        let mut outcome = Ok(());
        function.walk_exprs(|id, expr| {
            if outcome.is_ok() {
                let span = function.exprs.span(id);
                outcome = self.ty(expr.ty, span).and_then(|()| self.call(expr.kind, span));
            }
        });
        outcome
    }

    fn call(&self, kind: ExprKind, span: Span) -> Result {
        let ExprKind::Builtin { builtin, .. } = kind else { return Ok(()) };
        let feature = match BUILTINS.iter().find(|&&(listed, _)| listed == builtin) {
            Some(&(_, feature)) => feature,
            None if builtin.is(BuiltinTraits::SUBGROUP) => Feature::Subgroups,
            None => return Ok(()),
        };
        self.require(feature, format_args!("`{builtin}`"), span)
    }

    fn ty(&self, ty: TypeId, span: Span) -> Result {
        match self.module.types.has(ty.store(), Traits::HAS_F16) {
            true => self.require(Feature::F16, "`f16`", span),
            false => Ok(()),
        }
    }

    fn require(&self, feature: Feature, what: impl Display, span: Span) -> Result {
        if self.version.has(feature) {
            return Ok(());
        }
        let (version, versions) = (self.version, feature.versions());
        let of_same_kind = versions.iter().find(|other| other.is_es() == version.is_es());
        let Some(least) = of_same_kind.or(versions.first()) else {
            return Err(Diagnostic::error(span, format!("every version of GLSL lacks {what}")));
        };
        let message =
            format!("GLSL {version} lacks {what}; the least version that will do is {least}");
        Err(Diagnostic::error(span, message).with_help("`glsl.version` chooses the version"))
    }
}
