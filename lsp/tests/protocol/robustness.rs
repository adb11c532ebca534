use serde_json::{Value, json};

use crate::client::Client;

#[test]
fn every_request_is_answered_at_every_keystroke() {
    let source = "import package::{a as b};@if(FOG)const é=1;struct S{@size(8)x:f32}\n\
        /* 😀 */fn f(s:S){for(var<function>i=0;i<2;i++){_=vec2<f32>(s.x).y;}}}(.>(::";
    let mut client = Client::new();
    for (offset, _) in source.char_indices() {
        let (before, after) = source.split_at(offset);
        for marked in [format!("{before}$"), format!("{before}${after}"), format!("{after}$")] {
            let params = client.open("main.wesl", &marked);
            for method in [
                "completion",
                "hover",
                "signatureHelp",
                "references",
                "documentSymbol",
                "inlayHint",
                "semanticTokens/full",
                "formatting",
            ] {
                let answer = client.try_request(&format!("textDocument/{method}"), params.clone());
                assert!(answer.is_ok(), "{marked}: {answer:?}");
            }
            assert!(client.diagnostics("main.wesl").iter().all(|found| found["source"] == "smalt"));
        }
    }
}

#[test]
fn wrong_messages_do_not_stop_the_server() {
    let mut client = Client::new();
    client.notify("textDocument/didChange", json!(7));
    assert!(client.try_request("textDocument/hover", json!([])).is_err());
    let mut params = client.open("a.wgsl", "const a = 1;");
    params["position"] = json!({ "line": 99, "character": 99 });
    assert!(client.request("textDocument/hover", params.clone()).is_null());
    params["textDocument"]["uri"] = json!("untitled:never-opened");
    assert!(client.request("textDocument/hover", params.clone()).is_null());

    assert!(client.request("shutdown", Value::Null).is_null());
    assert!(client.try_request("textDocument/hover", params).unwrap_err().contains("shut down"));
}
