//! Definitions and references.
//!
//! An import brings in only what is used, and a variant has only some branches. So each file that
//! holds the name is checked as a shader of its own, under several values of its conditions.

use std::collections::BTreeSet;
use std::path::PathBuf;

use lsp_types::{
    GotoDefinitionParams, GotoDefinitionResponse, Location, ReferenceParams,
    TextDocumentPositionParams,
};
use smalt_lang::Span;
use smalt_lang::ast::DeclarationKind;

use crate::analysis::{Analysis, may_be_mention};
use crate::cursor::{Cursor, tokens};
use crate::shader::Conditions;
use crate::workspace::{Document, Place, Workspace};

/// Each probe checks the whole file again.
const MOST_PROBES: usize = 50;

/// The name that a request is about.
pub struct Subject {
    pub document: Document,
    pub span: Span,
    pub definition: Place,
    /// For a local or a parameter, where its function ends.
    pub function_end: Option<u32>,
}

impl Subject {
    pub fn at(workspace: &Workspace<'_>, params: &TextDocumentPositionParams) -> Option<Subject> {
        let (document, offset) = workspace.target(params)?;
        let (text, tokens) = (document.text.as_str(), tokens(document.text.as_str()));
        let cursor = Cursor::new(text, &tokens, offset);
        let span = cursor.name_at(offset)?.span;
        let (analysis, mention) = Analysis::look_up(workspace, &document, cursor)?;
        let declared = mention.definition?;

        let ast = analysis.shader.files().ast();
        let is_local = ast.declarations.iter().any(|declaration| match declaration.kind {
            DeclarationKind::Function(function) => {
                (function.name.span.end..ast[function.body].span.end).contains(&declared.start)
            }
            _ => false,
        });
        let function_end = is_local.then(|| cursor.function_end(cursor.scope().blocks.len()));
        Some(Subject { span, definition: analysis.place(declared)?, function_end, document })
    }

    pub fn name(&self) -> &str {
        &self.document.text.as_str()[self.span.range()]
    }

    /// The name in the declaration, which an import may have changed.
    pub fn declared_name(&self, workspace: &Workspace<'_>) -> Option<String> {
        let owner = workspace.document(&self.definition.path)?;
        Some(owner.text.as_str().get(self.definition.span.range())?.to_owned())
    }

    /// The documents that may mention it.
    pub fn documents(&self, workspace: &Workspace<'_>) -> Option<Vec<Document>> {
        if self.function_end.is_some() {
            return Some(vec![self.document.clone()]);
        }
        let owner = workspace.document(&self.definition.path)?;
        let name = self.declared_name(workspace)?;
        let shaders = workspace.shaders(&[&self.document, &owner]);
        Some(shaders.filter(|shader| shader.text.as_str().contains(&name)).collect())
    }
}

/// What the names in some documents mean.
#[derive(Default)]
pub struct Survey {
    /// Each name with a declaration that it means in some variant. A predeclared name has none.
    pub links: BTreeSet<(Place, Option<Place>)>,
    /// The words that were sought and that an error hides, each with the files that its shader reads.
    pub hidden: Vec<(Place, BTreeSet<PathBuf>)>,
    pub errors: usize,
}

impl Survey {
    /// Every mention in `documents`, with a second look at any word in `sought` that has none.
    pub fn new(workspace: &Workspace<'_>, documents: &[Document], sought: &[&str]) -> Survey {
        let mut survey = Survey::default();
        documents.iter().for_each(|document| survey.add(workspace, document, sought));
        survey
    }

    fn add(&mut self, workspace: &Workspace<'_>, document: &Document, sought: &[&str]) {
        let (text, tokens) = (document.text.as_str(), tokens(document.text.as_str()));
        let here = |span| Place { path: document.path.clone(), span };
        let mut unexplained: Vec<_> =
            tokens.iter().filter(|token| sought.contains(&token.text)).collect();
        let mut reads = BTreeSet::from([document.path.clone()]);

        let configured = Analysis::new(workspace, document, &Conditions::new());
        let variants = configured.shader.other_variants();
        let others = variants.iter().map(|variant| Analysis::new(workspace, document, variant));
        for analysis in [configured].into_iter().chain(others) {
            let is_sought = |span: Span| sought.contains(&analysis.text(span));
            for mention in analysis.own_mentions() {
                if is_sought(mention.span) || mention.definition.is_some_and(is_sought) {
                    let definition = mention.definition.and_then(|span| analysis.place(span));
                    self.links.insert((here(mention.span), definition));
                }
            }
            let diagnostics = analysis.inspection.diagnostics.iter();
            let errors = diagnostics.filter(|found| found.is_error()).count();
            unexplained.retain(|word| {
                let was_checked = errors == 0 && !analysis.shader.leaves_out(word.span.start);
                !was_checked && analysis.mention_of(word.span).is_none()
            });
            self.errors += errors;
            reads.extend(analysis.shader.reads);
        }

        for (count, word) in unexplained.into_iter().enumerate() {
            let cursor = Cursor::new(text, &tokens, word.span.end);
            if !may_be_mention(cursor) {
                continue;
            }
            let may_probe = count < MOST_PROBES;
            match may_probe.then(|| Analysis::probe_name(workspace, document, cursor)).flatten() {
                Some((analysis, mention)) => {
                    let definition = mention.definition.and_then(|span| analysis.place(span));
                    self.links.insert((here(word.span), definition));
                }
                None if may_probe && is_swizzle(workspace, document, cursor) => {}
                None => self.hidden.push((here(word.span), reads.clone())),
            }
        }
    }

    /// A declaration with those that take its place in other variants, and the mentions of them all.
    pub fn mentions_of(&self, definition: &Place) -> (BTreeSet<Place>, BTreeSet<Place>) {
        let (mut definitions, mut mentions) = (BTreeSet::from([definition]), BTreeSet::new());
        loop {
            let known = mentions.len();
            for (mention, definition) in &self.links {
                if let Some(definition) = definition
                    && (definitions.contains(definition) || mentions.contains(mention))
                {
                    definitions.insert(definition);
                    mentions.insert(mention);
                }
            }
            if mentions.len() == known {
                let owned = |places: BTreeSet<&Place>| places.into_iter().cloned().collect();
                return (owned(definitions), owned(mentions));
            }
        }
    }
}

fn is_swizzle(workspace: &Workspace<'_>, document: &Document, cursor: Cursor<'_>) -> bool {
    let base = (cursor.back(1) == ".").then(|| cursor.operand(cursor.before.len() - 1)).flatten();
    let probe = |base| Analysis::probe(workspace, document, cursor, &format!("{base}."));
    base.and_then(|base| probe(base).probed_type()).is_some_and(|ty| ty.is_vector())
}

pub fn definition(
    workspace: &Workspace<'_>,
    params: GotoDefinitionParams,
) -> Option<GotoDefinitionResponse> {
    let subject = Subject::at(workspace, &params.text_document_position_params)?;
    workspace.location(&subject.definition).map(GotoDefinitionResponse::Scalar)
}

pub fn references(workspace: &Workspace<'_>, params: ReferenceParams) -> Option<Vec<Location>> {
    let subject = Subject::at(workspace, &params.text_document_position)?;
    let name = subject.declared_name(workspace).filter(|name| !name.is_empty())?;
    let survey = Survey::new(workspace, &subject.documents(workspace)?, &[&name]);
    let (definitions, mut mentions) = survey.mentions_of(&subject.definition);
    mentions.retain(|place| params.context.include_declaration || !definitions.contains(place));
    Some(workspace.locations(&Vec::from_iter(mentions)))
}
