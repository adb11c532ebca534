//! The header, and the C example.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

fn in_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

#[test]
fn the_header_is_up_to_date() {
    let config = cbindgen::Config::from_file(in_crate("cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src(in_crate("src/lib.rs"));
    let mut generated = Vec::new();
    builder.generate().unwrap().write(&mut generated);
    let header = in_crate("include/smalt.h");
    if env::var_os("UPDATE_HEADER").is_some() {
        fs::write(&header, &generated).unwrap();
    }
    let is_same =
        fs::read_to_string(header).unwrap().lines().eq(str::from_utf8(&generated).unwrap().lines());
    assert!(is_same, "run `UPDATE_HEADER=1 cargo test -p smalt-capi`");
}

fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "needs a C compiler and valgrind; run scripts/test"]
fn the_example_runs_clean_with_either_library() {
    // Cargo builds the libraries beside this test.
    let test = env::current_exe().unwrap();
    let scratch = tempfile::tempdir().unwrap();
    for library in ["libsmalt_c.a", "libsmalt_c.so"] {
        let program = scratch.path().join("translate");
        output_of(
            (Command::new("cc").args([
                "-std=c99",
                "-Wall",
                "-Wextra",
                "-pedantic",
                "-Werror",
                "-I",
            ]))
            .args([in_crate("include"), in_crate("examples/translate.c")])
            .arg(test.with_file_name(library))
            .args(["-lm", "-lpthread", "-ldl", "-o"])
            .arg(&program),
        );
        // Tables that are built once live until the process ends, so only what is lost counts.
        let checks = ["--quiet", "--error-exitcode=1", "--leak-check=full"];
        let leaks =
            ["--show-leak-kinds=definite,indirect", "--errors-for-leak-kinds=definite,indirect"];
        let printed = output_of(Command::new("valgrind").args(checks).args(leaks).arg(&program));
        for expected in [
            r#""name":"numbers","group":0,"binding":0"#,
            "SPIR-V 0x10500",
            "[numthreads(64, 1, 1)]",
            r#"entry point double_1 needs {"shader_model":"6.0""#,
            r#""class":"buffer","index":0,"size_offset":0"#,
            r#""class":"storage_buffer","index":0,"name":"Storage_0_0_"#,
            "option `safety.speed`",
            "2:15: ",
            "`module` is NULL",
        ] {
            assert!(printed.contains(expected), "no {expected} in:\n{printed}");
        }
    }
}
