//! Pipeline creation.

use smalt_resolver::sem::{Count, Literal, Module, Type};

use crate::support::{pipeline, pipeline_fails};

fn shader(declarations: &str, body: &str) -> String {
    format!("{declarations} @compute @workgroup_size(1) fn main() {{ {body} }}")
}

/// The initializer of the only variable.
fn result(module: &Module) -> Literal {
    let initializer = module.globals.values().next().unwrap().initializer.unwrap();
    module.constants.literal(module.exprs.constant(initializer).unwrap()).unwrap()
}

#[test]
fn defaults_follow_the_values_that_are_given() {
    let source =
        shader("@id(7) override a = 2; override b = a * 3; var<private> r = b + 1;", "_ = r;");
    assert_eq!(result(&pipeline(&source, &[]).unwrap()), Literal::I32(7));
    assert_eq!(result(&pipeline(&source, &[("7", 10.9)]).unwrap()), Literal::I32(31));
    assert_eq!(result(&pipeline(&source, &[("b", -1.0)]).unwrap()), Literal::I32(0));
}

#[test]
fn only_used_overrides_need_values() {
    let declarations = "override used: u32; override unused: u32;";
    let source = shader(declarations, "_ = used;");
    assert!(pipeline(&source, &[("used", 1.0)]).is_ok());
    assert!(pipeline(&source, &[("used", 1.0), ("unused", 1.0)]).is_ok());
    pipeline_fails(&source, &[("unused", 1.0)], "`used` has no default");
    pipeline_fails(&source, &[("used", 1.0), ("other", 1.0)], "no override `other`");
}

#[test]
fn values_must_fit() {
    let source = shader("enable f16; @id(0) override u: u32 = 0; override h: f16 = 0;", "");
    pipeline_fails(&source, &[("u", -1.0)], "does not fit");
    pipeline_fails(&source, &[("u", 4294967296.0)], "does not fit");
    pipeline_fails(&source, &[("h", 65520.0)], "does not fit");
    pipeline_fails(&source, &[("h", f64::NAN)], "does not fit");
    pipeline_fails(&source, &[("u", 1.0), ("0", 1.0)], "two values");
}

#[test]
fn an_initializer_that_is_replaced_or_skipped_is_not_evaluated() {
    let declarations = "override zero = 0; override bad = 1 / zero;";
    pipeline_fails(&shader(declarations, "_ = bad;"), &[], "division by zero");
    assert!(pipeline(&shader(declarations, "_ = bad;"), &[("bad", 1.0)]).is_ok());
    assert!(pipeline(&shader(declarations, "_ = zero != 0 && 1 / zero > 0;"), &[]).is_ok());
}

#[test]
fn one_known_operand_is_enough_for_an_error() {
    let fails = |body, expected| pipeline_fails(&shader("override n = 32u;", body), &[], expected);
    fails("var x = 1u; x <<= n;", "cannot shift");
    fails("var x = 1u; _ = x % (n - 32);", "division by zero");
    fails("var x: array<u32, 32>; _ = x[n];", "out of bounds");
}

#[test]
fn sizes_become_fixed() {
    let declarations = "override n = 4; var<workgroup> tile: array<u32, n * 2>;";
    let module = pipeline(&shader(declarations, "tile[7] = 1;"), &[]).unwrap();
    let ty = module.globals.values().next().unwrap().ty;
    assert!(matches!(module.types.get(ty), Type::Array { count: Count::Fixed(8), .. }));
    pipeline_fails(&shader(declarations, "tile[7] = 1;"), &[("n", 3.0)], "out of bounds");
    pipeline_fails(&shader(declarations, "_ = &tile;"), &[("n", 0.0)], "must be positive");
}

#[test]
fn workgroup_sizes_are_checked() {
    let source = "enable subgroup_size_control; override x = 8; override s = 4;
        @compute @workgroup_size(x, x) @subgroup_size(s) fn main() {}";
    let module = pipeline(source, &[]).unwrap();
    let entry_point = module.entry_points().next().unwrap().1.entry_point.unwrap();
    assert_eq!(entry_point.fixed_workgroup_size(), Some([8, 8, 1]));
    pipeline_fails(source, &[("x", -1.0)], "must be positive");
    pipeline_fails(source, &[("x", 65536.0)], "too many invocations");
    pipeline_fails(source, &[("s", 3.0)], "power of two");
    pipeline_fails(source, &[("s", 16.0)], "not a multiple");
}
