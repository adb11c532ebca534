//! The steps that all targets share: those that decide what the host must bind and supply.

use std::borrow::Cow;

use smalt_resolver::{ImplicitLod, OverrideValues};
use smalt_transforms::sem::{Extension, FunctionId, Module};
use smalt_transforms::{
    BindLiteralSamplers, BuiltinsToVaryings, ConvertedBuiltin, ExpandExternalTextures,
    ExternalTexturePlanes, FlipY, Observer, Pipeline, RemapBindings, RemoveUnused,
    RenameEntryPoint, Result, SampleLevelZero, SubstituteOverrides,
};

use crate::Options;

/// A language to translate to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    /// SPIR-V for Vulkan.
    Spirv,
    /// HLSL for Direct3D 12.
    Hlsl,
    /// WGSL, with only the transforms that the request asks for.
    Wgsl,
}

/// What to translate, and how.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    /// The language.
    pub target: Target,
    /// The only entry point to translate. With none, the output holds them all.
    pub entry_point: Option<FunctionId>,
    /// The values of overrides. With none, WGSL keeps its overrides, and the other targets use
    /// their defaults.
    pub overrides: Option<&'a OverrideValues>,
    /// The options.
    pub options: &'a Options,
    /// The shader's text, for debug information.
    pub source: Source<'a>,
}

/// A shader's text and name.
#[derive(Clone, Copy, Debug, Default)]
pub struct Source<'a> {
    /// What debug information calls it, usually a path.
    pub name: &'a str,
    /// The WGSL that the module was resolved from.
    pub text: &'a str,
}

/// A module with its final entry points, bindings, inputs and outputs, ready for a writer.
#[non_exhaustive]
pub struct Prepared<'a> {
    /// Holds the module. Its declarations have the ids that they had in the source.
    pub pipeline: Pipeline<'a>,
    /// The variables that each external texture has become.
    pub external_textures: Vec<ExternalTexturePlanes>,
    /// The builtin inputs that have become varyings.
    pub converted_builtins: Vec<ConvertedBuiltin>,
}

/// What a writer makes.
#[derive(Clone, Debug)]
pub struct Output<T> {
    /// The words or the text.
    pub code: T,
    /// Each entry point, with its name in the code.
    pub entry_points: Vec<(FunctionId, String)>,
}

/// Runs the steps that every target starts with. Of a borrowed module, it copies only what the
/// request uses.
pub fn prepare<'a>(
    module: Cow<'_, Module>,
    request: &Request,
    observer: Option<&'a mut dyn Observer>,
) -> Result<Prepared<'a>> {
    let &Request { target, entry_point, overrides, options, .. } = request;
    let is_lowered = target != Target::Wgsl;

    // New bindings are planned on the whole module, so that its entry points agree on them.
    let external_textures = plan_external_textures(&module, options, is_lowered);
    let literal_samplers = plan_literal_samplers(&module, options, target);

    let remove_unused = RemoveUnused { entry_point };
    let removes_unused = is_lowered || entry_point.is_some();
    let (module, must_remove) = match module {
        Cow::Borrowed(module) if removes_unused => (remove_unused.extract(module), false),
        module => (module.into_owned(), removes_unused),
    };
    let mut pipeline = Pipeline::new(module, observer);
    pipeline.run_if(must_remove, &remove_unused)?;
    if is_lowered || overrides.is_some() {
        let defaults = OverrideValues::default();
        pipeline.run(&SubstituteOverrides { values: overrides.unwrap_or(&defaults) })?;
    }
    pipeline.run_if(pipeline.module().implicit_lod == ImplicitLod::LevelZero, &SampleLevelZero)?;
    if let Some(transform) = &literal_samplers {
        pipeline.run(transform)?;
    }
    let planes = external_textures.as_ref().map(|it| pipeline.run(it)).transpose()?;
    let converts = options.builtins_to_varyings != BuiltinsToVaryings::default();
    let converted = converts.then(|| pipeline.run(&options.builtins_to_varyings)).transpose()?;
    pipeline.run_if(options.flip_y, &FlipY)?;

    let adds_bindings = literal_samplers.is_some() || external_textures.is_some();
    pipeline.run_if(
        adds_bindings || !options.bindings.is_empty(),
        &RemapBindings { moves: &options.bindings, has_register_classes: target == Target::Hlsl },
    )?;
    if let Some(name) = &options.entry_point_name {
        pipeline.run(&RenameEntryPoint { name })?;
    }
    Ok(Prepared {
        pipeline,
        external_textures: planes.unwrap_or_default(),
        converted_builtins: converted.unwrap_or_default(),
    })
}

fn plan_external_textures(
    module: &Module,
    options: &Options,
    is_lowered: bool,
) -> Option<ExpandExternalTextures> {
    match &options.external_textures {
        _ if !ExpandExternalTextures::is_needed(module) => None,
        Some(bindings) => Some(ExpandExternalTextures::with_bindings(bindings)),
        None => is_lowered.then(|| ExpandExternalTextures::with_free_bindings(module)),
    }
}

fn plan_literal_samplers(
    module: &Module,
    options: &Options,
    target: Target,
) -> Option<BindLiteralSamplers> {
    let (map, group) = (options.sampler_map.as_deref(), options.literal_sampler_group);
    let is_wanted = target != Target::Wgsl || map.is_some() || group.is_some();
    (is_wanted && module.extensions.contains(Extension::SmaltLiteralSamplers)).then(|| {
        // Only Vulkan has samplers with unnormalized coordinates.
        BindLiteralSamplers::new(module, map, group)
            .normalizing_coordinates(target != Target::Spirv)
    })
}
