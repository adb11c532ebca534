//! SPIR-V for Vulkan.

mod builtins;
mod constants;
mod debug;
mod entry_points;
mod expressions;
mod function;
mod globals;
mod needs;
mod operators;
mod profile;
mod section;
mod statements;
mod synchronization;
mod textures;
mod types;
mod wrapping;
mod writer;

use rspirv::binary::Disassemble;
use smalt_transforms::lowering::lower;
use smalt_transforms::{Diagnostic, Result};

use crate::options::spirv::{Options, Reconvergence, StorageImageFormat, Version};
use crate::{Output, Prepared, Request};

pub(crate) fn write(prepared: &mut Prepared, request: &Request) -> Result<Output<Vec<u32>>> {
    let options = request.options;
    let device =
        options.device.as_ref().map_or(options.spirv, |device| device.limit_spirv(options.spirv));
    let profile = profile::profile(options, &device);
    let lowered = lower(&mut prepared.pipeline, &profile)?;
    writer::Writer::new(prepared.pipeline.module(), request, device, profile.workarounds, &lowered)
        .write()
}

/// SPIR-V as text, in the syntax of `spirv-dis`.
pub fn disassemble(words: &[u32]) -> Result<String> {
    match rspirv::dr::load_words(words) {
        Ok(module) => Ok(module.disassemble() + "\n"),
        Err(error) => Err(Diagnostic::internal(format!("the SPIR-V is malformed: {error}"))),
    }
}
