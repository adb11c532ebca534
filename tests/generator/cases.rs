//! Prints generated programs as conformance cases, one JSON object on each line, so that another
//! program can run them. docs/conformance.md describes the format. With `--native`, they have
//! wgpu's scalars.

#[path = "mod.rs"]
mod generator;

use std::io::{self, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde_json::{Value, json};

fn main() -> io::Result<()> {
    let mut output = io::stdout().lock();
    let is_native = std::env::args().any(|argument| argument == "--native");
    let generate = if is_native { generator::generate_native } else { generator::generate };
    generator::seeds(300).try_for_each(|seed| writeln!(output, "{}", case(seed, generate(seed))))
}

fn case(seed: u64, mut program: generator::Program) -> Value {
    // The version of HLSL must match a flag of DXC's, which a case cannot set.
    program.options.as_object_mut().expect("the options are an object").remove("hlsl");
    let buffers = program.before.iter().enumerate().map(|(binding, words)| {
        let kind = ["uniform", "read_only_storage", "storage"][binding.min(2)];
        let (size, data) = (4 * words.len(), base64(words));
        json!({"group": 0, "binding": binding, "kind": kind, "size": size, "data": data})
    });
    let expected = program.after.iter().enumerate().map(|(binding, words)| {
        json!({"group": 0, "binding": binding, "type": "bytes", "offset": 0, "data": base64(words)})
    });
    json!({
        "test": format!("generated:{seed}"),
        "case": "",
        "source": program.source,
        "entry_point": "main",
        "options": program.options,
        "workgroups": [1, 1, 1],
        "buffers": buffers.collect::<Value>(),
        "expect": expected.collect::<Value>(),
    })
}

fn base64(words: &[u32]) -> String {
    BASE64.encode(words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())
}
