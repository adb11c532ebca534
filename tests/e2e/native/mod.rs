//! wgpu's dialect and the native extensions. The shaders are in `tests/native`.

mod arrays;
mod atomics;
mod matrices;
mod rays;
mod scalars;
mod small;

use smalt::{Module, Options, Request};

use crate::harness::{Test, tools};

const DIALECT: &str = r#"{"dialect": "wgpu"}"#;
const UNCHECKED: &str =
    r#"{"clamp_indices": false, "guard_division": false, "check_ray_queries": false}"#;
const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/native");

fn source(name: &str) -> String {
    std::fs::read_to_string(format!("{FOLDER}/{name}.wgsl")).unwrap()
}

fn shader(name: &str) -> Test {
    Test::new(source(name)).options(DIALECT)
}

/// Needs no device, so it also covers what the device lacks.
#[test]
#[ignore = "needs spirv-val and DXC; run scripts/test"]
fn every_shader_is_valid_with_and_without_safety_checks() {
    for file in std::fs::read_dir(FOLDER).unwrap() {
        let path = file.unwrap().path();
        eprintln!("{}", path.display());
        let mut options: Options = serde_json::from_str(DIALECT).unwrap();
        let module = Module::with_options(&std::fs::read_to_string(path).unwrap(), &options);
        let module = module.unwrap();
        for safety in [smalt::Safety::default(), serde_json::from_str(UNCHECKED).unwrap()] {
            options.safety = safety;
            tools::validate_spirv(&module.to_spirv(Request::new().options(&options)).unwrap().code);
            for entry_point in module.reflect().entry_points {
                let request = Request::new().options(&options).entry_point(&entry_point.name);
                match module.to_hlsl(request) {
                    Ok(hlsl) => {
                        let name = hlsl.entry_point().unwrap();
                        let flags = &hlsl.requirements.compiler_flags;
                        tools::compile_dxil(&hlsl.code, name, entry_point.stage, flags);
                    }
                    Err(error) => assert!(error.to_string().contains("does not have"), "{error}"),
                }
            }
        }
    }
}
