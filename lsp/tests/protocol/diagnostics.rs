use serde_json::json;

use crate::client::{Client, fields, place, range};

#[test]
fn follow_each_edit_in_utf16() {
    let mut client = Client::new();
    client.open("a.wgsl", "\u{feff}// \u{2028}\r\n/* 😀 */ const a = b;");
    assert_eq!(range(&client.diagnostics("a.wgsl")[0]["range"]), "1:19-20");

    let wrong = client.diagnostics("a.wgsl")[0]["range"].clone();
    let document = json!({ "uri": client.uri("a.wgsl"), "version": 2 });
    let changes = json!([{ "range": wrong, "text": "1" }]);
    client.notify(
        "textDocument/didChange",
        json!({ "textDocument": document, "contentChanges": changes }),
    );
    assert!(client.diagnostics("a.wgsl").is_empty());
}

#[test]
fn one_syntax_error_hides_no_other_error() {
    for broken in
        ["fn f() { let a = ; }", "fn f() { if true { }", "fn f() { } }", "fn f() { g(1, }"]
    {
        let mut client = Client::new();
        client.open("a.wgsl", &format!("{broken}\nfn g() {{ _ = lost; }}"));
        let found = client.diagnostics("a.wgsl");
        assert_eq!(found.len(), 2, "{broken}: {found:?}");
        assert_eq!(range(&found[1]["range"]), "1:13-17");
    }
}

#[test]
fn the_chain_of_uniformity_is_related_places() {
    let mut client = Client::new();
    client.open("a.wgsl", "@compute @workgroup_size(8)\nfn f(@builtin(local_invocation_index) i: u32) {\nif i > 0 {\nworkgroupBarrier();\n}\n}");
    let found = client.diagnostics("a.wgsl");
    assert_eq!(found[0]["range"]["start"]["line"], 3);
    let related = found[0]["relatedInformation"].as_array().unwrap();
    assert!(related.iter().any(|note| place(&note["location"]).starts_with("a.wgsl:2:")));
}

#[test]
fn an_unsaved_import_counts_until_it_is_closed() {
    let mut client = Client::new();
    client.save("light.wesl", "const power = 1;");
    client.open("main.wesl", "import package::light::power;\nconst a = power;");
    assert!(client.diagnostics("main.wesl").is_empty());

    let light = client.open("light.wesl", "\nconst power = lost;");
    let found = client.diagnostics("main.wesl");
    assert!(found[0]["message"].as_str().unwrap().starts_with("in light.wesl: unknown name"));
    assert_eq!(place(&found[0]["relatedInformation"][0]["location"]), "light.wesl:1:14-18");

    client.notify("textDocument/didClose", light);
    assert!(client.diagnostics("main.wesl").is_empty());
    assert!(client.diagnostics("light.wesl").is_empty());
}

#[test]
fn settings_are_read_again_when_files_change() {
    let mut client = Client::new();
    client.open("main.wesl", "@if(FOG) const a = lost;");
    assert!(client.diagnostics("main.wesl").is_empty());
    client.save("fog", "");
    client.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    assert_eq!(client.diagnostics("main.wesl").len(), 1);
}

#[test]
fn suggestions_are_quick_fixes() {
    let mut client = Client::new();
    for (source, word, at) in [
        ("const a = normalise$(vec2f(1));", "normalize", "0:10-19"),
        ("struct S { colour: f32 } const a = S().color$;", "colour", "0:39-44"),
        ("@fragmnt$ fn f() {}", "fragment", "0:1-8"),
        ("const a = lerp$(1.0, 2.0, 0.5);", "mix", "0:10-14"),
    ] {
        let actions = client.ask("codeAction", source);
        assert_eq!(fields(&actions, "title"), [format!("Change to `{word}`")]);
        let edit = &actions[0]["edit"]["changes"][client.uri("main.wesl")][0];
        assert_eq!((range(&edit["range"]).as_str(), &edit["newText"]), (at, &json!(word)));
    }
}
