//! Files as people save them.

use crate::{Folder, SHADER, WRONG};

fn variants(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{text}");
    let windows = marked.replace('\n', "\r\n");
    vec![
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.trim_end().into(),
        marked.clone().into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ]
}

/// Asserts that a run gives the same with each variant of the file `name`.
#[track_caller]
fn assert_same(name: &str, text: &str, arguments: &str, status: i32) {
    let folder = Folder::with(&[("a.wgsl", SHADER), (name, text)]);
    let clean = folder.run(arguments);
    assert_eq!(clean.status, status, "{}", clean.stderr);
    for (index, bytes) in variants(text).into_iter().enumerate() {
        folder.write(name, bytes);
        let ran = folder.run(arguments);
        assert_eq!((&ran.stdout, &ran.stderr), (&clean.stdout, &clean.stderr), "variant {index}");
    }
}

#[test]
fn a_shader_gives_the_same_output() {
    assert_same("ünï/Größe.WGSL", SHADER, "ünï/Größe.WGSL -f spirv", 0);
    assert_same("b.wgsl", SHADER, "b.wgsl -f hlsl -g", 0);
}

#[test]
fn a_mistake_has_the_same_place() {
    assert_same("b.wgsl", WRONG, "b.wgsl", 1);
}

#[test]
fn an_options_file_means_the_same() {
    let toml = "# names\nstrip_names = true\n[safety]\nclamp_indices = false\n";
    assert_same("o.TOML", toml, "a.wgsl -f hlsl --options o.TOML", 0);
    assert_same("o.JSON", "{\n\t\"strip_names\": true\n}\n", "a.wgsl -f hlsl --options o.JSON", 0);
}

#[test]
fn bytes_that_are_not_text_are_pointed_out() {
    let folder = Folder::with(&[]);
    folder.write("latin1.wgsl", b"const a = 1;\n// caf\xe9\n");
    folder.run("latin1.wgsl").assert_fails(2, "latin1.wgsl:2:7: these bytes are not UTF-8 text");
}
