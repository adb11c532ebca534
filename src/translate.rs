//! From a checked module and a request to a target's output.

use std::borrow::Cow;

use smalt_lang::{Diagnostic, Span};
use smalt_resolver::sem::{self, FunctionId};
use smalt_resolver::{OverrideValues, ResolveOptions};
use smalt_transforms::Pipeline;
use smalt_writers::{self as writers, Target};

use crate::reflection::{Reflection, describe_prepared};
use crate::{Error, Options, Output, Report, Request, Source};

/// Checks a shader and translates it to SPIR-V for Vulkan. To translate one shader several times,
/// make a [`Module`](crate::Module).
#[cfg(feature = "spirv")]
pub fn to_spirv<'a>(
    source: impl Into<Source<'a>>,
    request: Request<'_>,
) -> Result<Output<Vec<u32>>, Error> {
    Checked::new(source.into(), request.options)?.into_spirv(request)
}

/// Checks a shader and translates it to HLSL for Direct3D 12.
///
/// ```
/// let source = "@fragment fn paint() -> @location(0) vec4f { return vec4f(1, 0, 0, 1); }";
/// let hlsl = smalt::to_hlsl(source, smalt::Request::new())?.code;
/// assert!(hlsl.text.contains("float4 paint() : SV_Target0"));
/// assert_eq!(hlsl.requirements.shader_model.to_string(), "6.0");
/// # Ok::<(), smalt::Error>(())
/// ```
#[cfg(feature = "hlsl")]
pub fn to_hlsl<'a>(
    source: impl Into<Source<'a>>,
    request: Request<'_>,
) -> Result<Output<crate::hlsl::Hlsl>, Error> {
    Checked::new(source.into(), request.options)?.into_hlsl(request)
}

/// Checks a shader and prints it as WGSL, after only those transforms that the request asks for.
///
/// ```
/// let source = "override n = 1; fn twice() -> i32 { return 2 * n; }";
/// let wgsl = smalt::to_wgsl(source, smalt::Request::new().overrides([("n", 21.0)]))?.code;
/// assert!(wgsl.contains("return 42;"));
/// # Ok::<(), smalt::Error>(())
/// ```
#[cfg(feature = "wgsl")]
pub fn to_wgsl<'a>(
    source: impl Into<Source<'a>>,
    request: Request<'_>,
) -> Result<Output<String>, Error> {
    Checked::new(source.into(), request.options)?.into_wgsl(request)
}

/// A valid shader. One that is translated only once is owned, and so is never copied.
pub(crate) struct Checked<'a> {
    pub module: Cow<'a, sem::Module>,
    pub source: Source<'a>,
    pub warnings: Cow<'a, [Diagnostic]>,
}

impl<'a> Checked<'a> {
    pub fn new(source: Source<'a>, options: &Options) -> Result<Self, Error> {
        let mut resolve_options = ResolveOptions::default();
        resolve_options.extensions = options.extensions.unwrap_or(sem::Extensions::ALL);
        resolve_options.implicit_lod = options.implicit_lod;
        let resolved = smalt_resolver::resolve(source.text, &resolve_options)
            .map_err(|diagnostics| Report::new(source, diagnostics))?;
        let (module, warnings) = (Cow::Owned(resolved.module), Cow::Owned(resolved.diagnostics));
        Ok(Checked { module, source, warnings })
    }

    pub fn check_pipeline(self, request: Request<'_>) -> Result<Output<()>, Error> {
        // WGSL is the target that asks nothing more of a shader.
        self.translate(request, Target::Wgsl, true, |pipeline, _| {
            Ok(writers::Output { code: (), entry_points: own_names(pipeline.module()) })
        })
    }

    #[cfg(feature = "spirv")]
    pub fn into_spirv(self, request: Request<'_>) -> Result<Output<Vec<u32>>, Error> {
        self.translate(request, Target::Spirv, true, writers::spirv::write)
    }

    #[cfg(feature = "hlsl")]
    pub fn into_hlsl(self, request: Request<'_>) -> Result<Output<crate::hlsl::Hlsl>, Error> {
        let plan = writers::hlsl::ConstantsPlan::new(&self.module, request.options);
        self.translate(request, Target::Hlsl, true, |pipeline, request| {
            writers::hlsl::write(pipeline, request, plan)
        })
    }

    #[cfg(feature = "wgsl")]
    pub fn into_wgsl(self, request: Request<'_>) -> Result<Output<String>, Error> {
        let substitutes = !request.overrides.is_empty();
        self.translate(request, Target::Wgsl, substitutes, writers::wgsl::write)
    }

    fn translate<Code>(
        self,
        request: Request<'_>,
        target: Target,
        substitutes_overrides: bool,
        write: impl FnOnce(Pipeline, &writers::Request) -> Result<writers::Output<Code>, Diagnostic>,
    ) -> Result<Output<Code>, Error> {
        let Checked { module, source, warnings } = self;
        let attempt = || {
            let entry_point = request.entry_point.map(|name| find_entry_point(&module, name));
            let values = OverrideValues::new(&module, request.overrides)?;
            let settled = writers::Request {
                target,
                entry_point: entry_point.transpose()?,
                overrides: substitutes_overrides.then_some(&values),
                options: request.options,
                source: writers::Source { name: source.path, text: source.text },
            };
            let declared = request.reflect.then(|| module.globals.clone());
            let mut prepared = writers::prepare(module, &settled, request.observer)?;
            prepared.pipeline.run_all(&request.transforms)?;
            let reflection = declared.map(|declared| describe_prepared(&prepared, &declared));
            let reflection = reflection.transpose()?;
            Ok((write(prepared.pipeline, &settled)?, reflection))
        };
        let mut diagnostics = warnings.into_owned();
        match attempt() {
            Ok((written, reflection)) => {
                Ok(output(written, reflection, Report::new(source, diagnostics)))
            }
            Err(error) => {
                diagnostics.insert(0, error);
                Err(Report::new(source, diagnostics))
            }
        }
    }
}

fn output<Code>(
    written: writers::Output<Code>,
    mut reflection: Option<Reflection>,
    warnings: Report,
) -> Output<Code> {
    let entry_points: Vec<_> = written.entry_points.into_iter().map(|(_, name)| name).collect();
    let described = reflection.iter_mut().flat_map(|it| &mut it.entry_points);
    for (entry_point, name) in described.zip(&entry_points) {
        entry_point.name.clone_from(name);
    }
    Output { code: written.code, entry_points, reflection, warnings }
}

fn own_names(module: &sem::Module) -> Vec<(FunctionId, String)> {
    module.entry_points().map(|(id, it)| (id, module.names[it.name].to_owned())).collect()
}

pub(crate) fn find_entry_point(module: &sem::Module, name: &str) -> Result<FunctionId, Diagnostic> {
    module.entry_point(name).ok_or_else(|| {
        let known: Vec<_> = own_names(module).iter().map(|(_, it)| format!("`{it}`")).collect();
        let help = match known.is_empty() {
            true => "no function has `@vertex`, `@fragment` or `@compute`".to_owned(),
            false => format!("the shader has {}", known.join(", ")),
        };
        Diagnostic::error(Span::NONE, format!("there is no entry point `{name}`")).with_help(help)
    })
}
