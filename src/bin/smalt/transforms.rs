//! The transforms that `--transform` can name.

use std::fmt::Write;

use smalt::transforms::{NamedTransform, Transform};

use crate::args::Format;
use crate::console::Failure;

pub fn list() -> String {
    let mut text = String::new();
    for transform in NamedTransform::ALL {
        _ = writeln!(text, "{:<30} {}", transform.name(), transform.summary());
    }
    text
}

pub fn named(names: &[String], format: Format) -> Result<Vec<&'static NamedTransform>, Failure> {
    names.iter().map(|name| find(name, format)).collect()
}

fn find(name: &str, format: Format) -> Result<&'static NamedTransform, Failure> {
    let transform = NamedTransform::find(&name.replace('-', "_")).ok_or_else(|| {
        Failure(format!("there is no transform `{name}`; `smalt transforms` lists them"))
    })?;
    // Applied twice, or for another API, it would give `position.w` the wrong value.
    if transform.name() == "arrange_shader_io" && format != Format::Wgsl {
        return Err(Failure(format!(
            "`{name}` suits only Direct3D, and HLSL output applies it itself; leave it out, or see \
             what it does with --format wgsl or --print-steps"
        )));
    }
    Ok(transform)
}
