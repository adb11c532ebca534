//! Any text is accepted, or refused with messages that can be shown.
#![no_main]

use smalt::{Module, Severity, Style};

libfuzzer_sys::fuzz_target!(|source: &str| {
    match Module::new(source) {
        Ok(module) => smalt::transforms::verify(module.sem()).unwrap(),
        Err(report) => {
            let worst = report.diagnostics().iter().map(|diagnostic| diagnostic.severity).max();
            assert_eq!(worst, Some(Severity::Error), "{}", report.render(Style::Plain));
            assert!(!report.render(Style::Plain).is_empty() && !report.messages().is_empty());
        }
    }
});
