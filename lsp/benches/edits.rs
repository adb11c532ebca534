//! The time from an edit to its diagnostics, beside that of checking the same text.

use std::hint::black_box;
use std::thread;
use std::time::{Duration, Instant};

use lsp_server::{Connection, Notification, Request};
use serde_json::{Value, json};
use smalt_lsp::Settings;
use smalt_resolver::ResolveOptions;
use smalt_resolver::link::Sources;

const LIGHTING: &str = include_str!("../../benches/shaders/lighting.wgsl");
const URI: &str = "untitled:shader.wgsl";
const RUNS: usize = 201;

fn main() {
    println!("{:>8} {:>12} {:>12} {:>6}", "lines", "check", "edit", "ratio");
    for functions in [0, 200, 2000] {
        let source = shader(functions);
        let options = ResolveOptions::default();
        let check =
            median(|| assert!(black_box(smalt_resolver::resolve(&source, &options)).is_ok()));
        let edit = time_edits(&source);
        let (lines, ratio) = (source.lines().count(), edit.div_duration_f64(check));
        println!("{lines:>8} {check:>12.1?} {edit:>12.1?} {ratio:>6.2}");
    }
}

fn shader(functions: usize) -> String {
    let function = |index| {
        format!(
            "fn fade{index}(light: Light, at: vec3f) -> vec3f {{
    let reach = saturate(1 - distance(light.position, at) / light.range);
    return light.colour * light.intensity * reach * reach;
}}
"
        )
    };
    LIGHTING.to_owned() + &(0..functions).map(function).collect::<String>()
}

fn median(mut work: impl FnMut()) -> Duration {
    let mut times: [Duration; RUNS] = std::array::from_fn(|_| {
        let start = Instant::now();
        work();
        start.elapsed()
    });
    *times.select_nth_unstable(RUNS / 2).1
}

fn time_edits(source: &str) -> Duration {
    let (server, client) = Connection::memory();
    thread::spawn(move || smalt_lsp::serve(server, &|_| Settings::new(Sources::default())));
    let initialize = Request::new(1.into(), "initialize".to_owned(), json!({ "capabilities": {} }));
    client.sender.send(initialize.into()).unwrap();
    client.receiver.recv().unwrap();
    let notify_and_wait = |method: &str, params: Value| {
        client.sender.send(Notification { method: method.to_owned(), params }.into()).unwrap();
        client.receiver.recv().unwrap();
    };

    let document = json!({ "uri": URI, "languageId": "wgsl", "version": 0, "text": source });
    notify_and_wait("textDocument/didOpen", json!({ "textDocument": document }));
    let start = json!({ "line": 0, "character": 0 });
    let edit = json!({
        "textDocument": { "uri": URI, "version": 1 },
        "contentChanges": [{ "range": { "start": start, "end": start }, "text": " " }],
    });
    median(|| notify_and_wait("textDocument/didChange", edit.clone()))
}
