//! HLSL for Direct3D 12, through DXC.

mod options;
mod output;
mod plan;

pub use options::{DynamicBuffer, Options, Version};
pub use output::{Constants, Hlsl, Requirements, ShaderModel};
pub use plan::ConstantsPlan;
use smalt_transforms::{Diagnostic, Pipeline, Result};

use crate::{Output, Request};

/// Writes a module that [`prepare`](crate::prepare) has made ready.
pub fn write(_: Pipeline, _: &Request, _: ConstantsPlan) -> Result<Output<Hlsl>> {
    Err(Diagnostic::internal("the HLSL writer is not built yet"))
}
