//! `smalt batch`: one JSON job on each line of standard input, one reply on each line of standard
//! output. Whatever is wrong with a job costs that job alone.

use std::collections::BTreeMap;
use std::io::{self, BufRead, ErrorKind, Read, Write};
use std::panic;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use smalt::pipeline::{RenderPipeline, State};
use smalt::reflection::Reflection;
use smalt::{
    Code, Diagnostic, Error, Message, Module, Options, Output, Project, Report, Request,
    Requirements, Source, Sources, Span, Target,
};
use smalt_lang::limits::SOURCE_BYTES;

use crate::console::{Failure, Status, json};
use crate::options;

/// Room for the largest source text with most of it escaped.
const LONGEST_JOB: usize = 4 * SOURCE_BYTES;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a job: an object with `source` and `target`")]
struct Job<'a> {
    source: String,
    target: Goal,
    /// For `check`, the language whose rules count.
    check_for: Option<Target>,
    other_stage: Option<OtherStage>,
    /// With it, the job's own entry point is the vertex stage of this pipeline.
    pipeline: Option<State>,
    #[serde(borrow)]
    fragment: Option<FragmentStage<'a>>,
    path: Option<String>,
    /// What the source may import, by path. With it, the source is WESL whatever its name.
    modules: Option<BTreeMap<String, String>>,
    entry_point: Option<String>,
    /// These two stay text until they are checked, since a tree of values can be far larger.
    #[serde(borrow)]
    overrides: Option<Overrides<'a>>,
    #[serde(borrow)]
    options: Option<&'a RawValue>,
    reflect: Option<bool>,
    id: Option<Box<RawValue>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OtherStage {
    /// With none, it is in the job's own source.
    source: Option<String>,
    entry_point: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FragmentStage<'a> {
    /// With none, it is in the job's own source.
    source: Option<String>,
    path: Option<String>,
    entry_point: Option<String>,
    #[serde(borrow)]
    overrides: Option<Overrides<'a>>,
}

type Overrides<'a> = BTreeMap<String, &'a RawValue>;

/// The target of a job: `check`, or a language.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
struct Goal(Option<Target>);

impl TryFrom<String> for Goal {
    type Error = String;

    fn try_from(name: String) -> Result<Goal, String> {
        if name == "check" {
            return Ok(Goal(None));
        }
        let target = serde_json::from_value(name.into());
        target.map(Goal).map_err(|error| format!("{error}, or `check`"))
    }
}

#[derive(Default, Serialize)]
struct Reply {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<Box<RawValue>>,
    ok: bool,
    diagnostics: Vec<Message>,
    #[serde(skip_serializing_if = "Option::is_none")]
    spirv: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    entry_point: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    entry_points: Vec<String>,
    /// The fields that only one language has.
    #[serde(flatten)]
    own_fields: Option<serde_json::Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    requirements: Option<Requirements>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reflection: Option<Reflection>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fragment: Option<Box<Reply>>,
}

impl Reply {
    fn failure(error: &Error) -> Reply {
        Reply { diagnostics: error.messages(), ..Reply::default() }
    }

    fn bad_job(message: impl Into<String>) -> Reply {
        Reply::failure(&Diagnostic::error(Span::NONE, message).into())
    }

    /// A reply with all of `output` but its code and its requirements.
    fn checked<T>(output: Output<T>) -> Reply {
        Reply {
            ok: true,
            diagnostics: output.warnings.messages(),
            entry_point: output.entry_point().map(str::to_owned),
            entry_points: output.entry_points,
            reflection: output.reflection,
            ..Reply::default()
        }
    }

    fn translated(output: Output<Code>) -> Reply {
        let text = output.code.text().map(str::to_owned);
        Reply {
            spirv: text.is_none().then(|| BASE64.encode(output.code.to_bytes())),
            text,
            own_fields: own_fields(&output),
            requirements: Some(output.requirements.clone()),
            ..Reply::checked(output)
        }
    }
}

fn own_fields(output: &Output<Code>) -> Option<serde_json::Value> {
    match &output.code {
        Code::Hlsl(hlsl) => Some(serde_json::json!(hlsl.requirements)),
        Code::Glsl(_) => Some(glsl_fields(&output.requirements)),
        Code::Msl(msl) => Some(serde_json::json!(msl.interface)),
        _ => None,
    }
}

fn glsl_fields(requirements: &Requirements) -> serde_json::Value {
    let mut fields = serde_json::json!({ "slots": requirements.slots });
    if let Some(block) = &requirements.constants {
        let name = block.slot.as_ref().map(|slot| &slot.name);
        fields["constants"] =
            serde_json::json!({ "name": name, "size": block.size, "values": block.values });
    }
    fields
}

pub fn run() -> Result<Status, Failure> {
    match serve(io::stdin().lock(), io::stdout().lock()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure(format!("cannot read a job or write its reply: {error}")))
        }
        _ => Ok(Status::Done),
    }
}

fn serve(mut jobs: impl BufRead, mut replies: impl Write) -> io::Result<()> {
    let mut line = Vec::new();
    loop {
        line.clear();
        if jobs.by_ref().take(LONGEST_JOB as u64).read_until(b'\n', &mut line)? == 0 {
            return Ok(());
        }
        let reply = if line.len() == LONGEST_JOB && !line.ends_with(b"\n") {
            jobs.skip_until(b'\n')?;
            Reply::bad_job(format!("the job is over the limit of {} MiB", LONGEST_JOB >> 20))
        } else if line.trim_ascii().is_empty() {
            continue;
        } else {
            answer(&line, run_job)
        };
        replies.write_all((json(&reply) + "\n").as_bytes())?;
        replies.flush()?;
    }
}

fn answer(line: &[u8], run: fn(&Job) -> Result<Reply, String>) -> Reply {
    let (line, is_malformed) = encoding_rs::UTF_8.decode_with_bom_removal(line);
    if is_malformed {
        return Reply::bad_job("the job is not UTF-8 text");
    }
    let job: Job = match serde_json::from_str(&line) {
        Ok(job) => job,
        Err(error) => return malformed(&line, &error),
    };
    let reply = match panic::catch_unwind(|| run(&job)) {
        Ok(result) => result.unwrap_or_else(Reply::bad_job),
        Err(payload) => Reply::failure(&Report::of_panic(&*payload)),
    };
    Reply { id: job.id, ..reply }
}

/// Reads a bad job again, more slowly, for its `id` and for the key that is wrong.
fn malformed(line: &str, error: &serde_json::Error) -> Reply {
    #[derive(Deserialize)]
    struct Identified {
        id: Box<RawValue>,
    }
    let identified: Option<Identified> = serde_json::from_str(line).ok();
    let id = identified.filter(|_| line.trim_start().starts_with('{')).map(|job| job.id);
    let mut reader = serde_json::Deserializer::from_str(line);
    let message = match serde_path_to_error::deserialize::<_, Job>(&mut reader) {
        Err(placed) if error.is_data() && placed.path().iter().len() > 0 => {
            format!("bad job, at `{}`: {error}", placed.path())
        }
        _ => format!("bad job: {error}"),
    };
    Reply { id, ..Reply::bad_job(message) }
}

fn run_job(job: &Job) -> Result<Reply, String> {
    let options = job.options.map(|json| options::from_json(json.get()));
    let options = options.transpose()?.unwrap_or_default();
    let overrides = numbers(&job.overrides)?;
    let outcome = match (&job.pipeline, &job.fragment, job.target) {
        (None, None, _) => translate(job, overrides, &options),
        (Some(state), fragment, Goal(Some(target))) => {
            let of_fragment = numbers(fragment.as_ref().map_or(&None, |stage| &stage.overrides))?;
            translate_pipeline(job, state, target, [overrides, of_fragment], &options)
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

/// Checks the sources of one job, which may import its `modules`.
fn checker(job: &Job, options: &Options) -> impl FnMut(Source) -> Result<Module, Error> {
    let mut project = job.modules.as_ref().map(|modules| Project::new(Sources::from_iter(modules)));
    move |source| match &mut project {
        Some(project) => project.module(source, options),
        None => Module::with_options(source, options),
    }
}

fn translate_pipeline(
    job: &Job,
    state: &State,
    target: Target,
    [of_vertex, of_fragment]: [Numbers; 2],
    options: &Options,
) -> Result<Reply, Error> {
    let mut check = checker(job, options);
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

fn translate(job: &Job, overrides: Numbers, options: &Options) -> Result<Reply, Error> {
    let (source, mut check) = (source_at(&job.path, &job.source), checker(job, options));
    let is_one_file = job.modules.is_none();
    let other_source =
        (job.other_stage.as_ref()).map(|stage| stage.source.as_ref().map_or(source, Source::from));
    let other_module = other_source.map(&mut check).transpose()?;
    let mut request = request(job, &job.entry_point, overrides, options);
    if let Some((module, stage)) = other_module.as_ref().zip(job.other_stage.as_ref()) {
        request = request.other_stage(module, &stage.entry_point);
    }
    if let Goal(Some(target)) = job.target {
        return Ok(Reply::translated(match is_one_file {
            true => smalt::translate(source, target, request)?,
            false => check(source)?.translate(target, request)?,
        }));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_internal_error_with_the_jobs_id() {
        let job = br#"{"id": 7, "source": "", "target": "check"}"#;
        assert_eq!(
            json(&answer(job, |_| panic!("a bug"))),
            r#"{"id":7,"ok":false,"diagnostics":[{"severity":"internal","message":"Smalt panicked: a bug","notes":[]}]}"#
        );
    }
}
