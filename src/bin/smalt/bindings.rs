//! `smalt bindings`

use std::path::Path;

use smalt::bindings;

use crate::args::{BindingsArgs, Language};
use crate::console::{Failure, Status};
use crate::files;
use crate::outputs::{self, Artifact, Built};

pub fn run(args: &BindingsArgs) -> Result<Status, Failure> {
    let options = args.sources.apply(args.options.load()?);
    let output = args.output.as_deref().unwrap_or(Path::new("-"));
    let generate = match args.language.or_else(|| language_of(output)) {
        Some(Language::Rust) => bindings::rust,
        Some(Language::Typescript) => bindings::typescript,
        None => return Err(Failure("give --language rust or --language typescript".into())),
    };
    let (mut log, mut artifacts) = (args.sources.log(&args.input), Vec::new());
    let shader = args.sources.read(&args.input, &options, &mut log);
    if let Some(module) = shader.and_then(|shader| shader.check(&options, &mut log)) {
        log.report(module.warnings());
        match bindings::interface(&module, &options).and_then(|interface| generate(&interface)) {
            Ok(code) => artifacts.push(Artifact { path: output.into(), bytes: code.into_bytes() }),
            Err(error) => log.report(error),
        }
    }
    let built = vec![Built { input: args.input.clone(), artifacts, log }];
    let logs = outputs::finish(built, args.options.file.as_deref(), args.depfile.as_deref())?;
    Ok(logs[0].status)
}

fn language_of(path: &Path) -> Option<Language> {
    let languages = [("rs", Language::Rust), ("ts", Language::Typescript)];
    let found = languages.into_iter().find(|(extension, _)| files::has_extension(path, extension));
    found.map(|(_, language)| language)
}
