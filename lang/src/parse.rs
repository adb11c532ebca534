//! Running the parser, and going on after a syntax error.

use std::ops::Range;

use lalrpop_util::ParseError;
use logos::Logos;

use crate::ast::Ast;
use crate::build::Builder;
use crate::grammar::ModuleParser;
use crate::syntax_error::SyntaxError;
use crate::token::Token;
use crate::tokens::{Spanned, Tokens};
use crate::{Diagnostic, Span, limits};

/// How many tokens recovery may parse again in all, which bounds its time.
const RECOVERY_BUDGET: usize = 4_000_000;

/// Parses a module.
///
/// # Errors
///
/// The syntax errors, in source order.
pub fn parse(source: &str) -> Result<Ast, Vec<Diagnostic>> {
    if source.len() > limits::SOURCE_BYTES {
        let message = format!("the source is over the limit of {} bytes", limits::SOURCE_BYTES);
        return Err(vec![Diagnostic::error(Span::NONE, message)]);
    }
    // A token takes at least a byte, so only a huge source needs counting.
    if source.len() > limits::TOKENS && Token::lexer(source).nth(limits::TOKENS).is_some() {
        let message = format!("the source is over the limit of {} tokens", limits::TOKENS);
        return Err(vec![Diagnostic::error(Span::NONE, message)]);
    }
    if let Some(offset) = memchr::memchr(0, source.as_bytes()) {
        let span = Span::new(offset as u32, offset as u32 + 1);
        return Err(vec![Diagnostic::error(span, "WGSL text cannot hold a null character")]);
    }

    let mut builder = Builder::new(source);
    if run(&mut builder, Tokens::new(source)).is_err() {
        builder = Builder::new(source);
        recover(&mut builder, source);
    }
    if builder.errors.is_empty() {
        return Ok(builder.ast);
    }
    builder.errors.sort_by_key(|error| error.span.map(|span| span.start));
    builder.errors.dedup_by_key(|error| error.span.map(|span| span.start));
    Err(builder.errors)
}

/// Where the parser stopped, unless that was the end, and what it could have taken there.
type Stop = (Option<u32>, Vec<String>);

fn run(builder: &mut Builder<'_>, tokens: Tokens<'_>) -> Result<(), Stop> {
    ModuleParser::new().parse(builder, tokens).map_err(|error| match error {
        ParseError::UnrecognizedToken { token, expected } => (Some(token.0), expected),
        ParseError::UnrecognizedEof { expected, .. } => (None, expected),
        ParseError::InvalidToken { location } => (Some(location), Vec::new()),
        ParseError::ExtraToken { token } => (Some(token.0), Vec::new()),
    })
}

/// Finds the independent syntax errors of a module that has at least one.
///
/// Each declaration is parsed alone. A missing `;` is put in, a statement with any other error is
/// cut out, and the declaration is parsed again. Cutting by balanced braces keeps the parser in
/// step with the user's blocks, which the generated parser's own recovery does not.
fn recover(builder: &mut Builder<'_>, source: &str) {
    let tokens: Vec<_> = Tokens::new(source).collect();
    let mut budget = RECOVERY_BUDGET;
    let mut start = 0;
    while start < tokens.len() && builder.errors.len() <= limits::MESSAGES {
        let end = statement_end(&tokens, start).max(start + 1);
        let mut kept = tokens[start..end].to_vec();
        let mut last_cut = None;
        while let Err((offset, expected)) = run(builder, Tokens::replay(kept.clone())) {
            let at = offset.map_or(kept.len(), |it| kept.partition_point(|token| token.0 < it));
            // An error right after a cut comes from the cut, or from the same mistake.
            if last_cut.is_some_and(|cut| at == cut || at == kept.len()) {
                break;
            }
            let position = kept.get(at).map_or(end, |it| tokens.partition_point(|t| t.0 < it.0));
            let error = SyntaxError { source, tokens: &tokens, position, expected: &expected };
            builder.report(error.diagnose());

            budget = budget.saturating_sub(kept.len());
            if budget > 0 && at > 0 && error.lacks_semicolon() {
                let (start, _, end) = kept[at - 1];
                kept.insert(at, (start, Token::Semicolon, end));
                continue;
            }
            let cut = statement_around(&kept, at);
            if budget == 0 || cut.start == 0 || cut.is_empty() {
                break;
            }
            last_cut = Some(cut.start);
            kept.drain(cut);
        }
        start = end;
    }
}

fn statement_around(tokens: &[Spanned], position: usize) -> Range<usize> {
    let is_boundary = |&index: &usize| match tokens[index].1 {
        Token::OpenBrace | Token::CloseBrace => true,
        Token::Semicolon => !is_in_for_header(tokens, index),
        _ => false,
    };
    let start = (0..position).rev().find(is_boundary).map_or(0, |boundary| boundary + 1);
    start..statement_end(tokens, start)
}

/// Whether the `;` at `position` is one of the two in a `for` header.
fn is_in_for_header(tokens: &[Spanned], position: usize) -> bool {
    let before = tokens[..position].iter().rev().map(|token| token.1);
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
    for (index, &(_, token, _)) in tokens.iter().enumerate().skip(start) {
        let next = tokens.get(index + 1).map(|next| next.1);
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
