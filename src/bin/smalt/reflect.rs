//! `smalt reflect`

use smalt::reflection::Reflection;
use smalt::{Error, Module, Options, Source};

use crate::args::{Format, ReflectArgs};
use crate::console::{self, Failure, Log, Status};
use crate::files;

pub fn run(args: &ReflectArgs) -> Result<Status, Failure> {
    let options = args.options.load()?;
    let name = files::name(&args.input);
    let text = files::read_text(&args.input)?;
    let mut log = Log::new(&args.input, args.message_format);
    let described = Module::with_options(Source::new(&name, &text), &options)
        .and_then(|module| Ok((reflect(&module, args, &options)?, module.warnings())));
    match described {
        Ok((reflection, warnings)) => {
            log.report(&warnings, &text);
            let json = serde_json::to_string_pretty(&reflection).expect("it has no map");
            console::print((json + "\n").as_bytes())?;
        }
        Err(error) => log.report(&error, &text),
    }
    console::eprint(&log.text);
    Ok(log.status)
}

fn reflect(
    module: &Module,
    args: &ReflectArgs,
    options: &Options,
) -> Result<Option<Reflection>, Error> {
    let is_plain = args.options.is_empty() && args.pipeline.overrides.is_empty();
    let request = args.pipeline.request(options).reflect(true);
    Ok(match (args.format, &args.pipeline.entry_point) {
        (None, None) if is_plain => Some(module.try_reflect()?),
        (None, Some(name)) if is_plain => Some(module.reflect_entry_point(name)?),
        (format, _) => {
            module.translate(format.unwrap_or(Format::Spirv).target(), request)?.reflection
        }
    })
}
