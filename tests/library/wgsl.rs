//! The WGSL writer.

use smalt::Request;
use smalt::sem::{Expr, ExprKind, LocalKind, TypeId};

use crate::options;

/// What the writer prints, which must print as itself.
#[track_caller]
fn print(source: &str) -> String {
    let once = smalt::to_wgsl(source, Request::new()).unwrap().code;
    assert_eq!(smalt::to_wgsl(&once, Request::new()).unwrap().code, once);
    once
}

/// Asserts that the text is already as the writer would print it.
#[track_caller]
fn assert_kept(source: &str) {
    assert_eq!(print(source), source);
}

#[track_caller]
fn print_expression(expression: &str) -> String {
    let params = "a: i32, b: i32, n: u32, c: bool, v: vec2f, p: ptr<function, vec2f>";
    let text = print(&format!("fn f({params}) {{ let x = {expression}; }}"));
    text.split_once("x = ").unwrap().1.split_once(';').unwrap().0.to_owned()
}

#[test]
fn declarations_keep_their_attributes() {
    assert_kept(
        "enable f16;
enable dual_source_blending;

struct Data {
    @align(32) scale: f16,
    @size(64) basis: mat2x3f,
    counts: array<atomic<u32>>,
}

struct Colors {
    @location(0) @blend_src(0) first: vec4f,
    @location(0) @blend_src(1) second: vec4f,
}

const LIMIT = 4u;

@id(3) override width: u32;
override area: u32 = width * LIMIT;

alias Sized1 = array<f32, (area >> 1u)>;

@group(0) @binding(1) var<storage, read_write> data: Data;
@group(1) @binding(0) var image: texture_storage_2d<r32float, read_write>;
var<workgroup> halves: Sized1;
var<private> seed = 1.5h;

@must_use
fn first(p: ptr<workgroup, Sized1>) -> f32 {
    return (*p)[0];
}

@compute @workgroup_size(width, 2)
fn work() {
    _ = first(&halves);
}

@diagnostic(off, derivative_uniformity)
@fragment
fn paint(@location(2) @interpolate(linear, centroid) x: f32) -> Colors {
    if x > 0.0 {
        return Colors(vec4f(dpdx(x)), vec4f());
    }
    return Colors();
}
",
    );
}

#[test]
fn statements_keep_their_shape() {
    assert_kept(
        "fn f(n: i32) {
    var total: i32;
    for (var i = 0; i < n; i++) {
        if i == 1 {
            continue;
        } else if i == 2 {
            break;
        } else {
            total += i;
        }
    }
    while total > 0 {
        total--;
    }
    loop {
        let step = 2;
        continuing {
            total += step;
            break if total > n;
        }
    }
    switch n {
        case 1, 2 {}
        case 3, default {
            return;
        }
    }
}
",
    );
}

#[test]
fn only_the_parentheses_that_matter_stay() {
    for (source, expected) in [
        ("((a) + (b * a))", "a + b * a"),
        ("(a - b) - (a - b)", "a - b - (a - b)"),
        ("(a & b) & (a | b)", "a & b & (a | b)"),
        ("((a < b) && c) || c", "(a < b && c) || c"),
        ("(a + b) << (n)", "(a + b) << n"),
        ("-(-a) - (-1)", "-(-a) - -1"),
        ("(-v).x + p.y", "(-v).x + (*p).y"),
        // Without their parentheses, these would hold template lists.
        ("a < (b >> n)", "a < (b >> n)"),
        ("vec2((a < b), (b > a))", "vec2<bool>(a < b, (b > a))"),
    ] {
        assert_eq!(print_expression(source), expected);
    }
}

#[test]
fn numbers_read_back_exactly() {
    for (source, expected) in [
        ("i32(-2147483648)", "-2147483648"),
        ("0.1f", "0.1"),
        ("0x1.fffffep127f", "3.4028234663852886e+38"),
        ("0x1p-149f", "1e-45"),
        ("vec3u(7)", "vec3u(7u)"),
        ("frexp(1.5f)", "frexp(1.5)"),
        ("array(modf(vec2(1.5, -2.25)))", "array(modf(vec2(1.5, -2.25)))"),
    ] {
        assert_eq!(print_expression(source), expected);
    }
}

#[test]
fn a_name_that_would_hide_another_changes() {
    let source = "var<private> x: f32;
        fn f(vec2f: f32, length: f32) -> vec2<f32> { let x = x + length; return vec2(x, vec2f); }";
    let expected = "var<private> x: f32;

fn f(vec2f_1: f32, length: f32) -> vec2f {
    let x_1 = x + length;
    return vec2f(x_1, vec2f_1);
}
";
    assert_eq!(print(source), expected);
}

#[test]
fn an_entry_point_that_would_hide_a_type_in_use_is_an_error() {
    let source = "@vertex fn main() -> @builtin(position) vec4f { return vec4f(); }";
    let options = options(r#"{"entry_point_name": "vec4f"}"#);
    let error = smalt::to_wgsl(source, Request::new().options(&options)).unwrap_err();
    assert!(error.to_string().contains("`vec4f`"));
    assert_kept("@fragment\nfn vec4f() {}\n");
}

#[test]
fn constants_that_double_are_written_once() {
    let mut source = "const c0 = array(1, 2);".to_owned();
    (1..18).for_each(|n| source += &format!("const c{n} = array(c{0}, c{0});", n - 1));
    assert!(print(&(source + "fn f(i: i32) { _ = c17[i]; }")).len() < 10_000);
}

#[test]
fn a_number_beyond_i32_keeps_its_suffix() {
    assert_kept(
        "struct Big {
    @size(2147483648u) a: u32,
}

struct Aligned {
    @align(2147483648u) a: u32,
}

@group(4294967295u) @binding(2147483648u) var<storage> big: Big;
@group(2147483647) @binding(0) var<storage> aligned: Aligned;
@group(0) @binding(0) var<storage> bytes: buffer<4294967292u>;

@compute @workgroup_size(4294967295u)
fn work() {}

@fragment
fn paint(@location(4294967295u) x: f32) {}
",
    );
}

#[test]
fn deeply_nested_arrays_get_aliases() {
    assert_kept(
        "alias Nested1 = array<array<array<array<f32, 1>, 2>, 3>, 4>;

var<private> a: Nested1;
var<private> b: array<Nested1, 5>;
",
    );
}

/// What the writer prints once every parameter's uses have become zero.
#[track_caller]
fn print_with_zeros(source: &str) -> String {
    let mut module = smalt::Module::new(source).unwrap().sem().clone();
    for (_, function) in module.functions.iter_mut() {
        for id in function.exprs.ids() {
            if let Expr { kind: ExprKind::Local(local), ty } = function.exprs[id]
                && function.locals[local].kind == LocalKind::Param
            {
                let kind = ExprKind::constant(module.constants.zero(ty));
                function.exprs.replace(id, Expr { kind, ty });
            }
        }
    }
    let text = smalt::print_wgsl(&module).unwrap();
    assert_kept(&text);
    text
}

#[test]
fn operands_that_became_constants_stay_valid() {
    let source = "fn f(x: f32, n: u32) {
        _ = n;
        var sum = (x + 16777216 + 1) - 16777216;
        sum = 1 / x + log(x);
        var count = 7u;
        count %= n;
        count = count << (n + 32);
    }";
    let expected = "fn f(x: f32, n: u32) {
    let operand = 0.0;
    let operand_1 = 0.0;
    let operand_2 = 32u;
    let operand_3 = 0u;
    var sum = 0.0;
    sum = 1.0 / operand + log(operand_1);
    var count = 7u;
    count %= operand_3;
    count = count << operand_2;
}
";
    assert_eq!(print_with_zeros(source), expected);
}

#[test]
fn text_after_overrides_and_options_prints_as_itself() {
    let source = "override o: u32;
        @vertex fn main() -> @builtin(position) vec4f { _ = o; return vec4f(1); }";
    let options = options(r#"{"flip_y": true}"#);
    let request = Request::new().overrides([("o", 1.0)]).options(&options);
    assert_kept(&smalt::to_wgsl(source, request).unwrap().code);
}

#[test]
fn an_infinity_is_refused() {
    let mut module = smalt::Module::new("var<private> x = 1.0;").unwrap().sem().clone();
    let kind = ExprKind::constant(module.constants.scalar(f32::INFINITY));
    module.exprs.replace(module.exprs.ids().next().unwrap(), Expr { kind, ty: TypeId::F32 });
    assert!(smalt::print_wgsl(&module).unwrap_err().message.contains("inf"));
}
