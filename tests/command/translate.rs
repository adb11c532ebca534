use crate::{Folder, SHADER, WRONG};

const SPIRV_MAGIC: [u8; 4] = [0x03, 0x02, 0x23, 0x07];

fn folder() -> Folder {
    Folder::with(&[("a.wgsl", SHADER), ("wrong.wgsl", WRONG)])
}

#[test]
fn the_format_follows_the_extension() {
    let folder = folder();
    for (name, mark) in [
        ("out.spv", &SPIRV_MAGIC[..]),
        ("out.spvasm", b"OpEntryPoint"),
        ("OUT.HLSL", b"[numthreads(1, 1, 1)]"),
        ("out.metal", b"kernel void"),
        ("out.wgsl", b"@compute"),
    ] {
        assert_eq!(folder.run(&format!("a.wgsl -o {name}")).text(), "");
        assert!(folder.read(name).windows(mark.len()).any(|window| window == mark), "{name}");
    }
    folder.run("a.wgsl -o out.txt").assert_fails(2, "give --format");
}

#[test]
fn a_dash_is_a_standard_stream() {
    let ran = folder().feed("- -o - --format spirv", SHADER.as_bytes());
    assert_eq!(ran.stdout[..4], SPIRV_MAGIC);
    folder().feed("-", WRONG.as_bytes()).assert_fails(1, "<stdin>:2:19");
}

#[test]
fn a_failed_run_leaves_the_output_alone() {
    let folder = folder();
    folder.write("out.spv", "before");
    folder.run("wrong.wgsl -o out.spv").assert_fails(1, "const b = /* 𐰓 */ missing;");
    folder.run("absent.wgsl -o out.spv").assert_fails(2, "cannot read absent.wgsl: no such file");
    folder.run("a.wgsl -e mian -o out.spv").assert_fails(1, "the shader has `main`");
    folder.run("a.wgsl --override size=1 -o out.spv").assert_fails(1, "`size`");
    assert_eq!(folder.read("out.spv"), b"before");
    folder.run("a.wgsl -o a.wgsl/out.spv").assert_fails(2, "cannot write a.wgsl/out.spv");
    folder.run("a.wgsl -o ./a.wgsl").assert_fails(2, "would overwrite a.wgsl");
}

#[test]
fn many_inputs_keep_their_folders_and_fail_alone() {
    let folder =
        Folder::with(&[("in/a.wgsl", SHADER), ("in/deep/a.WGSL", SHADER), ("in/b.wgsl", WRONG)]);
    folder.run("in --out-dir out").assert_fails(1, "b.wgsl:2:19");
    assert_eq!(folder.read("out/a.spv"), folder.read("out/deep/a.spv"));
    assert!(!folder.path("out/b.spv").exists());
    folder.run("in/a.wgsl in/deep/a.WGSL --out-dir out").assert_fails(2, "would both go to");
    folder.run("in/a.wgsl in/b.wgsl").assert_fails(2, "--out-dir");
}

#[test]
fn transforms_can_be_listed_applied_shown_and_timed() {
    let folder = folder();
    assert!(folder.run("transforms").text().contains("clamp_indices"));
    assert!(!folder.run("a.wgsl").text().contains("arrayLength"));
    assert!(folder.run("a.wgsl --transform clamp_indices").text().contains("arrayLength"));
    folder.run("a.wgsl --transform clamp").assert_fails(2, "`smalt transforms`");

    let steps = folder.run("a.wgsl -o a.spv --print-steps").stderr;
    assert!(steps.contains("after clamp_indices") && steps.contains("bound_loops changed nothing"));
    let timings = folder.run("a.wgsl -o a.hlsl --timings").stderr;
    assert!(
        ["parse and check", "simplify_loops", "write", "total"]
            .iter()
            .all(|step| timings.contains(step))
    );
}

#[test]
fn reflect_describes_the_module_or_its_translation() {
    let folder = folder();
    folder.write(
        "options.json",
        r#"{"bindings": [{"from": {"group": 0, "binding": 0}, "to": {"group": 2, "binding": 5}}]}"#,
    );
    let binding = |arguments: &str| {
        let json: serde_json::Value = serde_json::from_str(&folder.run(arguments).text()).unwrap();
        json["entry_points"][0]["resources"][0]["binding"].clone()
    };
    assert_eq!(binding("reflect a.wgsl --entry-point main"), 0);
    assert_eq!(binding("reflect a.wgsl --options options.json"), 5);
}

#[test]
fn help_version_and_completions_print() {
    let folder = folder();
    assert!(folder.run("--help").text().contains("Examples:"));
    assert_eq!(folder.run("--version").text(), concat!("smalt ", env!("CARGO_PKG_VERSION"), "\n"));
    assert!(folder.run("completions bash").text().contains("--entry-point"));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = folder().command("a.wgsl").stdout(writer).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn a_mistyped_command_is_not_taken_for_a_file() {
    let folder = folder();
    folder.run("chek a.wgsl").assert_fails(2, "no such command or file as `chek`");
    folder.run("relfect a.wgsl").assert_fails(2, "did you mean `smalt reflect`?");
    folder.run("compile a.wgsl -o a.spv").assert_fails(2, "`smalt --help` lists the commands");
    folder.write("chek", SHADER);
    assert!(folder.run("chek").text().contains("@compute"));
}

#[test]
fn another_language_is_not_an_input() {
    let folder = folder();
    folder.run("a.wgsl -o a.spv").text();
    folder.run("a.spv -f wgsl").assert_fails(2, "a.spv: SPIR-V is not an input");
    folder.run("a.wgsl -o a.hlsl").text();
    folder.run("check a.hlsl").assert_fails(1, "Smalt reads only WGSL");
}

#[test]
fn direct3d_inputs_are_not_arranged_twice() {
    let run = |format| folder().run(&format!("a.wgsl --transform arrange_shader_io -f {format}"));
    run("hlsl").assert_fails(2, "HLSL output applies it itself");
    run("spirv").assert_fails(2, "--format wgsl");
    assert_eq!(run("wgsl").status, 0);
}
