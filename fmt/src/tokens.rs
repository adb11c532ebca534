//! Tokens, each with its role and with the comments and blanks before it.

use std::collections::BTreeSet;
use std::mem::take;

use smalt_lang::ast::{Ast, ExprKind};
use smalt_lang::{Diagnostic, Span, comments, is_keyword, token_spans};

/// The layout takes stack for each level of brackets.
const DEEPEST: usize = 300;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A name or a literal.
    Operand,
    Keyword,
    /// The word after `@`.
    Attribute,
    Prefix,
    /// An operator between two operands. The higher its level, the tighter it binds.
    Binary(u8),
    Open(Bracket),
    Close(Bracket),
    Punctuation,
    /// It follows the last token, and holds the last comments.
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bracket {
    /// Arguments or parameters.
    Call,
    AttributeArguments,
    ForHeader,
    Parentheses,
    Index,
    Template,
    Block,
    Members,
    Imports,
}

/// The blanks before a token or a comment.
#[derive(Clone, Copy, Debug, Default)]
pub struct Blanks {
    pub line_breaks: usize,
    /// The spaces that they end with.
    pub spaces: usize,
}

#[derive(Debug)]
pub struct Comment<'s> {
    pub text: &'s str,
    pub blanks: Blanks,
}

#[derive(Debug)]
pub struct Token<'s> {
    pub text: &'s str,
    pub kind: Kind,
    pub comments: Vec<Comment<'s>>,
    pub blanks: Blanks,
    /// For an opening bracket, the position of the one that closes it; otherwise its own.
    pub last: usize,
}

impl Token<'_> {
    /// Whether a line ends between the previous token and this one.
    pub fn follows_line_break(&self) -> bool {
        self.blanks.line_breaks > 0
            || self.comments.iter().any(|comment| comment.blanks.line_breaks > 0)
    }

    pub fn is_separator(&self) -> bool {
        matches!(self.text, "," | ";")
    }
}

/// The tokens of a text with no syntax error, without the comma that may end a list.
pub fn read<'s>(source: &'s str, ast: &Ast) -> Result<Vec<Token<'s>>, Diagnostic> {
    let templates = Templates::new(source, ast);
    let (mut tokens, mut open) = (Vec::<Token<'_>>::new(), Vec::<(usize, Bracket)>::new());
    let mut previous_end = 0;
    let end = Span::new(source.len() as u32, source.len() as u32);
    for span in spans(source, &templates).into_iter().chain([end]) {
        let text = &source[span.range()];
        let (comments, blanks) = read_gap(&source[previous_end..span.start as usize]);
        previous_end = span.end as usize;

        let is_closer = matches!(text, ")" | "]" | "}") || templates.closers.contains(&span.start);
        let opener = if is_closer { open.pop() } else { None };
        let kind = match opener {
            Some((_, bracket)) => Kind::Close(bracket),
            None if templates.openers.contains(&span.start) => Kind::Open(Bracket::Template),
            None => classify(text, &tokens),
        };
        let mut token = Token { text, kind, comments, blanks, last: 0 };
        if let Some(separator) = tokens.last_mut().filter(|last| last.is_separator()) {
            let ends_list = is_closer && separator.text == ",";
            if ends_list || separator.follows_line_break() {
                move_comments(separator, &mut token);
            }
            if ends_list {
                tokens.pop();
            }
        }
        token.last = tokens.len();
        if let Some((position, _)) = opener {
            tokens[position].last = token.last;
        }
        if let Kind::Open(bracket) = kind {
            open.push((token.last, bracket));
        }
        if open.len() > DEEPEST {
            let message = format!("this is over the formatter's limit of {DEEPEST} open brackets");
            return Err(Diagnostic::error(span, message));
        }
        tokens.push(token);
    }
    Ok(tokens)
}

/// Whether two texts have the same tokens, and the same comments in the same order.
pub fn are_same(first: &[Token<'_>], second: &[Token<'_>]) -> bool {
    fn words<'a>(tokens: &'a [Token<'_>]) -> impl Iterator<Item = &'a str> {
        let comments = tokens.iter().flat_map(|token| &token.comments);
        comments.flat_map(|comment| comment.text.split_whitespace())
    }
    let same =
        |(one, other): (&Token<'_>, &Token<'_>)| one.text == other.text && one.kind == other.kind;
    first.len() == second.len()
        && first.iter().zip(second).all(same)
        && words(first).eq(words(second))
}

/// Puts the comments before a separator after it, so that it stays on the line of what it ends.
fn move_comments<'s>(separator: &mut Token<'s>, next: &mut Token<'s>) {
    let line_breaks = take(&mut separator.blanks).line_breaks;
    if separator.comments.is_empty() {
        return;
    }
    let following = next.comments.first_mut().map_or(&mut next.blanks, |first| &mut first.blanks);
    following.line_breaks = following.line_breaks.max(line_breaks);
    separator.comments.append(&mut next.comments);
    next.comments = take(&mut separator.comments);
}

/// The offsets of the brackets of template lists.
#[derive(Default)]
struct Templates {
    openers: BTreeSet<u32>,
    closers: BTreeSet<u32>,
}

impl Templates {
    fn new(source: &str, ast: &Ast) -> Templates {
        let mut templates = Templates::default();
        for expr in ast.exprs.values() {
            if matches!(expr.kind, ExprKind::Name { template, .. } if !template.is_empty()) {
                templates.openers.extend(first_of(source, expr.span.start, '<'));
                templates.closers.insert(expr.span.end - 1);
            }
        }
        // The tree has no place for the list of a `var`, but it ends just before the name.
        let names: BTreeSet<_> = ast.variables().map(|variable| variable.name.span.start).collect();
        let (mut previous, mut is_in_list) = (Span::NONE, false);
        for span in token_spans(source) {
            if &source[previous.range()] == "var" && &source[span.range()] == "<" {
                templates.openers.insert(span.start);
                is_in_list = true;
            } else if is_in_list && names.contains(&span.start) {
                templates.closers.insert(previous.end - 1);
                is_in_list = false;
            }
            previous = span;
        }
        templates
    }
}

/// The offset of the first token from `start` on that begins with `wanted`.
fn first_of(source: &str, start: u32, wanted: char) -> Option<u32> {
    let mut offsets = token_spans(&source[start as usize..]).map(|span| start + span.start);
    offsets.find(|&offset| source[offset as usize..].starts_with(wanted))
}

/// The lexer's tokens, with those cut in two that the parser reads as two: the `>>` that closes two
/// template lists, and the `--` of `a--b`.
fn spans(source: &str, templates: &Templates) -> Vec<Span> {
    let next_at = |start: u32| {
        let span = token_spans(&source[start as usize..]).next()?;
        Some(Span::new(start + span.start, start + span.end))
    };
    let (mut spans, mut start) = (Vec::new(), 0);
    while let Some(mut span) = next_at(start) {
        let is_two_signs = &source[span.range()] == "--"
            && next_at(span.end).is_some_and(|next| !matches!(&source[next.range()], ";" | ")"));
        if is_two_signs || templates.closers.contains(&span.start) {
            span.end = span.start + 1;
        }
        spans.push(span);
        start = span.end;
    }
    spans
}

fn read_gap(gap: &str) -> (Vec<Comment<'_>>, Blanks) {
    let mut end = 0;
    let found = comments(gap).map(|span| {
        let blanks = read_blanks(&gap[end..span.start as usize]);
        end = span.end as usize;
        Comment { text: gap[span.range()].trim_end(), blanks }
    });
    (found.collect(), read_blanks(&gap[end..]))
}

fn read_blanks(text: &str) -> Blanks {
    let is_line_break = |blank| matches!(blank, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}');
    Blanks {
        line_breaks: text.matches(is_line_break).count() - text.matches("\r\n").count(),
        spaces: text.len() - text.trim_end_matches(' ').len(),
    }
}

/// The role of any token but a closing bracket.
fn classify(text: &str, before: &[Token<'_>]) -> Kind {
    let back = |steps: usize| before.iter().rev().nth(steps);
    let (previous, previous_kind) = back(0).map_or(("", Kind::End), |last| (last.text, last.kind));
    let follows_operand = match previous_kind {
        Kind::Close(Bracket::AttributeArguments | Bracket::Block | Bracket::Members) => false,
        kind => matches!(kind, Kind::Operand | Kind::Close(_)),
    };
    match text {
        "" => Kind::End,
        _ if previous == "@" => Kind::Attribute,
        "(" => Kind::Open(match previous_kind {
            Kind::Attribute if previous != "else" => Bracket::AttributeArguments,
            _ if previous == "for" => Bracket::ForHeader,
            _ if follows_operand || previous == "diagnostic" => Bracket::Call,
            _ => Bracket::Parentheses,
        }),
        "[" => Kind::Open(Bracket::Index),
        "{" if matches!(previous, "::" | "import") => Kind::Open(Bracket::Imports),
        "{" if back(1).is_some_and(|token| token.text == "struct") => Kind::Open(Bracket::Members),
        "{" => Kind::Open(Bracket::Block),
        "!" | "~" => Kind::Prefix,
        "-" | "*" | "&" if !follows_operand => Kind::Prefix,
        "||" => Kind::Binary(0),
        "&&" => Kind::Binary(1),
        "==" | "!=" | "<" | "<=" | ">" | ">=" => Kind::Binary(2),
        "|" | "^" | "&" | "<<" | ">>" => Kind::Binary(3),
        "+" | "-" => Kind::Binary(4),
        "*" | "/" | "%" => Kind::Binary(5),
        "true" | "false" => Kind::Operand,
        _ if text.starts_with('"') => Kind::Operand,
        _ if is_keyword(text) => Kind::Keyword,
        _ if text.bytes().all(|byte| byte.is_ascii_punctuation()) => Kind::Punctuation,
        _ => Kind::Operand,
    }
}
