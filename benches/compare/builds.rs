//! The time of a cold release build of a program that needs one writer.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use crate::rival::Outcome;

const SMALT: &str = env!("CARGO_MANIFEST_DIR");

pub fn print() -> Outcome<()> {
    let smalt =
        format!("smalt = {{ path = {SMALT:?}, default-features = false, features = ['spirv'] }}");
    let naga = "naga = { version = '31', features = ['wgsl-in', 'spv-out'] }";
    let (ours, theirs) = (seconds_to_build(&smalt)?, seconds_to_build(naga)?);
    println!("\n{:40} {:>8} {:>8} {:>6}", "A cold release build", "seconds", "naga's", "ratio");
    println!("{:40} {ours:8.1} {theirs:8.1} {:6.2}", "WGSL to SPIR-V", ours / theirs);
    Ok(())
}

fn seconds_to_build(dependency: &str) -> Outcome<f64> {
    let folder = tempfile::tempdir()?;
    let package = "[package]\nname = 'user'\nedition = '2024'\n[lib]\npath = 'lib.rs'\n[workspace]";
    fs::write(
        folder.path().join("Cargo.toml"),
        format!("{package}\n[dependencies]\n{dependency}"),
    )?;
    fs::write(folder.path().join("lib.rs"), "")?;
    // The same versions as the benchmark itself, which are at hand.
    fs::copy(Path::new(SMALT).join("Cargo.lock"), folder.path().join("Cargo.lock"))?;

    let start = Instant::now();
    let status = Command::new(env!("CARGO"))
        .args(["build", "--release", "--offline", "--quiet", "--target-dir", "target"])
        .current_dir(folder.path())
        .status()?;
    if !status.success() {
        return Err(format!("the build with `{dependency}` failed").into());
    }
    Ok(start.elapsed().as_secs_f64())
}
