//! The open documents, and the files around them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use lsp_types::{Location, TextDocumentPositionParams, Uri};
use smalt_lang::Span;

use crate::text::Text;
use crate::{Configure, Settings, uri};

/// A shader's file, open or not.
#[derive(Clone)]
pub struct Document {
    pub uri: Uri,
    pub path: PathBuf,
    pub version: Option<i32>,
    pub text: Rc<Text>,
    pub settings: Rc<Settings>,
}

/// A span that counts from the start of its own file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub path: PathBuf,
    pub span: Span,
}

#[derive(Clone)]
pub struct Workspace<'a> {
    pub configure: Configure<'a>,
    pub folders: Vec<PathBuf>,
    pub open: BTreeMap<PathBuf, Document>,
}

impl<'a> Workspace<'a> {
    /// The document in the editor, or else on disk.
    pub fn document(&self, path: &Path) -> Option<Document> {
        self.open.get(path).cloned().or_else(|| {
            let settings = Rc::new((self.configure)(path));
            let text = Rc::new(Text::new(settings.loader.read(path.to_str()?).ok()??));
            let uri = uri::from_path(path)?;
            Some(Document { uri, path: path.to_owned(), version: None, text, settings })
        })
    }

    pub fn document_at(&self, uri: &Uri) -> Option<Document> {
        self.document(&uri::to_path(uri))
    }

    /// The document that a request is about, and the offset in it.
    pub fn target(&self, params: &TextDocumentPositionParams) -> Option<(Document, u32)> {
        let document = self.document_at(&params.text_document.uri)?;
        let offset = document.text.offset(params.position);
        Some((document, offset))
    }

    pub fn location(&self, place: &Place) -> Option<Location> {
        self.locations(std::slice::from_ref(place)).pop()
    }

    /// Each file is read once if its places are together.
    pub fn locations(&self, places: &[Place]) -> Vec<Location> {
        let mut locations = Vec::new();
        for places in places.chunk_by(|one, next| one.path == next.path) {
            let Some(Document { uri, text, .. }) = self.document(&places[0].path) else { continue };
            let located = |place: &Place| Location::new(uri.clone(), text.range(place.span));
            locations.extend(places.iter().map(located));
        }
        locations
    }

    /// The shaders that are open, in the editor's folders, or in the package of any of `near`.
    pub fn shaders(&self, near: &[&Document]) -> impl Iterator<Item = Document> + use<'_, 'a> {
        let packages =
            near.iter().filter(|document| document.path.exists()).filter_map(|document| {
                let module = document.settings.loader.locate(document.path.to_str()?).ok()?;
                Some(Path::new(".").join(module.root))
            });
        let mut paths: BTreeSet<_> = self.open.keys().cloned().collect();
        for folder in self.folders.iter().cloned().chain(packages) {
            let entries = ignore::WalkBuilder::new(folder).require_git(false).build().flatten();
            let shaders = entries.filter(|entry| is_shader(entry.path()));
            paths.extend(shaders.map(|entry| uri::real(entry.path())));
        }
        paths.extend(near.iter().map(|document| document.path.clone()));
        paths.into_iter().filter_map(|path| self.document(&path))
    }
}

pub fn is_shader(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "wgsl" || extension == "wesl")
}
