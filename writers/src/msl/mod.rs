//! MSL for Metal.

mod builtins;
mod dialect;
mod expr;
mod layout;
mod limits;
mod matrices;
mod native;
mod needs;
mod output;
mod profile;
mod ray_queries;
mod signature;
mod slots;
mod textures;
mod types;
mod variables;
mod words;

use dialect::{MslDialect, Printer};
pub use output::{Block, Interface, Msl};
use slots::Slots;
use smalt_transforms::lowering::lower;
use smalt_transforms::{Result, StripNames};

use crate::text::Text;
use crate::{Output, Prepared, Request};

pub(crate) fn write(prepared: &mut Prepared, request: &Request) -> Result<Output<Msl>> {
    let options = request.options;
    if prepared.pipeline.module().may_be_native {
        native::check(prepared.pipeline.module(), options.msl.version)?;
    }
    limits::check_version(prepared.pipeline.module(), options.msl.version)?;
    // The code declares these samplers, so no transform has checked their uses.
    if prepared.pipeline.module().globals.values().any(variables::is_literal_sampler) {
        prepared.check_as_any_target(options)?;
    }
    let settings = profile::Settings::new(prepared, options);
    let pipeline = &mut prepared.pipeline;
    settings.apply_pipeline_state(pipeline)?;
    let lowered = lower(pipeline, &settings.profile())?;
    if options.strip_names {
        pipeline.run(&StripNames)?;
    }

    let (module, constants) = (pipeline.module(), lowered.constants.as_ref());
    limits::check_locations(module)?;
    let slots = Slots::assign(module, &options.msl, constants)?;
    let dialect = MslDialect::new(module, &options.msl, slots, settings.has_uniform_loads)?;
    let mut printer = Printer::new(module, request, dialect);
    printer.print();
    let requirements = printer.requirements(constants);
    let mut header = Text::comment(&requirements);
    header.push("\n#include <metal_stdlib>\nusing namespace metal;");
    let code = Msl { text: printer.text(&header)?, interface: Interface::of(&requirements) };
    Ok(Output { code, entry_points: printer.entry_point_names(), requirements })
}
