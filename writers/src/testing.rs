//! Unit tests for transforms: WGSL in, WGSL out.
//!
//! Each function resolves its input, applies the transform, verifies the module, prints it, and
//! resolves the printed text again. It panics if any of that fails. The text suits a snapshot.
//!
//! ```
//! use smalt_transforms::MaskShifts;
//! use smalt_writers::testing;
//!
//! let wgsl = testing::transform("fn f(n: u32) -> u32 { return 1u << n; }", &MaskShifts);
//! assert!(wgsl.contains("1u << (n & 31u)"));
//! testing::assert_unchanged("fn f(n: u32) -> u32 { return n << 2; }", &MaskShifts);
//! ```

use smalt_lang::{Diagnostic, LineIndex, Style};
use smalt_resolver::{ImplicitLod, ResolveOptions};
use smalt_transforms::sem::Module;
use smalt_transforms::{Transform, verify};

use crate::wgsl;

/// The WGSL that `transform` makes of `source`.
#[track_caller]
pub fn transform(source: &str, transform: &impl Transform) -> String {
    let mut module = resolve(source);
    if let Err(error) = transform.apply(&mut module) {
        panic!("`{}` failed:\n{}", transform.name(), render(&error, source));
    }
    print(&module)
}

/// Checks that `transform` leaves `source` alone.
#[track_caller]
pub fn assert_unchanged(source: &str, transform: &impl Transform) {
    let (before, after) = (print(&resolve(source)), self::transform(source, transform));
    assert!(before == after, "`{}` changed\n\n{before}\ninto\n\n{after}", transform.name());
}

/// The message with which `transform` refuses `source`, as the command would show it.
#[track_caller]
pub fn error(source: &str, transform: &impl Transform) -> String {
    match transform.apply(&mut resolve(source)) {
        Ok(_) => panic!("`{}` accepted the shader", transform.name()),
        Err(error) => render(&error, source),
    }
}

/// The module of a valid shader, for a transform whose options name its declarations. Any stage
/// may sample with implicit derivatives.
#[track_caller]
pub fn resolve(source: &str) -> Module {
    let mut options = ResolveOptions::default();
    options.implicit_lod = ImplicitLod::LevelZero;
    match smalt_resolver::resolve(source, &options) {
        Ok(resolved) => resolved.module,
        Err(errors) => {
            let messages: Vec<_> = errors.iter().map(|error| render(error, source)).collect();
            panic!("invalid WGSL:\n{}\n\n{source}", messages.join("\n"));
        }
    }
}

/// A module as WGSL, once it has been verified and the text has been resolved again.
#[track_caller]
pub fn print(module: &Module) -> String {
    if let Err(error) = verify(module) {
        panic!("{error}");
    }
    let text = wgsl::print(module).unwrap_or_else(|error| panic!("{error}"));
    resolve(&text);
    text
}

fn render(diagnostic: &Diagnostic, source: &str) -> String {
    diagnostic.render("test.wgsl", &LineIndex::new(source), Style::Plain)
}
