//! Warnings about valid code: statements that cannot run, and declarations that nothing uses.

use rustc_hash::FxHashSet;
use smalt_lang::ast::{self, Ident, StmtKind};
use smalt_lang::{Diagnostic, Severity, Span};

use super::Resolver;

impl Resolver<'_> {
    /// Reports the first of `rest` that would do something, had `jump` not come before it.
    #[cold]
    pub(super) fn report_unreachable(&mut self, jump: ast::StmtId, rest: &[ast::StmtId]) {
        let ast = self.ast;
        let is_code =
            |stmt: &ast::Stmt| !matches!(stmt.kind, StmtKind::Empty | StmtKind::Assert(_));
        // A statement with an error may only seem to leave.
        if let Some(severity) = self.filters.unreachable_code
            && !self.has_errors()
            && let Some(first) = rest.iter().map(|&id| ast[id]).find(is_code)
        {
            let diagnostic = Diagnostic::new(severity, first.span, "this code is never reached");
            self.lint(diagnostic.with_note(ast[jump].span, "no path goes on from here"));
        }
    }

    pub(super) fn filter_unused(&mut self, severity: Option<Severity>) {
        self.filters.unused = severity;
        if severity.is_some() {
            self.mentions.get_or_insert_default();
        }
    }

    /// Asks [`report_unused`](Self::report_unused) to look at a declaration.
    #[inline]
    pub(super) fn expect_use(&mut self, name: Ident) {
        if let Some(severity) = self.filters.unused
            && name.span != Span::NONE
        {
            self.must_be_used.push((name, severity));
        }
    }

    pub(super) fn report_unused(&mut self) {
        if self.must_be_used.is_empty() {
            return;
        }
        let mentions = self.mentions.iter().flatten();
        let uses = mentions.filter(|mention| mention.definition != Some(mention.span));
        let mut used: FxHashSet<_> = uses.filter_map(|mention| mention.definition).collect();
        used.extend(self.module.entry_points().map(|(_, function)| function.span));

        // An error may have hidden a use.
        if self.has_errors() {
            return;
        }
        for (name, severity) in std::mem::take(&mut self.must_be_used) {
            let text = self.text(name.symbol);
            if !used.contains(&name.span) && !text.starts_with('_') && !self.has_given_up() {
                let diagnostic =
                    Diagnostic::new(severity, name.span, format!("`{text}` is never used"));
                self.lint(diagnostic.with_help("remove it, or start its name with `_`"));
            }
        }
    }

    fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    fn lint(&mut self, diagnostic: Diagnostic) {
        if diagnostic.is_error() {
            self.report(diagnostic);
        } else {
            self.warn(diagnostic);
        }
    }
}
