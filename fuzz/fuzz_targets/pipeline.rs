//! Whatever is accepted translates to every target, with the default options and with random ones.
//! The fuzzer builds with debug assertions, so the verifier runs after each transform.
#![no_main]

#[path = "../../tests/generator/options.rs"]
#[allow(dead_code, reason = "nothing here runs the shaders")]
mod options;

use std::hash::{DefaultHasher, Hash, Hasher};

use smalt::{Error, Module, Options, Request, Severity};

/// A valid pipeline may still be past a limit of the target, or not suit the options, but never
/// meets a bug of ours.
fn expect_no_bug<T>(outcome: Result<T, Error>, options: &Options) {
    if let Err(report) = outcome {
        let mut severities = report.diagnostics().iter().map(|diagnostic| diagnostic.severity);
        assert!(
            !severities.any(|severity| severity == Severity::Internal),
            "{report}\n{options:?}"
        );
    }
}

/// The options follow from the source, so that the corpus stays plain WGSL and a failure repeats.
fn options_for(source: &str) -> Options {
    let mut hasher = DefaultHasher::new();
    source.hash(&mut hasher);
    let mut rng = fastrand::Rng::with_seed(hasher.finish());
    let defaults = serde_json::json!(Options::default());
    serde_json::from_value(options::any_options(&mut rng, defaults)).unwrap()
}

libfuzzer_sys::fuzz_target!(|source: &str| {
    let Ok(module) = Module::new(source) else { return };
    let printed = module.to_wgsl(Request::new()).unwrap().code;
    if let Err(report) = Module::new(printed.as_str()) {
        // Printing can add parentheses or types, and so pass a limit that the source just met.
        assert!(report.to_string().contains("limit"), "{printed}\n{report}");
    }

    let entry_points = module.reflect().entry_points;
    for options in [Options::default(), options_for(source)] {
        let one_by_one = entry_points.iter().take(2).map(|entry_point| Some(&*entry_point.name));
        for name in one_by_one.chain([None]) {
            let request = || {
                let request = Request::new().options(&options).reflect(true);
                name.into_iter().fold(request, Request::entry_point)
            };
            expect_no_bug(module.to_spirv(request()), &options);
            expect_no_bug(module.to_hlsl(request()), &options);
            expect_no_bug(module.to_msl(request()), &options);
            expect_no_bug(module.to_glsl(request()), &options);
            expect_no_bug(module.to_wgsl(request()), &options);
        }
    }
});
