//! Completion.

use std::collections::HashSet;

use lsp_types::{CompletionItem, CompletionItemKind as Kind, CompletionParams, CompletionResponse};
use smalt_lang::ast::VariableKind;
use smalt_lang::{Span, comments};
use smalt_resolver::sem::{
    Access, Builtin, BuiltinTraits, BuiltinValue, Extension, InterpolationKind, Sampling,
    TexelFormat, TypeId,
};
use smalt_resolver::{ADDRESS_SPACES, ATTRIBUTE_NAMES, TYPE_NAMES};

use crate::analysis::{Analysis, Declared, PROBE_FUNCTION};
use crate::cursor::{Cursor, tokens};
use crate::import_paths;
use crate::shader::Shader;
use crate::workspace::{Document, Workspace};

const MODULE_KEYWORDS: &str =
    "alias const const_assert diagnostic enable false fn override requires struct true var";
const FUNCTION_KEYWORDS: &str = "break case const const_assert continue continuing default \
    discard else false for if let loop return switch true var while";

const NATIVE_TYPES: &str = "i64 u64 f64 i16 u16 binding_array acceleration_structure ray_query \
    RayDesc RayIntersection coop_mat8x8 coop_mat16x16 subgroup_matrix_left subgroup_matrix_right \
    subgroup_matrix_result";

pub fn complete(workspace: &Workspace<'_>, params: CompletionParams) -> Option<CompletionResponse> {
    let (document, offset) = workspace.target(&params.text_document_position)?;
    let (text, tokens) = (document.text.as_str(), tokens(document.text.as_str()));
    let cursor = Cursor::new(text, &tokens, offset);
    let is_in_number = cursor.before.last().is_some_and(|token| {
        token.span.end == offset && token.text.contains(|digit: char| digit.is_ascii_digit())
    });
    let is_in_comment = comments(text).any(|comment| {
        let is_closed = comment.end == offset && text[comment.range()].starts_with("/*");
        comment.start < offset && offset <= comment.end && !is_closed
    });
    if is_in_number || is_in_comment {
        return None;
    }

    let mut items = if cursor.back(1) == "." {
        let operand = cursor.operand(cursor.before.len() - 1)?;
        let analysis = Analysis::probe(workspace, &document, cursor, &format!("{operand}."));
        members(&analysis, analysis.probed_type()?)
    } else if let Some(path) = import_paths::before(cursor) {
        import_paths::complete(workspace, &document, path)
    } else {
        fixed_words(cursor, &document).unwrap_or_else(|| names(workspace, &document, cursor))
    };
    // The nearest declaration comes first, and hides the others.
    let mut seen = HashSet::new();
    items.retain(|item| seen.insert(item.label.clone()));
    for (rank, item) in items.iter_mut().enumerate() {
        item.sort_text = Some(format!("{rank:05}"));
    }
    Some(CompletionResponse::Array(items))
}

pub fn item(label: &str, kind: Kind) -> CompletionItem {
    CompletionItem { label: label.to_owned(), kind: Some(kind), ..CompletionItem::default() }
}

fn items<'a>(labels: impl IntoIterator<Item = &'a str>, kind: Kind) -> Vec<CompletionItem> {
    labels.into_iter().map(|label| item(label, kind)).collect()
}

fn members(analysis: &Analysis, ty: TypeId) -> Vec<CompletionItem> {
    let module = &analysis.inspection.module;
    let member = |name: &str, ty| CompletionItem {
        detail: Some(analysis.type_name(ty)),
        ..item(name, Kind::FIELD)
    };
    if let Some(definition) = module.types.as_struct(ty) {
        let members = definition.members.iter();
        return members.map(|found| member(&module.names[found.name], found.ty)).collect();
    }
    let Some((width, scalar)) = ty.width().zip(ty.scalar()).filter(|_| ty.is_vector()) else {
        return Vec::new();
    };
    // Of the hundreds of swizzles, these are the ones whose letters are neighbours.
    let mut swizzles = Vec::new();
    for letters in ["xyzw", "rgba"] {
        for length in 1..=width {
            let starts = (0..=width - length).map(|start| start as usize);
            let names = starts.map(|start| &letters[start..start + length as usize]);
            swizzles.extend(names.map(|name| member(name, TypeId::vector(length, scalar))));
        }
    }
    swizzles
}

/// The words for a place where no declared name can go.
fn fixed_words(cursor: Cursor<'_>, document: &Document) -> Option<Vec<CompletionItem>> {
    let statement = cursor.before.rsplit(|token| token.is_boundary()).next()?;
    let callee = cursor.open_call().map(|(at, argument)| (cursor.before[at].text, argument));
    let is_in_var_template = (statement.iter().rposition(|token| token.text == "var"))
        .map(|keyword| &statement[keyword + 1..])
        .is_some_and(
            |rest| matches!(rest, [open, _, _] if open.text == "<" && cursor.back(1) == ","),
        );

    let words: Vec<_> = match (cursor.back(2), cursor.back(1), callee) {
        (_, "@", _) => {
            let conditions =
                ["if", "elif", "else"].iter().filter(|_| document.settings.syntax.wesl);
            let names = ATTRIBUTE_NAMES.iter().filter(|&&name| name != "const").chain(conditions);
            return Some(items(names.copied(), Kind::PROPERTY));
        }
        (_, "let" | "var" | "const" | "override" | "fn" | "struct" | "alias", _) => Vec::new(),
        ("var" | "ptr", "<", _) => ADDRESS_SPACES.to_vec(),
        ("if" | "elif", "(", _) if cursor.back(3) == "@" => {
            document.settings.conditions.keys().map(String::as_str).collect()
        }
        (.., Some(("builtin", 0))) => BuiltinValue::ALL.iter().map(|word| word.name()).collect(),
        (.., Some(("interpolate", 0))) => {
            InterpolationKind::ALL.iter().map(|word| word.name()).collect()
        }
        (.., Some(("interpolate", _))) => Sampling::ALL.iter().map(|word| word.name()).collect(),
        (texture, "<", _) if texture.starts_with("texture_storage_") => {
            TexelFormat::ALL.iter().map(|word| word.name()).collect()
        }
        _ if is_in_var_template
            || cursor.back(4).starts_with("texture_storage_") && cursor.back(1) == "," =>
        {
            Access::ALL.iter().map(|word| word.name()).collect()
        }
        _ if matches!(statement.first()?.text, "enable" | "requires") => {
            Extension::ALL.iter().map(|word| word.name()).collect()
        }
        _ => return None,
    };
    Some(items(words, Kind::ENUM_MEMBER))
}

/// The names in scope, nearest first, and the keywords.
fn names(
    workspace: &Workspace<'_>,
    document: &Document,
    cursor: Cursor<'_>,
) -> Vec<CompletionItem> {
    let (analysis, scope) = (Analysis::probe(workspace, document, cursor, "0"), cursor.scope());
    let files = analysis.shader.files();
    let in_header = scope.header.iter().filter(|_| scope.is_in_for);
    let locals = scope.blocks.iter().flatten().chain(in_header).rev().map(|name| name.span);
    let declarations = files.declarations(Shader::root_id()).iter();
    let globals = declarations.filter_map(|declaration| files.ast().name_of(declaration));
    let imports = analysis.shader.root().additions.imports.iter().map(|import| import.name);

    let spans = locals.chain(globals.chain(imports).map(|name| name.span));
    let mut found: Vec<_> = spans.map(|span| declared_item(&analysis, span)).collect();
    found.retain(|item| item.label != PROBE_FUNCTION);
    if matches!(cursor.back(1), ":" | "->") {
        found.retain(|item| matches!(item.kind, Some(Kind::STRUCT | Kind::MODULE)));
    } else {
        let keywords = if scope.blocks.is_empty() { MODULE_KEYWORDS } else { FUNCTION_KEYWORDS };
        let builtins = Builtin::ALL.iter().filter(|builtin| !builtin.is(BuiltinTraits::NAMELESS));
        found.extend(items(builtins.map(|builtin| builtin.name()), Kind::FUNCTION));
        found.extend(items(keywords.split(' '), Kind::KEYWORD));
    }
    found.extend(items(TYPE_NAMES.iter().copied().chain(NATIVE_TYPES.split(' ')), Kind::STRUCT));
    found
}

fn declared_item(analysis: &Analysis, name: Span) -> CompletionItem {
    let mention = analysis.mention_of(name);
    let definition = mention.and_then(|mention| mention.definition).unwrap_or(name);
    let kind = match analysis.declared.get(&definition) {
        Some(Declared::Function(_)) => Kind::FUNCTION,
        Some(Declared::Struct | Declared::Alias) => Kind::STRUCT,
        Some(Declared::Variable(found)) if found.kind == VariableKind::Const => Kind::CONSTANT,
        None if definition.start == definition.end => Kind::MODULE,
        _ => Kind::VARIABLE,
    };
    let detail = mention.filter(|_| kind != Kind::STRUCT);
    let detail = detail.and_then(|mention| analysis.declaration_text(mention));
    CompletionItem { detail, ..item(analysis.text(name), kind) }
}
