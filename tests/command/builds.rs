//! What a build system needs of the command.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::Child;
use std::time::SystemTime;

use crate::{Folder, SHADER};

const MAIN: &str = "@fragment fn main() -> @location(0) f32 { return package::light::power; }";

fn names(folder: &Folder, path: &str) -> Vec<String> {
    let entries = fs::read_dir(folder.path(path)).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_depfile_lists_the_imports_and_an_unchanged_output_keeps_its_time() {
    let folder = Folder::with(&[("$#/main.wesl", MAIN), ("$#/light.wgsl", "const power = 1.0;")]);
    let build = || folder.run("$#/main.wesl -o new/main.spv --depfile new/main.d").text();
    build();
    assert_eq!(folder.read("new/main.d"), b"new/main.spv: $$\\#/main.wesl $$\\#/light.wgsl\n");
    let output = || File::options().write(true).open(folder.path("new/main.spv")).unwrap();
    let is_old = || output().metadata().unwrap().modified().unwrap() == SystemTime::UNIX_EPOCH;
    output().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    build();
    assert!(is_old());
    folder.write("$#/light.wgsl", "const power = 2.0;");
    build();
    assert!(!is_old());
    folder.run("$#/main.wesl --depfile main.d").assert_fails(2, "give -o FILE");
}

#[test]
fn watching_builds_again_when_an_import_appears_or_changes() {
    struct Running(Child);
    impl Drop for Running {
        fn drop(&mut self) {
            _ = self.0.kill();
            _ = self.0.wait();
        }
    }
    let folder = Folder::with(&[("main.wesl", MAIN)]);
    let mut running = Running(folder.command("main.wesl -o out.wgsl --watch").spawn().unwrap());
    let lines = BufReader::new(running.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    let mut runs = lines.filter(|line| line.ends_with("watching for changes"));
    assert!(runs.next().unwrap().starts_with("failed"));
    for value in ["1.0", "22.0"] {
        folder.write("light.wesl", format!("const power = {value};"));
        let is_built =
            || fs::read_to_string(folder.path("out.wgsl")).is_ok_and(|text| text.contains(value));
        assert!(runs.any(|_| is_built()));
    }
}

#[test]
fn a_folder_gives_a_file_for_each_entry_point_and_none_for_the_rest() {
    let two = "@fragment fn paint() {} @compute @workgroup_size(1) fn step() {}";
    let folder = Folder::with(&[
        ("s/a.wgsl", SHADER),
        ("s/two.wesl", two),
        ("s/helper.wgsl", "fn f() {}"),
        ("s/part.wesl", "const a = constants::UNSET;"),
        ("s/.gitignore", "ignored.wgsl"),
        ("s/ignored.wgsl", "wrong"),
        ("s/.hidden/a.wgsl", "wrong"),
        ("s/drafts/a.wgsl", "wrong"),
    ]);
    let run = "s --out-dir out --exclude drafts --per-entry-point --reflect -f hlsl --override";
    folder.run(&format!("{run} scael=7")).assert_fails(2, "no shader has an override `scael`");
    folder.run(&format!("{run} scale=7")).text();
    let expected = ["a.main", "two.paint", "two.step"];
    let expected = expected.map(|stem| [format!("{stem}.hlsl"), format!("{stem}.hlsl.json")]);
    assert_eq!(names(&folder, "out"), expected.concat());
    assert!(String::from_utf8(folder.read("out/a.main.hlsl")).unwrap().contains("7.0"));
    let reflection: serde_json::Value =
        serde_json::from_slice(&folder.read("out/two.step.hlsl.json")).unwrap();
    assert_eq!(reflection["entry_points"][0]["stage"], "compute");
}

#[test]
fn a_denied_warning_fails_the_run_and_writes_nothing() {
    let (folder, source) = (Folder::with(&[]), b"@fragment fn main() { return; discard; }");
    let run = "- --stdin-name made/up.wgsl -o a.spv --message-format short";
    folder
        .feed(&format!("{run} --deny-warnings"), source)
        .assert_fails(1, "made/up.wgsl:1:31: error");
    assert!(!folder.path("a.spv").exists());
    folder.feed(run, source).assert_fails(0, "made/up.wgsl:1:31: warning");
}

#[test]
fn a_c_header_holds_the_output() {
    let folder = Folder::with(&[("a.wgsl", "@fragment fn main() {}")]);
    folder.run("a.wgsl -o sky-box.h").text();
    let header = String::from_utf8(folder.read("sky-box.h")).unwrap();
    assert!(
        header.contains("static const uint32_t shader_sky_box[] = {\n    0x07230203,"),
        "{header}"
    );
    let header = folder.run("a.wgsl --c-header --minify").text();
    assert!(
        header.contains("uint8_t shader_a[] = {\n    0x40,")
            && header.ends_with("0x7d, 0x00,\n};\n")
    );
}

#[test]
fn bindings_take_their_language_from_the_output() {
    let folder = Folder::with(&[("a.wgsl", SHADER)]);
    folder.run("bindings a.wgsl -o gen/a.ts").text();
    assert_eq!(folder.read("gen/a.ts"), folder.run("bindings a.wgsl --language typescript").stdout);
    folder.run("bindings a.wgsl").assert_fails(2, "--language");
}

#[test]
fn the_example_project_has_two_variants() {
    let scene = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/project/shaders/scene.wesl");
    let folder = Folder::with(&[]);
    for has_fog in [false, true] {
        let mut command =
            folder.command(&format!("-D MAX_LIGHTS=4 -D FOG={has_fog} -o a.spv --depfile a.d"));
        assert!(command.arg(scene).status().unwrap().success());
        assert_eq!(String::from_utf8(folder.read("a.d")).unwrap().contains("fog.wesl"), has_fog);
    }
}
