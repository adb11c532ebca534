//! The generated parser is checked in, so that users do not have to build its generator.

use std::path::Path;
use std::{env, fs};

#[test]
fn the_parser_is_current() {
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let scratch = tempfile::tempdir().unwrap();
    lalrpop::Configuration::new()
        .set_features([])
        .emit_whitespace(false)
        .set_in_dir(&sources)
        .set_out_dir(scratch.path())
        .process()
        .unwrap();
    let generated = fs::read_to_string(scratch.path().join("grammar.rs")).unwrap();
    if env::var_os("UPDATE_PARSER").is_some() {
        fs::write(sources.join("grammar.rs"), &generated).unwrap();
    }
    let checked_in = fs::read_to_string(sources.join("grammar.rs")).unwrap();
    let is_same = checked_in.lines().eq(generated.lines());
    assert!(is_same, "run `UPDATE_PARSER=1 cargo test -p smalt-lang --test parser`");
}
