use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::{Folder, SHADER, WRONG};

fn replies(input: &[u8]) -> Vec<Value> {
    let text = Folder::with(&[]).feed("batch", input).text();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn reply(job: Value) -> Value {
    replies(job.to_string().as_bytes()).remove(0)
}

#[test]
fn each_target_has_its_reply() {
    let job =
        |target| json!({"source": SHADER, "target": target, "entry_point": "main", "id": [1]});
    let spirv = reply(job("spirv"));
    assert!(spirv["spirv"].as_str().unwrap().starts_with("AwIjBw"));
    assert_eq!((&spirv["id"], &spirv["entry_point"]), (&json!([1]), &json!("main")));
    assert_eq!(reply(job("hlsl"))["shader_model"], "6.0");
    assert_eq!(reply(job("msl"))["workgroup_size"], json!([1, 1, 1]));
    assert_eq!(reply(job("glsl"))["slots"][0]["class"], "storage_buffer");
    assert!(reply(job("wgsl"))["text"].as_str().unwrap().contains("override scale"));
    assert_eq!(reply(job("check"))["ok"], true);

    let wrong = reply(json!({"source": WRONG, "target": "check"}));
    assert_eq!((&wrong["ok"], &wrong["diagnostics"][0]["line"]), (&json!(false), &json!(2)));
    let described = reply(json!({"source": SHADER, "target": "check", "reflect": true}));
    assert_eq!(described["reflection"]["overrides"][0]["default"], 2.0);
}

#[test]
fn steps_hold_the_module_after_each_transform_that_changed_it() {
    let job = |target| json!({"source": SHADER, "target": target, "steps": true});
    let translated = reply(job("hlsl"));
    let steps = translated["steps"].as_array().unwrap();
    let text_after = |name| steps.iter().find(|step| step["name"] == name)?["text"].as_str();
    assert!(text_after("checking").unwrap().contains("override scale"));
    assert!(!text_after("substitute_overrides").unwrap().contains("override scale"));
    assert_eq!(reply(job("check"))["ok"], false);
}

#[test]
fn a_bad_job_costs_that_job_alone() {
    let oversized = [&br#"{"source": ""#[..], &vec![b' '; 65 << 20], b"\"}"].concat();
    let nested =
        format!(r#"{{"source": "", "target": "check", "options": {}"#, "[".repeat(100_000));
    let bulky = |field: &str| {
        let values = r#"{"":0},"#.repeat(400_000);
        format!(r#"{{"source": "", "target": "check", "{field}": {{"x": [{values}0]}}}}"#)
    };
    let (options, overrides) = (bulky("options"), bulky("overrides"));
    let jobs: [(&[u8], &str); 10] = [
        (b"{", "bad job"),
        (b"\xff\xfe", "not UTF-8"),
        (br#"{"id": 3, "source": "", "target": "cobol"}"#, "at `target`"),
        (br#"{"source": "", "target": "check", "entrypoint": "f"}"#, "`entrypoint`"),
        (br#"{"source": "", "target": "check", "options": {"hlsl": {"x": 1}}}"#, "`hlsl.x`"),
        (br#"{"source": "", "target": "check", "overrides": {"n": "1"}}"#, "not a number"),
        (nested.as_bytes(), "bad job"),
        (options.as_bytes(), "unknown field `x`"),
        (overrides.as_bytes(), "not a number"),
        (&oversized, "limit of 64 MiB"),
    ];
    let good = b"\r\n\r\n{\"source\": \"\", \"target\": \"check\"}\n";
    let replies = replies(&jobs.map(|(job, _)| [job, good].concat()).concat());
    assert_eq!(replies.len(), 2 * jobs.len());
    for (pair, (_, expected)) in replies.chunks(2).zip(jobs) {
        let message = pair[0]["diagnostics"][0]["message"].as_str().unwrap();
        assert!(message.contains(expected), "{message}");
        assert_eq!((&pair[0]["ok"], &pair[1]["ok"]), (&json!(false), &json!(true)));
    }
    assert_eq!(replies[4]["id"], 3);
}

#[test]
fn a_reply_comes_before_the_input_ends() {
    let folder = Folder::with(&[]);
    let mut child = folder.command("batch").spawn().unwrap();
    let mut jobs = child.stdin.take().unwrap();
    writeln!(jobs, r#"{{"source": "", "target": "check"}}"#).unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(first, r#"{"ok":true,"diagnostics":[]}"#);
    drop(jobs);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_byte_order_mark_in_the_source_is_an_error() {
    assert_eq!(reply(json!({"source": "\u{feff}", "target": "check"}))["ok"], false);
}

#[test]
fn a_pipeline_gives_both_stages() {
    let job = json!({
        "source": "@vertex fn corner() -> @builtin(position) vec4f { return vec4f(1); }",
        "target": "hlsl",
        "pipeline": {"topology": "line-list"},
        "fragment": {
            "source": "override red: f32; @fragment fn paint() -> @location(0) f32 { return red; }",
            "overrides": {"red": 0.25},
        },
    });
    let stages = reply(job);
    assert_eq!(stages["entry_point"], "corner");
    assert!(stages["fragment"]["text"].as_str().unwrap().contains("0.25f"), "{stages}");
}
