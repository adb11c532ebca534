//! Where a `Load` does and does not appear.

use smalt_resolver::sem::*;

use crate::support::accepts;

const DECLARATIONS: &str = "
    struct S { v: vec4f, list: array<f32, 4> }
    var<private> s: S;
    var<private> x: f32;
    var<private> y: f32;
    var<private> i: i32;
    @group(0) @binding(0) var t: texture_2d<f32>;
    @group(0) @binding(1) var smp: sampler;
    fn by_value(a: f32) {}
    fn by_pointer(a: ptr<private, f32>) {}
    fn by_handle(a: texture_2d<f32>) {}
";

/// The expressions of the last statement in `body`, as a tree.
fn shape(body: &str) -> String {
    let module =
        accepts(&format!("{DECLARATIONS} fn test(param: f32, p: ptr<private, S>) {{ {body} }}"));
    let function = module.functions.values().last().unwrap();
    let stmt = function.stmts[function.stmts.last(function.body).unwrap()];
    let trees: Vec<_> = stmt.exprs().map(|root| tree(&module, function, root)).collect();
    trees.join(" ; ")
}

fn tree(module: &Module, function: &Function, id: ExprId) -> String {
    let head = match function.exprs[id].kind {
        ExprKind::Global(id) => return module.names[module.globals[id].name].to_owned(),
        ExprKind::Local(id) => return module.names[function.locals[id].name].to_owned(),
        ExprKind::Const { .. } => return "const".to_owned(),
        kind => {
            format!("{kind:?}").chars().take_while(char::is_ascii_alphabetic).collect::<String>()
        }
    };
    let mut operands = Vec::new();
    function.exprs.for_each_operand(id, |operand| operands.push(tree(module, function, operand)));
    format!("{head}({})", operands.join(", "))
}

#[test]
fn only_the_right_side_of_an_assignment_is_loaded() {
    assert_eq!(shape("x = y;"), "x ; Load(y)");
    assert_eq!(shape("s.list[i] = y;"), "Index(Member(s), Load(i)) ; Load(y)");
    assert_eq!(shape("_ = x;"), "Load(x)");
}

#[test]
fn a_compound_assignment_loads_its_target_once() {
    assert_eq!(shape("x += y;"), "Load(x) ; Load(y)");
    assert_eq!(shape("i++;"), "Load(i) ; const");
}

#[test]
fn values_are_not_loaded() {
    assert_eq!(shape("let a = x; x = a + param;"), "x ; Binary(a, param)");
}

#[test]
fn taking_an_address_loads_nothing() {
    assert_eq!(shape("let q = &x;"), "AddressOf(x)");
    assert_eq!(shape("let q = &*p;"), "AddressOf(Deref(p))");
    assert_eq!(shape("let q = &s.list[i];"), "AddressOf(Index(Member(s), Load(i)))");
}

#[test]
fn a_dereference_is_loaded_only_as_a_value() {
    assert_eq!(shape("*p = *p;"), "Deref(p) ; Load(Deref(p))");
    assert_eq!(shape("x = p.v.x;"), "x ; Load(Member(Member(Deref(p))))");
}

#[test]
fn a_chain_is_loaded_once_at_its_end() {
    assert_eq!(shape("_ = s.list[1];"), "Load(Index(Member(s), const))");
    assert_eq!(shape("let copy = s; _ = copy.list[1];"), "Index(Member(copy), const)");
}

#[test]
fn a_swizzle_of_several_components_loads_its_vector() {
    assert_eq!(shape("_ = s.v.y;"), "Load(Member(Member(s)))");
    assert_eq!(shape("_ = s.v.yx;"), "Swizzle(Load(Member(s)))");
    assert_eq!(shape("s.v.yx = vec2f();"), "Swizzle(Member(s)) ; const");
    assert_eq!(shape("s.v.zyx.xy.y = 1;"), "Member(Member(s)) ; const");
}

#[test]
fn arguments_are_loaded_unless_they_are_pointers() {
    assert_eq!(shape("by_value(x);"), "Call(Load(x))");
    assert_eq!(shape("by_pointer(&x);"), "Call(AddressOf(x))");
    assert_eq!(shape("_ = vec2(x, abs(y));"), "Construct(Load(x), Builtin(Load(y)))");
}

#[test]
fn textures_and_samplers_are_loaded() {
    assert_eq!(shape("by_handle(t);"), "Call(Load(t))");
    assert_eq!(shape("_ = textureSample(t, smp, vec2f());"), "Builtin(Load(t), Load(smp), const)");
    assert_eq!(shape("let other = t; by_handle(other);"), "Call(other)");
}

#[test]
fn parentheses_change_nothing() {
    assert_eq!(shape("(x) = ((y));"), "x ; Load(y)");
    assert_eq!(shape("_ = ((s).v).x;"), shape("_ = s.v.x;"));
}

#[test]
fn unwrapping_finds_the_variable_and_its_type() {
    let module = accepts("var<private> x: f32; fn test(param: f32) { _ = x; _ = param; }");
    let Function { stmts, exprs, body, .. } = module.functions.values().last().unwrap();
    let roots: Vec<_> = stmts.iter(*body).flat_map(|id| stmts[id].exprs()).collect();
    let variable = exprs[exprs.unwrap_load(roots[0])];
    assert!(matches!(variable.kind, ExprKind::Global(_)) && variable.ty.is_reference());
    assert_eq!(variable.ty.unwrap_ref(), exprs.ty(roots[0]));
    assert_eq!(exprs.unwrap_load(roots[1]), roots[1]);
}
