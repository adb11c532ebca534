use serde_json::json;

use crate::client::{Client, fields};

const SUN: &str = "struct Sun { direction: vec2f, power: f32 }\nvar<private> sun: Sun;\n";

fn labels(client: &mut Client, marked: &str) -> Vec<String> {
    let items = client.ask("completion", marked);
    assert!(items.is_array(), "{marked}");
    fields(&items, "label").into_iter().map(str::to_owned).collect()
}

#[test]
fn members_complete_in_half_typed_code() {
    let mut client = Client::new();
    for code in [
        "fn f() { let x = sun.$ }",
        "fn f() { let x = sun.$",
        "fn f() {\nlet x = sun.$\nsun.power = 1;\n}",
        "fn f() { let p = &sun; if max(1, (*p).po$\nfn g() {}",
        "fn f(all: array<Sun, 2>) { for (var i = 0; i < all[i].$ }",
        "fn f() { if true {} else if sun.$ {} }",
        "fn f() { @if(FOG) { let s = sun; return s.$ } }",
        "const a = array<Sun, 1>()[0].$",
    ] {
        assert_eq!(labels(&mut client, &format!("{SUN}{code}")), ["direction", "power"], "{code}");
    }
    let swizzles = labels(&mut client, &format!("{SUN}fn f() {{ sun.direction.$ }}"));
    assert_eq!(swizzles, ["x", "y", "xy", "r", "g", "rg"]);
}

#[test]
fn names_heed_scope() {
    let source = "fn f(given: f32) { { let gone = 1; } for (var i = 0; i < 2; i++) { let near = 1u; let own = n$; let later = 1; } }";
    let items = Client::new().ask("completion", &format!("{SUN}{source}"));
    let found = fields(&items, "label");
    assert_eq!(found[..6], ["near", "i", "given", "Sun", "sun", "f"]);
    assert_eq!(items[0]["detail"], "let near: u32");
    assert!(["normalize", "vec3f", "u64", "return"].iter().all(|word| found.contains(word)));
    assert!(!["gone", "own", "later", "+"].iter().any(|word| found.contains(word)));
}

#[test]
fn attributes_and_their_words() {
    let mut client = Client::new();
    for (source, word) in [
        ("@work$", "workgroup_size"),
        ("fn f(@builtin($", "position"),
        ("var<$", "uniform"),
        ("var<storage, $", "read_write"),
        ("enable $", "f16"),
        ("@if($", "FOG"),
    ] {
        let found = labels(&mut client, source);
        assert!(found.contains(&word.to_owned()) && !found.contains(&"max".to_owned()), "{source}");
    }
    assert!(client.ask("completion", "// a.$").is_null());
    assert!(client.ask("completion", "const a = 1.$").is_null());
}

#[test]
fn import_paths() {
    let mut client = Client::new();
    client.save("light.wesl", "const power = 1; fn shade() {}");
    assert_eq!(labels(&mut client, "import package::$"), ["light", "main"]);
    assert_eq!(labels(&mut client, "import super::{main, light::{power, $"), ["power", "shade"]);
    assert_eq!(
        labels(&mut client, "import package::light; const a = light::$"),
        ["power", "shade"]
    );
}

#[test]
fn signature_help() {
    let mut client = Client::new();
    let help = client.ask("signatureHelp", "// Adds.\nfn add(a: f32, b: f32) -> f32 { return a; }\nfn f() { add(array<f32, 2>(1, 2)[0], $ }");
    assert_eq!(fields(&help["signatures"], "label"), ["fn add(a: f32, b: f32) -> f32"]);
    assert_eq!(help["signatures"][0]["parameters"][1]["label"], json!([15, 21]));
    assert_eq!(help["signatures"][0]["documentation"]["value"], "Adds.");
    assert_eq!(help["activeParameter"], 1);

    let help = client.ask("signatureHelp", "fn f() { atomicAdd($");
    assert_eq!(help["signatures"][0]["parameters"].as_array().unwrap().len(), 2);
    let help = client.ask("signatureHelp", &format!("{SUN}const a = Sun($"));
    assert_eq!(fields(&help["signatures"], "label"), ["Sun(direction: vec2<f32>, power: f32)"]);
}
