use crate::{Folder, SHADER};

fn folder() -> Folder {
    Folder::with(&[("a.wgsl", SHADER)])
}

#[test]
fn flags_take_precedence_over_the_options_file() {
    let folder = folder();
    folder
        .write("options.toml", "entry_point_name = 'from_file'\n[safety]\nclamp_indices = false\n");
    let hlsl = folder.run("a.wgsl -f hlsl --options options.toml --override scale=3").text();
    assert!(hlsl.contains("void from_file(") && hlsl.contains("3.0f") && !hlsl.contains("min("));
    let arguments = "--entry-point-name from_flag --set safety.clamp_indices=true";
    let hlsl = folder.run(&format!("a.wgsl -f hlsl --options options.toml {arguments}")).text();
    assert!(hlsl.contains("void from_flag(") && hlsl.contains("min("));
}

#[test]
fn each_option_flag_is_understood() {
    let flags = "-g --strip-names --unchecked --flip-y --implicit-lod level_zero --extensions f16 \
                 --hlsl-version 2018 --spirv-version 1.4";
    assert!(folder().run(&format!("a.wgsl -f spvasm {flags}")).text().contains("Version: 1.4"));
    assert!(folder().run("a.wgsl -f spvasm --set spirv.version=1.6").text().contains("1.6"));
    for version in ["--glsl-version 430", "--set glsl.version=430"] {
        assert!(
            folder().run(&format!("a.wgsl -f glsl {version}")).text().starts_with("#version 430\n")
        );
    }
}

#[test]
fn a_wrong_option_is_named() {
    let folder = folder();
    folder.write("options.json", r#"{"safety": {"clamp_indexes": false}}"#);
    let ran = folder.run("a.wgsl --options options.json");
    ran.assert_fails(2, "options.json: option `safety.clamp_indexes`");
    folder.run("a.wgsl --hlsl-version 2020").assert_fails(2, "option `hlsl.version`");
    folder.write("options.toml", "flip_y = true\nsafety = \n");
    folder.run("a.wgsl --options options.toml").assert_fails(2, "line 2");
}

#[test]
fn the_last_of_a_repeated_key_counts() {
    let folder = folder();
    folder.write("o.json", r#"{"entry_point_name": "first", "entry_point_name": "last"}"#);
    assert!(folder.run("a.wgsl --options o.json").text().contains("fn last("));
}

#[test]
fn long_and_deep_options_get_a_message() {
    let folder = folder();
    folder.write("o.json", format!(r#"{{"x": [{}0]}}"#, r#"{"":0},"#.repeat(400_000)));
    folder.run("a.wgsl --options o.json").assert_fails(2, "unknown field `x`");
    folder.write("o.toml", format!("x = [{}]", "{a=0},".repeat(400_000)));
    folder.run("a.wgsl --options o.toml").assert_fails(2, "limit of 2 MiB");
    let key = "a.".repeat(15_000);
    folder.run(&format!("a.wgsl --set {key}a=1")).assert_fails(2, "unknown field `a`");

    folder.write("o.json", format!(r#"{{"entry_point_name": "far"{}}}"#, " ".repeat(3 << 20)));
    assert!(folder.run("a.wgsl --options o.json --flip-y").text().contains("fn far("));
}

#[test]
fn the_dialect_comes_from_a_flag_a_file_or_a_job() {
    let source = "const big = 1li;";
    let folder = Folder::with(&[("a.wgsl", source), ("o.toml", "dialect = 'wgpu'")]);
    folder.run("check a.wgsl").assert_fails(1, "set the option `dialect` to `wgpu`");
    assert_eq!(folder.run("check a.wgsl --dialect wgpu").text(), "");
    assert_eq!(folder.run("check a.wgsl --options o.toml").text(), "");
    let job =
        serde_json::json!({"source": source, "target": "check", "options": {"dialect": "wgpu"}});
    assert!(folder.feed("batch", job.to_string().as_bytes()).text().contains(r#""ok":true"#));

    folder.write("b.wgsl", "enable f16; const half = 1h; const double = 1lf;");
    assert_eq!(folder.run("check b.wgsl --enable wgpu_f64").text(), "");
    folder.run("check b.wgsl --enable wgpu_f64 --forbid f16").assert_fails(1, "`f16`");
}
