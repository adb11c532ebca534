//! Any set of files is linked into valid WGSL, or refused with messages that can be shown.
#![no_main]

use smalt::{Module, Options, Project, Request, Severity, Sources, Style};

/// The input is these files in order, with [`SEPARATOR`] between them.
const PATHS: [&str; 5] = ["main.wesl", "a.wesl", "b.wgsl", "a/c.wesl", "lib/d.wesl"];
const SEPARATOR: &str = "---\n";

libfuzzer_sys::fuzz_target!(|input: &str| {
    let files = PATHS.into_iter().zip(input.split(SEPARATOR));
    let mut project = Project::new(Sources::from_iter(files));
    // The second variant reuses what the first has parsed.
    for is_on in [true, false] {
        let options = serde_json::json!({
            "conditions": { "A": is_on, "B": !is_on },
            "constants": { "N": 3 },
            "line_directives": true,
        });
        let options: Options = serde_json::from_value(options).unwrap();
        match project.open(PATHS[0], &options) {
            Ok(module) => check_linked(&module),
            Err(report) => {
                let worst = report.diagnostics().iter().map(|diagnostic| diagnostic.severity).max();
                assert_eq!(worst, Some(Severity::Error), "{}", report.render(Style::Plain));
                assert!(!report.render(Style::Plain).is_empty() && !report.messages().is_empty());
            }
        }
    }
});

fn check_linked(module: &Module) {
    smalt::transforms::verify(module.sem()).unwrap();
    let printed = module.to_wgsl(Request::new()).unwrap().code;
    if let Err(report) = Module::new(printed.as_str()) {
        // Printing can add parentheses or types, and so pass a limit that the source just met.
        assert!(report.to_string().contains("limit"), "{printed}\n{report}");
    }
}
