//! `smalt check`

use std::path::Path;

use smalt::{Error, Module, Options};

use crate::args::{CheckArgs, MessageFormat};
use crate::console::{self, Failure, Log, Status, counted};
use crate::{files, watch};

pub fn run(args: &CheckArgs) -> Result<Status, Failure> {
    let options_file = args.options.file.as_deref();
    watch::run(&args.search, &args.inputs, options_file, || check_all(args))
}

fn check_all(args: &CheckArgs) -> Result<Vec<Log>, Failure> {
    let options = args.sources.apply(args.options.load()?);
    let inputs = files::find(&args.inputs, &args.search.excluded)?;
    let logs = files::in_parallel(&inputs, |input| check(&input.path, args, &options));

    let text: String = logs.iter().map(|log| log.text.as_str()).collect();
    if args.sources.message_format == MessageFormat::Json {
        console::print(text.as_bytes())?;
    } else {
        console::eprint(&text);
    }
    console::eprint(&format!(
        "checked {}: {}, {}\n",
        counted(logs.len(), "file"),
        counted(logs.iter().map(|log| log.errors).sum(), "error"),
        counted(logs.iter().map(|log| log.warnings).sum(), "warning"),
    ));
    Ok(logs)
}

fn check(input: &Path, args: &CheckArgs, options: &Options) -> Log {
    let mut log = args.sources.log(input);
    let shader = args.sources.read(input, options, &mut log);
    if let Some(module) = shader.and_then(|shader| shader.check(options, &mut log)) {
        log.report(check_pipeline(&module, args, options).err().unwrap_or(module.warnings()));
    }
    log
}

fn check_pipeline(module: &Module, args: &CheckArgs, options: &Options) -> Result<(), Error> {
    let request = args.pipeline.request(options);
    match args.format {
        _ if args.pipeline.is_empty() => Ok(()),
        Some(format) => module.translate(format.target(), request).map(drop),
        None => module.check_pipeline(request).map(drop),
    }
}
