//! The library's public interface, and the text that its writers print.

mod for_wgpu;
mod glsl;
mod hlsl;
mod minify;
mod module;
mod msl;
mod project;
mod reflection;
mod spirv;
mod wgsl;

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
