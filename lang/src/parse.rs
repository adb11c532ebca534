//! Running the parser.

use lalrpop_util::ParseError;
use logos::Logos;

use crate::ast::Ast;
use crate::builder::Builder;
use crate::grammar::ModuleParser;
use crate::recovery::repair;
use crate::scanner::{Spanned, Tokens, tokenize};
use crate::token::Token;
use crate::wesl::{Additions, extract};
use crate::{Diagnostic, Span, Symbol, limits, sort};

/// What is wrong with the syntax of a text.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Damage {
    /// The syntax errors, in source order.
    pub errors: Vec<Diagnostic>,
    /// The names in what the tree leaves out. That text may have declared any of them.
    pub unread: Vec<Symbol>,
}

/// Parses a module.
///
/// # Errors
///
/// The syntax errors, in source order.
pub fn parse(source: &str) -> Result<Ast, Vec<Diagnostic>> {
    let (ast, damage) = parse_leniently(source);
    if damage.errors.is_empty() { Ok(ast) } else { Err(damage.errors) }
}

/// Parses as much of a module as it can. A statement or declaration with an error keeps the name
/// that it declares, with a [`Broken`](crate::ast::ExprKind::Broken) value.
pub fn parse_leniently(source: &str) -> (Ast, Damage) {
    let mut ast = Ast::default();
    let damage = parse_into(&mut ast, source, 0, &mut 0, None);
    ast.names.share();
    (ast, damage)
}

/// Adds to `ast` what `source` holds from the offset `start` on. `tokens_read` counts the tokens
/// of the whole tree, which share one limit. With `additions` to fill in, the text is WESL.
pub(crate) fn parse_into(
    ast: &mut Ast,
    source: &str,
    start: usize,
    tokens_read: &mut usize,
    additions: Option<&mut Additions>,
) -> Damage {
    if let Err(error) = check_text(source, start, limits::TOKENS.saturating_sub(*tokens_read)) {
        return Damage { errors: vec![error], unread: Vec::new() };
    }
    let mut tokens = tokenize(source, start, std::mem::take(&mut ast.names));
    let is_first = *tokens_read == 0;
    *tokens_read += tokens.list.len();
    let mut damage = Damage::default();
    if let Some(additions) = additions {
        *additions = extract(source, &mut tokens, &mut damage);
    }
    let Tokens { list, names, mut bad_names } = tokens;
    let mut build = |tokens: &[Spanned], errors: &mut Vec<Diagnostic>| {
        if is_first {
            *ast = Ast::with_room_for(tokens.len());
        }
        run(source, tokens, ast, errors)
    };

    let earlier_errors = damage.errors.len();
    if build(&list, &mut damage.errors).is_err() {
        damage.errors.truncate(earlier_errors);
        let repaired = repair(source, &list, &mut damage, &mut bad_names);
        _ = build(&repaired, &mut damage.errors);
    }
    ast.names = names;
    damage.errors.append(&mut bad_names);
    sort::by_key(&mut damage.errors, |error| error.span.map(|span| span.start));
    damage.errors.dedup_by_key(|error| error.span.map(|span| span.start));
    sort::ascending(&mut damage.unread);
    damage.unread.dedup();
    damage
}

pub(crate) fn too_long() -> Diagnostic {
    let message = format!("the source is over the limit of {} bytes", limits::SOURCE_BYTES);
    Diagnostic::error(Span::NONE, message)
}

fn check_text(source: &str, start: usize, most_tokens: usize) -> Result<(), Diagnostic> {
    if source.len() > limits::SOURCE_BYTES {
        return Err(too_long());
    }
    // A token takes at least a byte, so only a huge source needs counting.
    let text = &source[start..];
    let mut counted = Token::lexer(text).filter(|&token| token != Ok(Token::Trivia));
    if text.len() > most_tokens && counted.nth(most_tokens).is_some() {
        let message = format!("the source is over the limit of {} tokens", limits::TOKENS);
        return Err(Diagnostic::error(Span::NONE, message));
    }
    if let Some(offset) = memchr::memchr(0, text.as_bytes()) {
        let offset = (start + offset) as u32;
        let span = Span::new(offset, offset + 1);
        return Err(Diagnostic::error(span, "WGSL text cannot hold a null character"));
    }
    Ok(())
}

/// The position of the token that the parser stopped at, and what it could have taken there.
pub(crate) type Stop = (usize, Vec<String>);

/// Adds the declarations in `tokens` to `ast`: all of them, or none if the parser stops. The errors
/// that do not stop it go to `errors`.
pub(crate) fn run(
    source: &str,
    tokens: &[Spanned],
    ast: &mut Ast,
    errors: &mut Vec<Diagnostic>,
) -> Result<(), Stop> {
    let (directives, declarations) = (ast.directives.len(), ast.declarations.len());
    let mut builder = Builder::new(source, tokens, std::mem::take(ast));
    let triples = tokens.iter().enumerate().map(|(at, spanned)| (at, spanned.token, at + 1));
    let outcome = ModuleParser::new().parse(&mut builder, triples);
    errors.append(&mut builder.errors);
    *ast = builder.ast;
    outcome.map_err(|error| {
        ast.directives.truncate(directives);
        ast.declarations.truncate(declarations);
        match error {
            ParseError::UnrecognizedToken { token, expected } => (token.0, expected),
            ParseError::UnrecognizedEof { expected, .. } => (tokens.len(), expected),
            ParseError::InvalidToken { location } => (location, Vec::new()),
            ParseError::ExtraToken { token } => (token.0, Vec::new()),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ast::{ExprId, ExprKind, StmtKind};

    fn messages(source: &str) -> Vec<String> {
        parse(source).unwrap_err().into_iter().map(|error| error.message).collect()
    }

    /// An expression with each operation in brackets, which are square if it is mixed.
    fn shape(expression: &str) -> String {
        fn show(source: &str, ast: &Ast, id: ExprId) -> String {
            let ExprKind::Binary { op, is_mixed, left, right, .. } = ast[id].kind else {
                return source[ast[id].span.range()].to_owned();
            };
            let [left, right] = [left, right].map(|operand| show(source, ast, operand));
            let (open, close) = if is_mixed { ('[', ']') } else { ('(', ')') };
            format!("{open}{left} {} {right}{close}", op.symbol())
        }
        let source = format!("const x = {expression};");
        let ast = parse(&source).unwrap();
        show(&source, &ast, ast.variables().next().unwrap().initializer.unwrap())
    }

    #[test]
    fn mixed_operators_bind_as_in_c_and_are_marked() {
        assert_eq!(shape("a + b * c == d && e"), "(((a + (b * c)) == d) && e)");
        assert_eq!(shape("(a << 16) | b | c"), "(((a << 16) | b) | c)");
        assert_eq!(shape("a << 16 | b"), "[(a << 16) | b]");
        assert_eq!(shape("a | b % 4"), "[a | (b % 4)]");
        assert_eq!(shape("a && b || c"), "[(a && b) || c]");
        assert_eq!(shape("a || b && c"), "[a || (b && c)]");
        assert_eq!(shape("a | b ^ c & d == e"), "[a | [b ^ [c & (d == e)]]]");
        assert_eq!(shape("a == b <= c"), "[a == (b <= c)]");
        assert_eq!(shape("a << b << c + d"), "[(a << b) << (c + d)]");
    }

    #[test]
    fn wide_numbers_and_strings_are_single_tokens() {
        for text in ["1li", "0xflu", "1lf", ".5e1lf", "0x1p3lf", r#""é // \" /* \\""#] {
            assert_eq!(shape(text), text);
        }
        let found = messages("fn f() { g(\"a\\\");\n}");
        assert_eq!(found, ["this `\"` is not closed on its line"]);
    }

    #[test]
    fn two_reserved_words_may_be_attributes_and_never_names() {
        assert!(parse("@coherent @volatile var a: b; @coherent var c: d;").is_ok());
        assert_eq!(messages("@coherent var coherent: b;"), ["`coherent` is a reserved word"]);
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
            let texts: Vec<_> = ast.exprs.values().map(|expr| &source[expr.span.range()]).collect();
            assert!(texts.contains(&"c"), "{texts:?}");
            assert!(texts.iter().any(|text| text.replace(' ', "") == "b<c>"), "{texts:?}");
        }
    }

    #[test]
    fn names_and_members_have_spans_of_their_own() {
        let source = "const a = (vec2<f32>(1) . /* first */ x);";
        let ast = parse(source).unwrap();
        let names = ast.exprs.values().filter_map(|&expr| ast.name_in(expr));
        let texts: Vec<_> = names.map(|name| &source[name.span.range()]).collect();
        assert_eq!(texts, ["f32", "vec2", "x"]);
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
