//! What the tokens before a place say about it. Unlike the syntax tree, they are all there while a
//! statement is half typed.

use std::mem::take;

use smalt_lang::{Span, is_keyword, token_spans};

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    pub span: Span,
}

impl Token<'_> {
    pub fn is_word(&self) -> bool {
        self.text.starts_with(|first: char| first.is_alphabetic() || first == '_')
    }

    pub fn is_name(&self) -> bool {
        self.is_word() && !is_keyword(self.text)
    }

    /// Whether a statement may start after it.
    pub fn is_boundary(&self) -> bool {
        matches!(self.text, ";" | "{" | "}")
    }
}

pub fn tokens(text: &str) -> Vec<Token<'_>> {
    token_spans(text).map(|span| Token { text: &text[span.range()], span }).collect()
}

/// A place between two tokens.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub text: &'a str,
    pub before: &'a [Token<'a>],
    pub after: &'a [Token<'a>],
}

/// Where a cursor is within a function.
#[derive(Default)]
pub struct Scope<'a> {
    /// The names that each open block has declared so far, outermost first.
    pub blocks: Vec<Vec<Token<'a>>>,
    /// The parameters, or the variable of a `for`, that the next block will start with.
    pub header: Vec<Token<'a>>,
    /// Where the last whole statement ends.
    pub settled: u32,
    /// Whether that is the first in the header of a `for`.
    pub is_in_for: bool,
}

impl<'a> Cursor<'a> {
    /// The cursor at `offset`, or before the word that holds it or ends there.
    pub fn new(text: &'a str, tokens: &'a [Token<'a>], offset: u32) -> Self {
        let position = tokens.partition_point(|token| {
            token.span.end < offset || token.span.end == offset && !token.is_word()
        });
        let (before, after) = tokens.split_at(position);
        Cursor { text, before, after }
    }

    /// The name after the cursor, if it holds `offset` or ends there.
    pub fn name_at(&self, offset: u32) -> Option<Token<'a>> {
        self.after.first().copied().filter(|token| token.is_name() && token.span.start <= offset)
    }

    /// The text of the token that is `steps` back, counted from 1.
    pub fn back(&self, steps: usize) -> &'a str {
        self.before.len().checked_sub(steps).map_or("", |at| self.before[at].text)
    }

    pub fn ahead(&self, steps: usize) -> &'a str {
        self.after.get(steps).map_or("", |token| token.text)
    }

    pub fn scope(&self) -> Scope<'a> {
        let Some(start) = self.before.iter().rposition(|token| token.text == "fn") else {
            return Scope::default();
        };
        let (mut scope, mut declared, mut follows_for) = (Scope::default(), None, false);
        for (at, token) in self.before.iter().enumerate().skip(start) {
            match token.text {
                ":" if scope.blocks.is_empty() => scope.header.push(self.before[at - 1]),
                "let" | "var" | "const" => declared = declared_name(&self.before[at + 1..]),
                "for" => follows_for = true,
                ";" if scope.is_in_for => continue,
                ";" if follows_for => {
                    scope.header.extend(declared.take());
                    scope.is_in_for = true;
                }
                ";" => scope.blocks.iter_mut().rev().take(1).for_each(|block| {
                    block.extend(declared.take());
                }),
                "{" => scope.blocks.push(take(&mut scope.header)),
                "}" if scope.blocks.len() <= 1 => return Scope::default(),
                "}" => _ = scope.blocks.pop(),
                _ => {}
            }
            if matches!(token.text, "{" | "}") {
                (follows_for, scope.is_in_for, declared) = (false, false, None);
            }
            if token.is_boundary() {
                scope.settled = token.span.end;
            }
        }
        scope
    }

    /// Where the function ends in which `depth` blocks are open.
    pub fn function_end(&self, mut depth: usize) -> u32 {
        for token in self.after {
            match token.text {
                "fn" | "struct" => return token.span.start,
                "{" => depth += 1,
                "}" if depth <= 1 => return token.span.end,
                "}" => depth -= 1,
                _ => {}
            }
        }
        self.text.len() as u32
    }

    /// The text of the operand that ends with the token before `end`, such as `lights[i].colour`.
    pub fn operand(&self, end: usize) -> Option<&'a str> {
        let tokens = [self.before, self.after].concat();
        let (mut start, mut depth) = (end, 0);
        while let Some(token) = tokens[..start].last() {
            let follows_name = start < end && tokens[start].is_word();
            match token.text {
                _ if token.is_boundary() => break,
                "(" | "[" if depth == 0 => break,
                "(" | "[" => depth -= 1,
                ")" | "]" if depth > 0 || !follows_name => depth += 1,
                "." | "::" => {}
                _ if depth > 0 || token.is_name() && !follows_name => {}
                _ => match template_start(&tokens, start - 1) {
                    Some(opener) => start = opener + 1,
                    None => break,
                },
            }
            start -= 1;
        }
        (start < end).then(|| &self.text[tokens[start].span.to(tokens[end - 1].span).range()])
    }

    /// The position of the name in the innermost open call, and how many arguments are complete.
    pub fn open_call(&self) -> Option<(usize, u32)> {
        let (mut at, mut depth, mut commas) = (self.before.len(), 0, 0);
        while at > 0 && !self.before[at - 1].is_boundary() {
            at -= 1;
            match self.before[at].text {
                ")" | "]" => depth += 1,
                "(" | "[" if depth > 0 => depth -= 1,
                "," if depth == 0 => commas += 1,
                "(" if at > 0 => {
                    let callee =
                        template_start(self.before, at - 1).unwrap_or(at).checked_sub(1)?;
                    if self.before[callee].is_name() {
                        return Some((callee, commas));
                    }
                    commas = 0;
                }
                _ => at = template_start(self.before, at).unwrap_or(at),
            }
        }
        None
    }
}

/// The name in a declaration, given what follows its keyword.
fn declared_name<'a>(tokens: &[Token<'a>]) -> Option<Token<'a>> {
    let position = match tokens.first()?.text {
        "<" => tokens.iter().position(|token| token.text == ">")? + 1,
        _ => 0,
    };
    tokens.get(position).copied().filter(Token::is_name)
}

/// If the token at `closer` ends the template list of a call, the position of its `<`.
fn template_start(tokens: &[Token<'_>], closer: usize) -> Option<usize> {
    if !matches!(tokens[closer].text, ">" | ">>") || tokens.get(closer + 1)?.text != "(" {
        return None;
    }
    let mut depth = 0;
    for (at, token) in tokens[..=closer].iter().enumerate().rev() {
        match token.text {
            ">" | ">>" => depth += token.text.len(),
            "<" if depth == 1 => return Some(at),
            "<" => depth -= 1,
            ";" | "{" | "}" | "(" | "=" | "&&" | "||" => break,
            _ => {}
        }
    }
    None
}
