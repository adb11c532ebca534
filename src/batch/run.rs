//! Carrying out a job.

use smalt_resolver::link::Library;

use super::job::{FragmentStage, Goal, Job, Overrides};
use super::options_from_json;
use super::reply::Reply;
use super::steps::Steps;
use crate::pipeline::{RenderPipeline, State};
use crate::project::link;
use crate::{Error, Loader, Module, Options, Request, Source, Sources, Target};

pub(super) fn run_job(job: &Job, loader: Option<&dyn Loader>) -> Result<Reply, String> {
    let options = job.options.map(|json| options_from_json(json.get()));
    let options = options.transpose()?.unwrap_or_default();
    let overrides = numbers(&job.overrides)?;
    if job.steps == Some(true) && (job.target.0.is_none() || job.pipeline.is_some()) {
        return Err("`steps` needs a language as the target, and no `pipeline`".to_owned());
    }
    let modules = job.modules.as_ref().map(Sources::from_iter);
    let loader = loader.or(modules.as_ref().map(|modules| modules as &dyn Loader));
    let outcome = match (&job.pipeline, &job.fragment, job.target) {
        (None, None, _) => translate(job, overrides, &options, loader),
        (Some(state), fragment, Goal(Some(target))) => {
            let of_fragment = numbers(fragment.as_ref().map_or(&None, |stage| &stage.overrides))?;
            translate_pipeline(job, state, target, [overrides, of_fragment], &options, loader)
        }
        (None, Some(_), _) => return Err("`fragment` needs `pipeline`".to_owned()),
        (Some(_), _, Goal(None)) => {
            return Err("`pipeline` needs a language as the target".to_owned());
        }
    };
    let mut reply = outcome.unwrap_or_else(|error| Reply::failure(&error));
    for message in reply.diagnostics.iter_mut().filter(|message| message.place.is_some()) {
        message.file = message.file.take().or_else(|| job.path.clone());
    }
    Ok(reply)
}

type Numbers<'a> = Vec<(&'a str, f64)>;

fn numbers<'a>(overrides: &'a Option<Overrides>) -> Result<Numbers<'a>, String> {
    let mut numbers = Vec::new();
    for (name, value) in overrides.iter().flatten() {
        let value = match value.get() {
            "true" => 1.0,
            "false" => 0.0,
            number => serde_json::from_str(number)
                .map_err(|_| format!("the value of override `{name}` is not a number"))?,
        };
        numbers.push((name.as_str(), value));
    }
    Ok(numbers)
}

fn request<'a>(
    job: &Job,
    entry_point: &'a Option<String>,
    overrides: Numbers<'a>,
    options: &'a Options,
) -> Request<'a> {
    let request =
        Request::new().options(options).overrides(overrides).reflect(job.reflect == Some(true));
    match entry_point {
        Some(name) => request.entry_point(name),
        None => request,
    }
}

fn source_at<'a>(path: &'a Option<String>, text: &'a str) -> Source<'a> {
    path.as_ref().map_or(Source::from(text), |path| Source::new(path, text))
}

/// Checks the sources of one job, which may import from `loader`.
fn checker(
    loader: Option<&dyn Loader>,
    options: &Options,
) -> impl FnMut(Source) -> Result<Module, Error> {
    let mut library = Library::default();
    move |source| match loader {
        Some(loader) => {
            Module::of_linked(link(&mut library, source, true, options, loader), options)
        }
        None => Module::with_options(source, options),
    }
}

fn translate_pipeline(
    job: &Job,
    state: &State,
    target: Target,
    [of_vertex, of_fragment]: [Numbers; 2],
    options: &Options,
    loader: Option<&dyn Loader>,
) -> Result<Reply, Error> {
    let mut check = checker(loader, options);
    let module = check(source_at(&job.path, &job.source))?;
    let own_source =
        |stage: &FragmentStage| Some(check(source_at(&stage.path, stage.source.as_ref()?)));
    let fragment_module = job.fragment.as_ref().and_then(own_source).transpose()?;
    let vertex = request(job, &job.entry_point, of_vertex, options);
    let mut pipeline = RenderPipeline::new(state, &module, vertex);
    if let Some(stage) = &job.fragment {
        let fragment = request(job, &stage.entry_point, of_fragment, options);
        pipeline = pipeline.fragment(fragment_module.as_ref().unwrap_or(&module), fragment);
    }
    let stages = pipeline.translate(target)?;
    let fragment = stages.fragment.map(|output| Box::new(Reply::translated(output)));
    Ok(Reply { fragment, ..Reply::translated(stages.vertex) })
}

fn translate(
    job: &Job,
    overrides: Numbers,
    options: &Options,
    loader: Option<&dyn Loader>,
) -> Result<Reply, Error> {
    let (source, mut check) = (source_at(&job.path, &job.source), checker(loader, options));
    let is_one_file = loader.is_none();
    let other_source =
        (job.other_stage.as_ref()).map(|stage| stage.source.as_ref().map_or(source, Source::from));
    let other_module = other_source.map(&mut check).transpose()?;
    let mut request = request(job, &job.entry_point, overrides, options);
    if let Some((module, stage)) = other_module.as_ref().zip(job.other_stage.as_ref()) {
        request = request.other_stage(module, &stage.entry_point);
    }
    if let Goal(Some(target)) = job.target {
        if job.steps == Some(true) {
            let module = check(source)?;
            let mut steps = Steps::new(module.sem());
            let output = module.translate(target, request.observer(&mut steps))?;
            return Ok(Reply { steps: steps.finish()?, ..Reply::translated(output) });
        }
        let output = match is_one_file {
            true => crate::translate(source, target, request)?,
            false => check(source)?.translate(target, request)?,
        };
        return Ok(Reply::translated(output));
    }
    let module = check(source)?;
    let has_overrides = job.overrides.as_ref().is_some_and(|values| !values.is_empty());
    if job.entry_point.is_some() || has_overrides {
        return Ok(match job.check_for {
            Some(target) => Reply::checked(module.translate(target, request)?),
            None => Reply::checked(module.check_pipeline(request)?),
        });
    }
    let reflection = (job.reflect == Some(true)).then(|| module.try_reflect()).transpose()?;
    Ok(Reply {
        ok: true,
        diagnostics: module.warnings().messages(),
        reflection,
        ..Reply::default()
    })
}
