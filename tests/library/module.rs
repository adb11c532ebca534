use std::collections::HashSet;

use smalt::transforms::{FlipY, Step};
use smalt::{Module, Options, Request, Severity, Source};

use crate::options;

const SHADER: &str = "
    override size: u32;
    override gain = 1.0;
    var<workgroup> shared_values: array<f32, size>;
    @compute @workgroup_size(size) fn work() { shared_values[0] = gain; }
    @vertex fn corner() -> @builtin(position) vec4f { return vec4f(gain); }";

fn work(size: u32) -> Request<'static> {
    Request::new().entry_point("work").overrides([("size", size.into())])
}

#[test]
fn threads_share_a_module_and_get_what_one_call_gives() {
    let module = Module::new(SHADER).unwrap();
    let before = smalt::print_wgsl(module.sem()).unwrap();
    std::thread::scope(|scope| {
        for size in 1..=4 {
            let module = &module;
            scope.spawn(move || {
                let (spirv, hlsl) = (module.to_spirv(work(size)), module.to_hlsl(work(size)));
                assert_eq!(spirv.unwrap().code, smalt::to_spirv(SHADER, work(size)).unwrap().code);
                assert_eq!(hlsl.unwrap().code, smalt::to_hlsl(SHADER, work(size)).unwrap().code);
            });
        }
    });
    assert_eq!(smalt::print_wgsl(module.sem()).unwrap(), before);
}

#[test]
fn only_the_overrides_in_use_need_values() {
    let module = Module::new(SHADER).unwrap();
    assert!(module.check_pipeline(Request::new().entry_point("corner")).is_ok());
    assert!(module.check_pipeline(Request::new().entry_point("work")).is_err());
    assert!(module.check_pipeline(work(0)).is_err());
}

#[test]
fn an_error_renders_with_its_source() {
    let error = Module::new(Source::new("sky.wgsl", "const a: u32 = -1;")).unwrap_err();
    let boxed: Box<dyn std::error::Error + Send + Sync> = error.into();
    let text = boxed.to_string();
    assert!(text.contains("sky.wgsl:1:16") && text.contains("const a: u32 = -1;"), "{text}");
}

#[test]
fn warnings_come_with_the_output() {
    let source = "diagnostic(warning, derivative_uniformity);
        @fragment fn main(@location(0) x: f32) { if x > 0 { _ = dpdx(x); } }";
    let warnings = smalt::to_spirv(source, Request::new()).unwrap().warnings;
    assert_eq!(warnings.messages()[0].severity, Severity::Warning);
    assert_eq!(warnings, Module::new(source).unwrap().warnings());
}

#[test]
fn the_host_chooses_the_extensions() {
    let source = "enable f16; const a = 1h;";
    assert!(Module::with_options(source, &options(r#"{"extensions": ["f16"]}"#)).is_ok());
    let error = Module::with_options(source, &options(r#"{"extensions": []}"#)).unwrap_err();
    assert!(error.to_string().contains("`f16`"));
}

#[test]
fn options_survive_serialising_and_serve_as_keys() {
    let chosen = options(r#"{"hlsl": {"version": 2018}, "spirv": {"version": "1.5"}}"#);
    let again = options(&serde_json::to_string(&chosen).unwrap());
    assert_eq!(HashSet::from([chosen, again, Options::default(), options("{}")]).len(), 2);
}

#[test]
fn a_request_runs_its_own_transforms_before_the_targets() {
    let mut steps = Vec::new();
    let mut observer = |step: Step| steps.push(step.name);
    let request = Request::new().entry_point("corner").transform(&FlipY).observer(&mut observer);
    smalt::to_spirv(SHADER, request).unwrap();
    let position = |name| steps.iter().position(|&step| step == name).unwrap();
    assert!(position("substitute_overrides") < position("flip_y"));
    assert!(position("flip_y") < position("clamp_indices"));
}

#[test]
fn a_module_remembers_that_it_samples_level_zero() {
    let source = "@group(0) @binding(0) var t: texture_2d<f32>;
        @group(0) @binding(1) var s: sampler;
        @vertex fn main() -> @builtin(position) vec4f { return textureSample(t, s, vec2f()); }";
    let module = Module::with_options(source, &options(r#"{"implicit_lod": "level_zero"}"#));
    let wgsl = module.unwrap().to_wgsl(Request::new()).unwrap().code;
    assert!(wgsl.contains("textureSampleLevel(t, s, vec2f(), 0.0)"), "{wgsl}");
}

#[test]
fn a_lint_adds_unused_declarations_to_the_warnings() {
    let module = Module::new("const spare = 1;\n@fragment fn main() {}").unwrap();
    assert!(module.warnings().is_empty());
    let short = module.lint().render(smalt::Style::Short);
    assert_eq!(short, "shader.wgsl:1:7: warning: `spare` is never used");
}
