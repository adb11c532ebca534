//! Holds shaders that `build.rs` has translated.

const TRIANGLE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/triangle.spv"));
const GRAYSCALE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/grayscale.spv"));

fn main() {
    println!("triangle: {} bytes of SPIR-V", TRIANGLE.len());
    println!("grayscale: {} bytes of SPIR-V", GRAYSCALE.len());
}
