//! Completing the paths of WESL.

use std::path::{Path, PathBuf};

use lsp_types::{CompletionItem, CompletionItemKind as Kind};
use smalt_lang::Files;
use smalt_lang::ast::DeclarationKind;

use crate::completion::item;
use crate::cursor::Cursor;
use crate::shader::{Shader, parse};
use crate::uri;
use crate::workspace::{Document, Workspace, is_shader};

/// The segments that the word at the cursor goes on from, if it is in a path or an import.
pub fn before(cursor: Cursor<'_>) -> Option<Vec<&str>> {
    let statement = cursor.before.rsplit(|token| token.text == ";").next()?;
    let Some(import) = statement.iter().rposition(|token| token.text == "import") else {
        let pairs = statement.rchunks_exact(2).take_while(|pair| pair[1].text == "::");
        let mut path: Vec<_> = pairs.map(|pair| pair[0].text).collect();
        path.reverse();
        return (!path.is_empty()).then_some(path);
    };
    let (mut path, mut open_lengths) = (Vec::new(), Vec::new());
    for [previous, token] in statement[import..].array_windows() {
        match token.text {
            "::" => path.push(previous.text),
            "{" => open_lengths.push(path.len()),
            "}" => _ = open_lengths.pop(),
            "," => path.truncate(open_lengths.last().copied().unwrap_or(0)),
            _ => {}
        }
    }
    matches!(cursor.back(1), "import" | "::" | "{" | ",").then_some(path)
}

pub fn complete(
    workspace: &Workspace<'_>,
    document: &Document,
    path: Vec<&str>,
) -> Vec<CompletionItem> {
    match path[..] {
        [] => ["package", "super", "constants"].map(|name| item(name, Kind::MODULE)).into(),
        ["constants"] => {
            document.settings.constants.keys().map(|name| item(name, Kind::CONSTANT)).collect()
        }
        _ => folder_of(document, path).map(|stem| contents(workspace, &stem)).unwrap_or_default(),
    }
}

/// The folder of a module's children, which is also its own file without the extension.
fn folder_of(document: &Document, written: Vec<&str>) -> Option<PathBuf> {
    let files = parse(document);
    let (names, mut path) = (&files.ast().names, written);
    let imports = &files[Shader::root_id()].additions.imports;
    let import = imports.iter().find(|import| &names[import.name.symbol] == path[0]);
    if let Some(import) = import {
        path.splice(..1, import.path.iter().map(|segment| &names[segment.symbol]));
    }

    let loader = &document.settings.loader;
    let own = loader.locate(document.path.to_str()?).ok()?;
    let supers = path.iter().take_while(|&&segment| segment == "super").count();
    let mut folder = PathBuf::from(".");
    match path[0] {
        "package" => folder.push(own.root),
        "super" => {
            folder.push(own.root);
            folder.extend(&own.segments[..own.segments.len().checked_sub(supers)?]);
        }
        name => folder.push(loader.package(name, &own.root).ok()??),
    }
    folder.extend(&path[supers.max(1)..]);
    Some(uri::real(&folder))
}

fn contents(workspace: &Workspace<'_>, stem: &Path) -> Vec<CompletionItem> {
    let mut candidates = [stem.to_owned(), stem.join("package")]
        .into_iter()
        .flat_map(|stem| ["wesl", "wgsl"].map(|extension| stem.with_added_extension(extension)));
    let module = candidates.find_map(|path| workspace.document(&path));
    let mut found = module.map(|module| declarations(&parse(&module))).unwrap_or_default();

    let on_disk = stem.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let unsaved = workspace.open.keys().filter(|path| path.parent() == Some(stem)).cloned();
    let mut children: Vec<_> = on_disk.chain(unsaved).collect();
    children.retain(|path| path.is_dir() || is_shader(path));
    children.sort();
    let names = children.iter().filter_map(|path| path.file_stem()?.to_str());
    let names = names.filter(|name| *name != "package" && !name.starts_with('.'));
    found.extend(names.map(|name| item(name, Kind::MODULE)));
    found
}

fn declarations(files: &Files) -> Vec<CompletionItem> {
    let ast = files.ast();
    let items = ast.declarations.iter().filter_map(|declaration| {
        let kind = match declaration.kind {
            DeclarationKind::Function(_) => Kind::FUNCTION,
            DeclarationKind::Variable(_) => Kind::VARIABLE,
            _ => Kind::STRUCT,
        };
        Some(item(&ast.names[ast.name_of(declaration)?.symbol], kind))
    });
    items.collect()
}
