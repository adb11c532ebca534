//! The [`Transform`] trait, and running transforms one after another.

use std::time::{Duration, Instant};

use crate::sem::Module;
use crate::{Result, verify};

/// A rewrite of a module. The type's fields are its options.
pub trait Transform {
    /// What it has to report, such as the resources that it added.
    type Output;

    /// Its name in messages and on the command line, in `snake_case`.
    fn name(&self) -> &'static str;

    /// Rewrites `module` in place. After an error the module is of no further use.
    fn apply(&self, module: &mut Module) -> Result<Self::Output>;
}

/// A step that a [`Pipeline`] has just finished.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Step<'a> {
    /// The transform's name.
    pub name: &'static str,
    /// The module as the step left it.
    pub module: &'a Module,
    /// How long the step took.
    pub elapsed: Duration,
}

/// Hears of each [`Step`], to print or time it. Any `FnMut(Step)` is one.
pub trait Observer {
    /// Called after each step that succeeds.
    fn step(&mut self, step: Step<'_>);
}

impl<F: FnMut(Step<'_>)> Observer for F {
    fn step(&mut self, step: Step<'_>) {
        self(step);
    }
}

/// A module on its way through transforms. Debug builds [`verify`] it after each one.
pub struct Pipeline<'a> {
    module: Module,
    observer: Option<&'a mut dyn Observer>,
}

impl<'a> Pipeline<'a> {
    /// Starts from `module`.
    pub fn new(module: Module, observer: Option<&'a mut dyn Observer>) -> Self {
        Pipeline { module, observer }
    }

    /// Applies one transform.
    pub fn run<T: Transform + ?Sized>(&mut self, transform: &T) -> Result<T::Output> {
        // Some platforms have no clock, so it is read only on request.
        let start = self.observer.is_some().then(Instant::now);
        let output = transform.apply(&mut self.module)?;
        self.finish_step(transform.name(), start)?;
        Ok(output)
    }

    /// Applies a transform if `wanted`.
    pub fn run_if(&mut self, wanted: bool, transform: &impl Transform<Output = ()>) -> Result {
        if wanted { self.run(transform) } else { Ok(()) }
    }

    /// Applies a list of transforms in order.
    pub fn run_all(&mut self, transforms: &[&dyn Transform<Output = ()>]) -> Result {
        transforms.iter().try_for_each(|transform| self.run(*transform))
    }

    /// The module as it is now.
    pub fn module(&self) -> &Module {
        &self.module
    }

    /// Ends the pipeline.
    pub fn into_module(self) -> Module {
        self.module
    }

    fn finish_step(&mut self, name: &'static str, start: Option<Instant>) -> Result {
        let elapsed = start.map(|start| start.elapsed()).unwrap_or_default();
        if cfg!(debug_assertions) {
            verify(&self.module).map_err(|mut error| {
                error.message = format!("after `{name}`, {}", error.message);
                error
            })?;
        }
        if let Some(observer) = &mut self.observer {
            observer.step(Step { name, module: &self.module, elapsed });
        }
        Ok(())
    }
}
