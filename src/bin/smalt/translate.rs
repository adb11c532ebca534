//! `smalt INPUT -o OUTPUT`, and the same for many inputs.

use std::collections::HashMap;
use std::fmt::Write;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use smalt::transforms::{NamedTransform, Observer, Step};
use smalt::{Error, Module, Options, Output, Request, Source};

use crate::args::{Format, TranslateArgs};
use crate::console::{self, Failure, Log, Status, printable};
use crate::destination::{Destination, Identity, protect_inputs};
use crate::{files, transforms};

struct Job {
    input: PathBuf,
    /// The output as the command line spells it.
    output: PathBuf,
    destination: Destination,
}

/// What the jobs of a run share.
struct Settings<'a> {
    args: &'a TranslateArgs,
    options: Options,
    format: Format,
    transforms: Vec<&'static NamedTransform>,
}

pub fn run(args: &TranslateArgs) -> Result<Status, Failure> {
    args.check_first_word()?;
    let options = args.options.load()?;
    let format = format(args)?;
    if format == Format::Wgsl && !options.wgsl.safety && args.options.sets_safety(&options) {
        console::eprint(
            "warning: `safety` does nothing to WGSL output, unless `wgsl.safety` is true\n",
        );
    }
    let transforms = transforms::named(&args.transforms, format)?;
    let settings = Settings { args, options, format, transforms };
    let jobs = match &args.out_dir {
        Some(folder) => jobs_in(folder, &args.inputs, format)?,
        None => vec![single_job(args, format)?],
    };
    let inputs = jobs.iter().map(|job| job.input.as_path()).chain(args.options.file.as_deref());
    protect_inputs(inputs, jobs.iter().map(|job| &job.destination))?;

    let logs = files::in_parallel(&jobs, |job| {
        let mut log = Log::new(&job.input, args.message_format);
        if let Err(failure) = translate(job, &settings, &mut log) {
            log.failure(&failure);
        }
        log
    });
    logs.iter().for_each(|log| console::eprint(&log.text));
    Ok(logs.iter().map(|log| log.status).max().unwrap_or_default())
}

fn format(args: &TranslateArgs) -> Result<Format, Failure> {
    match (args.format, &args.output) {
        (Some(format), _) => Ok(format),
        (None, Some(path)) if !files::is_standard_stream(path) => {
            Format::of_path(path).ok_or_else(|| {
                Failure(format!(
                    "cannot tell the format from the name {}; end it with .spv, .spvasm, .hlsl or \
                     .wgsl, or give --format",
                    printable(path)
                ))
            })
        }
        (None, _) => Ok(if args.out_dir.is_some() { Format::Spirv } else { Format::Wgsl }),
    }
}

fn single_job(args: &TranslateArgs, format: Format) -> Result<Job, Failure> {
    let input = match &args.inputs[..] {
        [input] if !input.is_dir() => input.clone(),
        [folder] => {
            return Err(Failure(format!("{} is a folder; give --out-dir", printable(folder))));
        }
        _ => {
            return Err(Failure("several inputs need --out-dir; name one output with -o".into()));
        }
    };
    let output = args.output.clone().unwrap_or_else(|| "-".into());
    let destination = Destination::of(&output)?;
    let is_terminal = destination == Destination::StandardOutput && io::stdout().is_terminal();
    if is_terminal && format == Format::Spirv {
        return Err(Failure("SPIR-V is binary; give -o FILE, or --format spvasm for text".into()));
    }
    Ok(Job { input, output, destination })
}

fn jobs_in(folder: &Path, inputs: &[PathBuf], format: Format) -> Result<Vec<Job>, Failure> {
    let mut sources = HashMap::new();
    let mut jobs = Vec::new();
    for input in files::find(inputs)? {
        if files::is_standard_stream(&input.path) {
            return Err(Failure("standard input has no name to use in --out-dir".into()));
        }
        let output = folder.join(input.relative).with_extension(format.extension());
        let destination = Destination::of(&output)?;
        match sources.insert(destination.clone(), input.path.clone()) {
            None => jobs.push(Job { input: input.path, output, destination }),
            Some(other) if Identity::of_path(&other) == Identity::of_path(&input.path) => {}
            Some(other) => {
                let [first, second, output] = [&other, &input.path, &output].map(printable);
                return Err(Failure(format!("{first} and {second} would both go to {output}")));
            }
        }
    }
    Ok(jobs)
}

fn translate(job: &Job, settings: &Settings, log: &mut Log) -> Result<(), Failure> {
    let Settings { args, options, format, transforms } = settings;
    let name = files::name(&job.input);
    let text = files::read_text(&job.input)?;
    let mut trace = Trace::new(args.print_steps);
    let result = Module::with_options(Source::new(&name, &text), options).and_then(|module| {
        trace.start(&module);
        let mut request = args.pipeline.request(options);
        for transform in transforms {
            request = request.transform(*transform);
        }
        if args.print_steps || args.timings {
            request = request.observer(&mut trace);
        }
        let output = write(&module, request, *format)?;
        trace.lap("write");
        Ok((output, module.unmatched_options(options)))
    });
    log.text += &trace.listing;
    if args.timings {
        log.text += &trace.timings(&printable(&name));
    }

    let (output, unmatched) = match result {
        Ok(translated) => translated,
        Err(error) => {
            log.report(&error, &text);
            return Ok(());
        }
    };
    log.report(&output.warnings, &text);
    log.report(&unmatched, &text);
    if args.requirements {
        _ = writeln!(log.text, "{}: {}", printable(&name), output.requirements);
    }
    if let Some(folder) = job.output.parent().filter(|_| args.out_dir.is_some()) {
        std::fs::create_dir_all(folder).map_err(|error| Failure::file("create", folder, &error))?;
    }
    job.destination.write(&job.output, &output.code)
}

fn write(module: &Module, request: Request<'_>, format: Format) -> Result<Output<Vec<u8>>, Error> {
    if format == Format::Spvasm {
        let output = module.to_spirv(request)?;
        let text = output.disassemble()?;
        let header = output.requirements.to_string().replace('\n', "\n; ");
        return Ok(output.map(|_| format!("; {header}\n{text}").into_bytes()));
    }
    Ok(module.translate(format.target(), request)?.map(|code| code.to_bytes()))
}

/// Follows a translation, for `--timings` and `--print-steps`.
struct Trace {
    prints: bool,
    last_printed: String,
    listing: String,
    lap_start: Instant,
    laps: Vec<(&'static str, Duration)>,
}

impl Trace {
    fn new(prints: bool) -> Trace {
        let (last_printed, listing, laps) = Default::default();
        Trace { prints, last_printed, listing, lap_start: Instant::now(), laps }
    }

    fn start(&mut self, module: &Module) {
        self.lap("parse and check");
        self.print("checking", module.sem());
    }

    fn lap(&mut self, name: &'static str) {
        self.laps.push((name, self.lap_start.elapsed()));
    }

    fn print(&mut self, step: &str, module: &smalt::sem::Module) {
        if self.prints {
            let text = smalt::print_wgsl(module).unwrap_or_else(|error| format!("// {error}\n"));
            if text == self.last_printed {
                _ = writeln!(self.listing, "// {step} changed nothing");
            } else {
                _ = writeln!(self.listing, "// ---- after {step} ----\n{text}");
                self.last_printed = text;
            }
        }
        self.lap_start = Instant::now();
    }

    fn timings(&self, file: &str) -> String {
        let total = self.laps.iter().map(|&(_, time)| time).sum();
        let mut table = format!("{file}\n");
        for (name, time) in self.laps.iter().chain([&("total", total)]) {
            _ = writeln!(table, "{:>10.1} µs  {name}", time.as_secs_f64() * 1e6);
        }
        table
    }
}

impl Observer for Trace {
    fn step(&mut self, step: Step<'_>) {
        self.laps.push((step.name, step.elapsed));
        self.print(step.name, step.module);
    }
}
