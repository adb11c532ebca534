//! `smalt reflect`

use smalt::reflection::Reflection;
use smalt::{Error, Module, Options};

use crate::args::{Format, ReflectArgs};
use crate::console::{self, Failure, Status};

pub fn run(args: &ReflectArgs) -> Result<Status, Failure> {
    let options = args.sources.apply(args.options.load()?);
    let mut log = args.sources.log(&args.input);
    let shader = args.sources.read(&args.input, &options, &mut log);
    if let Some(module) = shader.and_then(|shader| shader.check(&options, &mut log)) {
        let described = reflect(&module, args, &options);
        log.report(described.as_ref().map_or_else(Clone::clone, |_| module.warnings()));
        if let (Ok(reflection), Status::Done) = (described, log.status) {
            console::print(console::pretty_json(&reflection).as_bytes())?;
        }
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
