use serde_json::{Value, json};

use crate::{Folder, SHADER, WRONG};

fn folder() -> Folder {
    let files =
        [("s/c.wgsl", WRONG), ("s/a/z.wgsl", WRONG), ("s/b.wgsl", SHADER), ("s/notes.txt", "?")];
    Folder::with(&files)
}

#[test]
fn a_folder_is_reported_in_order_with_a_count() {
    let ran = folder().run("check s --message-format short");
    let places: Vec<_> = ran.stderr.lines().map(|line| line.split(": ").next().unwrap()).collect();
    assert_eq!(places, ["s/a/z.wgsl:2:19", "s/c.wgsl:2:19", "checked 3 files"]);
    ran.assert_fails(1, "2 errors, 0 warnings");
}

#[test]
fn a_missing_file_does_not_stop_the_others() {
    let ran = folder().run("check absent.wgsl s/c.wgsl");
    assert!(ran.stderr.contains("s/c.wgsl:2:19") && !ran.stderr.contains('\u{1b}'));
    ran.assert_fails(2, "cannot read absent.wgsl");
}

#[test]
fn json_counts_bytes_and_utf16_units() {
    let ran = folder().run("check s/c.wgsl --message-format json");
    let mut message: Value = serde_json::from_slice(&ran.stdout).unwrap();
    message.as_object_mut().unwrap().retain(|key, _| key != "message" && key != "notes");
    let expected = json!({
        "file": "s/c.wgsl", "severity": "error", "line": 2, "column": 19, "offset": 34, "length": 7,
        "utf16_column": 20, "utf16_offset": 32, "utf16_length": 7,
    });
    assert_eq!(message, expected);
}

#[test]
fn an_entry_point_adds_the_checks_of_pipeline_creation() {
    let folder =
        Folder::with(&[("a.wgsl", "override n: u32; @compute @workgroup_size(n) fn main() {}")]);
    assert_eq!(folder.run("check a.wgsl").status, 0);
    folder.run("check a.wgsl -e main").assert_fails(1, "`n`");
    assert_eq!(folder.run("check a.wgsl -e main --override n=0").status, 1);
    assert_eq!(folder.run("check a.wgsl -e main --override n=4").status, 0);
}
