//! `smalt lsp`

use std::path::Path;

use smalt::Options;
use smalt::build::Folders;
use smalt_lsp::Settings;

use crate::args::LspArgs;
use crate::console::{Failure, Status};
use crate::{files, options};

const OPTIONS_FILES: [&str; 2] = ["smalt.toml", "smalt.json"];

pub fn run(args: &LspArgs) -> Result<Status, Failure> {
    match smalt_lsp::serve_stdio(&|shader| settings(shader, args)) {
        true => Ok(Status::Done),
        // The protocol asks for status 1 here.
        false => Ok(Status::WrongShader),
    }
}

fn settings(shader: &Path, args: &LspArgs) -> Settings {
    let folders = Folders::default();
    let is_in_project = folders.has_manifest(shader).unwrap_or(true);
    let mut settings = Settings::new(folders);

    let mut candidates =
        shader.ancestors().skip(1).flat_map(|folder| OPTIONS_FILES.map(|name| folder.join(name)));
    let file = args.options.clone().or_else(|| candidates.find(|path| path.is_file()));
    let options = file.as_deref().map(options::read).transpose().unwrap_or_else(|failure| {
        settings.problem = Some(failure.0);
        None
    });
    let options: Options = options.unwrap_or_default();

    settings.syntax.wesl = is_in_project
        || files::has_extension(shader, "wesl")
        || !options.conditions.is_empty()
        || !options.constants.is_empty();
    settings.syntax.line_directives = options.line_directives;
    settings.options = smalt::resolve_options(&options);
    settings.undefined_conditions = options.undefined_conditions;
    settings.conditions = options.conditions;
    settings.constants = options.constants;
    settings
}
