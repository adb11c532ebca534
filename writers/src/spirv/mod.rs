//! SPIR-V for Vulkan.

mod binding_arrays;
mod builtins;
mod constants;
mod debug;
mod debug_scopes;
mod debug_types;
mod debugger;
mod entry_points;
mod expressions;
mod function;
mod globals;
mod matrices;
mod native;
mod needs;
mod operators;
mod precision;
mod profile;
mod ray_queries;
#[cfg(feature = "spvasm")]
mod reading;
mod section;
mod specialization;
mod statements;
mod synchronization;
mod textures;
mod types;
mod wrapping;
mod writer;

#[cfg(feature = "spvasm")]
pub use reading::{disassemble, parse};
use smalt_transforms::lowering::lower;
use smalt_transforms::sem::Span;
use smalt_transforms::{Diagnostic, Result};

use crate::options::spirv::{Options, Reconvergence, StorageImageFormat, Version};
use crate::{Output, Prepared, Request};

pub(crate) fn write(prepared: &mut Prepared, request: &Request) -> Result<Output<Vec<u32>>> {
    let options = request.options;
    let mut device =
        options.device.as_ref().map_or(options.spirv, |device| device.limit_spirv(options.spirv));
    if prepared.pipeline.module().may_be_native {
        native::adapt(prepared.pipeline.module(), &mut device)?;
    }
    let profile = profile::profile(options, &device);
    let lowered = lower(&mut prepared.pipeline, &profile)?;
    let output =
        writer::Writer::new(prepared, request, device, profile.workarounds, &lowered).write()?;
    if let Some(allowed) = device.capabilities
        && let Some(name) =
            output.requirements.capabilities.iter().find(|name| !allowed.contains(name))
    {
        let message = format!(
            "the shader needs the capability `{name}`, which `spirv.capabilities` leaves out"
        );
        return Err(Diagnostic::error(Span::NONE, message));
    }
    Ok(output)
}
