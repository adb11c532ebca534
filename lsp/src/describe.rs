//! Declarations, values and comments as text for people.

use smalt_lang::ast::{Function, VariableKind};
use smalt_lang::{Span, comments};
use smalt_resolver::Mention;
use smalt_resolver::sem::{Builtin, ConstId, ConstValue, TypeId};

use crate::analysis::{Analysis, Declared};

/// Once a value's text has this many bytes, the rest is left out.
const LONGEST_VALUE: usize = 300;

/// A way to call something.
pub struct Signature {
    pub label: String,
    /// Where each parameter is in the label.
    pub parameters: Vec<Span>,
    /// In Markdown.
    pub remark: String,
}

impl Signature {
    fn new(head: &str, parameters: impl Iterator<Item = String>, tail: &str) -> Signature {
        let (mut label, mut spans) = (format!("{head}("), Vec::new());
        for parameter in parameters {
            if !spans.is_empty() {
                label += ", ";
            }
            spans.push(Span::new(label.len() as u32, (label.len() + parameter.len()) as u32));
            label += &parameter;
        }
        Signature { label: format!("{label}){tail}"), parameters: spans, remark: String::new() }
    }

    /// Reads an overload as the resolver describes it.
    fn of_overload(description: &str) -> Option<Signature> {
        let (code, remark) = description.strip_prefix('`')?.split_once('`')?;
        let (head, rest) = code.split_once('(')?;
        let (list, tail) = rest.rsplit_once(')')?;
        // A type may hold a comma, but only a parameter starts with a name and a colon.
        let pieces: Vec<_> = list.split_terminator(", ").collect();
        let parameters = pieces.chunk_by(|_, next| !next.contains(':')).map(|all| all.join(", "));
        let remark = remark.trim_start_matches(", ").to_owned();
        Some(Signature { remark, ..Signature::new(head, parameters, tail) })
    }
}

impl Analysis {
    pub fn type_name(&self, ty: TypeId) -> String {
        self.inspection.module.type_name(ty).to_string()
    }

    /// The ways to call a function, a builtin or the constructor of a struct.
    pub fn signatures(&self, mention: &Mention) -> Vec<Signature> {
        let (module, name) = (&self.inspection.module, self.text(mention.span));
        let signature = match self.declaration_of(mention) {
            Some(Declared::Function(function)) => Some(self.function_signature(function)),
            Some(Declared::Struct | Declared::Alias) => {
                mention.ty.and_then(|ty| self.members(ty)).map(|all| Signature::new(name, all, ""))
            }
            Some(_) => None,
            None => {
                let overloads =
                    Builtin::from_name(name).map(|found| found.describe_overloads(module));
                let overloads = overloads.unwrap_or_default();
                return overloads.iter().filter_map(|text| Signature::of_overload(text)).collect();
            }
        };
        let remark = self.comment_above(mention);
        signature.map(|signature| Signature { remark, ..signature }).into_iter().collect()
    }

    fn function_signature(&self, function: Function) -> Signature {
        let ast = self.shader.files().ast();
        let parameters = ast[function.params].iter().map(|parameter| {
            format!("{}: {}", self.text(parameter.name.span), self.text(ast[parameter.ty].span))
        });
        let result = function.result.map(|ty| format!(" -> {}", self.text(ast[ty].span)));
        let head = format!("fn {}", self.text(function.name.span));
        Signature::new(&head, parameters, &result.unwrap_or_default())
    }

    /// Each member of a struct, as `name: type`.
    fn members(&self, ty: TypeId) -> Option<impl Iterator<Item = String>> {
        let module = &self.inspection.module;
        let members = module.types.as_struct(ty)?.members.iter();
        Some(
            members.map(|member| {
                format!("{}: {}", &module.names[member.name], self.type_name(member.ty))
            }),
        )
    }

    /// The declaration of a name as WGSL, with its type and value worked out.
    pub fn declaration_text(&self, mention: &Mention) -> Option<String> {
        let Some(declared) = self.declaration_of(mention) else {
            return mention.ty.map(|ty| self.type_name(ty));
        };
        let (ast, name) = (self.shader.files().ast(), self.text(mention.definition?));
        let ty = mention.ty.filter(|&ty| ty != TypeId::VOID).map(|ty| self.type_name(ty));
        let typed = ty.as_ref().map_or(name.to_owned(), |ty| format!("{name}: {ty}"));
        Some(match declared {
            Declared::Function(function) => self.function_signature(function).label,
            Declared::Parameter | Declared::Member => typed,
            Declared::Alias => format!("alias {name} = {}", ty?),
            Declared::Struct => {
                let members = mention.ty.and_then(|ty| self.members(ty)).into_iter().flatten();
                let lines: Vec<_> = members.map(|member| format!("    {member},\n")).collect();
                format!("struct {name} {{\n{}}}", lines.concat())
            }
            Declared::Variable(variable) => {
                let words: Vec<_> =
                    ast[variable.template].iter().map(|&word| self.text(ast[word].span)).collect();
                let mut text = match variable.kind {
                    VariableKind::Var if words.is_empty() => format!("var {typed}"),
                    VariableKind::Var => format!("var<{}> {typed}", words.join(", ")),
                    VariableKind::Let => format!("let {typed}"),
                    VariableKind::Const => format!("const {typed}"),
                    VariableKind::Override => format!("override {typed}"),
                };
                if let Some(value) = mention.value {
                    text += " = ";
                    self.write_value(&mut text, value);
                }
                text
            }
        })
    }

    fn write_value(&self, text: &mut String, value: ConstId) {
        let module = &self.inspection.module;
        let ty = module.constants.ty(value);
        let parts = match module.constants.get(value) {
            ConstValue::Scalar(literal) => return text.push_str(&literal.to_string()),
            ConstValue::Zero => Vec::new(),
            ConstValue::Splat(part) if ty.is_vector() => vec![part],
            ConstValue::Splat(part) => {
                vec![part; (module.types.part_count(ty).unwrap_or(1) as usize).min(LONGEST_VALUE)]
            }
            ConstValue::Parts(parts) => parts.to_vec(),
        };
        // The arguments tell the rest of the type.
        *text += self.type_name(ty).split('<').next().unwrap_or_default();
        *text += "(";
        for (index, part) in parts.into_iter().enumerate() {
            *text += if index > 0 { ", " } else { "" };
            if text.len() > LONGEST_VALUE {
                *text += "...";
                break;
            }
            self.write_value(text, part);
        }
        *text += ")";
    }

    /// The comments on the lines straight above a declaration and its attributes.
    pub fn comment_above(&self, mention: &Mention) -> String {
        let files = self.shader.files();
        let Some((file, name)) = mention.definition.and_then(|span| files.locate(span)) else {
            return String::new();
        };
        let before = &self.text(files[file].span)[..name.start as usize];
        let line_start = |end: usize| before[..end].rfind(['\n', '\r']).map_or(0, |at| at + 1);
        let mut start = line_start(before.len());
        // A comment is for the first declaration on the line below it.
        let line = &before[start..];
        if line.contains(['{', ';']) || line.matches('(').count() > line.matches(')').count() {
            return String::new();
        }
        loop {
            let end = before[..start].trim_end().len();
            let above = before[line_start(end)..end].trim_start();
            if !above.starts_with('@') || above.contains([';', '{', ':']) {
                break;
            }
            start = line_start(end);
        }

        let mut found = Vec::new();
        for comment in comments(&before[..start]).collect::<Vec<_>>().into_iter().rev() {
            let (first, between) = (comment.start as usize, &before[comment.end as usize..start]);
            let is_adjacent = matches!(between.trim_matches([' ', '\t']), "\n" | "\r\n" | "\r");
            if !is_adjacent || !before[line_start(first)..first].trim().is_empty() {
                break;
            }
            found.push(&before[comment.range()]);
            start = line_start(first);
        }
        let lines = found.into_iter().rev().flat_map(str::lines).map(without_comment_marks);
        lines.collect::<Vec<_>>().join("\n").trim().to_owned()
    }
}

fn without_comment_marks(line: &str) -> &str {
    line.trim().trim_end_matches("*/").trim_start_matches('/').trim_start_matches('*').trim()
}
