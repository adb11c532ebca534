//! Shaders at the limits work on a small stack, and those past them get a message.

use smalt_lang::limits;

/// Far past every limit on depth.
const HUGE: usize = 100_000;
const EXPRESSION: usize = limits::EXPRESSION_DEPTH as usize - 2;
const STATEMENT: usize = limits::STATEMENT_DEPTH as usize - 1;
const TYPE: usize = limits::TYPE_DEPTH as usize;

const MIB: usize = 1 << 20;

fn translate(source: String) -> Result<usize, String> {
    translate_on_stack(source, MIB)
}

fn translate_on_stack(source: String, stack: usize) -> Result<usize, String> {
    let work = move || match crate::translate(&source) {
        Ok((spirv, hlsl, wgsl)) => Ok((4 * spirv.len()).max(hlsl.len()).max(wgsl.len())),
        Err(error) => {
            assert!(error.diagnostics().len() <= limits::MESSAGES + 1);
            let messages = error.diagnostics().iter().map(|diagnostic| diagnostic.message.as_str());
            Err(messages.collect::<Vec<_>>().join("\n"))
        }
    };
    std::thread::Builder::new().stack_size(stack).spawn(work).unwrap().join().unwrap()
}

/// Gives the size of the largest output.
#[track_caller]
fn works(source: String) -> usize {
    translate(source).unwrap()
}

#[track_caller]
fn is_refused(source: String, expected: &str) {
    let messages = translate(source).expect_err("it is past a limit");
    assert!(messages.contains(expected), "{messages:.500}");
}

fn shader(declarations: &str, body: &str) -> String {
    format!(
        "@group(0) @binding(0) var<storage, read_write> out: u32; {declarations}
        @compute @workgroup_size(1) fn main() {{ {body} workgroupBarrier(); }}"
    )
}

fn nest(count: usize, open: &str, middle: &str, close: &str) -> String {
    format!("{}{middle}{}", open.repeat(count), close.repeat(count))
}

fn lines(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (1..=count).map(|index| line(index, index - 1) + "\n").collect()
}

macro_rules! nestings {
    ($($name:ident: $limit:expr, $message:literal, $make:expr;)*) => {$(
        #[test]
        fn $name() {
            let make: fn(usize) -> String = $make;
            works(make($limit));
            is_refused(make(HUGE), $message);
        }
    )*};
}

fn expression(count: usize, open: &str, middle: &str, close: &str) -> String {
    let declarations =
        "override o = 1u; fn f(x: u32) -> u32 { return x; } var<private> a: array<u32, 2>;";
    shader(declarations, &format!("out = u32({});", nest(count, open, middle, close)))
}

fn statement(count: usize, open: &str, close: &str) -> String {
    shader("", &nest(count, open, "out++;", close))
}

nestings! {
    unary_operators: EXPRESSION, "levels in one expression", |n| expression(n, "~", "out", "");
    a_sum: EXPRESSION, "levels in one expression", |n| expression(n, "", "out", " + out");
    a_sum_of_overrides: EXPRESSION, "levels in one expression", |n| expression(n, "", "o", " + o");
    quotients: EXPRESSION, "levels in one expression", |n| expression(n, "out / (", "out", ")");
    short_circuits: EXPRESSION - 2, "levels in one expression", |n| expression(n, "f(out) > 0 && (", "out > 1", ")");
    calls: EXPRESSION, "levels in one expression", |n| expression(n, "f(", "out", ")");
    builtin_calls: EXPRESSION, "levels in one expression", |n| expression(n, "firstLeadingBit(", "out", ")");
    indices: EXPRESSION, "levels in one expression", |n| expression(n, "a[", "out", "]");
    pointers: EXPRESSION, "levels in one expression", |n| expression(n / 2, "*&", "out", "");
    a_swizzle_chain: EXPRESSION - 2, "levels in one expression", |n| expression(1, "vec2(out)", &".yx".repeat(n), ".x");
    an_assigned_swizzle_chain: EXPRESSION, "levels in one expression", |n| shader("", &format!("var v: vec2u; v{} = v;", ".yx".repeat(n)));
    blocks: STATEMENT, "nested statements", |n| statement(n, "{", "}");
    ifs: STATEMENT, "nested statements", |n| statement(n, "if out > 0 {", "}");
    else_ifs: STATEMENT, "nested statements", |n| shader("", &("if out == 1 { out = 2; } else ".repeat(n) + "{}"));
    loops: STATEMENT, "nested statements", |n| statement(n, "while out > 0 {", "}");
    switches: STATEMENT, "nested statements", |n| statement(n, "switch out { default {", "}}");
    nested_arrays: TYPE, "limit of", |n| shader(&format!("var<workgroup> a: {};", nest(n, "array<", "u32", ", 1>")), "let b = a; a = b;");
    nested_structs: TYPE - 1, "nested types", |n| {
        let structs = lines(n, |this, last| format!("struct S{this} {{ m: S{last} }}"));
        let buffer = format!("@group(0) @binding(1) var<storage, read_write> s: S{n};");
        shader(&format!("struct S0 {{ m: u32 }} {structs} {buffer}"), "let t = s; s = t;")
    };
}

#[test]
fn the_deepest_expression_fits_in_the_deepest_statement() {
    let inner = format!("out = {};", nest(EXPRESSION, "min(out, ", "out", ")"));
    // Only both limits at once need more of an unoptimised build, whose frames are larger.
    let stack = if cfg!(debug_assertions) { 2 * MIB } else { MIB };
    translate_on_stack(shader("", &nest(STATEMENT, "while out > 0 {", &inner, "}")), stack)
        .unwrap();
}

#[test]
fn parentheses_and_comments_have_no_limit_of_their_own() {
    works(expression(HUGE, "(", "out", ")"));
    works(shader(&nest(HUGE, "/*", "", "*/"), ""));
    works(shader(&"// é\n".repeat(HUGE), ""));
    works(shader(&format!("// {0}\nconst {0} = 1;", "é".repeat(HUGE)), ""));
}

#[test]
fn what_is_never_closed_is_an_error() {
    is_refused("/*".repeat(HUGE), "never closed");
    is_refused(format!("alias A = {}", "array<".repeat(HUGE)), "expected");
    is_refused(format!("const a = {}", "b<(".repeat(HUGE)), "expected");
    is_refused(format!("fn f() {}", "{".repeat(HUGE)), "never closed");
}

#[test]
fn chains_of_declarations_have_no_limit_of_their_own() {
    let aliases = lines(HUGE, |next, this| format!("alias T{this} = T{next};"));
    works(shader(&format!("{aliases} alias T{HUGE} = u32;"), "out = T0();"));
    let constants = lines(HUGE, |next, this| format!("const c{this} = c{next} + 1;"));
    works(shader(&format!("{constants} const c{HUGE} = 0;"), "out = c0;"));
    let overrides = lines(HUGE, |next, this| format!("override c{this} = c{next} + 1;"));
    works(shader(&format!("{overrides} override c{HUGE} = 0u;"), "out = c0;"));
    let calls = lines(HUGE, |next, this| format!("fn f{this}() {{ f{next}(); }}"));
    works(shader(&format!("{calls} fn f{HUGE}() {{ workgroupBarrier(); }}"), "f0();"));
    is_refused(shader(&format!("{calls} fn f{HUGE}() {{ f0(); }}"), ""), "recursion");
    let pointers = lines(HUGE, |this, last| format!("let p{this} = p{last};"));
    works(shader("", &format!("let p0 = &out; {pointers} *p{HUGE} = 1;")));
}

#[test]
fn messages_stop_at_their_limit() {
    is_refused(shader("", &"out = 1.5;".repeat(HUGE)), "limit of 100 messages");
    is_refused(shader("", &"out = ;\nout++;".repeat(HUGE)), "expected an expression");
    is_refused("fn ( ".repeat(HUGE), "expected a name");
    let warnings = "diagnostic(off, unknown);".repeat(HUGE);
    is_refused(warnings + "const a = b;", "unknown name `b`");
}

#[test]
fn lists_stop_at_their_limits() {
    let members = |n| {
        shader(
            &format!("struct S {{ {} }}", lines(n, |i, _| format!("m{i}: u32,"))),
            "var s: S; out = s.m1;",
        )
    };
    works(members(limits::STRUCT_MEMBERS));
    is_refused(members(limits::STRUCT_MEMBERS + 1), "members in a struct");

    let params = |n| {
        shader(
            &format!("fn f({}) {{}}", lines(n, |i, _| format!("p{i}: u32,"))),
            &format!("f({});", "1,".repeat(n)),
        )
    };
    works(params(limits::PARAMETERS));
    is_refused(params(limits::PARAMETERS + 1), "parameters");

    let cases = |n| {
        shader(
            "",
            &format!(
                "switch out {{ {} default {{}} }}",
                lines(n - 1, |i, _| format!("case {i} {{}}"))
            ),
        )
    };
    works(cases(limits::CASE_SELECTORS));
    is_refused(cases(limits::CASE_SELECTORS + 1), "case selectors");

    let elements =
        |n| shader("", &format!("out = array({})[out];", lines(n, |i, _| format!("{i}u,"))));
    works(elements(limits::ARRAY_ARGUMENTS));
    is_refused(elements(limits::ARRAY_ARGUMENTS + 1), "arguments of a constructor");

    is_refused(" ".repeat(limits::SOURCE_BYTES + 1), "over the limit");
    is_refused(";".repeat(limits::TOKENS + 1), "tokens");
}

#[test]
fn many_variables_that_change_deep_inside_branches() {
    let changes = |count| {
        let inner =
            nest(STATEMENT, "if out > 0 {", &lines(count, |i, _| format!("v{i} = out;")), "}");
        shader("", &(lines(count, |i, _| format!("var v{i} = 0u;")) + &inner))
    };
    works(changes(200));
    is_refused(changes(6000), "proving this function uniform");
}

#[test]
fn a_long_name_is_not_repeated_in_full() {
    let name = "S".repeat(HUGE);
    let declarations = format!("struct {name} {{ m: u32 }} alias S = {name};");
    let body = lines(2000, |i, _| format!("var v{i} = S(out); out = v{i}.m;"));
    assert!(works(shader(&declarations, &body)) < MODEST);
}

#[test]
fn output_stops_at_its_limit() {
    let indented = nest(STATEMENT, "if out > 0 {", &"out++;".repeat(HUGE), "}");
    is_refused(shader("", &indented), "the output would be over the limit");
}

/// The most output that a source of a few kilobytes may give.
const MODEST: usize = 4 * MIB;

#[track_caller]
fn is_modest_or_refused(source: String) {
    match translate(source) {
        Ok(size) => assert!(size < MODEST, "{size} bytes of output"),
        Err(messages) => assert!(messages.contains("limit"), "{messages:.500}"),
    }
}

#[test]
fn constants_that_double() {
    for count in [12, 20, 30] {
        let steps = lines(count, |this, last| {
            format!(
                "const a{this} = array(a{last}, b{last}); const b{this} = array(b{last}, a{last});"
            )
        });
        let body = format!("out = a{count}{};", "[out]".repeat(count));
        is_modest_or_refused(shader(&format!("const a0 = 1u; const b0 = 2u; {steps}"), &body));
    }
}

#[test]
fn structs_that_double() {
    for count in [12, 19, 30] {
        let structs =
            lines(count, |this, last| format!("struct S{this} {{ a: S{last}, b: S{last} }}"));
        let declarations = format!(
            "struct S0 {{ m: mat2x2f }} {structs} var<workgroup> w: S{count};
            @group(0) @binding(1) var<uniform> u: S{count};
            @group(0) @binding(2) var<storage, read_write> s: S{count};"
        );
        for body in ["w = u; s = w;", "s = u;", "var v = s; v.a = v.b; s = v;"] {
            is_modest_or_refused(shader(&declarations, body));
        }
        is_modest_or_refused(shader(&declarations, &format!("s = S{count}();")));
    }
}

#[test]
fn pointer_parameters_that_double() {
    let params = lines(30, |i, _| format!("p{i}: ptr<workgroup, u32>,"));
    let rest = lines(29, |i, _| format!("p{i},"));
    let calls = lines(30, |this, last| {
        format!("fn f{this}({params}) {{ f{last}(&a, {rest}); f{last}(&b, {rest}); }}")
    });
    let reads = lines(30, |i, _| format!("out += *p{i};"));
    let declarations = format!(
        "var<workgroup> a: u32; var<workgroup> b: u32; fn f0({params}) {{ {reads} }} {calls}"
    );
    is_modest_or_refused(shader(&declarations, &format!("f30({});", "&a,".repeat(30))));
}

#[test]
fn zero_values_of_enormous_arrays() {
    for ty in ["array<u32, 4000000>", "array<array<u32, 2000>, 2000>"] {
        let declarations = format!("var<private> p: {ty}; var<workgroup> w: {ty};");
        assert!(works(shader(&declarations, &format!("var v = {ty}(); w = v; p = w;"))) < MODEST);
    }
    is_refused(shader("", "_ = array<u32, 1000000000>();"), "over the limit");
    let buffer = "@group(0) @binding(1) var<storage, read_write> s: array<vec3u, 100000000>;";
    is_modest_or_refused(shader(buffer, "s = s;"));
}

#[test]
fn a_long_pointer_is_not_copied_without_end() {
    let (ty, path) = (nest(250, "array<", "u32", ", 2>"), "[out]".repeat(250));
    let deep = format!("var<private> deep: {};", ty.replacen(", 2>", ", 1>", 240));
    is_refused(
        shader(&deep, &format!("let p = &deep{path}; {}", "*p = 1;".repeat(50_000))),
        "limit",
    );
}

#[test]
fn outputs_times_returns_are_refused_early() {
    let members = lines(5000, |n, _| format!("@location({n}) m{n}: f32,"));
    let source = format!(
        "struct Out {{ @builtin(position) p: vec4f, {members} }}
        @vertex fn main(@location(0) x: f32) -> Out {{ var out: Out; {} return out; }}",
        "if x > 0 { return out; }".repeat(5000)
    );
    is_refused(source, "writing out each input and output");
}

#[test]
fn spirv_has_a_limit_on_variables() {
    let declarations = lines(66_000, |n, _| format!("var<private> v{n}: u32;"));
    is_refused(shader(&declarations, &lines(66_000, |n, _| format!("v{n} = 1;"))), "65535");
}

#[test]
fn immediate_data_has_a_limit() {
    let block = "struct Block { @size(8000) a: u32 } var<immediate> block: Block;";
    is_refused(shader(block, "out = block.a;"), "4096 bytes");
}

#[test]
fn a_deep_type_is_spelt_once() {
    let alias = format!("alias Deep = {};", nest(250, "array<", "u32", ", 1>"));
    let variables = lines(2000, |n, _| format!("var v{n}: Deep;"));
    assert!(works(shader(&alias, &variables)) < MIB / 4);
}
