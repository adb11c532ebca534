//! The semantic module ([`sem`]), and the resolver that checks WGSL and builds one.

mod analysis;
mod builtins;
mod eval;
mod fold;
mod import;
mod inspection;
mod keywords;
pub mod link;
mod options;
mod overrides;
mod resolve;
mod rules;
pub mod sem;
mod severities;
mod wording;

use analysis::Facts;
pub use fold::evaluate;
#[doc(hidden)]
pub use fold::with_valid_constants;
pub use import::{Item, import};
pub use inspection::{ADDRESS_SPACES, ATTRIBUTE_NAMES, Inspection, Mention, TYPE_NAMES};
pub use options::{Dialect, ImplicitLod, ResolveOptions};
pub use overrides::{OverrideValues, substitute_overrides};
use resolve::{Findings, Input, Resolver};
pub use rules::{check, check_with_binding_classes};
use sem::{ConstId, Module, Span, Symbol};
pub use severities::{Level, Rule, Severities};
use smalt_lang::{Damage, Diagnostic, FileId, Files, Severity, limits, sort};

/// A valid shader.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Resolved {
    /// Its semantic module.
    pub module: Module,
    /// The name and value of each `const` at module scope, which the module has resolved away.
    pub constants: Vec<(Symbol, ConstId)>,
    /// Its warnings and remarks.
    pub diagnostics: Vec<Diagnostic>,
}

/// Parses and checks a shader.
///
/// # Errors
///
/// The shader's errors, with its warnings among them, in source order.
pub fn resolve(source: &str, options: &ResolveOptions) -> Result<Resolved, Vec<Diagnostic>> {
    let (ast, damage) = smalt_lang::parse_leniently(source);
    let walked = walk(Input::whole(source, &ast, &damage), options, None);
    // Dropping the tree first lowers the peak of memory.
    drop(ast);
    analyse(walked, options).into_result()
}

/// Checks the shader that some of the files make together, as if they were one file with all the
/// directives first. Its spans count bytes of [`Files::text`].
///
/// # Errors
///
/// As for [`resolve`]. The errors of the files that are not `chosen` do not count.
pub fn resolve_files(
    files: &Files,
    chosen: &[FileId],
    options: &ResolveOptions,
) -> Result<Resolved, Vec<Diagnostic>> {
    with_input(files, chosen, |input| analyse(walk(input, options, None), options).into_result())
}

/// As [`resolve_files`], for an editor: it keeps what it learns despite errors, and notes the
/// definition and type of each name.
pub fn inspect(files: &Files, chosen: &[FileId], options: &ResolveOptions) -> Inspection {
    with_input(files, chosen, |input| inspect_input(input, options))
}

fn inspect_input(input: Input<'_>, options: &ResolveOptions) -> Inspection {
    let mut inspection = analyse(walk(input, options, Some(Vec::new())), options);
    sort::by_key(&mut inspection.mentions, |mention| mention.span);
    inspection.mentions.dedup_by_key(|mention| mention.span);
    inspection
}

fn with_input<T>(files: &Files, chosen: &[FileId], run: impl FnOnce(Input<'_>) -> T) -> T {
    let (mut directives, mut declarations) = (Vec::new(), Vec::new());
    let mut damage = Damage::default();
    for &id in chosen {
        directives.extend_from_slice(files.directives(id));
        declarations.extend_from_slice(files.declarations(id));
        damage.errors.extend_from_slice(&files[id].damage.errors);
        damage.unread.extend_from_slice(&files[id].damage.unread);
    }
    let all = Input::whole(files.text(), files.ast(), &damage);
    run(Input { directives: &directives, declarations: &declarations, ..all })
}

fn walk(
    input: Input<'_>,
    options: &ResolveOptions,
    mentions: Option<Vec<Mention>>,
) -> (Inspection, Facts) {
    let mut module = Module::default();
    if input.linked.is_none() {
        module.names = input.ast.names.clone();
    }
    let Findings { facts, diagnostics, mentions, unfinished_members, constants } =
        Resolver::new(input, &mut module, options).shader(mentions);
    (Inspection { module, diagnostics, mentions, unfinished_members, constants }, facts)
}

fn analyse((mut found, facts): (Inspection, Facts), options: &ResolveOptions) -> Inspection {
    analysis::run(&mut found.module, &facts, options, &mut found.diagnostics);
    found.diagnostics = in_reading_order(found.diagnostics);
    found
}

fn in_reading_order(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let is_cut = diagnostics.len() > limits::MESSAGES;
    if is_cut {
        sort::by_key(&mut diagnostics, |diagnostic| std::cmp::Reverse(diagnostic.severity));
        diagnostics.truncate(limits::MESSAGES);
    }
    sort::by_key(&mut diagnostics, |diagnostic| diagnostic.span.map(|span| span.start));
    if is_cut {
        let message = format!("stopped at the limit of {} messages", limits::MESSAGES);
        diagnostics.push(Diagnostic::new(Severity::Info, Span::NONE, message));
    }
    diagnostics
}
