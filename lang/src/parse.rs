//! Running the parser, and going on after a syntax error.

use std::ops::Range;

use lalrpop_util::ParseError;
use logos::Logos;

use crate::ast::Ast;
use crate::build::Builder;
use crate::grammar::ModuleParser;
use crate::syntax_error::SyntaxError;
use crate::token::Token;
use crate::tokens::{Spanned, Tokens, tokenize};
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
    let mut counted = Token::lexer(source).filter(|&token| token != Ok(Token::Trivia));
    if source.len() > limits::TOKENS && counted.nth(limits::TOKENS).is_some() {
        let message = format!("the source is over the limit of {} tokens", limits::TOKENS);
        return Err(vec![Diagnostic::error(Span::NONE, message)]);
    }
    if let Some(offset) = memchr::memchr(0, source.as_bytes()) {
        let span = Span::new(offset as u32, offset as u32 + 1);
        return Err(vec![Diagnostic::error(span, "WGSL text cannot hold a null character")]);
    }

    let Tokens { list, names, mut bad_names } = tokenize(source);
    let mut errors = Vec::new();
    match run(source, &list, &mut errors) {
        Ok(ast) if errors.is_empty() && bad_names.is_empty() => return Ok(Ast { names, ..ast }),
        Ok(_) => {}
        Err(_) => errors = recover(source, &list, &mut bad_names),
    }
    errors.append(&mut bad_names);
    errors.sort_by_key(|error| error.span.map(|span| span.start));
    errors.dedup_by_key(|error| error.span.map(|span| span.start));
    Err(errors)
}

/// The position of the token that the parser stopped at, and what it could have taken there.
type Stop = (usize, Vec<String>);

/// Adds to `errors` those that do not stop the parser.
fn run(source: &str, tokens: &[Spanned], errors: &mut Vec<Diagnostic>) -> Result<Ast, Stop> {
    let mut builder = Builder::new(source, tokens);
    let triples = tokens.iter().enumerate().map(|(at, it)| (at, it.token, at + 1));
    let outcome = ModuleParser::new().parse(&mut builder, triples);
    errors.append(&mut builder.errors);
    outcome.map(|()| builder.ast).map_err(|error| match error {
        ParseError::UnrecognizedToken { token, expected } => (token.0, expected),
        ParseError::UnrecognizedEof { expected, .. } => (tokens.len(), expected),
        ParseError::InvalidToken { location } => (location, Vec::new()),
        ParseError::ExtraToken { token } => (token.0, Vec::new()),
    })
}

/// Finds the independent syntax errors of a module that has at least one.
///
/// Each declaration is parsed alone. A missing `;` is put in, a statement with any other error is
/// cut out, and the declaration is parsed again. Cutting by balanced braces keeps the parser in
/// step with the user's blocks, which the generated parser's own recovery does not.
fn recover(source: &str, tokens: &[Spanned], bad_names: &mut Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    let mut budget = RECOVERY_BUDGET;
    let mut start = 0;
    while start < tokens.len() && errors.len() <= limits::MESSAGES {
        let end = statement_end(tokens, start).max(start + 1);
        let mut kept = tokens[start..end].to_vec();
        let mut last_cut = None;
        while let Err((at, expected)) = run(source, &kept, &mut errors) {
            // An error right after a cut comes from the cut, or from the same mistake.
            if last_cut.is_some_and(|cut| at == cut || at == kept.len()) {
                break;
            }
            let position =
                kept.get(at).map_or(end, |it| tokens.partition_point(|t| t.start < it.start));
            let error = SyntaxError { source, tokens, position, expected: &expected };
            errors.push(error.diagnose());

            budget =
                if errors.len() > limits::MESSAGES { 0 } else { budget.saturating_sub(kept.len()) };
            if budget > 0 && at > 0 && error.lacks_semicolon() {
                kept.insert(at, Spanned { token: Token::Semicolon, ..kept[at - 1] });
                continue;
            }
            let cut = statement_around(&kept, at);
            let gives_up = budget == 0 || cut.start == 0 || cut.is_empty();
            // What follows an error may not be WGSL at all, so its words are not held against it.
            let unread = kept.get(at..if gives_up { kept.len() } else { cut.end });
            forgive(bad_names, unread.unwrap_or_default());
            if gives_up {
                break;
            }
            last_cut = Some(cut.start);
            kept.drain(cut);
        }
        start = end;
    }
    errors
}

/// Drops the errors that start within `tokens`.
fn forgive(errors: &mut Vec<Diagnostic>, tokens: &[Spanned]) {
    if let (Some(first), Some(last)) = (tokens.first(), tokens.last()) {
        let within = first.start..last.end;
        errors.retain(|error| !error.span.is_some_and(|span| within.contains(&span.start)));
    }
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
    let before = tokens[..position].iter().rev().map(|it| it.token);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ast::StmtKind;

    fn messages(source: &str) -> Vec<String> {
        parse(source).unwrap_err().into_iter().map(|error| error.message).collect()
    }

    #[test]
    fn two_lists_in_one_rule_stay_apart() {
        let ast = parse("fn f() { @a @b switch x @c { default {} } }").unwrap();
        let Some(&StmtKind::Switch { attributes, body_attributes, .. }) =
            ast.stmts.values().next().map(|stmt| &stmt.kind)
        else {
            panic!("the only statement is a switch")
        };
        assert_eq!((ast[attributes].len(), ast[body_attributes].len()), (2, 1));
    }

    #[test]
    fn a_name_in_a_template_list_has_its_own_span() {
        for source in ["alias a = b<c>;", "alias a = b< c >;", "var a: b<c>= 1;"] {
            let ast = parse(source).unwrap();
            let texts: Vec<_> = ast.exprs.values().map(|it| &source[it.span.range()]).collect();
            assert!(texts.contains(&"c"), "{texts:?}");
            assert!(texts.iter().any(|text| text.replace(' ', "") == "b<c>"), "{texts:?}");
        }
    }

    #[test]
    fn an_invisible_character_is_named_where_the_parser_stops_at_it() {
        let found = messages("fn f() { g(1\u{a0}); }");
        assert_eq!(found, ["unexpected character `\u{a0}` (U+00A0)"]);
    }

    #[test]
    fn a_reserved_word_counts_unless_it_is_in_what_an_error_cuts_out() {
        assert_eq!(
            messages("fn f() { let a = ) static; let type = 1; }"),
            ["expected an expression, found `)`", "`type` is a reserved word"],
        );
    }
}
