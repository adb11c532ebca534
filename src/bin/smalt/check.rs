//! `smalt check`

use smalt::{Module, Options, Source};

use crate::args::{CheckArgs, MessageFormat};
use crate::console::{self, Failure, Log, Status, counted};
use crate::files::{self, Input};

pub fn run(args: &CheckArgs) -> Result<Status, Failure> {
    let options = args.options.load()?;
    let inputs = files::find(&args.inputs)?;
    let logs = files::in_parallel(&inputs, |input| check(input, args, &options));

    let text: String = logs.iter().map(|log| log.text.as_str()).collect();
    if args.message_format == MessageFormat::Json {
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
    Ok(logs.iter().map(|log| log.status).max().unwrap_or_default())
}

fn check<'a>(input: &'a Input, args: &CheckArgs, options: &Options) -> Log<'a> {
    let name = files::name(&input.path);
    let mut log = Log::new(&input.path, args.message_format);
    match files::read_text(&input.path) {
        Ok(text) => {
            let checked = Module::with_options(Source::new(&name, &text), options);
            let warnings = checked.and_then(|module| {
                if !args.pipeline.is_empty() {
                    let request = args.pipeline.request(options);
                    match args.format {
                        Some(format) => _ = module.translate(format.target(), request)?,
                        None => _ = module.check_pipeline(request)?,
                    }
                }
                Ok(module.warnings())
            });
            log.report(&warnings.unwrap_or_else(|error| error), &text);
        }
        Err(failure) => log.failure(&failure),
    }
    log
}
