//! What the resolver knows about a document, even at a place that does not parse.

use std::collections::HashMap;

use smalt_lang::Span;
use smalt_lang::ast::{DeclarationKind, Function, Variable};
use smalt_resolver::sem::TypeId;
use smalt_resolver::{Inspection, Mention};

use crate::braces::mend;
use crate::cursor::Cursor;
use crate::shader::{Conditions, Shader};
use crate::workspace::{Document, Place, Workspace};

/// The function that holds a probe at module scope.
pub const PROBE_FUNCTION: &str = "smalt_probe_";

/// What a name is declared as.
#[derive(Clone, Copy)]
pub enum Declared {
    Variable(Variable),
    Function(Function),
    Parameter,
    Struct,
    Member,
    Alias,
}

pub struct Analysis {
    pub shader: Shader,
    pub inspection: Inspection,
    /// Every declaration in the shader's files, by the place of its name.
    pub declared: HashMap<Span, Declared>,
    probe: Option<Probe>,
}

/// An expression that was put into a document, to learn what it means there.
#[derive(Clone, Copy)]
struct Probe {
    expression: Span,
    /// Where the document's own text goes on after it, and the offset of that in the document.
    resumes: (u32, u32),
}

impl Analysis {
    fn of_shader(shader: Shader, probe: Option<Probe>) -> Analysis {
        let ast = shader.files().ast();
        let variables = ast.variables().map(|&found| (found.name.span, Declared::Variable(found)));
        let mut declared: HashMap<_, _> = variables.collect();
        for declaration in &ast.declarations {
            let (name, role, parts) = match declaration.kind {
                DeclarationKind::Alias { name, .. } => (name, Declared::Alias, None),
                DeclarationKind::Struct { name, members } => {
                    (name, Declared::Struct, Some((members, Declared::Member)))
                }
                DeclarationKind::Function(function) => {
                    let parameters = (function.params, Declared::Parameter);
                    (function.name, Declared::Function(function), Some(parameters))
                }
                DeclarationKind::Variable(_) | DeclarationKind::Assert(_) => continue,
            };
            declared.insert(name.span, role);
            if let Some((fields, role)) = parts {
                declared.extend(ast[fields].iter().map(|field| (field.name.span, role)));
            }
        }
        Analysis { inspection: shader.inspect(), shader, declared, probe }
    }

    pub fn new(workspace: &Workspace<'_>, document: &Document, conditions: &Conditions) -> Self {
        let text = mend(document.text.as_str()).text;
        Analysis::of_shader(Shader::new(workspace, document, &text, conditions), None)
    }

    /// The analysis of a variant that has the code at `offset`.
    pub fn around(workspace: &Workspace<'_>, document: &Document, offset: u32) -> Analysis {
        let text = mend(document.text.as_str()).text;
        Analysis::of_shader(variant_with(workspace, document, &text, offset), None)
    }

    /// The analysis of the document with `expression` in the place of the cursor's statement and
    /// of the rest of its function.
    pub fn probe(
        workspace: &Workspace<'_>,
        document: &Document,
        cursor: Cursor<'_>,
        expression: &str,
    ) -> Analysis {
        let (scope, end) = (cursor.scope(), cursor.text.len() as u32);
        let (kept, opening, depth, resumes) = match scope.blocks.len() {
            0 => (end, format!("\n;fn {PROBE_FUNCTION}() {{"), 1, end),
            depth if scope.is_in_for => {
                (scope.settled, ";) {".to_owned(), depth + 1, cursor.function_end(depth))
            }
            depth => (scope.settled, String::new(), depth, cursor.function_end(depth)),
        };
        let mut text = format!("{}{opening} _ = ", &cursor.text[..kept as usize]);
        let start = text.len() as u32;
        text += &format!("{expression};{}", "}".repeat(depth));
        let probe = Probe {
            expression: Span::new(start, start + expression.len() as u32),
            resumes: (text.len() as u32, resumes),
        };
        text += &cursor.text[resumes as usize..];
        let shader = variant_with(workspace, document, &mend(&text).text, start);
        Analysis::of_shader(shader, Some(probe))
    }

    /// The name that the probe ends with.
    pub fn probed_name(&self) -> Option<Mention> {
        self.inspection.mention_at(self.probe?.expression.end).copied()
    }

    /// The type of what is before the dot that the probe ends with.
    pub fn probed_type(&self) -> Option<TypeId> {
        let Span { start, end } = self.probe?.expression;
        let mut unfinished = self.inspection.unfinished_members.iter();
        unfinished.find(|(span, _)| (start..end).contains(&span.start)).map(|&(_, ty)| ty)
    }

    /// What the name after the cursor means.
    pub fn look_up(
        workspace: &Workspace<'_>,
        document: &Document,
        cursor: Cursor<'_>,
    ) -> Option<(Analysis, Mention)> {
        let name = cursor.after.first()?;
        let whole = Analysis::around(workspace, document, name.span.start);
        match whole.inspection.mention_at(name.span.start) {
            Some(&mention) if mention.span == name.span => Some((whole, mention)),
            _ => Analysis::probe_name(workspace, document, cursor),
        }
    }

    /// As [`look_up`](Self::look_up), for a use in a statement that has an error.
    pub fn probe_name(
        workspace: &Workspace<'_>,
        document: &Document,
        cursor: Cursor<'_>,
    ) -> Option<(Analysis, Mention)> {
        let is_declared = matches!(cursor.back(1), "let" | "var" | "const" | "fn" | "struct");
        if is_declared || cursor.ahead(1) == ":" || !may_be_mention(cursor) {
            return None;
        }
        let operand = cursor.operand(cursor.before.len() + 1)?;
        let analysis = Analysis::probe(workspace, document, cursor, operand);
        let mention = analysis.probed_name()?;
        Some((analysis, mention))
    }

    /// The place of a span in the text that the editor has.
    pub fn place(&self, span: Span) -> Option<Place> {
        let mut place = self.shader.place(span)?;
        if let Some(Probe { resumes: (probed, real), .. }) = self.probe
            && self.shader.is_in_root(span)
            && span.start >= probed
        {
            place.span = Span::new(span.start - probed + real, span.end - probed + real);
        }
        Some(place)
    }

    pub fn text(&self, span: Span) -> &str {
        &self.shader.files().text()[span.range()]
    }

    pub fn declaration_of(&self, mention: &Mention) -> Option<Declared> {
        self.declared.get(&mention.definition?).copied()
    }

    /// The mentions in the document itself.
    pub fn own_mentions(&self) -> impl Iterator<Item = &Mention> {
        self.inspection.mentions.iter().take_while(|mention| self.shader.is_in_root(mention.span))
    }

    /// The mention that is exactly at `span`.
    pub fn mention_of(&self, span: Span) -> Option<&Mention> {
        self.inspection.mention_at(span.start).filter(|mention| mention.span == span)
    }
}

/// Whether the word after the cursor may name a declaration, as far as its neighbours tell.
pub fn may_be_mention(cursor: Cursor<'_>) -> bool {
    let takes_words = matches!(cursor.back(2), "builtin" | "interpolate" | "if" | "elif");
    let is_word_of_attribute = cursor.back(1) == "(" && takes_words && cursor.back(3) == "@";
    !(is_word_of_attribute || cursor.back(1) == "@" || cursor.ahead(1) == "::")
}

fn variant_with(workspace: &Workspace<'_>, document: &Document, text: &str, offset: u32) -> Shader {
    let link = |conditions: &Conditions| Shader::new(workspace, document, text, conditions);
    let configured = link(&Conditions::new());
    if !configured.leaves_out(offset) {
        return configured;
    }
    let others = configured.other_variants();
    others.iter().map(link).find(|other| !other.leaves_out(offset)).unwrap_or(configured)
}
