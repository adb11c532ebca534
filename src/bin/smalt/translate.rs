//! `smalt INPUT -o OUTPUT`, and the same for many inputs.

use std::collections::HashSet;
use std::fmt::Write;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use smalt::transforms::NamedTransform;
use smalt::{Error, Module, Options, Output, Request};

use crate::args::{Format, TranslateArgs};
use crate::console::{self, Failure, Log, Status, printable};
use crate::destination::{Destination, Identity, protect_inputs};
use crate::outputs::{self, Artifact, Built};
use crate::trace::Trace;
use crate::{c_header, files, transforms, watch};

struct Job {
    input: PathBuf,
    /// The output as the command line spells it.
    output: PathBuf,
}

/// What the jobs of a run share.
struct Settings<'a> {
    args: &'a TranslateArgs,
    options: Options,
    format: Format,
    transforms: Vec<&'static NamedTransform>,
    /// For each `--override`, whether some shader declares it.
    is_declared: Vec<AtomicBool>,
}

pub fn run(args: &TranslateArgs) -> Result<Status, Failure> {
    args.check_first_word()?;
    watch::run(&args.search, &args.inputs, args.options.file.as_deref(), || translate_all(args))
}

fn translate_all(args: &TranslateArgs) -> Result<Vec<Log>, Failure> {
    let options = args.sources.apply(args.options.load()?);
    let format = format(args)?;
    if format != Format::Wgsl && args.options.asks_for_wgsl() {
        return Err(Failure("--minify and --for-wgpu are for WGSL output".into()));
    }
    if format == Format::Wgsl && !options.wgsl.safety && args.options.sets_safety(&options) {
        console::eprint(
            "warning: `safety` does nothing to WGSL output, unless `wgsl.safety` is true\n",
        );
    }
    let transforms = transforms::named(&args.transforms, format)?;
    let jobs = match &args.out_dir {
        Some(folder) => jobs_in(folder, args, format)?,
        None => vec![single_job(args, format)?],
    };
    // An output that is an input is refused even if its shader is wrong, or is passed over.
    let planned: Result<Vec<_>, _> = jobs.iter().map(|job| Destination::of(&job.output)).collect();
    if !args.per_entry_point {
        protect_inputs(jobs.iter().map(|job| job.input.as_path()), planned?.iter())?;
    }

    let is_declared = args.pipeline.overrides.iter().map(|_| AtomicBool::new(false)).collect();
    let settings = Settings { args, options, format, transforms, is_declared };
    let built = files::in_parallel(&jobs, |job| {
        let mut log = args.sources.log(&job.input);
        let artifacts = settings.build(job, &mut log).unwrap_or_default();
        Built { input: job.input.clone(), artifacts, log }
    });
    let mut overrides = args.pipeline.overrides.iter().zip(settings.is_declared);
    if built.iter().all(|each| each.log.status == Status::Done)
        && let Some(((name, _), _)) =
            overrides.find(|(_, is_declared)| !is_declared.load(Ordering::Relaxed))
    {
        return Err(Failure(format!("no shader has an override `{}`", printable(name))));
    }
    outputs::finish(built, args.options.file.as_deref(), args.depfile.as_deref())
}

fn format(args: &TranslateArgs) -> Result<Format, Failure> {
    match (args.format, &args.output) {
        (Some(format), _) => Ok(format),
        (None, _)
            if args.options.asks_for_wgsl() && (args.out_dir.is_some() || args.writes_header()) =>
        {
            Ok(Format::Wgsl)
        }
        (None, _) if args.writes_header() => Ok(Format::Spirv),
        (None, Some(path)) if !files::is_standard_stream(path) => {
            Format::of_path(path).ok_or_else(|| {
                Failure(format!(
                    "cannot tell the format from the name {}; end it with .spv, .spvasm, .hlsl, \
                     .metal, .glsl or .wgsl, or give --format",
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
    if is_terminal && format == Format::Spirv && !args.writes_header() {
        return Err(Failure("SPIR-V is binary; give -o FILE, or --format spvasm for text".into()));
    }
    if args.reflect && !matches!(destination, Destination::File(_)) {
        return Err(Failure("--reflect writes beside the output; give -o FILE".into()));
    }
    Ok(Job { input, output })
}

fn jobs_in(folder: &Path, args: &TranslateArgs, format: Format) -> Result<Vec<Job>, Failure> {
    let extension = format.extension().to_owned() + if args.writes_header() { ".h" } else { "" };
    let (mut jobs, mut seen) = (Vec::new(), HashSet::new());
    for input in files::find(&args.inputs, &args.search.excluded)? {
        let name = match args.sources.path_of(&input.path) {
            path if files::is_standard_stream(path) => {
                return Err(Failure("standard input has no name to use in --out-dir".into()));
            }
            path if path != input.path => path.file_name().unwrap_or_default().into(),
            _ => input.relative,
        };
        let output = folder.join(name).with_extension(&extension);
        let identity = Identity::of_path(&input.path);
        if identity.is_none() || seen.insert((identity, Destination::of(&output)?)) {
            jobs.push(Job { input: input.path, output });
        }
    }
    Ok(jobs)
}

impl Settings<'_> {
    /// The outputs of one input. What there is to say goes to `log`.
    fn build(&self, job: &Job, log: &mut Log) -> Option<Vec<Artifact>> {
        let Settings { args, options, .. } = self;
        let shader = args.sources.read(&job.input, options, log)?;
        if args.out_dir.is_some() && shader.is_only_for_import() {
            return None;
        }
        let mut trace = Trace::new(args.print_steps);
        let module = shader.check(options, log)?;
        if args.out_dir.is_some() && module.sem().entry_points().next().is_none() {
            log.report(module.warnings());
            return None;
        }
        trace.start(&module);
        let mut artifacts = Vec::new();
        let translated =
            self.parts(&module, job).into_iter().try_for_each(|(entry_point, path)| {
                let output = self.translate(&module, entry_point, &mut trace)?;
                if args.requirements {
                    _ = writeln!(log.text, "{}: {}", log.printable_name(), output.requirements);
                }
                artifacts.extend(self.artifacts(path, output));
                Ok(())
            });
        log.text += &trace.listing;
        if args.timings {
            log.text += &trace.timings(&log.printable_name());
        }
        translated.map_err(|error| log.report(error)).ok()?;
        log.report(module.warnings());
        log.report(module.unmatched_options(options));
        Some(artifacts)
    }

    /// The entry point and the path of each translation of a module.
    fn parts<'a>(&'a self, module: &'a Module, job: &Job) -> Vec<(Option<&'a str>, PathBuf)> {
        let chosen = self.args.pipeline.entry_point.as_deref();
        if !self.args.per_entry_point {
            return vec![(chosen, job.output.clone())];
        }
        let all =
            module.sem().entry_points().map(|(_, function)| &module.sem().names[function.name]);
        let names = chosen.map_or_else(|| all.collect(), |name| vec![name]);
        let (plain, header) = match self.args.writes_header() {
            true => (job.output.with_extension(""), ".h"),
            false => (job.output.clone(), ""),
        };
        let path =
            |name| plain.with_extension(format!("{name}.{}{header}", self.format.extension()));
        names.into_iter().map(|name| (Some(name), path(name))).collect()
    }

    fn translate(
        &self,
        module: &Module,
        entry_point: Option<&str>,
        trace: &mut Trace,
    ) -> Result<Output<Vec<u8>>, Error> {
        let args = self.args;
        let mut request = Request::new().options(&self.options).reflect(args.reflect);
        for ((key, value), is_declared) in args.pipeline.overrides.iter().zip(&self.is_declared) {
            if args.out_dir.is_none() || has_override(module, key) {
                is_declared.store(true, Ordering::Relaxed);
                request = request.overrides([(key.as_str(), *value)]);
            }
        }
        if let Some(name) = entry_point {
            request = request.entry_point(name);
        }
        for transform in &self.transforms {
            request = request.transform(*transform);
        }
        if args.print_steps || args.timings {
            request = request.observer(trace);
        }
        let output = write(module, request, self.format)?;
        trace.lap("write");
        Ok(output)
    }

    /// The code, and then its reflection if that is wanted.
    fn artifacts(
        &self,
        path: PathBuf,
        output: Output<Vec<u8>>,
    ) -> impl Iterator<Item = Artifact> + use<> {
        let reflection = output.reflection.map(|reflection| Artifact {
            path: path.with_added_extension("json"),
            bytes: console::pretty_json(&reflection).into_bytes(),
        });
        let named_after =
            if files::is_standard_stream(&path) { &self.args.inputs[0] } else { &path };
        let bytes = match self.args.writes_header() {
            true => c_header::wrap(named_after, &output.code, self.format == Format::Spirv),
            false => output.code,
        };
        [Artifact { path, bytes }].into_iter().chain(reflection)
    }
}

fn has_override(module: &Module, key: &str) -> bool {
    module.sem().overrides.values().any(|declared| {
        declared.name.is_some_and(|name| &module.sem().names[name] == key)
            || declared.id.is_some_and(|id| id.to_string() == key)
    })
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
