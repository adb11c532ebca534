//! The options files that the manual shows, and those that released versions have shown.

use std::fs;
use std::process::Command;

use smalt::Options;

#[track_caller]
fn assert_opens(name: &str, text: &str) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), text).unwrap();
    fs::write(folder.path().join("a.wgsl"), "@fragment fn main() {}").unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_smalt"));
    let output =
        command.current_dir(&folder).args(["check", "a.wgsl", "--options", name]).output().unwrap();
    assert!(output.status.success(), "{text}\n{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn each_options_file_in_the_manual_opens() {
    let mut files = 0;
    for page in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/docs")).unwrap() {
        let path = page.unwrap().path();
        if path.is_dir() {
            continue;
        }
        for rest in fs::read_to_string(path).unwrap().split("```toml options\n").skip(1) {
            assert_opens("options.toml", rest.split("```").next().unwrap());
            files += 1;
        }
    }
    assert!(files >= 2);
}

/// Every key of version 1 of the format, each with a value other than its default.
const VERSION_1: &str = include_str!("options_version_1.json");

#[test]
fn a_file_of_version_1_opens_whole() {
    fn assert_kept(stored: &serde_json::Value, read: &serde_json::Value) {
        match stored.as_object() {
            Some(fields) => fields.iter().for_each(|(key, value)| assert_kept(value, &read[key])),
            None => assert_eq!(stored, read),
        }
    }
    assert_opens("options.json", VERSION_1);
    let read: Options = serde_json::from_str(VERSION_1).unwrap();
    assert_kept(&serde_json::from_str(VERSION_1).unwrap(), &serde_json::json!(read));
}
