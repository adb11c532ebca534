//! SPIR-V as text, for the playground. Its tables are too large for the npm package.

use wasm_bindgen::prelude::*;

/// The assembly of a module.
#[wasm_bindgen]
pub fn disassemble(words: &[u32]) -> String {
    smalt_writers::spirv::disassemble(words).unwrap_or_else(|error| format!("; {error}\n"))
}
