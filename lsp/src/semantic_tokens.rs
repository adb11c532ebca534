//! Semantic tokens: what each name is. The editor's grammar colours the rest.

use lsp_types::{
    Position, SemanticToken, SemanticTokenModifier as Modifier, SemanticTokenType as Type,
    SemanticTokens, SemanticTokensLegend, SemanticTokensParams, SemanticTokensResult,
};
use smalt_lang::Span;
use smalt_lang::ast::VariableKind;
use smalt_resolver::sem::Builtin;
use smalt_resolver::{Mention, TYPE_NAMES};

use crate::analysis::{Analysis, Declared};
use crate::shader::Conditions;
use crate::workspace::Workspace;

const TYPES: [Type; 7] = [
    Type::VARIABLE,
    Type::PARAMETER,
    Type::PROPERTY,
    Type::FUNCTION,
    Type::STRUCT,
    Type::TYPE,
    Type::NAMESPACE,
];
const MODIFIERS: [Modifier; 3] =
    [Modifier::DECLARATION, Modifier::READONLY, Modifier::DEFAULT_LIBRARY];

pub fn legend() -> SemanticTokensLegend {
    SemanticTokensLegend { token_types: TYPES.into(), token_modifiers: MODIFIERS.into() }
}

pub fn full(
    workspace: &Workspace<'_>,
    params: SemanticTokensParams,
) -> Option<SemanticTokensResult> {
    let document = workspace.document_at(&params.text_document.uri)?;
    let analysis = Analysis::new(workspace, &document, &Conditions::new());
    let mut previous = Position::default();
    let tokens = analysis.own_mentions().filter_map(|mention| {
        let ty = type_of(&analysis, mention)?;
        let range = document.text.range(mention.span);
        let delta_line = range.start.line - previous.line;
        let origin = if delta_line == 0 { previous.character } else { 0 };
        previous = range.start;
        Some(SemanticToken {
            delta_line,
            delta_start: range.start.character - origin,
            length: range.end.character.saturating_sub(range.start.character),
            token_type: TYPES.iter().position(|known| *known == ty)? as u32,
            token_modifiers_bitset: modifiers(&analysis, mention),
        })
    });
    Some(SemanticTokens { result_id: None, data: tokens.collect() }.into())
}

fn type_of(analysis: &Analysis, mention: &Mention) -> Option<Type> {
    let name = analysis.text(mention.span);
    Some(match analysis.declaration_of(mention) {
        Some(Declared::Variable(_)) => Type::VARIABLE,
        Some(Declared::Parameter) => Type::PARAMETER,
        Some(Declared::Member) => Type::PROPERTY,
        Some(Declared::Function(_)) => Type::FUNCTION,
        Some(Declared::Struct) => Type::STRUCT,
        Some(Declared::Alias) => Type::TYPE,
        None if mention.definition.is_some() => Type::NAMESPACE,
        None if mention.value.is_some() => Type::VARIABLE,
        None if analysis.text(Span::new(0, mention.span.start)).ends_with('.') => Type::PROPERTY,
        None if Builtin::from_name(name).is_some() => Type::FUNCTION,
        None if mention.ty.is_some() || TYPE_NAMES.contains(&name) => Type::TYPE,
        None => return None,
    })
}

/// A bit for each of `MODIFIERS`.
fn modifiers(analysis: &Analysis, mention: &Mention) -> u32 {
    let is_declaration = mention.definition == Some(mention.span);
    let is_read_only = matches!(
        analysis.declaration_of(mention),
        Some(Declared::Variable(variable)) if variable.kind != VariableKind::Var
    );
    let is_predeclared = mention.definition.is_none();
    u32::from(is_declaration) | u32::from(is_read_only) << 1 | u32::from(is_predeclared) << 2
}
