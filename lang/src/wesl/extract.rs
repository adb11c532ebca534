//! Taking WESL's additions out of a file's tokens, which leaves WGSL.

use rustc_hash::{FxHashMap, FxHashSet};

use super::conditions::Condition;
use super::cursor::Cursor;
use super::{Additions, Guard, SEPARATOR};
use crate::parse::Damage;
use crate::scanner::{Spanned, Tokens};
use crate::token::Token;
use crate::{Diagnostic, Names, Span, identifier, limits};

/// Leaves `tokens` with WGSL alone, and gives what it took out.
pub(crate) fn extract(source: &str, tokens: &mut Tokens, damage: &mut Damage) -> Additions {
    let mut extractor = Extractor {
        cursor: Cursor { source, tokens: &tokens.list, position: 0 },
        closers: closers(&tokens.list),
        names: &mut tokens.names,
        damage,
        kept: Vec::with_capacity(tokens.list.len()),
        additions: Additions::default(),
        open_chains: FxHashMap::default(),
        group_ends: Vec::new(),
        depth: 0,
    };
    while extractor.cursor.position < extractor.cursor.tokens.len() {
        extractor.step();
    }
    let Extractor { kept, additions, .. } = extractor;
    tokens.list = kept;
    tokens.bad_names = bad_names(tokens);
    additions
}

struct Extractor<'a> {
    cursor: Cursor<'a>,
    /// For each opening bracket, the position of the one that closes it; otherwise its own.
    closers: Vec<usize>,
    names: &'a mut Names,
    damage: &'a mut Damage,
    kept: Vec<Spanned>,
    additions: Additions,
    /// Each `@if` and `@elif`, by the position just after what it is on.
    open_chains: FxHashMap<usize, usize>,
    /// The position of the `}` of each conditional group of declarations that is open.
    group_ends: Vec<usize>,
    /// How many other braces are open.
    depth: usize,
}

impl Extractor<'_> {
    fn step(&mut self) {
        let position = self.cursor.position;
        match self.cursor.tokens[position].token {
            Token::At => self.attributes(),
            Token::Name if self.depth == 0 && self.cursor.text() == "import" => self.import(),
            _ if self.group_ends.last() == Some(&position) => {
                self.group_ends.pop();
                self.cursor.position += 1;
            }
            _ => self.keep(),
        }
    }

    /// Keeps the next token, or the path that it starts.
    fn keep(&mut self) {
        let position = self.cursor.position;
        let mut spanned = self.cursor.tokens[position];
        match spanned.token {
            Token::Name if self.cursor.token_at(position + 1) == Some(Token::PathSeparator) => {
                match self.cursor.inline_path() {
                    Ok(path) => {
                        let texts: Vec<_> = path.iter().map(|at| &self.names[at.symbol]).collect();
                        let text = texts.join(SEPARATOR);
                        spanned.symbol = Some(self.names.intern(&text));
                    }
                    Err(error) => {
                        self.report(error);
                        spanned.token = Token::Broken;
                        self.cursor.position = self.cursor.position.max(position + 2);
                    }
                }
                spanned.end = self.cursor.tokens[self.cursor.position - 1].end;
                return self.kept.push(spanned);
            }
            Token::OpenBrace => self.depth += 1,
            Token::CloseBrace => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        self.kept.push(spanned);
        self.cursor.position += 1;
    }

    fn import(&mut self) {
        let start = self.cursor.position;
        self.cursor.position += 1;
        let Err(error) = self.cursor.import(&mut self.additions.imports) else { return };
        self.report(error);
        let rest = &self.cursor.tokens[self.cursor.position..];
        let resumes = |spanned: &Spanned| {
            use Token::*;
            matches!(spanned.token, Semicolon | At | Fn | Struct | Alias | Const | Var | Override)
        };
        self.cursor.position += rest.iter().position(resumes).unwrap_or(rest.len());
        self.cursor.eat(";");
        let skipped = &self.cursor.tokens[start..self.cursor.position];
        self.damage.unread.extend(skipped.iter().filter_map(|spanned| spanned.symbol));
    }

    /// Reads a run of attributes, and keeps those that are not conditions.
    fn attributes(&mut self) {
        let start = self.cursor.position;
        let mut found = Vec::new();
        while self.cursor.token_at(self.cursor.position) == Some(Token::At) {
            let at = self.cursor.position;
            let name = self.cursor.text_at(at + 1);
            let has_arguments = self.cursor.text_at(at + 2) == "(" && name != "else";
            let last = if has_arguments { self.closers[at + 2] } else { at + 1 };
            let end = self.cursor.tokens.len().min(last + 1);
            if matches!(name, "if" | "elif" | "else") {
                self.cursor.position += 2;
                let condition = match name {
                    "else" => Ok(Condition::Literal(true)),
                    _ => self.cursor.condition(),
                };
                let condition = condition.unwrap_or_else(|error| {
                    self.report(error);
                    Condition::Literal(true)
                });
                found.push((at, condition));
                self.cursor.position = end;
            }
            while self.cursor.position < end {
                self.keep();
            }
        }
        if let Some(&(second, _)) = found.get(1) {
            let error = Diagnostic::error(self.name_span(second), "only one condition can go here");
            self.report(error.with_help("join the two with `&&`"));
        }
        if let Some((at, condition)) = found.into_iter().next() {
            self.guard(start, at, condition);
        }
    }

    /// Notes the condition at `at`, in the attributes from `start` up to the cursor.
    fn guard(&mut self, start: usize, at: usize, condition: Condition) {
        let (name, node) = (self.cursor.text_at(at + 1), self.cursor.position);
        let Some(end) = self.node_end(start, node) else {
            let error = Diagnostic::error(self.name_span(at), format!("`@{name}` cannot go here"));
            return self.report(error.with_help(
                "it goes before an import, a directive, a declaration, a member, a parameter, \
                 a statement or a case",
            ));
        };
        let previous = self.open_chains.remove(&start).filter(|_| name != "if");
        if name != "if" && previous.is_none() {
            let message = format!("`@{name}` must come straight after an `@if` or an `@elif`");
            self.report(Diagnostic::error(self.name_span(at), message));
        }
        if name != "else" {
            self.open_chains.insert(end, self.additions.guards.len());
        }
        let extent = self.cursor.tokens[start].span().to(self.cursor.tokens[end - 1].span());
        self.additions.guards.push(Guard { extent, previous, condition });

        if self.depth == 0 && self.cursor.text() == "{" && self.closers[node] > node {
            self.group_ends.push(self.closers[node]);
            self.cursor.position += 1;
        }
    }

    /// The position just after the node at `node`, whose attributes begin at `start`, if a
    /// condition may be on it.
    fn node_end(&self, start: usize, node: usize) -> Option<usize> {
        use Token::*;
        let token_at = |position| self.cursor.token_at(position);
        let is_field = token_at(node) == Some(Name) && token_at(node + 1) == Some(Colon);
        let is_allowed = match start.checked_sub(1).and_then(token_at) {
            _ if matches!(token_at(node)?, Else | CloseBrace | CloseParen) => false,
            None | Some(Semicolon | OpenBrace | CloseBrace) => true,
            Some(OpenParen) => is_field || start.checked_sub(2).and_then(token_at) == Some(For),
            Some(Comma) => is_field,
            Some(_) => false,
        };
        if !is_allowed {
            return None;
        }
        let is_import = self.cursor.text_at(node) == "import";
        let mut position = node;
        while let Some(token) = token_at(position) {
            let next = self.closers[position] + 1;
            match token {
                CloseBrace | CloseParen => break,
                Semicolon => return Some(next),
                Comma if is_field => return Some(next),
                OpenBrace if !is_import && token_at(next) != Some(Else) => return Some(next),
                _ => position = next,
            }
        }
        Some(position)
    }

    fn name_span(&self, at: usize) -> Span {
        self.cursor.tokens[at].span().to(self.cursor.tokens[at + 1].span())
    }

    fn report(&mut self, error: Diagnostic) {
        if self.damage.errors.len() <= limits::MESSAGES {
            self.damage.errors.push(error);
        }
    }
}

fn closers(tokens: &[Spanned]) -> Vec<usize> {
    use Token::*;
    let mut closers: Vec<_> = (0..tokens.len()).collect();
    let mut open = [Vec::new(), Vec::new(), Vec::new()];
    for (position, spanned) in tokens.iter().enumerate() {
        let stack = match spanned.token {
            OpenParen | CloseParen => &mut open[0],
            OpenBrace | CloseBrace => &mut open[1],
            OpenTemplate | CloseTemplate => &mut open[2],
            _ => continue,
        };
        if matches!(spanned.token, OpenParen | OpenBrace | OpenTemplate) {
            stack.push(position);
        } else if let Some(opener) = stack.pop() {
            closers[opener] = position;
        }
    }
    closers
}

/// An error for each word that cannot be a name. A reserved word may be a module or a condition,
/// so the scanner's own list will not do.
fn bad_names(tokens: &Tokens) -> Vec<Diagnostic> {
    let mut seen = FxHashSet::default();
    let is_name = |spanned: &&Spanned| matches!(spanned.token, Token::Name | Token::ShortTemplate);
    // wgpu has attributes named by reserved words.
    let is_attribute = |index: usize| index > 0 && tokens.list[index - 1].token == Token::At;
    let names = tokens.list.iter().enumerate().filter(|&(index, _)| !is_attribute(index));
    let errors = names.map(|(_, spanned)| spanned).filter(is_name).filter_map(|spanned| {
        let symbol = spanned.symbol.filter(|&symbol| seen.insert(symbol))?;
        let text = Some(&tokens.names[symbol]).filter(|text| !text.contains(SEPARATOR))?;
        Some(Diagnostic::error(spanned.span(), identifier::name_error(text)?))
    });
    errors.take(limits::MESSAGES + 1).collect()
}
