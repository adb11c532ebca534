//! What to translate, and how.

use std::sync::LazyLock;

use smalt_transforms::{Observer, Pipeline, Transform};

use crate::{Module, Options, sem};

/// Runs one of the user's transforms. The flag says whether the target has register classes.
type UserTransform<'a> = Box<dyn FnOnce(&mut Pipeline, bool) -> smalt_transforms::Result + 'a>;

/// What to make of a shader: which entry point, with which override values and options.
///
/// ```
/// let mut options = smalt::Options::default();
/// options.safety.bound_loops = false;
/// let request = smalt::Request::new()
///     .entry_point("main")
///     .overrides([("block_size", 64.0)])
///     .options(&options);
/// ```
#[must_use]
pub struct Request<'a> {
    pub(crate) entry_point: Option<&'a str>,
    pub(crate) overrides: Vec<(&'a str, f64)>,
    pub(crate) options: &'a Options,
    pub(crate) reflect: bool,
    pub(crate) transforms: Vec<UserTransform<'a>>,
    pub(crate) other_stage: Option<(&'a sem::Module, &'a str)>,
    pub(crate) observer: Option<&'a mut dyn Observer>,
}

impl<'a> Request<'a> {
    /// Every entry point, with the default options and the overrides' own defaults.
    pub fn new() -> Self {
        static DEFAULTS: LazyLock<Options> = LazyLock::new(Options::default);
        Request {
            entry_point: None,
            overrides: Vec::new(),
            options: &DEFAULTS,
            reflect: false,
            transforms: Vec::new(),
            other_stage: None,
            observer: None,
        }
    }

    /// Keeps only this entry point and what it uses.
    pub fn entry_point(self, name: &'a str) -> Self {
        Request { entry_point: Some(name), ..self }
    }

    /// Adds values for overrides, each by its name or by its `@id` in decimal. They are converted
    /// as WebGPU converts them; a `bool` is 0 or 1.
    pub fn overrides(mut self, values: impl IntoIterator<Item = (&'a str, f64)>) -> Self {
        self.overrides.extend(values);
        self
    }

    /// Uses these options in place of the defaults.
    pub fn options(self, options: &'a Options) -> Self {
        Request { options, ..self }
    }

    /// Whether to fill in [`Output::reflection`](crate::Output::reflection).
    pub fn reflect(self, reflect: bool) -> Self {
        Request { reflect, ..self }
    }

    /// Names the other stage of a render pipeline, which may be in any module. Name it in the
    /// requests for both stages: they then link on every target, and agree on the constants.
    pub fn other_stage(self, module: &'a Module, entry_point: &'a str) -> Self {
        Request { other_stage: Some((module.sem(), entry_point)), ..self }
    }

    /// Adds a transform. These run in order, once overrides and bindings are final, and before
    /// those that the target needs. It is an error if one leaves a module that breaks WGSL's rules.
    pub fn transform(mut self, transform: &'a dyn Transform<Output = ()>) -> Self {
        self.transforms.push(Box::new(|pipeline, has_register_classes| {
            pipeline.run_untrusted(transform, has_register_classes)
        }));
        self
    }

    /// As [`transform`](Self::transform), for one that has an output. That is put in `output`.
    pub fn transform_with_output<T: Transform + ?Sized>(
        mut self,
        transform: &'a T,
        output: &'a mut Option<T::Output>,
    ) -> Self {
        self.transforms.push(Box::new(|pipeline, has_register_classes| {
            *output = Some(pipeline.run_untrusted(transform, has_register_classes)?);
            Ok(())
        }));
        self
    }

    /// The same request as one stage of a pipeline, which has its own options.
    pub(crate) fn for_stage<'b>(
        self,
        entry_point: &'b str,
        other_stage: Option<(&'b sem::Module, &'b str)>,
        options: &'b Options,
    ) -> Request<'b>
    where
        'a: 'b,
    {
        let Request { overrides, reflect, transforms, observer, .. } = self;
        let observer = observer.map(|observer| observer as &mut dyn Observer);
        let entry_point = Some(entry_point);
        Request { entry_point, overrides, options, reflect, transforms, other_stage, observer }
    }

    /// Tells `observer` of each transform as it finishes.
    pub fn observer(self, observer: &'a mut dyn Observer) -> Self {
        Request { observer: Some(observer), ..self }
    }
}

impl Default for Request<'_> {
    fn default() -> Self {
        Request::new()
    }
}
