use smalt_transforms::kit::Editor;
use smalt_transforms::sem::{Builtin, ExprKind, Module, Stmt};
use smalt_transforms::{Pipeline, Result, Step, Transform, verify};
use smalt_writers::testing::{self, assert_unchanged};

use crate::check;

struct HoistAbs;

impl Transform for HoistAbs {
    type Output = ();

    fn name(&self) -> &'static str {
        "hoist_abs"
    }

    fn apply(&self, module: &mut Module) -> Result {
        Editor::edit_each(
            module,
            |_, _| true,
            |editor| {
                editor.hoist_calls(&[Builtin::Abs]);
                Ok(())
            },
        )
    }
}

fn with_effects(body: &str) -> String {
    format!(
        "var<private> x: i32; var<private> a: array<i32, 4>;
        fn bump() -> i32 {{ x++; return x; }}
        fn f(n: i32) {{ {body} }}"
    )
}

#[test]
fn hoisting_keeps_the_order_of_effects() {
    let body = "
        a[x] = x + n + abs(bump()) + x;
        a[1] = x + abs(x);
        a[bump()] += abs(x);
        x += abs(bump());";
    check!(HoistAbs, &with_effects(body));
}

#[test]
fn hoisting_keeps_conditions_conditional() {
    let body = "
        if x > 0 && (abs(bump()) > 1 || abs(n) > 2) {} else if abs(x) > 3 {}
        for (var i = abs(n); i < abs(x); i += abs(n)) { continue; }
        loop { continuing { x++; break if abs(x) > 4; } }";
    check!(HoistAbs, &with_effects(body));
}

#[test]
fn a_whole_statement_needs_no_hoisting() {
    assert_unchanged(&with_effects("let m = abs(bump()); _ = abs(m);"), &HoistAbs);
}

#[test]
fn an_observer_hears_of_each_step() {
    let mut names = Vec::new();
    let mut observer = |step: Step| names.push(step.name);
    let mut pipeline = Pipeline::new(testing::resolve("fn f() {}"), Some(&mut observer));
    pipeline.run_all(&[&HoistAbs, &smalt_transforms::MaskShifts]).unwrap();
    assert_eq!(names, ["hoist_abs", "mask_shifts"]);
}

/// What the verifier says once `spoil` has edited a function.
fn fault(spoil: impl FnOnce(&mut Editor)) -> String {
    let mut module = testing::resolve("var<private> x: i32; fn f() { { let a = x; } }");
    let (id, _) = module.functions.iter().next().unwrap();
    Editor::edit(&mut module, id, spoil);
    verify(&module).unwrap_err().message
}

#[test]
fn the_verifier_finds_broken_invariants() {
    let two_parents = fault(|editor| {
        let one = editor.expr(1);
        editor.declare_let("a", one);
        editor.declare_let("b", one);
    });
    assert_eq!(two_parents, "`f` is malformed: an expression has two parents");

    let out_of_scope = fault(|editor| {
        let (inner, _) = editor.function.locals.iter().next().unwrap();
        editor.declare_let("b", inner);
    });
    assert!(out_of_scope.contains("out of scope"));

    let missing_load = fault(|editor| {
        let load = editor.find(|editor, id| matches!(editor[id].kind, ExprKind::Load(_)))[0];
        editor.replace(load, editor.function.exprs.unwrap_load(load));
    });
    assert!(missing_load.contains("wrong type"));

    assert!(fault(|editor| editor.module.globals.retain(|_, _| false)).contains("gone"));
    assert!(fault(|editor| _ = editor.emit(Stmt::Break)).contains("nothing to leave"));
}
