//! The command line.

use std::path::{Path, PathBuf};

use clap::{CommandFactory, Parser, Subcommand, ValueEnum, ValueHint};
use smalt::{Options, Request, Target};

use crate::console::{Failure, printable};
use crate::files;
use crate::options::OptionArgs;
use crate::sources::SourceArgs;

const EXAMPLES: &str = "\
Examples:
  smalt shader.wgsl -o shader.spv                 every entry point, to SPIR-V
  smalt shader.wgsl -e main --override count=64 -o main.hlsl
  smalt shaders/ --out-dir build --format spirv   a whole folder, in parallel
  smalt main.wesl -D SHADOWS --minify -o out.wgsl one variant, with its imports
  smalt bindings main.wesl -o shader.rs           structs and layouts for wgpu
  smalt shader.wgsl --transform clamp_indices     see what a transform does
  smalt check shaders/                            only report mistakes
  smalt reflect shader.wgsl                       bindings, inputs and outputs as JSON

Exit status: 0 done, 1 a shader is wrong, 2 the call is wrong or a file cannot be read or written.";

/// Checks WGSL shaders, and translates them to SPIR-V, HLSL, MSL, GLSL or WGSL.
#[derive(Parser)]
#[command(name = "smalt", version, after_help = EXAMPLES, arg_required_else_help = true)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
pub struct Args {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub translate: TranslateArgs,
}

// Building the flags of every subcommand would take as long as translating a small shader.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Report the mistakes in shaders, without translating them
    Check(CheckArgs),
    /// Print a shader's entry points, resources and layouts as JSON
    Reflect(ReflectArgs),
    /// Generate a shader's structs and layouts in Rust or TypeScript
    Bindings(BindingsArgs),
    /// Format shaders in place
    Fmt(FmtArgs),
    /// Serve an editor by the Language Server Protocol, on standard input and output
    Lsp(LspArgs),
    /// Answer JSON jobs, one on each line of standard input
    Batch,
    /// List the transforms that --transform can apply
    Transforms,
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(clap::Args)]
pub struct TranslateArgs {
    /// A WGSL or WESL file, or - for standard input; with --out-dir, any files and folders
    #[arg(required = true, value_name = "INPUT", value_hint = ValueHint::AnyPath)]
    pub inputs: Vec<PathBuf>,
    /// The file to write, or - for standard output, which is the default
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Write one file for each input into this folder
    #[arg(long, value_name = "DIR", conflicts_with = "output", value_hint = ValueHint::DirPath)]
    pub out_dir: Option<PathBuf>,
    /// What to write [default: by the output's extension; wgsl on standard output; spirv in --out-dir]
    #[arg(short, long)]
    pub format: Option<Format>,
    /// In --out-dir, write NAME.ENTRY_POINT.EXTENSION for each entry point
    #[arg(long, requires = "out_dir")]
    pub per_entry_point: bool,
    /// Write each output's reflection beside it, with .json added to its name
    #[arg(long)]
    pub reflect: bool,
    /// Write the output as an array in a C header [default: if its name ends in .h]
    #[arg(long)]
    c_header: bool,
    /// Write the files that each output depends on, in Make's syntax
    #[arg(long, value_name = "FILE")]
    pub depfile: Option<PathBuf>,
    #[command(flatten)]
    pub search: SearchArgs,
    #[command(flatten)]
    pub pipeline: PipelineArgs,
    #[command(flatten)]
    pub sources: SourceArgs,
    #[command(flatten)]
    pub options: OptionArgs,
    /// Print what the output needs of the compiler, the device and the host on standard error
    #[arg(long)]
    pub requirements: bool,
    /// Apply a transform that `smalt transforms` lists; repeat for several, in order
    #[arg(long = "transform", value_name = "NAME", help_heading = "Transforms")]
    pub transforms: Vec<String>,
    /// Print the module as WGSL on standard error after each step that changes it
    #[arg(long, help_heading = "Transforms")]
    pub print_steps: bool,
    /// Print how long each phase and transform takes on standard error
    #[arg(long, help_heading = "Transforms")]
    pub timings: bool,
}

impl TranslateArgs {
    pub fn writes_header(&self) -> bool {
        self.c_header || self.output.as_ref().is_some_and(|path| files::has_extension(path, "h"))
    }

    /// Refuses a first input that is a bare word and names no file. clap takes a mistyped command
    /// for one.
    pub fn check_first_word(&self) -> Result<(), Failure> {
        let Some(word) = self.inputs.first().and_then(|first| first.to_str()) else {
            return Ok(());
        };
        let is_word = word.starts_with(char::is_alphabetic) && !word.contains(['.', '/', '\\']);
        if !is_word || self.out_dir.is_some() || Path::new(word).symlink_metadata().is_ok() {
            return Ok(());
        }
        let smalt = Args::command();
        let mut commands = smalt.get_subcommands().map(clap::Command::get_name);
        let advice = match commands.find(|command| strsim::osa_distance(command, word) <= 2) {
            Some(command) => format!("did you mean `smalt {command}`?"),
            None => "`smalt --help` lists the commands".to_owned(),
        };
        Err(Failure(format!("there is no such command or file as `{}`; {advice}", printable(word))))
    }
}

#[derive(clap::Args)]
pub struct CheckArgs {
    /// Shaders, folders to search for *.wgsl and *.wesl, or - for standard input
    #[arg(required = true, value_name = "FILE_OR_FOLDER", value_hint = ValueHint::AnyPath)]
    pub inputs: Vec<PathBuf>,
    /// With --entry-point or --override, check by this format's own rules
    #[arg(short, long)]
    pub format: Option<Format>,
    #[command(flatten)]
    pub search: SearchArgs,
    #[command(flatten)]
    pub pipeline: PipelineArgs,
    #[command(flatten)]
    pub sources: SourceArgs,
    #[command(flatten)]
    pub options: OptionArgs,
}

#[derive(clap::Args)]
pub struct ReflectArgs {
    /// A WGSL or WESL file, or - for standard input
    pub input: PathBuf,
    /// Describe the translation to this format, with its final bindings [default: the module as
    /// declared; spirv if there are overrides or options]
    #[arg(short, long)]
    pub format: Option<Format>,
    #[command(flatten)]
    pub pipeline: PipelineArgs,
    #[command(flatten)]
    pub sources: SourceArgs,
    #[command(flatten)]
    pub options: OptionArgs,
}

#[derive(clap::Args)]
pub struct BindingsArgs {
    /// A WGSL or WESL file, or - for standard input
    pub input: PathBuf,
    /// The language to write [default: by the output's extension]
    #[arg(short, long)]
    pub language: Option<Language>,
    /// The file to write, or - for standard output, which is the default
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Write the files that the output depends on, in Make's syntax
    #[arg(long, value_name = "FILE")]
    pub depfile: Option<PathBuf>,
    #[command(flatten)]
    pub sources: SourceArgs,
    #[command(flatten)]
    pub options: OptionArgs,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Language {
    /// Rust, for wgpu and bytemuck (.rs)
    Rust,
    /// TypeScript, for WebGPU (.ts)
    Typescript,
}

#[derive(clap::Args)]
pub struct SearchArgs {
    /// In folders, pass over what this pattern matches, as a line of .gitignore would
    #[arg(long = "exclude", value_name = "PATTERN")]
    pub excluded: Vec<String>,
    /// Run again whenever an input, or a file that it imports, changes
    #[arg(long)]
    pub watch: bool,
}

#[derive(clap::Args)]
pub struct FmtArgs {
    /// Files and folders, or - to go from standard input to standard output
    #[arg(required = true, value_name = "INPUT", value_hint = ValueHint::AnyPath)]
    pub inputs: Vec<PathBuf>,
    /// Change nothing: name the files that are not formatted, and fail if there are any
    #[arg(long)]
    pub check: bool,
    /// In folders, pass over what this pattern matches, as a line of .gitignore would
    #[arg(long = "exclude", value_name = "PATTERN")]
    pub excluded: Vec<String>,
}

#[derive(clap::Args)]
pub struct LspArgs {
    /// The options file [default: the nearest smalt.toml or smalt.json above each shader]
    #[arg(long, value_name = "FILE")]
    pub options: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct PipelineArgs {
    /// Keep only this entry point and what it uses
    #[arg(short, long, value_name = "NAME")]
    pub entry_point: Option<String>,
    /// Give an override a value, by its name or its @id
    #[arg(long = "override", value_name = "NAME=VALUE", value_parser = parse_override)]
    pub overrides: Vec<(String, f64)>,
}

impl PipelineArgs {
    pub fn request<'a>(&'a self, options: &'a Options) -> Request<'a> {
        let overrides = self.overrides.iter().map(|(name, value)| (name.as_str(), *value));
        let request = Request::new().options(options).overrides(overrides);
        match &self.entry_point {
            Some(name) => request.entry_point(name),
            None => request,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.entry_point.is_none() && self.overrides.is_empty()
    }
}

fn parse_override(text: &str) -> Result<(String, f64), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE, such as count=64")?;
    let value = match value.trim() {
        "true" => 1.0,
        "false" => 0.0,
        number => {
            number.parse().map_err(|_| format!("`{number}` is not a number, true or false"))?
        }
    };
    Ok((name.trim().to_owned(), value))
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// SPIR-V for Vulkan (.spv)
    Spirv,
    /// SPIR-V as assembly text (.spvasm)
    Spvasm,
    /// HLSL for Direct3D 12 (.hlsl)
    Hlsl,
    /// GLSL for OpenGL and WebGL 2 (.glsl)
    Glsl,
    /// MSL for Metal (.metal)
    Msl,
    /// WGSL (.wgsl)
    Wgsl,
}

impl Format {
    pub fn extension(self) -> &'static str {
        match self {
            Format::Spirv => "spv",
            Format::Spvasm => "spvasm",
            Format::Hlsl => "hlsl",
            Format::Glsl => "glsl",
            Format::Msl => "metal",
            Format::Wgsl => "wgsl",
        }
    }

    pub fn target(self) -> Target {
        match self {
            Format::Spirv | Format::Spvasm => Target::Spirv,
            Format::Hlsl => Target::Hlsl,
            Format::Glsl => Target::Glsl,
            Format::Msl => Target::Msl,
            Format::Wgsl => Target::Wgsl,
        }
    }

    pub fn of_path(path: &Path) -> Option<Format> {
        let mut formats = Format::value_variants().iter().copied();
        formats.find(|format| files::has_extension(path, format.extension()))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum MessageFormat {
    /// With source excerpts
    Human,
    /// One line each
    Short,
    /// One JSON object on each line
    Json,
}
