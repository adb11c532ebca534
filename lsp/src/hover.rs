//! Hover.

use lsp_types::{Hover, HoverContents, HoverParams, MarkupContent, MarkupKind};
use smalt_resolver::Mention;
use smalt_resolver::sem::{Count, Traits};

use crate::analysis::{Analysis, Declared};
use crate::cursor::{Cursor, tokens};
use crate::workspace::Workspace;

pub fn hover(workspace: &Workspace<'_>, params: HoverParams) -> Option<Hover> {
    let (document, offset) = workspace.target(&params.text_document_position_params)?;
    let tokens = tokens(document.text.as_str());
    let cursor = Cursor::new(document.text.as_str(), &tokens, offset);
    let name = cursor.name_at(offset)?;

    let mut paragraphs = match Analysis::look_up(workspace, &document, cursor) {
        Some((analysis, mention)) => describe(&analysis, &mention),
        // A swizzle is declared nowhere, but it has a type.
        None if cursor.back(1) == "." => {
            let operand = cursor.operand(cursor.before.len() + 1)?;
            let analysis = Analysis::probe(workspace, &document, cursor, &format!("{operand}."));
            vec![code(&format!("{}: {}", name.text, analysis.type_name(analysis.probed_type()?)))]
        }
        None => return None,
    };
    paragraphs.retain(|paragraph| !paragraph.is_empty());
    (!paragraphs.is_empty()).then(|| Hover {
        contents: HoverContents::Markup(markdown(paragraphs.join("\n\n"))),
        range: Some(document.text.range(name.span)),
    })
}

pub fn markdown(value: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value }
}

fn code(text: &str) -> String {
    format!("```wgsl\n{text}\n```")
}

fn describe(analysis: &Analysis, mention: &Mention) -> Vec<String> {
    let Some(declaration) = analysis.declaration_text(mention) else {
        let overloads = analysis.signatures(mention).into_iter();
        return overloads.flat_map(|overload| [code(&overload.label), overload.remark]).collect();
    };
    let layout = match analysis.declaration_of(mention) {
        Some(Declared::Member) => member_layout(analysis, mention),
        Some(Declared::Struct | Declared::Alias) | None => type_layout(analysis, mention),
        Some(_) => None,
    };
    vec![code(&declaration), layout.unwrap_or_default(), analysis.comment_above(mention)]
}

fn type_layout(analysis: &Analysis, mention: &Mention) -> Option<String> {
    let (types, ty) = (&analysis.inspection.module.types, mention.ty?);
    let is_sized = types.has(ty, Traits::CREATION_FIXED);
    is_sized.then(|| format!("size {}, alignment {}", types.size_of(ty), types.align_of(ty)))
}

fn member_layout(analysis: &Analysis, mention: &Mention) -> Option<String> {
    let types = &analysis.inspection.module.types;
    let (owner, members) = types.structs().find_map(|(ty, definition)| {
        let mut members = definition.members.iter();
        let index = members.position(|member| Some(member.span) == mention.definition)?;
        Some((ty, &definition.members[index..]))
    })?;
    let (offset, ty) = (members[0].offset, members[0].ty);
    if let Some((element, Count::Runtime)) = types.indexed(ty) {
        return Some(format!("offset {offset}, stride {}", types.stride_of(element)));
    }
    let (size, alignment) = (types.size_of(ty), members[0].align.unwrap_or(types.align_of(ty)));
    let next = members.get(1).map_or(types.size_of(owner), |next| next.offset);
    let padding = next.saturating_sub(offset).saturating_sub(size);
    Some(format!("offset {offset}, size {size}, alignment {alignment}, padding {padding}"))
}
