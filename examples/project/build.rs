//! Builds two variants of one shader. Each file is parsed once for both.

use smalt::Options;
use smalt::build::Build;

fn main() -> Result<(), smalt::Error> {
    let mut build = Build::new();
    for (name, has_fog) in [("clear", false), ("foggy", true)] {
        let mut options = Options::default();
        options.conditions.insert("FOG".into(), has_fog);
        options.constants.insert("MAX_LIGHTS".into(), 4.into());
        options.wgsl.minify = true;
        build.shader(name, "shaders/scene.wesl", &options)?;
    }
    Ok(())
}
