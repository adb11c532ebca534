//! The library's public interface, and the text that its writers print.

mod for_wgpu;
mod fxc;
mod glsl;
mod hlsl;
mod hlsl_drivers;
mod manual;
mod minify;
mod module;
mod msl;
mod native;
mod native_rules;
mod outside_transforms;
mod pipeline;
mod project;
mod reflection;
mod requirements;
mod spirv;
mod spirv_drivers;
mod wgsl;

use smalt::{Code, Error, Output, Request, Target};

fn options(json: &str) -> smalt::Options {
    serde_json::from_str(json).unwrap()
}

/// The name and text of each shader in `tests/shaders`.
fn test_shaders() -> Vec<(String, String)> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/shaders")).unwrap();
    let read = |path: std::path::PathBuf| {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        (name, std::fs::read_to_string(path).unwrap())
    };
    folder.map(|entry| read(entry.unwrap().path())).collect()
}

fn translate(source: &str, target: Target, json: &str) -> Result<Output<Code>, Error> {
    smalt::translate(source, target, Request::new().options(&options(json)).reflect(true))
}

#[track_caller]
fn hlsl_of(source: &str, json: &str) -> String {
    translate(source, Target::Hlsl, json).unwrap().code.text().unwrap().to_owned()
}

#[track_caller]
fn spirv_of(source: &str, json: &str) -> String {
    smalt::to_spirv(source, Request::new().options(&options(json))).unwrap().disassemble().unwrap()
}

/// Asserts that a text has each of some pieces.
macro_rules! has {
    ($text:expr, $($piece:expr),+ $(,)?) => {{
        let text = $text.to_string();
        $(assert!(text.contains($piece), "no `{}` in\n{text}", $piece);)+
    }};
}

/// Asserts that a text has none of some pieces.
macro_rules! lacks {
    ($text:expr, $($piece:expr),+ $(,)?) => {{
        let text = $text.to_string();
        $(assert!(!text.contains($piece), "`{}` in\n{text}", $piece);)+
    }};
}

use {has, lacks};
