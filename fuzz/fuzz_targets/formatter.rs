//! Any text is formatted or refused, and formatting it again changes nothing. The formatter itself
//! checks that it has kept the tokens, and gives an internal error if not.
#![no_main]

use smalt::Severity;

libfuzzer_sys::fuzz_target!(|source: &str| {
    match smalt_fmt::format(source) {
        Ok(formatted) => assert_eq!(smalt_fmt::format(&formatted).unwrap(), formatted),
        Err(errors) => {
            assert!(errors.iter().all(|error| error.severity == Severity::Error), "{errors:?}");
        }
    }
});
