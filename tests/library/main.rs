//! The library's public interface, and the text that its writers print.

mod hlsl;
mod module;
mod reflection;
mod wgsl;

fn options(json: &str) -> smalt::Options {
    serde_json::from_str(json).unwrap()
}
