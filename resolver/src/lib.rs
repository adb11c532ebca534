//! The semantic module ([`sem`]), and the resolver that checks WGSL and builds one.

mod builtins;
mod keywords;
mod options;
pub mod sem;
mod wording;

pub use options::{ImplicitLod, ResolveOptions};
use sem::{FunctionId, GlobalId, Module, OverrideId, TypeId};
use smalt_lang::Diagnostic;

/// A valid shader.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Resolved {
    /// Its semantic module.
    pub module: Module,
    /// Its warnings and remarks.
    pub diagnostics: Vec<Diagnostic>,
}

/// Parses and checks a shader.
pub fn resolve(_source: &str, _options: &ResolveOptions) -> Result<Resolved, Vec<Diagnostic>> {
    Err(vec![unbuilt()])
}

/// A declaration of a module, as imported text sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Item {
    /// A type.
    Type(TypeId),
    /// A module-scope variable.
    Global(GlobalId),
    /// A function.
    Function(FunctionId),
    /// A constant.
    Const(sem::ConstId),
}

/// Adds the declarations in `source` to `module`, and returns them in source order.
///
/// The text sees WGSL's predeclared names and those in `known`, and none of the module's own, so
/// nothing that a user declares can change its meaning. Every extension is on. Uniformity, alias
/// and stage rules are not checked. An error in the text is reported as an internal one.
pub fn import(
    _module: &mut Module,
    _source: &str,
    _known: &[(&str, Item)],
) -> Result<Vec<Item>, Diagnostic> {
    Err(unbuilt())
}

/// The values that a pipeline gives to overrides.
#[derive(Clone, Debug, Default)]
pub struct OverrideValues(Vec<(OverrideId, sem::Literal)>);

impl OverrideValues {
    /// Looks up each key, a name or an `@id` in decimal, and converts its value as WebGPU does.
    /// `module` must still have all of its overrides, the unused ones too.
    pub fn new<'a>(
        _module: &Module,
        _values: impl IntoIterator<Item = (&'a str, f64)>,
    ) -> Result<OverrideValues, Diagnostic> {
        Err(unbuilt())
    }
}

/// Replaces every override in `module` with its value, folds what that makes constant, and makes
/// the checks of pipeline creation. Remove what the pipeline does not use first.
pub fn substitute_overrides(
    _module: &mut Module,
    values: &OverrideValues,
) -> Result<(), Diagnostic> {
    if values.0.is_empty() { Ok(()) } else { Err(unbuilt()) }
}

fn unbuilt() -> Diagnostic {
    Diagnostic::internal("the resolver is not built yet")
}
