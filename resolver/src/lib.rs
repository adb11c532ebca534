//! The semantic module ([`sem`]), and the resolver that checks WGSL and builds one.

mod analysis;
mod builtins;
mod eval;
mod fold;
mod import;
mod keywords;
mod options;
mod overrides;
mod resolve;
mod rules;
pub mod sem;
mod wording;

pub use fold::evaluate;
#[doc(hidden)]
pub use fold::with_valid_constants;
pub use import::{Item, import};
pub use options::{ImplicitLod, ResolveOptions};
pub use overrides::{OverrideValues, substitute_overrides};
use resolve::Resolver;
pub use rules::{check, check_with_binding_classes};
use sem::{Module, Span};
use smalt_lang::{Diagnostic, Severity, limits};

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
///
/// # Errors
///
/// The shader's errors, with its warnings among them, in source order.
pub fn resolve(source: &str, options: &ResolveOptions) -> Result<Resolved, Vec<Diagnostic>> {
    let ast = smalt_lang::parse(source).map_err(in_reading_order)?;
    let mut module = Module::default();
    module.names = ast.names.clone();
    let (facts, mut diagnostics) = Resolver::new(&ast, &mut module, options).shader();
    // Dropping the tree first lowers the peak of memory.
    drop(ast);
    analysis::run(&module, &facts, options, &mut diagnostics);

    let is_valid = !diagnostics.iter().any(Diagnostic::is_error);
    let diagnostics = in_reading_order(diagnostics);
    if is_valid { Ok(Resolved { module, diagnostics }) } else { Err(diagnostics) }
}

fn in_reading_order(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let is_cut = diagnostics.len() > limits::MESSAGES;
    if is_cut {
        diagnostics.sort_by_key(|it| std::cmp::Reverse(it.severity));
        diagnostics.truncate(limits::MESSAGES);
    }
    diagnostics.sort_by_key(|it| it.span.map(|span| span.start));
    if is_cut {
        let message = format!("stopped at the limit of {} messages", limits::MESSAGES);
        diagnostics.push(Diagnostic::new(Severity::Info, Span::NONE, message));
    }
    diagnostics
}
