use serde_json::json;

use crate::client::{Client, place, range};

fn references(client: &mut Client, marked: &str) -> Vec<String> {
    client.ask("references", marked).as_array().unwrap().iter().map(place).collect()
}

/// The places that a rename changes.
fn rename(client: &mut Client, marked: &str, name: &str) -> Result<Vec<String>, String> {
    let mut params = client.open("main.wesl", marked);
    params["newName"] = json!(name);
    let edit = client.try_request("textDocument/rename", params)?;
    let mut places = Vec::new();
    for (uri, edits) in edit["changes"].as_object().unwrap() {
        for edit in edits.as_array().unwrap() {
            assert_eq!(edit["newText"], name);
            places.push(place(&json!({ "uri": uri, "range": edit["range"] })));
        }
    }
    places.sort();
    Ok(places)
}

#[test]
fn definitions_are_found_across_files_and_in_broken_statements() {
    let mut client = Client::new();
    client.save("light.wesl", "\nconst power = 1;");
    for (source, expected) in [
        ("const a = package::light::pow$er;", "light.wesl:1:6-11"),
        ("import package::light::pow$er;", "light.wesl:1:6-11"),
        ("import package::li$ght;", "light.wesl:0:0-0"),
        ("const a = 1;\nfn f() { let a = 2; _ = a$; }", "main.wesl:1:13-14"),
        ("fn f() { let x = max($a, ; }\nconst a = 1;", "main.wesl:1:6-7"),
        ("fn f() { @if(FOG) _ = $a; }\nconst a = 1;", "main.wesl:1:6-7"),
    ] {
        assert_eq!(place(&client.ask("definition", source)), expected, "{source}");
    }
}

#[test]
fn references_heed_scope_and_structs() {
    let mut client = Client::new();
    let shadowed = "const a$ = 1;\nfn f() { let a = a; _ = a; }";
    assert_eq!(references(&mut client, shadowed), ["main.wesl:0:6-7", "main.wesl:1:17-18"]);
    let members = "struct S { x$: vec2f } struct T { x: f32 }\nconst a = S().x.x + T().x;";
    assert_eq!(references(&mut client, members), ["main.wesl:0:11-12", "main.wesl:1:14-15"]);
}

#[test]
fn rename_reaches_closed_files_and_every_branch() {
    let mut client = Client::new();
    client.save("light.wesl", "@if(FOG) const power = 1;\n@else const power = 2;");
    client.save("other.wesl", "import package::light::power as p;\nconst b = p;");
    client.save("stranger.wesl", "const power = 3;");
    let source = "import package::light::power;\n@if(FOG) const a = power$;";
    assert_eq!(range(&client.ask("prepareRename", source)), "1:19-24");
    assert_eq!(
        rename(&mut client, source, "watts").unwrap(),
        [
            "light.wesl:0:15-20",
            "light.wesl:1:12-17",
            "main.wesl:0:23-28",
            "main.wesl:1:19-24",
            "other.wesl:0:23-28",
        ]
    );
    let alias = "import package::light::power as p;\nconst a = p$;";
    assert_eq!(
        rename(&mut client, alias, "q").unwrap(),
        ["main.wesl:0:32-33", "main.wesl:1:10-11"]
    );
}

#[test]
fn rename_sees_uses_beside_an_error() {
    let source = "struct S { x$: vec2f }\nfn f(s: S) { let a = lost + s.x.x + ; }";
    let places = rename(&mut Client::new(), source, "uv").unwrap();
    assert_eq!(places, ["main.wesl:0:11-12", "main.wesl:1:30-31"]);
}

#[test]
fn rename_refuses_to_change_a_meaning() {
    let mut client = Client::new();
    for (source, name, reason) in [
        ("const a$ = 1; fn f() { let b = 2; _ = a; }", "b", "would clash"),
        ("const a$ = 1; const b = 2;", "b", "would clash"),
        ("fn g$(a: f32) -> f32 { return a; } fn f() { _ = sin(1f); }", "sin", "would clash"),
        ("const a$ = 1;", "let", "cannot be a name"),
        ("const a$ = 1;", "b c", "cannot be a name"),
        ("const a = sin$(1);", "b", "only a name"),
        ("struct S { m$: f32 }\nconst a = lost.m;", "n", "main.wesl:2"),
    ] {
        let refusal = rename(&mut client, source, name).unwrap_err();
        assert!(refusal.contains(reason), "{source}: {refusal}");
    }
}
