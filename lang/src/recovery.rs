//! Going on after a syntax error: finding the other errors, and tokens that do parse.
//!
//! Each declaration is parsed alone. A missing `;` is put in, a statement with any other error is
//! replaced by a stand-in, and the declaration is parsed again. Cutting by balanced braces keeps
//! the parser in step with the user's blocks, which the generated parser's own recovery does not.

use std::ops::Range;

use crate::ast::Ast;
use crate::parse::{Damage, run};
use crate::scanner::Spanned;
use crate::syntax_error::SyntaxError;
use crate::token::Token;
use crate::{Diagnostic, limits};

/// How many tokens recovery may parse again in all, which bounds its time.
const BUDGET: usize = 4_000_000;

/// Notes the errors of a module that has at least one, and gives tokens without them. It drops
/// those of `bad_names` that are in text which was not understood.
pub(crate) fn repair(
    source: &str,
    tokens: &[Spanned],
    damage: &mut Damage,
    bad_names: &mut Vec<Diagnostic>,
) -> Vec<Spanned> {
    let mut recovery = Recovery { source, tokens, damage, bad_names, budget: BUDGET };
    let mut repaired = Vec::with_capacity(tokens.len());
    let mut start = 0;
    while start < tokens.len() {
        if recovery.has_given_up() {
            return Vec::new();
        }
        let end = declaration_end(tokens, start);
        match recovery.declaration(start..end) {
            Some(kept) => repaired.extend(kept),
            None => {
                recovery.leave_unread(&tokens[start..end]);
                repaired.extend(declaration_stand_in(&tokens[start..end]).into_iter().flatten());
            }
        }
        start = end;
    }
    // A stray `}` puts what follows it in the wrong scope, where it would give errors of its own.
    if count(tokens, Token::CloseBrace) > count(tokens, Token::OpenBrace) {
        repaired.clear();
    }
    repaired
}

fn count(tokens: &[Spanned], token: Token) -> usize {
    tokens.iter().filter(|spanned| spanned.token == token).count()
}

struct Recovery<'a> {
    source: &'a str,
    tokens: &'a [Spanned],
    damage: &'a mut Damage,
    bad_names: &'a mut Vec<Diagnostic>,
    budget: usize,
}

impl Recovery<'_> {
    /// The tokens of a declaration with its errors mended, unless too little of it is left.
    fn declaration(&mut self, range: Range<usize>) -> Option<Vec<Spanned>> {
        let (source, tokens) = (self.source, self.tokens);
        let mut kept = tokens[range.clone()].to_vec();
        let mut last_stand_in: Option<Range<usize>> = None;
        let mut is_usable = true;
        while let Err((at, expected)) =
            run(source, &kept, &mut Ast::default(), &mut self.damage.errors)
        {
            match last_stand_in.clone() {
                // What was cut is no statement, but a struct's member or a case of a `switch`.
                Some(stand_in) if at == stand_in.start && !stand_in.is_empty() => {
                    kept.drain(stand_in);
                    (last_stand_in, is_usable) = (Some(at..at), false);
                    continue;
                }
                // An error right after a cut comes from the cut, or from the same mistake.
                Some(Range { start, end }) if (start..=end).contains(&at) || at == kept.len() => {
                    return None;
                }
                _ => {}
            }
            let position = kept.get(at).map_or(range.end, |stop| {
                tokens.partition_point(|spanned| spanned.start < stop.start)
            });
            let error = SyntaxError { source, tokens, position, expected: &expected };
            let unclosed = (at == kept.len()).then(|| error.unclosed_brace(&kept)).flatten();
            self.damage.errors.push(unclosed.unwrap_or_else(|| error.diagnose()));

            self.budget =
                if self.has_given_up() { 0 } else { self.budget.saturating_sub(kept.len()) };
            if self.budget > 0 && at > 0 && error.lacks_semicolon() {
                kept.insert(at, Spanned { token: Token::Semicolon, ..kept[at - 1] });
                continue;
            }
            let mut cut = statement_around(&kept, at);
            if self.budget == 0 || cut.start == 0 || cut.is_empty() {
                self.forgive(&kept[at..]);
                return None;
            }
            let follows_dot = cut.contains(&(at - 1)) && kept[at - 1].token == Token::Dot;
            if follows_dot && error.starts_line() && kept.get(at).is_some_and(starts_statement) {
                cut.end = at;
            }
            self.forgive(kept.get(at..cut.end).unwrap_or_default());
            self.leave_unread(&kept[cut.clone()]);
            let unfinished = if follows_dot { postfix_chain(&kept[cut.start..at]) } else { &[] };
            let stand_in = statement_stand_in(&kept[cut.clone()], unfinished);
            last_stand_in = Some(cut.start..cut.start + stand_in.len());
            kept.splice(cut, stand_in);
        }
        is_usable.then_some(kept)
    }

    fn has_given_up(&self) -> bool {
        self.damage.errors.len() > limits::MESSAGES
    }

    /// What follows an error may not be WGSL at all, so a reserved word in it is no error.
    fn forgive(&mut self, tokens: &[Spanned]) {
        if let (Some(first), Some(last)) = (tokens.first(), tokens.last()) {
            let within = first.start..last.end;
            self.bad_names
                .retain(|error| !error.span.is_some_and(|span| within.contains(&span.start)));
        }
    }

    fn leave_unread(&mut self, tokens: &[Spanned]) {
        self.damage.unread.extend(tokens.iter().filter_map(|spanned| spanned.symbol));
    }
}

/// `const name = BROKEN;`, if the tokens start to declare a name.
fn declaration_stand_in(tokens: &[Spanned]) -> Option<[Spanned; 5]> {
    use Token::*;
    let declares = |spanned: &Spanned| {
        matches!(spanned.token, Fn | Struct | Alias | Override | Const | Var | Let)
    };
    let mut head = tokens.iter().take_while(|spanned| spanned.token != OpenBrace);
    let name = declared_name(&tokens[head.position(declares)?..])?;
    Some([Const, Name, Equals, Broken, Semicolon].map(|token| Spanned { token, ..name }))
}

/// `let name = BROKEN;` for a declaration, and otherwise `_ = BROKEN;`. A half-typed member access,
/// `unfinished`, goes before the `BROKEN`, so that an editor can learn its type.
fn statement_stand_in(statement: &[Spanned], unfinished: &[Spanned]) -> Vec<Spanned> {
    use Token::*;
    let first = statement[0];
    let last = unfinished.last().copied().unwrap_or(statement[statement.len() - 1]);
    let mut tokens =
        match declared_name(statement).filter(|_| matches!(first.token, Let | Const | Var)) {
            Some(name) => vec![Spanned { token: Let, ..first }, name],
            None => vec![Spanned { token: Underscore, ..first }],
        };
    tokens.push(Spanned { token: Equals, ..first });
    tokens.extend(unfinished);
    tokens.extend([Broken, Semicolon].map(|token| Spanned { token, ..last }));
    tokens
}

/// The name after the keyword that `tokens` start with, and after any template list.
fn declared_name(tokens: &[Spanned]) -> Option<Spanned> {
    let position = match tokens.get(1)?.token {
        Token::ShortTemplate => 2,
        Token::OpenTemplate => {
            tokens.iter().position(|spanned| spanned.token == Token::CloseTemplate)? + 1
        }
        _ => 1,
    };
    tokens.get(position).copied().filter(|name| name.token == Token::Name)
}

/// The end of `tokens` that is one operand and a dot, such as `lights[i].colour.`.
fn postfix_chain(tokens: &[Spanned]) -> &[Spanned] {
    use Token::*;
    let mut depth = 0;
    let before = tokens.iter().rposition(|spanned| {
        match spanned.token {
            CloseParen | CloseBracket | CloseTemplate => depth += 1,
            OpenParen | OpenBracket | OpenTemplate if depth > 0 => depth -= 1,
            Name | Dot | ShortTemplate => {}
            _ => return depth == 0,
        }
        false
    });
    let chain = &tokens[before.map_or(0, |before| before + 1)..];
    if chain.len() > 1 { chain } else { &[] }
}

fn starts_statement(spanned: &Spanned) -> bool {
    use Token::*;
    matches!(
        spanned.token,
        Let | Const
            | Var
            | If
            | For
            | While
            | Loop
            | Switch
            | Return
            | Break
            | Continue
            | Discard
            | Underscore
    )
}

/// Just past the declaration that begins at `start`. One that lacks a `}` ends where the next
/// plainly begins.
fn declaration_end(tokens: &[Spanned], start: usize) -> usize {
    use Token::*;
    let end = statement_end(tokens, start).max(start + 1);
    let declaration = &tokens[start..end];
    if end < tokens.len() || count(declaration, OpenBrace) <= count(declaration, CloseBrace) {
        return end;
    }
    let body = declaration.iter().position(|spanned| spanned.token == OpenBrace).unwrap_or(0);
    let keyword = declaration[body..].array_windows().position(|[first, second]| {
        matches!(
            (first.token, second.token),
            (Fn | Struct | Alias | Override, Name) | (CloseParen, Var)
        )
    });
    let Some(keyword) = keyword else { return end };
    start + attributes_start(&declaration[..=body + keyword])
}

/// Where the attributes begin that lead up to the last of `tokens`.
fn attributes_start(tokens: &[Spanned]) -> usize {
    use Token::*;
    let is_boundary =
        |spanned: &Spanned| matches!(spanned.token, OpenBrace | CloseBrace | Semicolon);
    let boundary = tokens.iter().rposition(is_boundary).unwrap_or(0);
    let first = tokens[boundary..].iter().position(|spanned| spanned.token == At);
    first.map_or(tokens.len() - 1, |first| boundary + first)
}

fn statement_around(tokens: &[Spanned], position: usize) -> Range<usize> {
    let is_boundary = |&index: &usize| match tokens[index].token {
        Token::OpenBrace | Token::CloseBrace => true,
        Token::Semicolon => !is_in_for_header(tokens, index),
        _ => false,
    };
    let start = (0..position).rev().find(is_boundary).map_or(0, |boundary| boundary + 1);
    start..statement_end(tokens, start)
}

/// Whether the `;` at `position` is one of the two in a `for` header.
fn is_in_for_header(tokens: &[Spanned], position: usize) -> bool {
    let before = tokens[..position].iter().rev().map(|spanned| spanned.token);
    let mut semicolons = 0;
    before
        .take_while(|&token| {
            semicolons += u32::from(token == Token::Semicolon);
            semicolons < 2 && !matches!(token, Token::OpenBrace | Token::CloseBrace)
        })
        .any(|token| token == Token::For)
}

/// Just past the statement or declaration that begins at `start`.
fn statement_end(tokens: &[Spanned], start: usize) -> usize {
    let mut depth = 0;
    for (index, &Spanned { token, .. }) in tokens.iter().enumerate().skip(start) {
        let next = tokens.get(index + 1).map(|next| next.token);
        match token {
            Token::OpenBrace => depth += 1,
            Token::CloseBrace if depth == 0 => return index,
            Token::CloseBrace if depth == 1 && next != Some(Token::Else) => return index + 1,
            Token::CloseBrace => depth -= 1,
            Token::Semicolon if depth == 0 && !is_in_for_header(tokens, index) => return index + 1,
            _ => {}
        }
    }
    tokens.len()
}
