//! Diagnostics, and the quick fixes that their advice gives.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use lsp_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, CodeActionParams,
    DiagnosticRelatedInformation, DiagnosticSeverity, TextEdit, WorkspaceEdit,
};
use smalt_lang::{Diagnostic, Severity, Span};

use crate::braces::mend;
use crate::cursor::tokens;
use crate::shader::{Conditions, Shader};
use crate::workspace::{Document, Workspace};

/// How the advice starts that names a replacement.
const SUGGESTIONS: [&str; 2] = ["did you mean `", "WGSL calls it `"];

pub struct Checked {
    pub found: Vec<(lsp_types::Diagnostic, Option<TextEdit>)>,
    /// The other files that the result depends on.
    pub reads: BTreeSet<PathBuf>,
}

pub fn check(workspace: &Workspace<'_>, document: &Document) -> Checked {
    let link = |text: &str| Shader::new(workspace, document, text, &Conditions::new());
    let shader = link(document.text.as_str());
    let mut diagnostics = shader.diagnostics();
    let problem = document.settings.problem.as_ref();
    diagnostics.extend(problem.map(|problem| Diagnostic::error(Span::NONE, problem)));
    let mut found: Vec<_> =
        diagnostics.iter().map(|one| convert(workspace, document, &shader, one)).collect();

    // A stray brace stops the compiler, but the other declarations can still be checked.
    if !shader.root().damage.errors.is_empty()
        && let mended = mend(document.text.as_str())
        && !mended.damaged.is_empty()
    {
        let shader = link(&mended.text);
        let is_elsewhere = |span: Span| {
            let holds = |damaged: &Span| (damaged.start..=damaged.end).contains(&span.start);
            shader.is_in_root(span) && !mended.damaged.iter().any(holds)
        };
        for other in shader.diagnostics() {
            if other.span.is_some_and(is_elsewhere) && !diagnostics.contains(&other) {
                found.push(convert(workspace, document, &shader, &other));
            }
        }
    }
    Checked { found, reads: shader.reads }
}

fn convert(
    workspace: &Workspace<'_>,
    document: &Document,
    shader: &Shader,
    diagnostic: &Diagnostic,
) -> (lsp_types::Diagnostic, Option<TextEdit>) {
    let related = |span: Option<Span>, message: &str| {
        let location = workspace.location(&shader.place(span?)?)?;
        Some(DiagnosticRelatedInformation { location, message: message.to_owned() })
    };
    let (mut message, mut places) = (diagnostic.message.clone(), Vec::new());
    let own_span = diagnostic.span.filter(|&span| shader.is_in_root(span));
    if own_span.is_none()
        && let Some(place) = diagnostic.span.and_then(|span| shader.place(span))
    {
        places.extend(related(diagnostic.span, &message));
        message = format!("in {}: {message}", place.path.file_name().unwrap_or_default().display());
    }
    for note in &diagnostic.notes {
        let label = if note.is_help { "help" } else { "note" };
        match related(note.span, &note.message) {
            Some(place) => places.push(place),
            None => message += &format!("\n{label}: {}", note.message),
        }
    }
    let converted = lsp_types::Diagnostic {
        range: document.text.range(own_span.unwrap_or_default()),
        severity: Some(match diagnostic.severity {
            Severity::Info => DiagnosticSeverity::INFORMATION,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Error | Severity::Internal => DiagnosticSeverity::ERROR,
        }),
        source: Some("smalt".to_owned()),
        related_information: (!places.is_empty()).then_some(places),
        message,
        ..lsp_types::Diagnostic::default()
    };
    (converted, own_span.and_then(|span| fix(document, diagnostic, span)))
}

/// Puts the suggested name in the place of the word that the message quotes.
fn fix(document: &Document, diagnostic: &Diagnostic, span: Span) -> Option<TextEdit> {
    let mut advice = diagnostic.notes.iter().flat_map(|note| {
        SUGGESTIONS.iter().filter_map(|start| note.message.strip_prefix(start)?.split_once('`'))
    });
    let replacement = advice.next()?.0.trim_start_matches('@');

    let words = tokens(document.text.as_str().get(span.range())?);
    let quotes: Vec<_> = diagnostic.message.split('`').skip(1).step_by(2).collect();
    let wrong = quotes
        .iter()
        .rev()
        .find_map(|quote| words.iter().rfind(|word| word.text == quote.trim_start_matches('@')))?;
    let within = Span::new(span.start + wrong.span.start, span.start + wrong.span.end);
    Some(TextEdit::new(document.text.range(within), replacement.to_owned()))
}

pub fn quick_fixes(
    workspace: &Workspace<'_>,
    params: CodeActionParams,
) -> Option<Vec<CodeActionOrCommand>> {
    let document = workspace.document_at(&params.text_document.uri)?;
    let actions = check(workspace, &document).found.into_iter().filter_map(|(diagnostic, edit)| {
        let (own, asked) = (diagnostic.range, params.range);
        let edit = edit.filter(|_| own.start <= asked.end && asked.start <= own.end)?;
        Some(CodeActionOrCommand::CodeAction(CodeAction {
            title: format!("Change to `{}`", edit.new_text),
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(vec![diagnostic]),
            edit: Some(WorkspaceEdit::new(HashMap::from([(document.uri.clone(), vec![edit])]))),
            is_preferred: Some(true),
            ..CodeAction::default()
        }))
    });
    Some(actions.collect())
}
