//! Warnings about valid code.

use crate::support::{messages, rejects};

#[test]
fn each_stretch_of_unreachable_code_gets_one_warning() {
    for (body, expected) in [
        ("return; g(); g();", 1),
        ("if c { return; } else { return; } g();", 1),
        ("loop { if c { break; g(); } continue; g(); }", 2),
        ("if c { return; } g();", 0),
        ("discard; g();", 0),
        ("return;; const_assert true;", 0),
        ("@diagnostic(off, smalt.unreachable_code) { return; g(); }", 0),
    ] {
        let found = messages(&format!("fn g() {{}} fn f(c: bool) {{ {body} }}"));
        assert_eq!(found, vec!["this code is never reached"; expected], "{body}");
    }
}

#[test]
fn unused_declarations_are_reported_only_on_request() {
    let source = "const n = 2; const spare = 3; alias A = array<f32, n>; struct S { a: f32 }
        override _kept = 1; fn helper(ignored: f32) {}
        @fragment fn main() { var a: A; let x = 1; { let x = 2; a[x] = 1; } }";
    assert!(messages(source).is_empty());
    assert_eq!(
        messages(&format!("diagnostic(warning, smalt.unused); {source}")),
        ["spare", "S", "helper", "x"].map(|name| format!("`{name}` is never used")),
    );
    rejects(
        "const a = 1; @diagnostic(error, smalt.unused) @fragment fn main() { let b = 1; }",
        "`b`",
    );
}
