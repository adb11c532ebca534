//! The steps that all targets share: those that decide what the host must bind and supply.

use std::borrow::Cow;

use smalt_lang::SourceMap;
use smalt_resolver::{ImplicitLod, OverrideValues};
use smalt_transforms::limits::IMMEDIATE_BYTES;
use smalt_transforms::sem::{AddressSpace, Extension, FunctionId, Module};
use smalt_transforms::{
    BindLiteralSamplers, BuiltinsToVaryings, ConvertedBuiltin, DeferOverrides, DeferredOverride,
    Diagnostic, ExpandExternalTextures, ExternalTexturePlanes, FlipY, Observer, Pipeline,
    RemapBindings, RemoveUnused, RenameEntryPoint, Result, SampleLevelZero, ShareBindingIndices,
    SubstituteOverrides, Transform,
};

use crate::layout::Occupied;
use crate::{Options, Target};

/// What to translate, and how.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    /// The language.
    pub target: Target,
    /// The only entry point to translate. With none, the output holds them all.
    pub entry_point: Option<FunctionId>,
    /// The other stage of the same pipeline, in its own module.
    pub other_stage: Option<(&'a Module, FunctionId)>,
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
    /// The files and `#line` directives in that text.
    pub map: &'a SourceMap,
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
    /// The overrides that have become specialization constants, in order of their variables.
    pub deferred_overrides: Vec<DeferredOverride>,
    /// What the whole source takes, with the entry points that the request leaves out.
    occupied_by_source: Occupied,
    /// The resources that the stages of an OpenGL program must number alike.
    #[cfg(feature = "glsl")]
    pub(crate) shared_resources: crate::glsl::SharedResources,
}

impl Prepared<'_> {
    /// The room that the constants must keep clear of, with what transforms have added by now.
    pub(crate) fn occupied(&self) -> Occupied {
        self.occupied_by_source.with(self.pipeline.module())
    }

    /// Makes the checks that every target but WGSL has made by now.
    pub fn check_as_any_target(&self, options: &Options) -> Result {
        let module = self.pipeline.module();
        check_immediate_sizes(module)?;
        if !module.extensions.contains(Extension::SmaltLiteralSamplers) {
            return Ok(());
        }
        let (map, group) = (options.sampler_map.as_deref(), options.literal_sampler_group);
        let mut used = RemoveUnused::default().extract(module);
        BindLiteralSamplers::new(module, map, group).apply(&mut used)
    }
}

fn check_immediate_sizes(module: &Module) -> Result {
    for global in module.globals.values().filter(|global| global.space == AddressSpace::Immediate) {
        let size = module.types.size_of(global.ty);
        if size > IMMEDIATE_BYTES {
            let message = format!(
                "this immediate data has {size} bytes, and the limit is {IMMEDIATE_BYTES} bytes"
            );
            return Err(Diagnostic::error(global.span, message));
        }
    }
    Ok(())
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

    let defaults = OverrideValues::default();
    let values = overrides.unwrap_or(&defaults);
    let defers =
        options.spirv.specialization_constants && target.binding_rules().has_late_constants;
    let defer = defers.then(|| DeferOverrides::new(&module, values));

    let mut occupied_by_source = Occupied::default().with_source(&module, options);
    if let Some((other, _)) = request.other_stage {
        occupied_by_source = occupied_by_source.with_source(other, options);
    }
    #[cfg(feature = "glsl")]
    let shared_resources = crate::glsl::SharedResources::new(&module, request);
    let mut remove_unused = RemoveUnused::default();
    remove_unused.entry_point = entry_point;
    let removes_unused = is_lowered || entry_point.is_some();
    let (module, must_remove) = match module {
        Cow::Borrowed(module) if removes_unused => (remove_unused.extract(module), false),
        module => (module.into_owned(), removes_unused),
    };
    let mut pipeline = Pipeline::new(module, observer);
    if must_remove {
        pipeline.run(&remove_unused)?;
    }
    if is_lowered {
        check_immediate_sizes(pipeline.module())?;
    }
    let deferred = defer.map(|defer| pipeline.run(&defer)).transpose()?;
    if is_lowered || overrides.is_some() || options.wgsl.safety {
        pipeline.run(&SubstituteOverrides { values })?;
    }
    if (is_lowered || literal_samplers.is_some()) && pipeline.module().has_binding_arrays() {
        pipeline.run(&ShareBindingIndices)?;
    }
    if pipeline.module().implicit_lod == ImplicitLod::LevelZero {
        pipeline.run(&SampleLevelZero)?;
    }
    if let Some(transform) = &literal_samplers {
        pipeline.run(transform)?;
    }
    let planes = external_textures.as_ref().map(|expand| pipeline.run(expand)).transpose()?;
    let converts = options.builtins_to_varyings != BuiltinsToVaryings::default();
    let converted = converts.then(|| pipeline.run(&options.builtins_to_varyings)).transpose()?;
    if options.flip_y {
        pipeline.run(&FlipY)?;
    }

    let adds_bindings = literal_samplers.is_some() || external_textures.is_some();
    if adds_bindings || !options.bindings.is_empty() {
        let images = planes.iter().flatten().filter(|planes| planes.is_ycbcr);
        let combined: Vec<_> = images.map(|image| [image.plane0, image.plane1]).collect();
        let mut remap = RemapBindings::default();
        if is_lowered {
            remap.combined = &combined;
        }
        remap.moves = &options.bindings;
        remap.has_register_classes = target.binding_rules().has_register_classes;
        pipeline.run(&remap)?;
    }
    if let Some(name) = &options.entry_point_name {
        pipeline.run(&RenameEntryPoint { name })?;
    }
    Ok(Prepared {
        pipeline,
        external_textures: planes.unwrap_or_default(),
        converted_builtins: converted.unwrap_or_default(),
        deferred_overrides: deferred.unwrap_or_default(),
        occupied_by_source,
        #[cfg(feature = "glsl")]
        shared_resources,
    })
}

pub(crate) fn plan_external_textures(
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
    let rules = target.binding_rules();
    let is_wanted =
        (target != Target::Wgsl && !rules.declares_samplers) || map.is_some() || group.is_some();
    (is_wanted && module.extensions.contains(Extension::SmaltLiteralSamplers)).then(|| {
        BindLiteralSamplers::new(module, map, group)
            .normalizing_coordinates(!rules.has_unnormalized_samplers)
    })
}
