//! Rules of scope, control flow and aliasing that are easy to get nearly right.

use crate::support::{accepts, rejects};

#[test]
fn declarations_come_in_any_order_and_may_hide_predeclared_names() {
    accepts(
        "var<private> x: A = A(c()); alias A = S; struct S { a: c } alias c = array<f32, n>; const n = 2;",
    );
    accepts("fn max(a: i32) -> i32 { let min = a; return min; } fn f() { _ = max(1); }");
    accepts("const x = 1; fn f() { let x = x + 1; { let x = x; } }");
    accepts("fn f() { for (var i = 0; i < 1; i++) { let i = 2.0; } }");
    rejects("fn f(a: i32) { let a = 1; }", "declared twice");
    rejects("fn f() { let f32 = 1; var x: f32; }", "not a type");
}

#[test]
fn continue_may_not_skip_what_continuing_uses() {
    let shader =
        |body| format!("fn f(c: bool) {{ loop {{ {body} continuing {{ break if done; }} }} }}");
    accepts(&shader("let done = c; if c { continue; } let unused = 1;"));
    accepts(&shader("while c { continue; } let done = c;"));
    rejects(&shader("switch 0 { case 1 { continue; } default {} } let done = c;"), "skips");
}

#[test]
fn behaviour_decides_whether_a_function_returns() {
    accepts("fn f() -> i32 { loop { return 1; continuing { break if true; } } }");
    accepts("fn f() -> i32 { switch 0 { default { return 1; break; } } }");
    rejects("fn f() -> i32 { while true { return 1; } }", "without returning");
    rejects("fn f() -> i32 { discard; }", "without returning");
    rejects("fn f() { loop { switch 0 { default { break; } } } }", "never ends");
}

#[test]
fn aliasing_needs_a_write_and_another_access() {
    let shader = |body| {
        format!(
            "var<private> g: i32; fn read() -> i32 {{ return g; }}
            fn f(p: ptr<private, i32>) {{ {body} }} fn main() {{ f(&g); }}"
        )
    };
    accepts(&shader("_ = *p + read();"));
    accepts(&shader("g = 1; let unused = p;"));
    rejects(&shader("let q = p; *q = read();"), "also uses by name");
    rejects(&shader("g = *p;"), "also uses by name");
}

#[test]
fn aliasing_is_found_among_many_variables() {
    let globals: String = (0..200).map(|i| format!("var<private> g{i}: i32;")).collect();
    let calls: String = (0..200).map(|i| format!("f(&g{i});")).collect();
    let source =
        format!("{globals} fn f(p: ptr<private, i32>) {{ *p = g150; }} fn main() {{ {calls} }}");
    rejects(&source, "`g150`");
}

#[test]
fn bindings_clash_only_within_one_entry_point() {
    let shader = |body| {
        format!("@group(0) @binding(0) var<uniform> a: f32; @group(0) @binding(0) var<uniform> b: f32;
            fn use_b() {{ _ = b; }} @fragment fn one() {{ _ = a; {body} }} @fragment fn two() {{ use_b(); }}")
    };
    accepts(&shader(""));
    rejects(&shader("use_b();"), "both at");
}
