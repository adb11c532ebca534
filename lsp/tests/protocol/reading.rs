use serde_json::json;

use crate::client::{Client, fields};

#[test]
fn hover() {
    let mut client = Client::new();
    client.save("light.wesl", "/** Watts. */\nconst power = 6 * 7;");
    let sun = "struct Sun {\n// How bright.\npower: f32,\ndirection: vec3f }\n";
    for (source, expected) in [
        ("const a = package::light::power$;", "const power: abstract-int = 42\n```\n\nWatts."),
        ("fn f() { const v$ = vec2f(1, 2) * 2; }", "const v: vec2<f32> = vec2(2.0, 4.0)"),
        ("// Far.\n\n// One.\n// Two.\n@fragment\nfn f$() {}", "fn f()\n```\n\nOne.\nTwo."),
        ("fn f() { var v = vec3u(); _ = v.xy$; }", "xy: vec2<u32>"),
        ("fn f() { let a = 1u; if a$ + ", "let a: u32"),
        ("const a = cross$(", "cross("),
        (
            &format!("{sun}const a = Sun().power$;"),
            "power: f32\n```\n\noffset 0, size 4, alignment 4, padding 12\n\nHow bright.",
        ),
        (&format!("{sun}const a = Sun$();"), "size 32, alignment 16"),
    ] {
        let hover = client.ask("hover", source);
        let text = hover["contents"]["value"].as_str().unwrap_or_default();
        assert!(text.contains(expected), "{source}: {text}");
    }
}

#[test]
fn inlay_hints() {
    let hints = Client::new()
        .ask("inlayHint", "fn f() { let a = 1.5; let b: u32 = 1; var c = vec2(b); let d = ; }$");
    assert_eq!(fields(&hints, "label"), [": f32", ": vec2<u32>"]);
    assert_eq!(hints[0]["position"], json!({ "line": 0, "character": 14 }));
}

#[test]
fn symbols() {
    let mut client = Client::new();
    let symbols = client.ask("documentSymbol", "struct Sun { a: f32 }\nfn open() {\nconst b = 1; ");
    assert_eq!(fields(&symbols, "name"), ["Sun", "open"]);
    assert_eq!(fields(&symbols[0]["children"], "name"), ["a"]);
    assert_eq!(symbols[1]["kind"], 12);
    assert_eq!(
        fields(&client.request("workspace/symbol", json!({ "query": "su" })), "name"),
        ["Sun"]
    );
}

#[test]
fn semantic_tokens() {
    let mut client = Client::new();
    let tokens = client.ask("semanticTokens/full", "fn f(é: f32) {\n  let b = sin(é); }");
    let legend = &client.capabilities["semanticTokensProvider"]["legend"]["tokenTypes"];
    let found = tokens["data"].as_array().unwrap().chunks(5).map(|token| {
        let ty = legend[token[3].as_u64().unwrap() as usize].as_str().unwrap();
        format!("{} {} {} {ty} {}", token[0], token[1], token[2], token[4])
    });
    assert_eq!(
        found.collect::<Vec<_>>(),
        [
            "0 3 1 function 1",
            "0 2 1 parameter 1",
            "0 3 3 type 4",
            "1 6 1 variable 3",
            "0 4 3 function 4",
            "0 4 1 parameter 0",
        ]
    );
}

#[test]
fn formatting() {
    let mut client = Client::new();
    let edits = client.ask("formatting", "const a=1;\r\n");
    assert_eq!(fields(&edits, "newText"), ["const a = 1;\r\n"]);
    assert_eq!(edits[0]["range"]["end"], json!({ "line": 1, "character": 0 }));
    assert_eq!(client.ask("formatting", "const a = 1;\n"), json!([]));
    assert!(client.ask("formatting", "const a=;").is_null());
}
