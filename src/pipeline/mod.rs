//! Translating both stages of a render pipeline at once.

mod linking;
mod options;
mod state;

use smalt_lang::{Diagnostic, Span};
pub use smalt_transforms::{VertexAttribute, VertexBuffer, VertexFormat, VertexStepMode};
pub use state::{DepthRange, State, Topology};

use crate::sem::{self, Stage};
use crate::translate::find_entry_point;
use crate::{Code, Error, Module, Output, Report, Request, Target};

/// A render pipeline to translate. Its stages are checked against each other and against its
/// [`State`], which decides the options that follow from it, and they link on every target.
///
/// ```
/// # #[cfg(feature = "hlsl")] {
/// use smalt::pipeline::{RenderPipeline, State};
/// use smalt::{Module, Request, Target};
///
/// let module = Module::new(
///     "@vertex fn corner() -> @builtin(position) vec4f { return vec4f(1); }
///      @fragment fn paint() -> @location(0) vec4f { return vec4f(1); }",
/// )?;
/// let mut state = State::default();
/// state.sample_count = 4;
/// let stages = RenderPipeline::new(&state, &module, Request::new())
///     .fragment(&module, Request::new())
///     .translate(Target::Hlsl)?;
/// assert_eq!(stages.vertex.entry_point(), Some("corner"));
/// # }
/// # Ok::<(), smalt::Error>(())
/// ```
#[must_use]
pub struct RenderPipeline<'a> {
    state: &'a State,
    vertex: (&'a Module, Request<'a>),
    fragment: Option<(&'a Module, Request<'a>)>,
}

/// The translated stages of a [`RenderPipeline`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stages {
    /// The vertex shader.
    pub vertex: Output<Code>,
    /// The fragment shader, if the pipeline has one.
    pub fragment: Option<Output<Code>>,
}

impl<'a> RenderPipeline<'a> {
    /// A pipeline with this vertex stage. As in WebGPU, a request may leave out the entry point if
    /// its module has only one for the stage.
    pub fn new(state: &'a State, module: &'a Module, request: Request<'a>) -> Self {
        RenderPipeline { state, vertex: (module, request), fragment: None }
    }

    /// Adds the fragment stage.
    pub fn fragment(self, module: &'a Module, request: Request<'a>) -> Self {
        RenderPipeline { fragment: Some((module, request)), ..self }
    }

    /// Checks the pipeline, and translates each stage.
    pub fn translate(self, target: Target) -> Result<Stages, Error> {
        let state = self.state;
        let vertex = Entry::find(&self.vertex, Stage::Vertex)?;
        let fragment = self.fragment.as_ref().map(|stage| Entry::find(stage, Stage::Fragment));
        let fragment = fragment.transpose()?;
        linking::check_attributes(vertex, state).map_err(|error| vertex.report(error))?;
        if let Some(fragment) = fragment {
            linking::check_varyings(vertex, fragment).map_err(|error| fragment.report(error))?;
        }
        let translate = |(_, request): (_, Request), own: Entry, other: Option<Entry>| {
            let mut options = request.options.clone();
            options::settle(&mut options, state, vertex, fragment);
            let other = other.map(|other| (other.module, other.name()));
            own.owner.translate(target, request.for_stage(own.name(), other, &options))
        };
        Ok(Stages {
            vertex: translate(self.vertex, vertex, fragment)?,
            fragment: (self.fragment.zip(fragment))
                .map(|(stage, own)| translate(stage, own, Some(vertex)))
                .transpose()?,
        })
    }
}

/// One stage's entry point.
#[derive(Clone, Copy)]
struct Entry<'a> {
    owner: &'a Module,
    module: &'a sem::Module,
    function: &'a sem::Function,
}

impl<'a> Entry<'a> {
    fn find(&(owner, ref request): &(&'a Module, Request), stage: Stage) -> Result<Self, Error> {
        let module = owner.sem();
        let function = function_for(module, request.entry_point, stage)
            .map_err(|error| Report::new(owner.source(), vec![error]))?;
        Ok(Entry { owner, module, function })
    }

    fn name(self) -> &'a str {
        &self.module.names[self.function.name]
    }

    fn report(self, error: Diagnostic) -> Error {
        Report::new(self.owner.source(), vec![error])
    }
}

fn function_for<'a>(
    module: &'a sem::Module,
    name: Option<&str>,
    stage: Stage,
) -> Result<&'a sem::Function, Diagnostic> {
    let is_of_stage = |function: &&sem::Function| function.stage() == Some(stage);
    if let Some(name) = name {
        let function = &module.functions[find_entry_point(module, name)?];
        let message = || format!("`{name}` is not a {stage} shader");
        return Some(function)
            .filter(is_of_stage)
            .ok_or_else(|| Diagnostic::error(function.span, message()));
    }
    let mut candidates = module.functions.values().filter(is_of_stage);
    match (candidates.next(), candidates.next()) {
        (Some(only), None) => Ok(only),
        (None, _) => Err(Diagnostic::error(Span::NONE, format!("there is no {stage} shader"))),
        (_, Some(second)) => {
            let message =
                format!("there are several {stage} shaders, so the pipeline must name one");
            Err(Diagnostic::error(second.span, message))
        }
    }
}
