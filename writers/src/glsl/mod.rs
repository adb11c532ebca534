//! GLSL for OpenGL, OpenGL ES and WebGL 2.

mod blocks;
mod builtins;
mod declarations;
mod dialect;
mod expr;
mod features;
mod needs;
mod profile;
mod read_only;
mod slots;
mod stage_io;
mod support;
mod textures;
mod types;
mod words;
mod zeros;

use dialect::{GlslDialect, Printer};
use features::Feature;
pub(crate) use slots::SharedResources;
use smalt_transforms::lowering::lower;
use smalt_transforms::sem::{FunctionId, Module, Span};
use smalt_transforms::{CombineSamplers, Diagnostic, Result, StripNames, Widen1dTextures};

use crate::options::glsl::{Options, Version};
use crate::{Output, Prepared, Request};

pub(crate) fn write(prepared: &mut Prepared, request: &Request) -> Result<Output<String>> {
    let options = &request.options.glsl;
    let entry_point = only_entry_point(prepared.pipeline.module())?;
    support::check(prepared.pipeline.module(), entry_point, options.version)?;
    let profile = profile::of(prepared, request.options, entry_point);
    let pipeline = &mut prepared.pipeline;
    let widened = match options.version.has(Feature::Textures1d) {
        true => Vec::new(),
        false => pipeline.run(&Widen1dTextures)?,
    };
    let lowered = lower(pipeline, &profile)?;
    let combined = pipeline.run(&CombineSamplers)?;
    if request.options.strip_names {
        pipeline.run(&StripNames)?;
    }

    let module = pipeline.module();
    let constants = lowered.constants.as_ref();
    let mut dialect = GlslDialect::new(module, options, entry_point);
    dialect.constants = constants.and_then(|block| block.variables.first().copied());
    let used = slots::Used {
        combined: &combined,
        shared: &prepared.shared_resources,
        constants: dialect.constants,
        stage: dialect.stage,
    };
    dialect.resources = slots::Resources::new(module, used, options.slots.as_deref())?;
    let mut printer = Printer::new(module, request, dialect);
    printer.reserve_varyings();
    printer.print();
    printer.main_function();
    let requirements = printer.requirements(constants, &widened);
    let code = printer.text(&printer.header(&requirements))?;
    Ok(Output { code, entry_points: vec![(entry_point, "main".to_owned())], requirements })
}

fn only_entry_point(module: &Module) -> Result<FunctionId> {
    let mut entry_points = module.entry_points();
    match (entry_points.next(), entry_points.next()) {
        (Some((only, _)), None) => Ok(only),
        (None, _) => Err(Diagnostic::error(Span::NONE, "the shader has no entry point")
            .with_help("GLSL needs a function with `@vertex`, `@fragment` or `@compute`")),
        (_, Some((_, second))) => {
            let message = "GLSL holds one entry point, and this is the shader's second";
            Err(Diagnostic::error(second.span, message).with_help("choose an entry point"))
        }
    }
}
