//! WESL: imports, paths and conditions.

use std::collections::BTreeMap;

use smalt_lang::{Locator, Style, Syntax};
use smalt_resolver::ResolveOptions;
use smalt_resolver::link::{Constant, Library, Linked, Sources, Variant};
use smalt_resolver::sem::Module;

type Others<'a> = &'a [(&'a str, &'a str)];

/// Links with `ON` true, `OFF` false and `constants::SIZE` 3.
fn link(main: &str, others: Others<'_>) -> Linked {
    let mut syntax = Syntax::default();
    syntax.wesl = true;
    let variant = Variant {
        conditions: &BTreeMap::from([("ON".into(), true), ("OFF".into(), false)]),
        constants: &BTreeMap::from([("SIZE".into(), Constant::Int(3))]),
        ..Variant::default()
    };
    let loader = Sources::from_iter(others.iter().copied());
    Library::default().link_for_editor(("main.wesl", main), syntax, variant, &loader)
}

fn resolve(main: &str, others: Others<'_>) -> Result<Module, Vec<String>> {
    let linked = link(main, others);
    let locator = Locator::new("", linked.text(), linked.map());
    let outcome = linked.resolve(&ResolveOptions::default()).map(|resolved| resolved.module);
    outcome
        .map_err(|errors| errors.iter().map(|error| locator.render(error, Style::Short)).collect())
}

#[track_caller]
fn fails(main: &str, others: Others<'_>, expected: &str) {
    let errors = resolve(main, others).err().unwrap_or_default();
    assert!(matches!(&errors[..], [only] if only.contains(expected)), "{main}\ngave {errors:#?}");
}

#[test]
fn each_form_of_path_finds_its_declaration() {
    let others = [
        ("a.wesl", "const one = 1; const six = 6;"),
        ("a/b.wgsl", "const two = super::one + 1; alias Size = u32;"),
        ("package.wesl", "const five = 5;"),
        ("engine/common.wesl", "import package::deep::{four as n}; const three = n - 1;"),
        ("engine/deep.wesl", "const four = 4;"),
    ];
    let main =
        "import package::a::{one as uno, b}; import {engine::common::three, constants::SIZE};
        const all: array<b :: Size, constants::SIZE> = array(uno, b::two, three);
        const_assert all[0] == 1 && all[1] == 2 && all[2] == SIZE;
        const_assert package::five + super::a::six == 11;";
    resolve(main, &others).unwrap();
}

#[test]
fn modules_have_scopes_of_their_own_and_only_what_is_used_is_linked() {
    let others = [
        (
            "a.wesl",
            "fn max() -> i32 { let helper = 1; return helper; } fn unused() { nonsense(); }
                    fn helper() -> i32 { return max() + package::b::helper(); }",
        ),
        ("b.wesl", "import package::a::max as top; fn helper() -> i32 { return max(top(), 2); }"),
    ];
    let module = resolve("fn helper() { _ = package::a::helper(); }", &others).unwrap();
    let names: Vec<_> = module.functions.values().map(|each| &module.names[each.name]).collect();
    assert_eq!(names, ["helper", "helper0", "max", "helper1"]);
    let others = [("a.wesl", "fn f() { _ = secret; }")];
    fails(
        "const secret = 1; fn g() { package::a::f(); }",
        &others,
        "a.wesl:1:14: error: unknown name",
    );
}

#[test]
fn what_the_host_names_keeps_its_name() {
    let others = [("a.wesl", "override gain = 1; @group(0) @binding(0) var<uniform> data: i32;")];
    let main = "import package::a::{gain as g, data as d}; var<private> data = 0;
        fn f() { data = g + d; }";
    let module = resolve(main, &others).unwrap();
    let names: Vec<_> = module.globals.values().map(|each| &module.names[each.name]).collect();
    assert_eq!(names, ["data0", "data"]);
    assert_eq!(&module.names[module.overrides.values().next().unwrap().name.unwrap()], "gain");
    fails("override gain = package::a::gain;", &others, "two modules have an override");
}

#[test]
fn a_used_module_brings_its_assertions_and_extensions_but_keeps_its_filters() {
    let others = [
        ("wrong.wesl", "const_assert false; const a = 1;"),
        (
            "half.wesl",
            "enable f16; diagnostic(off, derivative_uniformity);
                       fn f(x: f32) { if x > 0 { _ = f16(dpdx(x)); } }",
        ),
    ];
    resolve("import package::wrong::a;", &others).unwrap();
    fails("const b = package::wrong::a;", &others, "wrong.wesl:1:14: error: this assertion");
    let main =
        |own| format!("@fragment fn m(@location(0) x: f32) {{ package::half::f(x); {own} }}");
    resolve(&main(""), &others).unwrap();
    fails(&main("if x > 0 { _ = dpdx(x); }"), &others, "main.wesl:1:");
}

#[test]
fn conditions_choose_among_every_kind_of_node() {
    let main = "@if(OFF) import nowhere::x; @elif(!OFF && (ON || OFF)) import package::a::x; @else import no::x;
        import package::a::left_out; import package::gone::too;
        @if(OFF) enable nonsense;
        @if(ON) { const one = 1; @if(OFF) { const two = 0; } @else { const two = 2; } }
        @elif(ON) { const one = 0; @if(UNDEFINED) const three = 3; }
        struct S { @if(OFF) m: array<u32, 2>, @else @size(8) m: i32, @if(false) z: no }
        fn f(@if(OFF) p: no, @else p: i32) -> i32 {
            @if(OFF) let x = no;
            const_assert x + one + two == 13;
            @if(OFF) if no {} else if no {} else {} @else (*&(v)) = 1;
            for (@if(OFF) var i = no; v < 1; @if(ON) v++) {}
            switch p { @if(OFF) case no, 1: {} @if(ON) default {} }
            loop { break; @if(OFF) continuing { no(); } }
            @if(OFF) return no; @else return S(p).m;
        }
        var<private> v: i32;";
    resolve(main, &[("a.wesl", "const x = 10; @if(OFF) const left_out = 1;")]).unwrap();
}

#[test]
fn each_mistake_gets_one_message_in_its_own_file() {
    let others = [
        ("a.wesl", "const x = package::b::y; const z = 1; @if(OFF) const hidden = 1;"),
        ("b.wesl", "const y = package::a::x;"),
        ("broken.wesl", "const fine = 1;\nstruct { lost }"),
    ];
    for (main, expected) in [
        (
            "import package::no::f; fn g() { f(); f(); }",
            "1:17: error: there is no module `package::no`",
        ),
        ("const c = package::a::hidden;", "`package::a` has no declaration `hidden`"),
        ("const c = package::a;", "is a module, not a declaration"),
        ("const c = package::a::z::w;", "`z` is a declaration, not a module"),
        ("alias T = other::T; var<private> t: T;", "unknown package `other`"),
        ("const c = super::super::a::z;", "`super` leads out of the package"),
        ("const c = package::a::x;", "depends on itself"),
        ("const c = package::broken::lost;", "broken.wesl:2:8:"),
        ("const c = constants::SIZES;", "the constant `SIZES` is not defined"),
        ("import package::a::z; const z = 2; const c = z;", "both imported and declared"),
        ("import package::a::z; import package::b::y as z; const c = z;", "from two places"),
        (
            "@if(OFF && NO) const c = 1; @if(NO) const d = 1;",
            "1:12: error: the condition `NO` is not",
        ),
        ("@if(ON == 1) const c = 1;", "expected `)`, found `==`"),
        ("@if(ON && ON || ON) const c = 1;", "needs parentheses"),
        ("@if(ON) @if(ON) const c = 1;", "only one condition"),
        ("@if(ON) const c = 1; const d = 1; @else const e = 1;", "must come straight after"),
        ("fn f() @if(ON) {}", "`@if` cannot go here"),
        ("const c = max(1, @if(ON) 2);", "`@if` cannot go here"),
        ("fn f() { let a::b = 1; }", "expected a name, found a path"),
        ("import a::{};", "expected the name of a module or an item"),
        ("import a::super::b;", "found `super`"),
        ("import a::b const c = 1;", "expected `;`"),
        ("const class = 1;", "reserved word"),
    ] {
        fails(main, &others, expected);
    }
}

#[test]
fn deep_and_cut_off_text_gives_an_error() {
    let deep =
        |open: &str, middle: &str, close: &str| open.repeat(9999) + middle + &close.repeat(9999);
    for main in [
        format!("@if({}) const c = 1;", deep("(", "ON", ")")),
        format!("import {};", deep("a::{", "b", "}")),
        format!("const c = {};", deep("abs(", "1", ")")),
        format!("fn f() {}", deep("{ @if(ON) ", "{}", "}")),
    ] {
        assert!(resolve(&main, &[]).unwrap_err()[0].contains("limit"));
    }
    let whole =
        "import a::{b as c}; @if(ON) { @elif(x) @size(1) a::b @else fn f(@if(ON) p: a::T) {} }";
    for end in 20..whole.len() {
        assert!(resolve(&format!("{} @", &whole[..end]), &[]).is_err());
    }
}

#[test]
fn an_editor_finds_definitions_in_other_files() {
    let other = "const unused = 1; fn area(side: f32) -> f32 { return side * side; }";
    let main = "import package::shapes::{area as square, unused}; import package::shapes;
        fn f() { _ = square(1) + package :: shapes :: area(2) + missing; }";
    let linked = link(main, &[("shapes.wesl", other)]);
    let inspection = linked.inspect(&ResolveOptions::default());
    let locator = Locator::new("", linked.text(), linked.map());
    let follow = |written: &str| {
        let mention = inspection.mention_at(main.find(written).unwrap() as u32).unwrap();
        assert!(written.starts_with(&main[mention.span.range()]));
        let definition = mention.definition.unwrap();
        assert_eq!(locator.path(definition.start), "shapes.wesl");
        &linked.text()[definition.range()]
    };
    for written in ["area as", "square,", "square(1)", "area(2)"] {
        assert_eq!(follow(written), "area");
    }
    assert_eq!((follow("unused"), follow("shapes;")), ("unused", ""));
}
