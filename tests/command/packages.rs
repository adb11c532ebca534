//! Finding the files that a shader imports.

use serde_json::{Value, json};

use crate::Folder;

const USES_ENGINE: &str =
    "@fragment fn main() -> @location(0) f32 { return engine::light::power; }";

#[test]
fn a_manifest_gives_the_root_the_dependencies_and_what_to_leave_out() {
    let folder = Folder::with(&[
        (
            "app/wesl.toml",
            "[package]\r\nedition = '2026_pre'\r\nroot = 'src'\r\nexclude = ['**/old']\r\n\
             [dependencies]\r\nengine = { path = '../engine' }\r\n",
        ),
        ("app/src/views/main.wgsl", USES_ENGINE),
        ("app/src/old/broken.wesl", "nonsense"),
        ("engine/wesl.toml", "[package]\n[dependencies]\nunits = { package = '@acme/units' }"),
        ("engine/shaders/light.wesl", "\u{feff}const power = package::scale * units::si::watt;"),
        ("engine/shaders.wesl", "const scale = 2.0;"),
        ("node_modules/@acme/units/si.wgsl", "const watt = 21.0;"),
    ]);
    assert!(folder.run("app/src/views/main.wgsl").text().contains("power = 42.0"));
    folder.run("check app").assert_fails(0, "checked 1 file: 0 errors");
    let from_input =
        folder.feed("- --stdin-name app/src/new.wesl", b"const a = package::old::broken::b;");
    from_input.assert_fails(2, "wesl.toml leaves it out");
    folder.write("app/wesl.toml", "[package]\nroot = 3");
    folder.run("app/src/views/main.wgsl").assert_fails(2, "wesl.toml");
}

#[test]
fn packages_on_the_command_line_may_import_one_another() {
    let folder = Folder::with(&[
        ("game/views/main.wesl", USES_ENGINE),
        ("game/units.wesl", "const watt = constants::WATT; const idle = engine::light::power;"),
        ("lib/light.wesl", "@if(WATT && !DIM) const power = game::units::watt * 2;"),
    ]);
    let run = "game/views/main.wesl --package game=game --package engine=./lib --define WATT=-1.5";
    assert!(folder.run(&format!("{run} -D DIM=false")).text().contains("power = -3.0"));
    assert!(folder.run(&format!("{run} --set undefined_conditions=false")).text().contains("-3.0"));
    let failed = folder.run(&format!("{run} --message-format short"));
    failed.assert_fails(1, "lib/light.wesl:1:14: error: the condition `DIM` is not defined");
    folder.run("game/views/main.wesl --package engine=nowhere").assert_fails(2, "nowhere");
    folder
        .run(&format!("{run} -D DIM=false -o lib/light.wesl -f wgsl"))
        .assert_fails(2, "overwrite");
}

#[test]
fn a_batch_job_brings_its_modules_and_reads_no_file() {
    let folder = Folder::with(&[("util.wesl", "const a = 1;")]);
    let ask = |modules: Value| -> Value {
        let source = "const b = package::util::a;";
        let job =
            json!({"source": source, "path": "./main.wesl", "modules": modules, "target": "check"});
        serde_json::from_str(&folder.feed("batch", job.to_string().as_bytes()).text()).unwrap()
    };
    assert_eq!(ask(json!({"./util.wgsl": "const a = 1;"}))["ok"], true);
    assert_eq!(ask(Value::Null)["diagnostics"][0]["file"], "./main.wesl");
    let wrong = &ask(json!({"./util.wesl": "\nconst a = c;"}))["diagnostics"][0];
    assert_eq!(
        json!([wrong["file"], wrong["line"], wrong["offset"]]),
        json!(["./util.wesl", 2, 11])
    );
}

#[test]
fn imported_files_may_use_native_extensions() {
    let library = r#"enable wgpu_debug_printf;
        @group(0) @binding(0) @coherent var<storage, read_write> force: u64;
        fn count() { force += 1lu; debugPrintf("force is %lu", force); }"#;
    let main = "import package::library::{count, force};
        @fragment @early_depth_test(force) fn main() { count(); force = 0; }";
    let folder = Folder::with(&[("library.wesl", library), ("main.wesl", main)]);
    let linked = folder.run("main.wesl --dialect wgpu").text();
    for piece in ["@coherent", "@early_depth_test(force)", r#""force is %lu""#] {
        assert!(linked.contains(piece), "{linked}");
    }
}
