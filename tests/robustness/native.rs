//! The shaders with native extensions, mangled and under any options.

use fastrand::Rng;
use serde_json::json;
use smalt::{Error, Module, Options, Request, Target};

use crate::generator::options::any_options;
use crate::generator::seeds;
use crate::is_bug;
use crate::properties::mutate;

fn shaders() -> Vec<String> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/native")).unwrap();
    let mut paths: Vec<_> = folder.map(|file| file.unwrap().path()).collect();
    paths.sort();
    paths.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

/// How many targets take the shader.
fn translations(source: &str, mut json: serde_json::Value) -> usize {
    json["dialect"] = json!("wgpu");
    // The test harness shows this if a translation panics.
    eprintln!("{json}\n{source}");
    let options: Options = serde_json::from_value(json).unwrap();
    let assert_no_bug = |error: &Error| assert!(!is_bug(error), "{error}");
    let Ok(module) = Module::with_options(source, &options).inspect_err(assert_no_bug) else {
        return 0;
    };
    let translate = |target| {
        let request = Request::new().options(&options).reflect(true);
        module.translate(target, request).inspect_err(assert_no_bug).ok()
    };
    let targets = [Target::Spirv, Target::Hlsl, Target::Msl, Target::Glsl, Target::Wgsl];
    targets.into_iter().filter_map(translate).count()
}

#[test]
fn mutated_native_shaders_get_an_answer() {
    let shaders = shaders();
    let outputs = seeds(1500).map(|seed| {
        let source = mutate(&shaders[seed as usize % shaders.len()], &mut Rng::with_seed(seed));
        translations(&source, json!({"msl": {"version": "3.2"}}))
    });
    assert!(outputs.sum::<usize>() > 0);
}

#[test]
fn native_shaders_meet_no_bug_under_random_options() {
    let shaders = shaders();
    let outputs = seeds(200).map(|seed| {
        let json = any_options(&mut Rng::with_seed(seed), json!(Options::default()));
        translations(&shaders[seed as usize % shaders.len()], json)
    });
    assert!(outputs.sum::<usize>() > 0);
}
