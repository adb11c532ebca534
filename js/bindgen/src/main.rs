//! `smalt-bindgen IN.wasm FOLDER NAME` writes a module's JavaScript glue.
//!
//! It builds in a fraction of the time of the `wasm-bindgen` command, and the lock file keeps it
//! at the version that the module needs.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [input, folder, name] = &arguments[..] else {
        return Err("usage: smalt-bindgen IN.wasm FOLDER NAME".into());
    };
    Bindgen::new()
        .input_path(input)
        .out_name(name)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .reset_state_function(true)
        .generate(folder)?;
    Ok(())
}
