//! The style, and what holds for every shader.

use std::path::Path;

use smalt_fmt::format;
use smalt_lang::{Severity, comments, token_spans};

#[track_caller]
fn assert_formats(source: &str, expected: &str) {
    assert_eq!(format(source).unwrap(), expected);
    assert_eq!(format(expected).unwrap(), expected);
}

#[track_caller]
fn assert_kept(source: &str) {
    assert_formats(source, source);
}

#[test]
fn declarations_and_statements() {
    assert_formats(
        "enable f16 ;struct S{@location( 0 )a:f32,b:array<vec2<f32>,2>};\
         @group(0)@binding(0)var<storage,read>s:array<f32>;\
         @compute@workgroup_size(1,)fn f(){for(var i=0;i<2;i++){if i>0{continue;}\nelse{}}\
         for(;;){}switch 1{case 1,2:{}default{}}loop{continuing{break if true;}}}",
        "enable f16;
struct S {
    @location(0) a: f32,
    b: array<vec2<f32>, 2>,
};
@group(0) @binding(0) var<storage, read> s: array<f32>;
@compute @workgroup_size(1)
fn f() {
    for (var i = 0; i < 2; i++) {
        if i > 0 {
            continue;
        } else {}
    }
    for (;;) {}
    switch 1 {
        case 1, 2: {}
        default {}
    }
    loop {
        continuing {
            break if true;
        }
    }
}
",
    );
}

#[test]
fn tokens_are_neither_joined_nor_misread() {
    assert_formats("const a=b--c- - -d;", "const a = b - -c - - -d;\n");
    assert_formats("const a=b/ *p* *(q& &r);", "const a = b / *p * *(q & &r);\n");
    assert_formats("var a:array<vec2<f32>>=b;", "var a: array<vec2<f32>> = b;\n");
    assert_formats(
        "const a=b<c>==d||e<f||g>>h>1 .x;",
        "const a = b<c> == d || e < f || g >> h > 1 .x;\n",
    );
}

#[test]
fn long_lines_break_at_the_outermost_place() {
    let [a, b, c] = ["a", "b", "c"].map(|letter| letter.repeat(34));
    assert_formats(
        &format!(
            "fn f({a}:f32,{b}:f32,{c}:f32)->f32{{if {a}<1&&{b}<2&&{c}<3{{g(h({a},{b},{c}));}}return {a}*{b}+{c};}}"
        ),
        &format!(
            "fn f(
    {a}: f32,
    {b}: f32,
    {c}: f32,
) -> f32 {{
    if {a} < 1
        && {b} < 2
        && {c} < 3
    {{
        g(h(
            {a},
            {b},
            {c},
        ));
    }}
    return {a} * {b}
        + {c};
}}
"
        ),
    );
}

#[test]
fn comments_and_blank_lines_stay() {
    assert_formats(
        "\n\n// top\n\n\n\nstruct S { // open\n\n a: f32 // last\n // below\n\n}\n\
         fn f(/* first */a: f32 /* after */) {\n\n g(1, // one\n 2);\n\n\n /* two\n   lines */\n}\n// end",
        "// top

struct S { // open

    a: f32, // last
    // below
}
fn f(/* first */ a: f32 /* after */) {
    g(
        1, // one
        2,
    );

    /* two
   lines */
}
// end
",
    );
    assert_kept(&format!("const a = f(1, 2); // {}\n", "long ".repeat(30).trim_end()));
    assert_kept("");
    assert_kept("// alone\n");
}

#[test]
fn tables_keep_their_rows_and_columns() {
    assert_formats(
        "const m = mat2x2f(1, 0,\n 0, 1);",
        "const m = mat2x2f(\n    1, 0,\n    0, 1,\n);\n",
    );
    assert_kept("const m = Alias(\n     1,  0, // x\n    -1, 10,\n);\n");
    assert_kept(
        "const a = array<vec2f, 3>(\n    vec2( 1,  1), vec2(0, 0),\n\n    vec2(-1, -1),\n);\n",
    );
    assert_formats("const a = f(1, 2,\n 3);", "const a = f(1, 2, 3);\n");
    let filled = format(&format!("const a = array({});", "1000, ".repeat(40))).unwrap();
    assert_eq!(filled.lines().count(), 5);
    assert_kept(&filled);
}

#[test]
fn imports_and_conditions() {
    assert_formats(
        "import package :: { a::b as c,d, };@if(A&&!B){const x=a :: b;}fn f(){@if(A)*p=1;@else(*p)=2;}",
        "import package::{a::b as c, d};\n@if(A && !B) {\n    const x = a::b;\n}\n\
         fn f() {\n    @if(A) *p = 1;\n    @else (*p) = 2;\n}\n",
    );
}

#[test]
fn line_endings_and_a_byte_order_mark_stay() {
    assert_kept("\u{feff}/* a\r\n b */\r\n\r\nfn f() { // c\r\n    return;\r\n}\r\n");
    assert_kept("const a = 1; // a\r\rconst b = 2;\r");
}

#[test]
fn a_syntax_error_or_endless_nesting_is_refused() {
    assert_eq!(format("fn f( {}").unwrap_err()[0].severity, Severity::Error);
    let nested = |depth| format!("const a = {}1{};", "f(1 + ".repeat(depth), ")".repeat(depth));
    assert!(format(&nested(300)).is_ok());
    assert!(format(&nested(5000)).unwrap_err()[0].message.contains("limit"));
}

fn shaders() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let walk = ignore::WalkBuilder::new(root).require_git(false).build();
    let shaders: Vec<_> = (walk.map(|entry| entry.unwrap().into_path()))
        .filter(|path| path.extension().is_some_and(|end| end == "wgsl" || end == "wesl"))
        .map(|path| (path.display().to_string(), std::fs::read_to_string(path).unwrap()))
        .collect();
    assert!(shaders.len() > 20);
    shaders
}

/// The tokens without their blanks, and without the commas that end lists.
fn code(source: &str) -> String {
    let tokens: String = token_spans(source).map(|span| &source[span.range()]).collect();
    tokens.replace(",)", ")").replace(",}", "}")
}

fn remarks(source: &str) -> Vec<&str> {
    comments(source).map(|span| &source[span.range()]).collect()
}

#[test]
fn any_blanks_and_comments_leave_the_code_alone_and_settle_at_once() {
    let fillers = ["\n", "\n\n\n", "   ", " /* a */ ", " // b\n", "\n// c\n\n", "\n/* d */ "];
    let mut random = fastrand::Rng::with_seed(1);
    for (path, source) in shaders() {
        for rarity in [3, 10, 30, 100] {
            let (mut stirred, mut end) = (String::new(), 0);
            for span in token_spans(&source) {
                stirred.push_str(&source[end..span.end as usize]);
                end = span.end as usize;
                if random.usize(..rarity) == 0 {
                    stirred.push_str(fillers[random.usize(..fillers.len())]);
                }
            }
            let once = format(&stirred).unwrap_or_else(|errors| panic!("{errors:?}\n{stirred}"));
            assert_eq!(code(&once), code(&source), "{path}");
            assert_eq!(remarks(&once), remarks(&stirred), "{path}");
            let twice = format(&once).unwrap();
            let change = once.lines().zip(twice.lines()).find(|(first, second)| first != second);
            assert!(once == twice, "{path}: {change:?}");
            assert!(!once.contains(" \n"), "{path}");
        }
    }
}

#[test]
fn wgpus_syntax() {
    assert_formats(
        r#"@group(0)@binding(0)@coherent var<storage>s:binding_array<S,2lu>;
        @fragment@early_depth_test( force )fn f(){let a=1li<<2|-3li&4;
        debugPrintf("%d  // \" {",a);debugPrintf( "%%" ,-1.5lf);debugPrintf("");}"#,
        r#"@group(0) @binding(0) @coherent var<storage> s: binding_array<S, 2lu>;
@fragment @early_depth_test(force)
fn f() {
    let a = 1li << 2 | -3li & 4;
    debugPrintf("%d  // \" {", a);
    debugPrintf("%%", -1.5lf);
    debugPrintf("");
}
"#,
    );
}
