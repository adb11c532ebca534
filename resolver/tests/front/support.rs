use smalt_lang::Diagnostic;
use smalt_resolver::sem::{Extension, Module};
use smalt_resolver::{OverrideValues, ResolveOptions, resolve, substitute_overrides};

/// Options of a host that lacks one extension.
pub fn without(extension: Extension) -> ResolveOptions {
    let mut options = ResolveOptions::default();
    options.extensions.remove(extension);
    options
}

pub fn diagnostics(source: &str, options: &ResolveOptions) -> Vec<Diagnostic> {
    resolve(source, options).map_or_else(|errors| errors, |resolved| resolved.diagnostics)
}

#[track_caller]
pub fn accepts(source: &str) -> Module {
    match resolve(source, &ResolveOptions::default()) {
        Ok(resolved) => {
            assert_eq!(smalt_resolver::check(&resolved.module), Ok(()), "{source}");
            resolved.module
        }
        Err(errors) => panic!("{source}\nwas rejected: {errors:#?}"),
    }
}

/// Asserts that the shader has exactly one error, whose message contains `expected`.
#[track_caller]
pub fn rejects(source: &str, expected: &str) {
    rejects_with(source, &ResolveOptions::default(), expected);
}

#[track_caller]
pub fn rejects_with(source: &str, options: &ResolveOptions, expected: &str) {
    let errors = diagnostics(source, options);
    let is_expected = |error: &Diagnostic| error.is_error() && error.message.contains(expected);
    assert!(matches!(&errors[..], [only] if is_expected(only)), "{source}\ngave {errors:#?}");
}

/// Creates a pipeline from the entry point `main`.
#[track_caller]
pub fn pipeline(source: &str, values: &[(&str, f64)]) -> Result<Module, Diagnostic> {
    let module = accepts(source);
    let values = OverrideValues::new(&module, values.iter().copied())?;
    let mut module = module.extract(&module.reachable(module.entry_point("main")));
    substitute_overrides(&mut module, &values).map(|()| module)
}

#[track_caller]
pub fn pipeline_fails(source: &str, values: &[(&str, f64)], expected: &str) {
    let error = pipeline(source, values).expect_err("the pipeline is invalid");
    assert!(error.message.contains(expected), "{source}\ngave {error:#?}");
}

/// The text of each message about a shader.
pub fn messages(source: &str) -> Vec<String> {
    let found = diagnostics(source, &ResolveOptions::default());
    found.into_iter().map(|diagnostic| diagnostic.message).collect()
}
