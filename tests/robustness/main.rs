//! Any input gets an answer: at the limits, past them, and mangled at random.

#[path = "../generator/mod.rs"]
#[allow(dead_code, reason = "nothing here runs the programs")]
mod generator;
mod limits;
mod native;
mod properties;
mod random_options;

use smalt::glsl::Version;
use smalt::{Error, Module, Options, Request, Severity};

/// The output for every target. Panics on a bug of ours, which includes a verifier failure.
fn translate(source: &str) -> Result<(Vec<u32>, String, String), Error> {
    let attempt = || {
        let module = Module::new(source)?;
        let spirv = module.to_spirv(Request::new())?.code;
        let hlsl = module.to_hlsl(Request::new())?.code.text;
        // Metal has few slots, so it may refuse a shader.
        if let Err(error) = module.to_msl(Request::new())
            && is_bug(&error)
        {
            return Err(error);
        }
        translate_to_glsl(&module)?;
        Ok((spirv, hlsl, module.to_wgsl(Request::new())?.code))
    };
    attempt().inspect_err(|error: &Error| {
        let text = error.to_string();
        assert!(!is_bug(error), "{text}\n{source:.2000}");
    })
}

/// Translates the first entry point to the newest version and the oldest. Either may refuse it, so
/// only a bug of ours is an error.
fn translate_to_glsl(module: &Module) -> Result<(), Error> {
    let Some((_, function)) = module.sem().entry_points().next() else { return Ok(()) };
    for version in [Version::V450, Version::Es300] {
        let mut options = Options::default();
        options.glsl.version = version;
        let request =
            Request::new().options(&options).entry_point(&module.sem().names[function.name]);
        module.to_glsl(request).err().filter(is_bug).map_or(Ok(()), Err)?;
    }
    Ok(())
}

fn is_bug(error: &Error) -> bool {
    error.diagnostics().iter().any(|diagnostic| diagnostic.severity == Severity::Internal)
}
