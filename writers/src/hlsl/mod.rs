//! HLSL for Direct3D.

mod builtins;
mod constant_buffers;
mod declarations;
mod dialect;
mod expr;
mod fxc;
mod memory;
mod native;
mod needs;
mod output;
mod profile;
mod registers;
mod signature;
mod textures;
mod types;
mod words;

use dialect::{HlslDialect, Printer};
pub use output::{Constants, Hlsl, Requirements};
use smalt_transforms::lowering::lower;
use smalt_transforms::sem::Span;
use smalt_transforms::{Diagnostic, Result, StripNames};

use crate::options::hlsl::{Options, Version};
use crate::requirements::ShaderModel;
use crate::text::Text;
use crate::{Output, Prepared, Request};

pub(crate) fn write(prepared: &mut Prepared, request: &Request) -> Result<Output<Hlsl>> {
    let settings = profile::Settings::new(prepared, request)?;
    let pipeline = &mut prepared.pipeline;
    let lowered = lower(pipeline, &settings.profile())?;
    if request.options.strip_names {
        pipeline.run(&StripNames)?;
    }

    let module = pipeline.module();
    let dialect = HlslDialect::new(module, request.options, &lowered.buffer_offsets);
    let mut printer = Printer::new(module, request, dialect);
    printer.check_sampler_heap()?;
    if request.options.hlsl.shader_model == Some(ShaderModel { major: 5, minor: 0 }) {
        printer.flatten_registers()?;
    }
    printer.print();
    let requirements = printer.requirements(lowered.constants.as_ref());
    if let Some((needed, chosen)) = requirements.shader_model.zip(request.options.hlsl.shader_model)
        && needed > chosen
    {
        let message =
            format!("the shader needs shader model {needed}, and `hlsl.shader_model` is {chosen}");
        return Err(Diagnostic::error(Span::NONE, message));
    }
    let text = printer.text(&Text::comment(&requirements))?;
    let code = Hlsl { text, requirements: Requirements::of(&requirements) };
    Ok(Output { code, entry_points: printer.entry_point_names(), requirements })
}
