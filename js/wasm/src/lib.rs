//! The WebAssembly in the npm package. `js/smalt/src/engine.ts` is its only caller.

mod loader;
#[cfg(feature = "full")]
mod tools;

use wasm_bindgen::prelude::*;

use loader::HostLoader;

/// Panics, so that a test can see the package recover.
#[wasm_bindgen]
pub fn simulate_bug() {
    panic!("a simulated bug");
}

/// The reply to a job. `source` is UTF-8, which JavaScript makes faster than it passes a string.
#[wasm_bindgen]
pub fn answer(job: &str, source: Option<Vec<u8>>, loader: Option<HostLoader>) -> String {
    let source = source.map(|bytes| String::from_utf8(bytes).expect("`TextEncoder` made it"));
    let loader = loader.as_ref().map(|loader| loader as &dyn smalt::Loader);
    smalt::batch::answer_with(job, source, loader)
}
