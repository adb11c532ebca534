//! What the resolver offers to transforms: checks, imports and folding.

use smalt_resolver::sem::*;
use smalt_resolver::{Item, check, check_with_binding_classes, evaluate, import};

use crate::support::accepts;

/// Imports `text`, and makes the entry point `main` call the last function in it.
fn calling(source: &str, text: &str) -> Module {
    let mut module = accepts(source);
    let Some(&Item::Function(function)) = import(&mut module, text, &[]).unwrap().last() else {
        panic!("the text ends with a function")
    };
    let main = module.entry_point("main").unwrap();
    let main = &mut module.functions[main];
    let args = main.exprs.add_list(&[]);
    let call = main.exprs.add(ExprKind::Call { function, args }, TypeId::VOID, Span::NONE);
    main.stmts.insert(main.body, main.stmts.first(main.body), Stmt::Evaluate(call), Span::NONE);
    module
}

const VERTEX: &str = "@group(0) @binding(0) var<uniform> u: vec4f;
    @vertex fn main() -> @builtin(position) vec4f { return u; }";

fn message(module: &Module) -> String {
    check(module).unwrap_err().message
}

#[test]
fn an_edit_may_not_break_a_stage_rule() {
    assert_eq!(check(&calling(VERTEX, "fn f() { _ = sin(1.0); }")), Ok(()));
    for (text, expected) in [
        ("fn f() { discard; }", "`discard`"),
        ("fn g() { workgroupBarrier(); } fn f() { g(); }", "`workgroupBarrier`"),
        (
            "@group(1) @binding(0) var<storage, read_write> n: atomic<u32>; fn f() { atomicAdd(&n, 1); }",
            "`n`, which is a `read_write` buffer",
        ),
    ] {
        let expected = format!("a vertex shader cannot use {expected}");
        assert_eq!(message(&calling(VERTEX, text)), expected);
    }
}

#[test]
fn an_edit_may_not_give_a_stage_the_output_of_another() {
    let mut module = accepts(VERTEX);
    let main = module.entry_point("main").unwrap();
    module.functions[main].result_io = Io::builtin(BuiltinValue::FragDepth);
    assert_eq!(message(&module), "`frag_depth` is not an output of a vertex shader");
}

#[test]
fn an_added_resource_clashes_within_its_class_and_has_no_place() {
    let module = calling(VERTEX, "@group(0) @binding(0) var<storage> s: u32; fn f() { _ = s; }");
    let error = check(&module).unwrap_err();
    assert_eq!(error.message, "`main` uses `u` and `s`, which are both at `@group(0) @binding(0)`");
    assert_eq!((error.span, error.notes[1].span), (None, None));
    assert_eq!(check_with_binding_classes(&module, &|global| global.space as u32), Ok(()));
}

#[test]
fn a_removed_declaration_counts_only_while_it_is_used() {
    let mut module = accepts("fn unused() {} fn used() {} @fragment fn main() { used(); }");
    let ids: Vec<_> = module.functions.all_ids().collect();
    module.functions.remove(ids[0]);
    assert_eq!(check(&module), Ok(()));
    module.functions.remove(ids[1]);
    assert_eq!(message(&module), "`main` uses a declaration that has been removed");
}

#[test]
fn a_constant_in_use_must_be_finite() {
    let mut module = accepts("@fragment fn main() { let v = vec2f(1); }");
    let infinity = module.constants.scalar(f32::INFINITY);
    assert_eq!(check(&module), Ok(()));

    let ty = TypeId::vector(2, Scalar::F32);
    let kind = ExprKind::constant(module.constants.splat(ty, infinity));
    let main = module.entry_point("main").unwrap();
    let exprs = &mut module.functions[main].exprs;
    exprs.replace(exprs.ids().next().unwrap(), Expr { kind, ty });
    assert_eq!(message(&module), "`main` holds the constant inf, but WGSL's constants are finite");
}

#[test]
fn what_wgsl_calls_an_error_has_no_value() {
    for (divisor, expected) in [(4, Some(3)), (0, None)] {
        let mut module = accepts("fn f(n: i32) { let q = 12 / n; }");
        let mut function = module.functions.values().next().unwrap().clone();
        let [n, _, quotient] = function.exprs.ids().collect::<Vec<_>>()[..] else { panic!() };
        assert_eq!(evaluate(&mut module, &function, quotient), None);

        let kind = ExprKind::constant(module.constants.scalar(divisor));
        function.exprs.replace(n, Expr { kind, ty: TypeId::I32 });
        let value = evaluate(&mut module, &function, quotient);
        assert_eq!(value.and_then(|value| module.constants.integer(value)), expected);
    }
}

#[test]
fn blocks_know_their_braces() {
    let source = "fn f() { loop { continuing { break if true; } } }";
    let module = accepts(source);
    let Function { stmts, body, .. } = module.functions.values().next().unwrap();
    let Stmt::Loop(parts) = stmts[stmts.first(*body).unwrap()] else { panic!() };
    let text = |block| &source[stmts.block_span(block).range()];
    assert_eq!(text(*body), &source[7..]);
    assert_eq!(text(parts.body), "{ continuing { break if true; } }");
    assert_eq!((text(parts.continuing), text(parts.initializer)), ("{ break if true; }", ""));
}
