//! Translates each `shaders/NAME.wgsl` to `$OUT_DIR/NAME.spv`. A wrong shader fails the build.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use smalt::{Request, Source, Style};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=shaders");
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    for entry in fs::read_dir("shaders")? {
        let path = entry?.path();
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("wgsl")) {
            continue;
        }
        let (name, text) = (path.display().to_string(), fs::read_to_string(&path)?);
        // Some editors start a file with a byte-order mark, which is no part of the WGSL.
        let source = Source::new(&name, text.trim_start_matches('\u{feff}'));
        match smalt::to_spirv(source, Request::new()) {
            Ok(output) => {
                tell_cargo("warning", &output.warnings);
                let file = out_dir.join(path.strip_prefix("shaders")?).with_extension("spv");
                fs::write(file, output.to_bytes())?;
            }
            Err(error) => tell_cargo("error", &error),
        }
    }
    Ok(())
}

fn tell_cargo(level: &str, report: &smalt::Report) {
    for line in report.render(Style::Plain).lines() {
        println!("cargo::{level}={line}");
    }
}
