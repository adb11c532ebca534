//! The semantic module ([`sem`]), and the resolver that checks WGSL and builds one.

mod analysis;
mod builtins;
mod eval;
mod keywords;
mod options;
mod overrides;
mod resolve;
pub mod sem;
mod wording;

pub use options::{ImplicitLod, ResolveOptions};
pub use overrides::{OverrideValues, substitute_overrides};
use resolve::Resolver;
use sem::{FunctionId, GlobalId, Module, Span, TypeId};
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
/// and stage rules are not checked.
///
/// # Errors
///
/// The first error in the text, as an internal one.
pub fn import(
    module: &mut Module,
    source: &str,
    known: &[(&str, Item)],
) -> Result<Vec<Item>, Diagnostic> {
    let imported = smalt_lang::parse(source)
        .and_then(|ast| Resolver::new(&ast, module, &ResolveOptions::default()).import(known));
    imported.map_err(|errors| {
        let place = errors[0].span.map_or("", |span| &source[span.range()]);
        Diagnostic::internal(format!("in imported WGSL, at `{place}`: {}", errors[0].message))
    })
}
