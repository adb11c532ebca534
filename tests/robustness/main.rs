//! Any input gets an answer: at the limits, past them, and mangled at random.

#[path = "../generator/mod.rs"]
#[allow(dead_code, reason = "nothing here runs the programs")]
mod generator;
mod limits;
mod properties;
mod random_options;

use smalt::{Error, Module, Request, Severity};

/// The output for every target. Panics on a bug of ours, which includes a verifier failure.
fn translate(source: &str) -> Result<(Vec<u32>, String, String), Error> {
    let attempt = || {
        let module = Module::new(source)?;
        let spirv = module.to_spirv(Request::new())?.code;
        let hlsl = module.to_hlsl(Request::new())?.code.text;
        // Metal has few slots, so it alone may refuse a shader.
        if let Err(error) = module.to_msl(Request::new())
            && error.diagnostics().iter().any(|message| message.severity == Severity::Internal)
        {
            return Err(error);
        }
        Ok((spirv, hlsl, module.to_wgsl(Request::new())?.code))
    };
    attempt().inspect_err(|error: &Error| {
        let is_bug = error.diagnostics().iter().any(|it| it.severity == Severity::Internal);
        let text = error.to_string();
        assert!(!is_bug, "{text}\n{source:.2000}");
    })
}
