//! The lexer and the parser are checked in, so that users do not have to build their generators.

use std::path::{Path, PathBuf};
use std::{env, fs};

fn sources() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

#[track_caller]
fn assert_current(file: &str, generated: &str) {
    let path = sources().join(file);
    if env::var_os("UPDATE_GENERATED").is_some() {
        fs::write(&path, generated).unwrap();
    }
    let is_same = fs::read_to_string(&path).unwrap().lines().eq(generated.lines());
    assert!(is_same, "run `UPDATE_GENERATED=1 cargo test -p smalt-lang --test generated`");
}

#[test]
fn the_lexer_is_current() {
    let patterns = fs::read_to_string(sources().join("lexer.logos")).unwrap();
    let code = logos_codegen::generate(patterns.parse().unwrap()).to_string();
    let lines = code.replace(" ; ", ";\n");
    assert_current("lexer_states.rs", &format!("// Generated from `lexer.logos`.\n{lines}\n"));
}

#[test]
fn the_parser_is_current() {
    let scratch = tempfile::tempdir().unwrap();
    lalrpop::Configuration::new()
        .set_features([])
        .emit_whitespace(false)
        .set_in_dir(sources())
        .set_out_dir(scratch.path())
        .process()
        .unwrap();
    assert_current("grammar.rs", &fs::read_to_string(scratch.path().join("grammar.rs")).unwrap());
}
