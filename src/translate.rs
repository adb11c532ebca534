//! From a checked module and a request to a target's output.

use std::borrow::Cow;

use smalt_lang::{Diagnostic, Span};
use smalt_resolver::sem::{self, FunctionId};
use smalt_resolver::{OverrideValues, ResolveOptions};
use smalt_writers::{self as writers, Prepared};

use crate::reflection::{Description, describe_constants};
use crate::{Code, Error, Module, Options, Output, Report, Request, Source, Target};

/// Checks a shader and translates it. To translate one shader several times, make a
/// [`Module`].
///
/// ```
/// # #[cfg(feature = "hlsl")] {
/// use smalt::{Request, Target};
///
/// let output = smalt::translate("@fragment fn main() {}", Target::Hlsl, Request::new())?;
/// assert!(output.code.text().unwrap().contains("void main()"));
/// assert_eq!(output.requirements.language, "HLSL 2021");
/// # }
/// # Ok::<(), smalt::Error>(())
/// ```
pub fn translate<'a>(
    source: impl Into<Source<'a>>,
    target: Target,
    request: Request<'_>,
) -> Result<Output<Code>, Error> {
    let source = source.into();
    if needs_linking(source, request.options) {
        return Module::with_options(source, request.options)?.translate(target, request);
    }
    Checked::new(source, request.options)?.translate(target, request)
}

/// Whether a shader may hold more than WGSL.
pub(crate) fn needs_linking(source: Source<'_>, options: &Options) -> bool {
    is_wesl(source, options) || options.line_directives
}

pub(crate) fn is_wesl(source: Source<'_>, options: &Options) -> bool {
    source.path.rsplit_once('.').is_some_and(|(_, end)| end.eq_ignore_ascii_case("wesl"))
        || !options.conditions.is_empty()
        || !options.constants.is_empty()
}

/// The options that apply when checking.
pub fn resolve_options(options: &Options) -> ResolveOptions {
    let mut resolve_options = ResolveOptions::default();
    resolve_options.extensions = options.extensions.unwrap_or(sem::Extensions::ALL);
    options
        .forbidden_extensions
        .iter()
        .for_each(|extension| resolve_options.extensions.remove(extension));
    resolve_options.enabled_extensions = options.enabled_extensions;
    resolve_options.dialect = options.dialect;
    resolve_options.diagnostics = options.diagnostics;
    resolve_options.implicit_lod = options.implicit_lod;
    resolve_options
}

/// A valid shader. One that is translated only once is owned, and so is never copied.
pub(crate) struct Checked<'a> {
    pub module: Cow<'a, sem::Module>,
    pub source: Source<'a>,
    pub constants: Cow<'a, [(sem::Symbol, sem::ConstId)]>,
    pub warnings: Cow<'a, [Diagnostic]>,
}

impl<'a> Checked<'a> {
    pub fn new(source: Source<'a>, options: &Options) -> Result<Self, Error> {
        let resolved = smalt_resolver::resolve(source.text, &resolve_options(options))
            .map_err(|diagnostics| Report::new(source, diagnostics))?;
        let (module, warnings) = (Cow::Owned(resolved.module), Cow::Owned(resolved.diagnostics));
        Ok(Checked { module, source, constants: Cow::Owned(resolved.constants), warnings })
    }

    pub fn translate(self, target: Target, request: Request<'_>) -> Result<Output<Code>, Error> {
        let keeps_overrides = target == Target::Wgsl && request.overrides.is_empty();
        self.run(target, keeps_overrides, request, writers::write)
    }

    pub fn check_pipeline(self, request: Request<'_>) -> Result<Output<()>, Error> {
        // WGSL is the target that asks nothing more of a shader.
        self.run(Target::Wgsl, false, request, |prepared, request| {
            prepared.check_as_any_target(request.options)?;
            let entry_points = own_names(prepared.pipeline.module());
            Ok(writers::Output { code: (), entry_points, requirements: Default::default() })
        })
    }

    fn run<T>(
        self,
        target: Target,
        keeps_overrides: bool,
        request: Request<'_>,
        write: impl FnOnce(&mut Prepared, &writers::Request) -> Result<writers::Output<T>, Diagnostic>,
    ) -> Result<Output<T>, Error> {
        let Checked { module, source, constants, warnings } = self;
        let attempt = || {
            let entry_point = request.entry_point.map(|name| find_entry_point(&module, name));
            let other_stage = (request.other_stage)
                .map(|(other, name)| Ok::<_, Diagnostic>((other, find_entry_point(other, name)?)));
            let values = OverrideValues::new(&module, request.overrides)?;
            let settled = writers::Request {
                target,
                entry_point: entry_point.transpose()?,
                other_stage: other_stage.transpose()?,
                overrides: (!keeps_overrides).then_some(&values),
                options: request.options,
                source: writers::Source { name: source.path, text: source.text, map: source.map },
            };
            let declared = request.reflect.then(|| module.globals.clone());
            let constants = request.reflect.then(|| describe_constants(&module, &constants));
            let constants = constants.transpose()?.unwrap_or_default();
            let mut prepared = writers::prepare(module, &settled, request.observer)?;
            // A YCbCr image may share its binding with its sampler.
            let has_classes = target.binding_rules().has_register_classes
                || prepared.external_textures.iter().any(|planes| planes.is_ycbcr);
            for transform in request.transforms {
                transform(&mut prepared.pipeline, has_classes)?;
            }
            let description =
                declared.map(|declared| Description::start(&prepared, &declared, constants));
            let description = description.transpose()?;
            let written = write(&mut prepared, &settled)?;
            let reflection = description.map(|description| description.finish(&prepared, &written));
            Ok((written, reflection.transpose()?))
        };
        let mut diagnostics = warnings.into_owned();
        match attempt() {
            Ok((writers::Output { code, entry_points, requirements }, reflection)) => Ok(Output {
                code,
                entry_points: entry_points.into_iter().map(|(_, name)| name).collect(),
                requirements,
                reflection,
                warnings: Report::new(source, diagnostics),
            }),
            Err(error) => {
                diagnostics.insert(0, error);
                Err(Report::new(source, diagnostics))
            }
        }
    }
}

fn own_names(module: &sem::Module) -> Vec<(FunctionId, String)> {
    module
        .entry_points()
        .map(|(id, function)| (id, module.names[function.name].to_owned()))
        .collect()
}

pub(crate) fn find_entry_point(module: &sem::Module, name: &str) -> Result<FunctionId, Diagnostic> {
    module.entry_point(name).ok_or_else(|| {
        let known: Vec<_> = own_names(module).iter().map(|(_, name)| format!("`{name}`")).collect();
        let help = match known.is_empty() {
            true => "no function has `@vertex`, `@fragment` or `@compute`".to_owned(),
            false => format!("the shader has {}", known.join(", ")),
        };
        Diagnostic::error(Span::NONE, format!("there is no entry point `{name}`")).with_help(help)
    })
}
