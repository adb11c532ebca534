//! Symbols and inlay hints.

use std::collections::BTreeSet;

use lsp_types::{
    DocumentSymbol, DocumentSymbolParams, DocumentSymbolResponse, InlayHint, InlayHintKind,
    InlayHintParams, Location, OneOf, SymbolKind, WorkspaceSymbol, WorkspaceSymbolParams,
    WorkspaceSymbolResponse,
};
use smalt_lang::Span;
use smalt_lang::ast::{DeclarationKind, Ident, VariableKind};

use crate::analysis::Analysis;
use crate::shader::{Conditions, parse};
use crate::workspace::{Document, Workspace};

pub fn document_symbols(
    workspace: &Workspace<'_>,
    params: DocumentSymbolParams,
) -> Option<DocumentSymbolResponse> {
    let document = workspace.document_at(&params.text_document.uri)?;
    Some(DocumentSymbolResponse::Nested(symbols(&document)))
}

pub fn workspace_symbols(
    workspace: &Workspace<'_>,
    params: WorkspaceSymbolParams,
) -> Option<WorkspaceSymbolResponse> {
    let (query, mut found) = (params.query.to_lowercase(), Vec::new());
    for document in workspace.shaders(&[]) {
        let mut symbols = symbols(&document);
        symbols.retain(|symbol| symbol.name.to_lowercase().contains(&query));
        found.extend(symbols.into_iter().map(|symbol| WorkspaceSymbol {
            name: symbol.name,
            kind: symbol.kind,
            location: OneOf::Left(Location::new(document.uri.clone(), symbol.selection_range)),
            tags: None,
            container_name: None,
            data: None,
        }));
    }
    Some(WorkspaceSymbolResponse::Nested(found))
}

fn symbols(document: &Document) -> Vec<DocumentSymbol> {
    let files = parse(document);
    let ast = files.ast();
    #[allow(deprecated, reason = "the field `deprecated` has to be given")]
    let symbol = |name: Ident, kind, last: Span, children| DocumentSymbol {
        name: ast.names[name.symbol].to_owned(),
        kind,
        range: document.text.range(Span::new(name.span.start, last.end.max(name.span.end))),
        selection_range: document.text.range(name.span),
        children,
        detail: None,
        tags: None,
        deprecated: None,
    };
    let symbols = ast.declarations.iter().filter_map(|declaration| {
        let name = ast.name_of(declaration)?;
        Some(match declaration.kind {
            DeclarationKind::Function(function) => {
                symbol(name, SymbolKind::FUNCTION, ast[function.body].span, None)
            }
            DeclarationKind::Struct { members, .. } => {
                let last = ast[members].last().map_or(name.span, |member| ast[member.ty].span);
                let children = (ast[members].iter()).map(|member| {
                    symbol(member.name, SymbolKind::FIELD, ast[member.ty].span, None)
                });
                symbol(name, SymbolKind::STRUCT, last, Some(children.collect()))
            }
            DeclarationKind::Alias { ty, .. } => {
                symbol(name, SymbolKind::TYPE_PARAMETER, ast[ty].span, None)
            }
            DeclarationKind::Variable(id) => {
                let last = ast[id].initializer.or(ast[id].ty).map_or(name.span, |id| ast[id].span);
                let is_variable = ast[id].kind == VariableKind::Var;
                let kind = if is_variable { SymbolKind::VARIABLE } else { SymbolKind::CONSTANT };
                symbol(name, kind, last, None)
            }
            DeclarationKind::Assert(_) => return None,
        })
    });
    symbols.collect()
}

/// The type of each variable and value that does not state one.
pub fn inlay_hints(workspace: &Workspace<'_>, params: InlayHintParams) -> Option<Vec<InlayHint>> {
    let document = workspace.document_at(&params.text_document.uri)?;
    let analysis = Analysis::new(workspace, &document, &Conditions::new());
    let Span { start, end } = document.text.span(params.range);
    let untyped = analysis.shader.files().ast().variables().filter(|found| found.ty.is_none());
    let names: BTreeSet<_> = untyped.map(|variable| variable.name.span).collect();
    let hints =
        names.into_iter().filter(|name| (start..=end).contains(&name.end)).filter_map(|name| {
            Some(InlayHint {
                position: document.text.position(name.end),
                label: format!(": {}", analysis.type_name(analysis.mention_of(name)?.ty?)).into(),
                kind: Some(InlayHintKind::TYPE),
                text_edits: None,
                tooltip: None,
                padding_left: None,
                padding_right: None,
                data: None,
            })
        });
    Some(hints.collect())
}
