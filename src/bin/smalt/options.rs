//! Options from a file and from flags.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};
use smalt::batch::{LARGEST_TREE, options_from_json, options_from_tree};
use smalt::{Device, Options, Safety};

use crate::console::Failure;
use crate::files;

/// More levels than any option has. Dropping a tree takes stack for each level.
const DEEPEST_KEY: usize = 16;

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Translation options")]
pub struct OptionArgs {
    /// Read options from a JSON or TOML file; flags take precedence
    #[arg(long = "options", value_name = "FILE")]
    pub file: Option<PathBuf>,
    /// Set any option, such as safety.bound_loops=false; VALUE is JSON or a bare word
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = parse_setting)]
    settings: Vec<(String, Value)>,
    /// Put the source and its line numbers in the output
    #[arg(short = 'g', long)]
    debug_info: bool,
    /// Leave the shader's names out of the output
    #[arg(long)]
    strip_names: bool,
    /// The chosen entry point's name in the output
    #[arg(long, value_name = "NAME")]
    entry_point_name: Option<String>,
    /// Trust the shader: no index clamps, loop bounds, division guards, ray query checks or workgroup zeroing
    #[arg(long)]
    unchecked: bool,
    /// Negate the Y of vertex positions
    #[arg(long)]
    flip_y: bool,
    /// What textureSample means outside a fragment shader
    #[arg(long, value_name = "MODE", value_parser = ["error", "level_zero"])]
    implicit_lod: Option<String>,
    /// The only extensions that shaders may use, separated by commas [default: all]
    #[arg(long, value_name = "NAMES")]
    extensions: Option<String>,
    /// Whose WGSL the shaders are written in
    #[arg(long, value_name = "NAME", value_parser = ["standard", "wgpu"])]
    dialect: Option<String>,
    /// Extensions to turn on without a directive, separated by commas
    #[arg(long, value_name = "NAMES")]
    enable: Option<String>,
    /// Extensions that shaders may not use, separated by commas
    #[arg(long, value_name = "NAMES")]
    forbid: Option<String>,
    /// Work around the faults of this GPU and driver, such as intel:gen-9 or "amd::Mesa 25.1"
    #[arg(long, value_name = "VENDOR[:ARCHITECTURE[:DRIVER_VERSION]]")]
    device: Option<Device>,
    /// Make WGSL output as short as it can be
    #[arg(long)]
    minify: bool,
    /// Keep WGSL output to what wgpu's own compiler accepts
    #[arg(long)]
    for_wgpu: bool,
    /// The SPIR-V version [default: 1.3]
    #[arg(long, value_name = "VERSION", value_parser = ["1.3", "1.4", "1.5", "1.6"])]
    spirv_version: Option<String>,
    /// The HLSL version, 2018 or 2021 [default: 2021]
    #[arg(long, value_name = "YEAR")]
    hlsl_version: Option<u32>,
    /// The GLSL version: 300es, 310es, 330, 430 or 450 [default: 310es]
    #[arg(long, value_name = "VERSION")]
    glsl_version: Option<smalt::glsl::Version>,
    /// The MSL version [default: 2.4]
    #[arg(long, value_name = "VERSION", value_parser = ["2.2", "2.3", "2.4", "3.0", "3.1", "3.2"])]
    msl_version: Option<String>,
}

impl OptionArgs {
    pub fn is_empty(&self) -> bool {
        *self == OptionArgs::default()
    }

    pub fn asks_for_wgsl(&self) -> bool {
        self.minify || self.for_wgpu
    }

    pub fn load(&self) -> Result<Options, Failure> {
        let options = self.file.as_deref().map(read).transpose()?.unwrap_or_default();
        let settings = self.settings.iter().map(|(key, value)| (key.as_str(), value.clone()));
        let changes: Vec<_> = self.flags().chain(settings).collect();
        if changes.is_empty() {
            return Ok(options);
        }
        let mut tree = json!(options);
        for (key, value) in changes {
            *entry(&mut tree, key) = value;
        }
        options_from_tree(&tree).map_err(Failure)
    }

    /// Whether the user has said anything about the safety checks.
    pub fn sets_safety(&self, loaded: &Options) -> bool {
        loaded.safety != Safety::default()
            || self.settings.iter().any(|(key, _)| key.starts_with("safety"))
    }

    /// The options that the flags stand for.
    fn flags(&self) -> impl Iterator<Item = (&str, Value)> {
        let names = |list: &String| {
            json!(
                list.split(',').map(str::trim).filter(|name| !name.is_empty()).collect::<Vec<_>>()
            )
        };
        let off = self.unchecked.then_some(json!(false));
        let flags = [
            ("debug_info", self.debug_info.then_some(json!(true))),
            ("strip_names", self.strip_names.then_some(json!(true))),
            ("wgsl.minify", self.minify.then_some(json!(true))),
            ("wgsl.for_wgpu", self.for_wgpu.then_some(json!(true))),
            ("flip_y", self.flip_y.then_some(json!(true))),
            ("entry_point_name", self.entry_point_name.clone().map(Value::from)),
            ("implicit_lod", self.implicit_lod.clone().map(Value::from)),
            ("extensions", self.extensions.as_ref().map(names)),
            ("dialect", self.dialect.clone().map(Value::from)),
            ("enabled_extensions", self.enable.as_ref().map(names)),
            ("forbidden_extensions", self.forbid.as_ref().map(names)),
            ("device", self.device.as_ref().map(|device| json!(device))),
            ("spirv.version", self.spirv_version.clone().map(Value::from)),
            ("hlsl.version", self.hlsl_version.map(Value::from)),
            ("glsl.version", self.glsl_version.map(|version| json!(version))),
            ("msl.version", self.msl_version.clone().map(Value::from)),
            ("safety.clamp_indices", off.clone()),
            ("safety.bound_loops", off.clone()),
            ("safety.guard_division", off.clone()),
            ("safety.check_ray_queries", off.clone()),
            ("safety.zero_workgroup_memory", off),
        ];
        flags.into_iter().filter_map(|(key, value)| Some((key, value?)))
    }
}

fn parse_setting(text: &str) -> Result<(String, Value), &'static str> {
    let (key, value) = text.split_once('=').ok_or("expected KEY=VALUE")?;
    // Only a constant is a fraction, so any other `1.4` is a version.
    let is_constant = key.trim().starts_with("constants.");
    let parsed =
        serde_json::from_str(value).ok().filter(|value: &Value| is_constant || !value.is_f64());
    Ok((key.trim().to_owned(), parsed.unwrap_or_else(|| value.into())))
}

pub fn read(path: &Path) -> Result<Options, Failure> {
    // TOML knows no line end but LF and CRLF.
    let text = files::read_text(path)?.replace("\r\n", "\n").replace('\r', "\n");
    let is_json = files::has_extension(path, "json") || text.trim_start().starts_with('{');
    let options = if is_json { options_from_json(&text) } else { from_toml(&text) };
    options.map_err(|reason| Failure(format!("{}: {reason}", files::printable_name(path))))
}

fn from_toml(text: &str) -> Result<Options, String> {
    if text.len() > LARGEST_TREE {
        let limit = LARGEST_TREE >> 20;
        return Err(format!("it is over the limit of {limit} MiB of TOML; JSON may be longer"));
    }
    options_from_tree(
        &toml::from_str(text).map_err(|error| error.to_string().trim_end().to_owned())?,
    )
}

/// The place of a dotted key, which is made if it is missing.
fn entry<'a>(tree: &'a mut Value, key: &str) -> &'a mut Value {
    key.splitn(DEEPEST_KEY, '.').fold(tree, |node, name| {
        if !node.is_object() {
            *node = Value::Object(Map::new());
        }
        &mut node[name]
    })
}
