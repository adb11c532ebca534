//! `smalt fmt` and `smalt lsp`. Their own crates test the style and the features.

use crate::Folder;

#[test]
fn fmt_rewrites_only_what_parses() {
    let folder = Folder::with(&[("s/a.wgsl", "const a=1;"), ("s/wrong.wesl", "const a=;")]);
    folder.run("fmt --check s/a.wgsl").assert_fails(1, "a.wgsl is not formatted");
    assert_eq!(folder.read("s/a.wgsl"), b"const a=1;");

    folder.run("fmt s").assert_fails(1, "expected an expression");
    assert_eq!(folder.read("s/a.wgsl"), b"const a = 1;\n");
    assert_eq!(folder.read("s/wrong.wesl"), b"const a=;");
    assert_eq!(folder.run("fmt --check s/a.wgsl").text(), "");
    assert_eq!(folder.feed("fmt -", b"const a=1;").text(), "const a = 1;\n");
}

#[test]
fn fmt_keeps_a_files_encoding() {
    let encodings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        let folder = Folder::with(&[]);
        folder.write("a.wgsl", encode("\u{feff}const é=1;\r\n"));
        folder.run("fmt a.wgsl").text();
        assert_eq!(folder.read("a.wgsl"), encode("\u{feff}const é = 1;\r\n"));
    }
}

#[test]
fn lsp_outlives_a_malformed_message_and_reports_wrong_options() {
    let messages = [
        r#"{"id": 1, "method": "initialize", "params": {}}"#,
        "{not JSON",
        r#"{"method": "textDocument/didOpen", "params": {"textDocument":
            {"uri": "untitled:a", "languageId": "wgsl", "version": 1, "text": ""}}}"#,
        r#"{"id": 2, "method": "shutdown"}"#,
        r#"{"method": "exit"}"#,
    ];
    let input = messages.map(|json| format!("Content-Length: {}\r\n\r\n{json}", json.len()));
    let folder = Folder::with(&[("smalt.toml", "colour = 1")]);
    let output = folder.feed("lsp", input.concat().as_bytes()).text();
    assert!(output.contains("smalt.toml: option `colour`"), "{output}");
}

#[test]
fn lsp_takes_the_dialect_from_the_options_file() {
    let messages = [
        r#"{"id": 1, "method": "initialize", "params": {}}"#,
        r#"{"method": "textDocument/didOpen", "params": {"textDocument":
            {"uri": "untitled:a", "languageId": "wgsl", "version": 1, "text": "const big = 1li;"}}}"#,
        r#"{"id": 2, "method": "shutdown"}"#,
        r#"{"method": "exit"}"#,
    ];
    let input = messages.map(|json| format!("Content-Length: {}\r\n\r\n{json}", json.len()));
    for (options, expected) in [("", "`dialect`"), ("dialect = 'wgpu'", r#""diagnostics":[]"#)] {
        let folder = Folder::with(&[("smalt.toml", options)]);
        let output = folder.feed("lsp", input.concat().as_bytes()).text();
        assert!(output.contains(expected), "{output}");
    }
}
