//! No run loses a file, wherever its output goes.

use std::fs;

use crate::{Folder, SHADER};

#[test]
fn no_output_replaces_a_file_that_the_run_reads() {
    let files = [("s/a.wgsl", SHADER), ("s/gen/a.wgsl", "// mine\n"), ("o.json", "{}")];
    for line in [
        "smalt s --out-dir s/gen -f wgsl",
        "smalt s/a.wgsl --out-dir s/new/.. -f wgsl",
        "ln -s s link; smalt s/a.wgsl --out-dir new/../link -f wgsl",
        "ln -s s/a.wgsl link.wgsl; smalt s/a.wgsl -o link.wgsl",
        "smalt s/a.wgsl --options o.json -f hlsl -o o.json",
        "smalt s/a.wgsl --options - -f hlsl -o o.json < o.json",
        "smalt - -o s/a.wgsl < s/a.wgsl",
        "smalt /dev/stdin -o s/a.wgsl < s/a.wgsl",
        "smalt s/a.wgsl >> s/a.wgsl",
    ] {
        let folder = Folder::with(&files);
        folder.shell(line).assert_fails(2, "the output would overwrite");
        for (name, text) in files {
            assert_eq!(folder.read(name), text.as_bytes(), "{line}");
        }
    }
}

#[test]
fn two_outputs_may_not_meet_through_a_link() {
    let folder = Folder::with(&[("s/a.wgsl", SHADER), ("s/b.wgsl", SHADER)]);
    let ran = folder.shell("mkdir out; ln -s a.spv out/b.spv; smalt s --out-dir out");
    ran.assert_fails(2, "would both go to");
}

#[test]
fn an_open_descriptor_is_written_to() {
    let folder = Folder::with(&[("a.wgsl", SHADER)]);
    let expected = format!("before\n{}after\n", folder.run("a.wgsl").text());
    for line in [
        "{ echo before; smalt a.wgsl -f wgsl -o /dev/stdout; echo after; } > log",
        "{ echo before; smalt a.wgsl -f wgsl -o /dev/stdout; echo after; } | cat > log",
        "{ echo before >&2; smalt a.wgsl -f wgsl -o /dev/stderr; echo after >&2; } 2> log",
        "echo before > log; { smalt a.wgsl -f wgsl -o /dev/fd/3; echo after >&3; } 3>> log",
    ] {
        folder.shell(line).text();
        assert_eq!(String::from_utf8(folder.read("log")).unwrap(), expected, "{line}");
    }
}

#[test]
fn a_link_is_written_through_before_its_target_exists() {
    let folder = Folder::with(&[("a.wgsl", SHADER), ("real/other", "")]);
    folder.shell("ln -s real/out.spv link.spv; smalt a.wgsl -o link.spv").text();
    assert!(folder.path("link.spv").is_symlink() && !folder.read("real/out.spv").is_empty());
    folder.shell("ln -s self.spv self.spv; smalt a.wgsl -o self.spv").assert_fails(2, "circle");
}

#[test]
fn what_a_killed_run_leaves_is_named_after_the_output() {
    let folder = Folder::with(&[("a.wgsl", SHADER), ("out/a.spv", "before")]);
    folder.shell("(ulimit -c 0; ulimit -f 0; smalt a.wgsl -o out/a.spv); true").text();
    assert_eq!(folder.read("out/a.spv"), b"before");
    for entry in fs::read_dir(folder.path("out")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        assert!(name == "a.spv" || name.starts_with(".a.spv."), "{name}");
    }
    folder.run(&format!("a.wgsl -o {}.spv", "n".repeat(250))).text();
}

#[cfg(target_os = "linux")]
#[test]
fn help_that_cannot_be_printed_is_a_failure() {
    for arguments in ["--help", "--version", "check --help", "help reflect"] {
        let ran = Folder::with(&[]).shell(&format!("smalt {arguments} > /dev/full"));
        ran.assert_fails(2, "cannot write to standard output");
    }
}
