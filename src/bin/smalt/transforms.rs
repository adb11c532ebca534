//! The transforms that `--transform` can name.

use std::fmt::Write;

use smalt::transforms::{NamedTransform, Transform};

use crate::console::Failure;

pub fn list() -> String {
    let mut text = String::new();
    for transform in NamedTransform::ALL {
        _ = writeln!(text, "{:<30} {}", transform.name(), transform.summary());
    }
    text
}

pub fn named(names: &[String]) -> Result<Vec<&'static NamedTransform>, Failure> {
    let find = |name: &String| {
        NamedTransform::find(&name.replace('-', "_")).ok_or_else(|| {
            Failure(format!("there is no transform `{name}`; `smalt transforms` lists them"))
        })
    };
    names.iter().map(find).collect()
}
