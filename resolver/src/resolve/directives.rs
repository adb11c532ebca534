//! `enable`, `requires` and `diagnostic`, and asking whether an extension may be used.

use rustc_hash::FxHashMap;
use smalt_lang::ast::{Directive, ExprId, ExprKind};
use smalt_lang::{Diagnostic, Severity};

use super::{Fallible, Reported, Resolver};
use crate::keywords::Keyword;
use crate::sem::{Extension, Extensions, Span, Symbol, UniformityFilters};
use crate::wording::{choices_help, did_you_mean};
use crate::{Dialect, Level, Rule};

/// The name of a triggering rule, in one or two parts.
pub(super) type RuleName = (Symbol, Option<Symbol>);

const DERIVATIVE_RULE: &str = "derivative_uniformity";
const SUBGROUP_RULE: &str = "subgroup_uniformity";

/// The first part of the names of Smalt's own rules.
const OWN_RULES: &str = "smalt";
const UNREACHABLE_RULE: &str = "unreachable_code";
const UNUSED_RULE: &str = "unused";

/// The severity of each rule at the current place; `None` is `off`.
#[derive(Clone, Copy)]
pub(super) struct Filters {
    pub derivative: Option<Severity>,
    pub subgroup: Option<Severity>,
    pub subgroup_matrix: Option<Severity>,
    pub unreachable_code: Option<Severity>,
    pub unused: Option<Severity>,
}

impl Default for Filters {
    fn default() -> Self {
        let UniformityFilters { derivative, subgroup, subgroup_matrix } = Default::default();
        let unreachable_code = Some(Severity::Warning);
        Filters { derivative, subgroup, subgroup_matrix, unreachable_code, unused: None }
    }
}

impl<'a> Resolver<'a> {
    pub(super) fn apply_host_filters(&mut self) {
        let options = self.options;
        self.filters.derivative = options.severity(Rule::DerivativeUniformity);
        self.filters.subgroup = options.severity(Rule::SubgroupUniformity);
        self.filters.subgroup_matrix = options.severity(Rule::SubgroupMatrixUniformity);
        self.filters.unreachable_code = options.severity(Rule::UnreachableCode);
        self.filter_unused(options.severity(Rule::Unused));
    }

    pub(super) fn directives(&mut self) {
        let ast = self.ast;
        if self.options.enabled_extensions != Extensions::NONE {
            let (wanted, allowed) = (self.options.enabled_extensions, self.options.extensions);
            let extensions = wanted.iter().filter(|&extension| allowed.contains(extension));
            extensions.for_each(|extension| self.turn_on(extension));
        }
        let mut filters = FxHashMap::default();
        for &directive in self.input.directives {
            match directive {
                Directive::Enable(words) | Directive::Requires(words) => {
                    let is_enable = matches!(directive, Directive::Enable(_));
                    for &word in &ast[words] {
                        _ = self.extension(word, is_enable);
                    }
                }
                Directive::Diagnostic(words) => {
                    let Ok((rule, severity)) = self.apply_filter(&ast[words]) else { continue };
                    let span = ast[ast[words][1]].span;
                    let (first_severity, first) = *filters.entry(rule).or_insert((severity, span));
                    if first_severity != severity {
                        self.clash(
                            span,
                            first,
                            "two directives give this rule different severities",
                        );
                    }
                }
            }
        }
    }

    fn extension(&mut self, word: ExprId, is_enable: bool) -> Fallible<()> {
        if let name @ "atomic_vec2u_min_max" = self.word_text(word)? {
            let message = format!("Smalt does not support the extension `{name}`");
            return Err(self.error(self.ast[word].span, message));
        }
        let (extension, span) = (self.word::<Extension>(word, "extension")?, self.ast[word].span);
        // It takes effect even when it is refused, so that its uses give no more errors.
        self.turn_on(extension);
        if extension.needs_enable() != is_enable {
            let right = if is_enable { "requires" } else { "enable" };
            let kind = if is_enable { "a language extension" } else { "an enable-extension" };
            let help = format!("write `{right} {extension};`");
            return Err(self.error_with_help(span, format!("`{extension}` is {kind}"), help));
        }
        if !self.options.extensions.contains(extension) {
            return Err(self.error(span, format!("the host does not allow `{extension}`")));
        }
        Ok(())
    }

    fn turn_on(&mut self, extension: Extension) {
        self.enabled.insert(extension);
        self.module.extensions.insert(extension);
        if extension == Extension::SubgroupSizeControl {
            self.turn_on(Extension::Subgroups);
        }
    }

    #[inline]
    pub(super) fn has(&self, extension: Extension) -> bool {
        let is_automatic = !extension.needs_enable() && extension != Extension::TexelBuffers;
        let available: Extensions =
            if is_automatic { self.options.extensions } else { self.enabled };
        available.contains(extension) || self.enabled.contains(extension)
    }

    /// Reports the first use of an extension that is not available. Resolving can go on.
    #[inline]
    pub(super) fn require(&mut self, extension: Extension, span: Span, what: &str) {
        if !self.has(extension) {
            self.missing_extension(extension, span, what);
        }
    }

    #[cold]
    fn missing_extension(&mut self, extension: Extension, span: Span, what: &str) {
        let is_allowed = self.options.extensions.contains(extension);
        let is_implied_by_wgpu = extension == Extension::Subgroups;
        if is_allowed && is_implied_by_wgpu && self.options.dialect == Dialect::Wgpu {
            return self.turn_on(extension);
        }
        self.enabled.insert(extension);
        let message = format!("{what} needs the extension `{extension}`");
        if is_allowed {
            let directive = if extension.needs_enable() { "enable" } else { "requires" };
            let mut help = format!("add `{directive} {extension};` at the top of the shader");
            if is_implied_by_wgpu {
                help.push_str(", or set the option `dialect` to `wgpu`, where it needs none");
            }
            self.error_with_help(span, message, help);
        } else {
            self.error(span, format!("{message}, which the host does not allow"));
        }
    }

    /// Applies the `(severity, rule)` of a directive or attribute to the current filters.
    pub(super) fn apply_filter(
        &mut self,
        words: &[ExprId],
    ) -> Fallible<(RuleName, Option<Severity>)> {
        let &[severity, rule] = words else {
            let span = self.ast[words[0]].span;
            let help = format!("for example, `diagnostic(off, {DERIVATIVE_RULE})`");
            return Err(self.error_with_help(span, "expected a severity and a rule", help));
        };
        let severity = self.word::<Level>(severity, "severity")?.severity();
        let ExprKind::Word(first, second) = self.ast[rule].kind else { unreachable!() };
        match (self.text(first), second.map(|second| self.text(second))) {
            (DERIVATIVE_RULE, None) => self.filters.derivative = severity,
            (SUBGROUP_RULE, None) => self.filters.subgroup = severity,
            ("chromium", Some("subgroup_matrix_uniformity")) => {
                self.filters.subgroup_matrix = severity;
            }
            (OWN_RULES, Some(UNREACHABLE_RULE)) => self.filters.unreachable_code = severity,
            (OWN_RULES, Some(UNUSED_RULE)) => self.filter_unused(severity),
            (OWN_RULES, Some(name)) => {
                self.unknown_rule(rule, name, [UNREACHABLE_RULE, UNUSED_RULE])
            }
            (name, None) => self.unknown_rule(rule, name, [DERIVATIVE_RULE, SUBGROUP_RULE]),
            // Any other name in two parts belongs to some other implementation.
            (_, Some(_)) => {}
        }
        Ok(((first, second), severity))
    }

    fn unknown_rule(&mut self, rule: ExprId, name: &str, known: [&str; 2]) {
        let message = format!("unknown diagnostic rule `{name}`");
        let warning = Diagnostic::new(Severity::Warning, self.ast[rule].span, message);
        self.warn(warning.with_optional_help(did_you_mean(name, known)));
    }

    /// Reads a context-dependent name, such as the `position` of `@builtin(position)`.
    pub(super) fn word<K: Keyword>(&mut self, id: ExprId, noun: &str) -> Fallible<K> {
        K::parse(self.word_text(id)?).ok_or_else(|| self.unknown_word(id, noun, K::NAMES))
    }

    fn word_text(&mut self, id: ExprId) -> Fallible<&'a str> {
        match self.ast[id].kind {
            ExprKind::Word(word, None) => Ok(self.text(word)),
            _ => Err(self.error(self.ast[id].span, "expected a single word")),
        }
    }

    /// Reports a word or name that is not one of `choices`.
    #[cold]
    pub(super) fn unknown_word(&mut self, id: ExprId, noun: &str, choices: &[&str]) -> Reported {
        let expr = self.ast[id];
        let (message, name) = match expr.kind {
            ExprKind::Word(name, _) | ExprKind::Name { name, .. } => {
                (format!("unknown {noun} `{}`", self.text(name)), self.text(name))
            }
            _ => (format!("expected the name of the {noun} here"), ""),
        };
        let help = foreign_word(name)
            .map(str::to_owned)
            .or_else(|| choices_help(name, choices.iter().copied()));
        self.report(Diagnostic::error(expr.span, message).with_optional_help(help))
    }
}

/// Advice for a word that another compiler's WGSL has.
fn foreign_word(word: &str) -> Option<&'static str> {
    match word {
        "wgpu_mesh_shader" | "wgpu_ray_tracing_pipeline" => {
            Some("it is an extension of wgpu's that Smalt does not have")
        }
        _ => None,
    }
}
