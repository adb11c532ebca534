//! What only the full entry has.

use serde::Serialize;
use smalt::{Message, Report, Source};
use wasm_bindgen::prelude::*;

/// The reply of `smalt batch` to a line, as bytes that may be no job at all.
#[wasm_bindgen]
pub fn serve(line: &[u8]) -> Vec<u8> {
    let mut reply = Vec::new();
    smalt::batch::serve(line, &mut reply).expect("memory can be read and written");
    reply
}

/// A reply whose `text` is the source, formatted.
#[wasm_bindgen]
pub fn format(source: &str) -> String {
    #[derive(Serialize)]
    struct Reply {
        ok: bool,
        diagnostics: Vec<Message>,
        text: String,
    }
    let reply = match smalt_fmt::format(source) {
        Ok(text) => Reply { ok: true, diagnostics: Vec::new(), text },
        Err(errors) => {
            let counted = source.strip_prefix('\u{feff}').unwrap_or(source);
            let diagnostics = Report::new(Source::from(counted), errors).messages();
            Reply { ok: false, diagnostics, text: String::new() }
        }
    };
    serde_json::to_string(&reply).expect("it has no map")
}
