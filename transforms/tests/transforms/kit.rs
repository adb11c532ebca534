use smalt_transforms::kit::Editor;
use smalt_transforms::sem::{Builtin, ExprId, ExprKind, Module, Stmt, Uses};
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

#[test]
fn a_search_passes_over_what_lacks_its_uses_until_a_replacement_brings_them() {
    let mut module = testing::resolve("fn f(n: i32) { let a = -(n + 1); let b = abs(n) + n; }");
    let (id, _) = module.functions.iter().next().unwrap();
    Editor::edit(&mut module, id, |editor| {
        let asked_about = editor.find_using(Uses::BUILTIN, |_, _| true);
        assert_eq!(asked_about.len(), 2, "only `abs(n)` and the sum hold a call");

        let name = editor.find(|editor, id| matches!(editor[id].kind, ExprKind::Local(_)))[0];
        editor.wrap(name, |editor, name| editor.builtin(Builtin::Sign, [name]));
        let calls =
            editor.find_using(Uses::BUILTIN, |editor, id| editor.called_builtin(id).is_some());
        let called: Vec<_> = calls.iter().filter_map(|&id| editor.called_builtin(id)).collect();
        assert_eq!(called, [Builtin::Sign, Builtin::Abs]);
    });
}

#[test]
fn a_load_is_found_once_its_variable_has_moved_into_a_buffer() {
    let mut module = testing::resolve(
        "var<private> own: mat2x2f; @group(0) @binding(0) var<uniform> bound: mat2x2f;
        fn f() { let m = own; }",
    );
    let (id, _) = module.functions.iter().next().unwrap();
    let (bound, _) = module.globals.iter().last().unwrap();
    Editor::edit(&mut module, id, |editor| {
        let is_load = |editor: &Editor, id: ExprId| matches!(editor[id].kind, ExprKind::Load(_));
        assert!(editor.find_using(Uses::COMPOSITE_LOAD, is_load).is_empty());
        let load = editor.find(is_load)[0];
        let bound = editor.expr(bound);
        editor.replace(editor.function.exprs.unwrap_load(load), bound);
        assert_eq!(editor.find_using(Uses::COMPOSITE_LOAD, is_load), [load]);
    });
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
