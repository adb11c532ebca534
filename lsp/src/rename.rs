//! Renaming, which is refused unless every name would still mean what it did.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::rc::Rc;

use lsp_types::{
    PrepareRenameResponse, RenameParams, TextDocumentPositionParams, TextEdit, WorkspaceEdit,
};
use smalt_lang::{Span, is_name};

use crate::cursor::tokens;
use crate::references::{Subject, Survey};
use crate::text::Text;
use crate::workspace::{Document, Place, Workspace};

const NOT_DECLARED: &str = "only a name that a shader declares can be renamed";

pub fn prepare(
    workspace: &Workspace<'_>,
    params: TextDocumentPositionParams,
) -> Option<PrepareRenameResponse> {
    let subject = Subject::at(workspace, &params).filter(|subject| !is_module(subject))?;
    Some(PrepareRenameResponse::Range(subject.document.text.range(subject.span)))
}

fn is_module(subject: &Subject) -> bool {
    subject.definition.span.range().is_empty()
}

pub fn rename(workspace: &Workspace<'_>, params: RenameParams) -> Result<WorkspaceEdit, String> {
    let new = params.new_name.as_str();
    let is_one_word = matches!(tokens(new)[..], [word] if word.is_word() && word.text == new);
    if !is_one_word || new == "_" || !is_name(new) {
        return Err(format!("`{new}` cannot be a name"));
    }
    let subject = Subject::at(workspace, &params.text_document_position);
    let subject = subject.filter(|subject| !is_module(subject)).ok_or(NOT_DECLARED)?;
    let old = subject.name();
    // The name after `as` belongs to the file that imports.
    let documents = match subject.declared_name(workspace).as_deref() == Some(old) {
        true => subject.documents(workspace).ok_or(NOT_DECLARED)?,
        false => vec![subject.document.clone()],
    };

    let before = Survey::new(workspace, &documents, &[old, new]);
    refuse_hidden(workspace, &before, &subject)?;
    let (_, mentions) = before.mentions_of(&subject.definition);
    let spans_in = |document: &Document| {
        let own = mentions.iter().filter(|place| place.path == document.path);
        own.map(|place| place.span)
            .filter(|span| &document.text.as_str()[span.range()] == old)
            .collect()
    };
    let spans = documents.iter().map(|document| (document.path.as_path(), spans_in(document)));
    let edits = Edits { spans: spans.collect(), new, growth: new.len() as i32 - old.len() as i32 };

    let renamed: Vec<_> = documents.iter().map(|document| edits.apply(document)).collect();
    let mut trial = workspace.clone();
    trial.open.extend(renamed.iter().map(|document| (document.path.clone(), document.clone())));
    let after = Survey::new(&trial, &renamed, &[old, new]);
    let expected = before.links.iter().map(|(mention, definition)| {
        (edits.moved(mention), definition.as_ref().map(|place| edits.moved(place)))
    });
    if after.errors > before.errors || expected.collect::<BTreeSet<_>>() != after.links {
        return Err(format!("`{new}` would clash with another name, hide it or be hidden by it"));
    }

    let changes = documents.iter().filter_map(|document| {
        let edit = |&span| TextEdit::new(document.text.range(span), new.to_owned());
        let all: Vec<_> = edits.spans[document.path.as_path()].iter().map(edit).collect();
        (!all.is_empty()).then(|| (document.uri.clone(), all))
    });
    Ok(WorkspaceEdit::new(changes.collect()))
}

/// Fails if an error hides the meaning of a word that may be a use of the subject.
fn refuse_hidden(
    workspace: &Workspace<'_>,
    survey: &Survey,
    subject: &Subject,
) -> Result<(), String> {
    let reach = subject.function_end.map_or(0..u32::MAX, |end| subject.definition.span.start..end);
    let hidden = survey.hidden.iter().find(|(place, reads)| {
        reads.contains(&subject.definition.path) && reach.contains(&place.span.start)
    });
    let Some((place, _)) = hidden else { return Ok(()) };
    let line = workspace.location(place).map_or(0, |location| location.range.start.line) + 1;
    let file = place.path.file_name().unwrap_or_default().display();
    Err(format!("an error or a condition hides what the name at {file}:{line} means"))
}

struct Edits<'a> {
    /// In order, for each file.
    spans: BTreeMap<&'a Path, Vec<Span>>,
    new: &'a str,
    /// How many bytes each edit adds.
    growth: i32,
}

impl Edits<'_> {
    fn apply(&self, document: &Document) -> Document {
        let (old, mut text, mut copied) = (document.text.as_str(), String::new(), 0);
        for span in &self.spans[document.path.as_path()] {
            text.extend([&old[copied..span.start as usize], self.new]);
            copied = span.end as usize;
        }
        Document { text: Rc::new(Text::new(text + &old[copied..])), ..document.clone() }
    }

    /// Where a place is after the edits.
    fn moved(&self, place: &Place) -> Place {
        let spans = self.spans.get(place.path.as_path()).map_or(&[][..], Vec::as_slice);
        let moved = |offset: u32| {
            let earlier = spans.partition_point(|span| span.end <= offset);
            offset.saturating_add_signed(earlier as i32 * self.growth)
        };
        Place { span: Span::new(moved(place.span.start), moved(place.span.end)), ..place.clone() }
    }
}
