//! Whatever is accepted translates to every target. The fuzzer builds with debug assertions, so
//! the verifier runs after each transform.
#![no_main]

use smalt::{Error, Module, Request, Severity};

/// A valid pipeline may still be past a limit of the target, but never meets a bug of ours.
fn expect_no_bug<T>(outcome: Result<T, Error>) {
    if let Err(report) = outcome {
        assert!(
            report.diagnostics().iter().all(|it| it.severity != Severity::Internal),
            "{report}"
        );
    }
}

libfuzzer_sys::fuzz_target!(|source: &str| {
    let Ok(module) = Module::new(source) else { return };
    let printed = module.to_wgsl(Request::new()).unwrap().code;
    if let Err(report) = Module::new(printed.as_str()) {
        // Printing can add parentheses or types, and so pass a limit that the source just met.
        assert!(report.to_string().contains("limit"), "{printed}\n{report}");
    }

    let names = module.reflect().entry_points;
    let one_by_one = names.iter().take(2).map(|it| Some(it.name.as_str()));
    for name in one_by_one.chain([None]) {
        let request = || name.map_or(Request::new(), |name| Request::new().entry_point(name));
        expect_no_bug(module.to_spirv(request().reflect(true)));
        expect_no_bug(module.to_hlsl(request()));
    }
});
