//! One mistake gives one message, and hides no other.

use crate::support::{messages, rejects};

const MISMATCH: &str = "this declaration needs `bool`, but this is `abstract-int`";

#[test]
fn a_syntax_error_hides_no_type_error() {
    for source in [
        "fn a() { let b = 1 +; } fn c() { let d: bool = 3; }",
        "fn a() { let b = 1 +; let d: bool = 3; }",
        "const b = 1 +; const d: bool = 3;",
    ] {
        assert_eq!(messages(source), ["expected an expression, found `;`", MISMATCH]);
    }
}

#[test]
fn a_signature_with_an_unknown_type_hides_no_error_in_the_body() {
    for signature in ["(p: Missing) -> i32", "(p: i32) -> Missing"] {
        let source =
            format!("fn f{signature} {{ let d: bool = 3; return p; }} fn g() {{ f(1, 2); }}");
        assert_eq!(messages(&source), ["unknown type `Missing`", MISMATCH]);
    }
}

#[test]
fn what_a_syntax_error_takes_away_is_not_missed() {
    for source in [
        "const x = true; fn f() -> f32 { let x = 1.0 +; return x; }",
        "fn f() -> i32 { if 1 + { return 1; } else { return 2; } }",
        "fn f() { loop { if 1 + { break; } } }",
        "fn max(a: i32, +) {} fn f() { max(1); }",
        "fn f(p: i32) { if p > 0 {} } let q = p; }",
        "struct S { a: } fn f(s: S) -> f32 { return s.a; }",
        "var<storage, read_write> b: ; fn f() { b = 1; }",
        "fn f(n: i32) { switch n { case 1 {} default, {} } }",
        "float g(float x) { return x; } fn f() -> f32 { return g(1.0); }",
        "fn f() -> f32 { float x = 1.0; return x; }",
    ] {
        rejects(source, "expected");
    }
    rejects("const a = 1 / 4294967296u;", "does not fit");
    rejects("const a = 1 & 2 | 3; const_assert a == 7;", "mixing");
}

#[test]
fn a_long_name_is_cut_in_messages() {
    let name = "é".repeat(1000);
    let found = messages(&format!("struct {name} {{ a: f32 }} const x: f32 = {name}();"));
    assert_eq!(found, [format!("this declaration needs `f32`, but this is `{}...`", &name[..256])]);
}
