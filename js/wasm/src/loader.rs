//! Files that JavaScript reads for the linker.

use std::io;

use smalt::{Loader, ModulePath};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// The `Loader` of `engine.ts`.
    pub type HostLoader;

    #[wasm_bindgen(method, catch, js_name = read)]
    fn read_file(this: &HostLoader, path: &str) -> Result<Option<String>, Thrown>;

    /// The package's root, and then the module's segments.
    #[wasm_bindgen(method, catch, js_name = locate)]
    fn locate_file(this: &HostLoader, path: &str) -> Result<Vec<String>, Thrown>;

    #[wasm_bindgen(method, catch, js_name = package)]
    fn find_package(this: &HostLoader, name: &str, from: &str) -> Result<Option<String>, Thrown>;

    /// An `Error`.
    type Thrown;

    #[wasm_bindgen(method, getter)]
    fn message(this: &Thrown) -> String;
}

impl From<Thrown> for io::Error {
    fn from(error: Thrown) -> io::Error {
        io::Error::other(error.message())
    }
}

impl Loader for HostLoader {
    fn read(&self, path: &str) -> io::Result<Option<String>> {
        Ok(self.read_file(path)?)
    }

    fn locate(&self, path: &str) -> io::Result<ModulePath> {
        let mut parts = self.locate_file(path)?.into_iter();
        Ok(ModulePath { root: parts.next().unwrap_or_default(), segments: parts.collect() })
    }

    fn package(&self, name: &str, from: &str) -> io::Result<Option<String>> {
        Ok(self.find_package(name, from)?)
    }
}
