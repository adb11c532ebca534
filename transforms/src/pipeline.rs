//! The [`Transform`] trait, and running transforms one after another.

use std::time::{Duration, Instant};

use crate::sem::Module;
use crate::{Contract, Diagnostic, Guarantees, Result, verify};

/// A rewrite of a module. The type's fields are its options.
pub trait Transform {
    /// What it has to report, such as the resources that it added.
    type Output;

    /// Its name in messages and on the command line, in `snake_case`.
    fn name(&self) -> &'static str;

    /// What it needs of the transforms before it, and what it leaves true.
    fn contract(&self) -> Contract {
        Contract::default()
    }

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
    /// How long the step took. It is zero in a browser, where Rust has no clock.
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

/// A module on its way through transforms. It refuses an order that breaks a [`Contract`], and
/// debug builds [`verify`] the module after each step.
pub struct Pipeline<'a> {
    module: Module,
    guarantees: Guarantees,
    observer: Option<&'a mut dyn Observer>,
}

impl<'a> Pipeline<'a> {
    /// Starts from `module`.
    pub fn new(module: Module, observer: Option<&'a mut dyn Observer>) -> Self {
        Pipeline { module, guarantees: Guarantees::empty(), observer }
    }

    /// Applies one transform.
    pub fn run<T: Transform + ?Sized>(&mut self, transform: &T) -> Result<T::Output> {
        self.run_checking(transform, &|module| match cfg!(debug_assertions) {
            true => verify(module),
            false => Ok(()),
        })
    }

    /// Applies a transform that is not Smalt's own. In every build, what it leaves must be well
    /// formed and keep WGSL's rules for stages, bindings and constants. With `has_register_classes`,
    /// only resources of one class can clash.
    #[doc(hidden)]
    pub fn run_untrusted<T: Transform + ?Sized>(
        &mut self,
        transform: &T,
        has_register_classes: bool,
    ) -> Result<T::Output> {
        self.run_checking(transform, &|module| {
            verify(module)?;
            crate::passes::check_rules(module, has_register_classes)
        })
    }

    /// Applies a list of transforms in order.
    pub fn run_all(&mut self, transforms: &[&dyn Transform<Output = ()>]) -> Result {
        transforms.iter().try_for_each(|transform| self.run(*transform))
    }

    /// The module as it is now.
    pub fn module(&self) -> &Module {
        &self.module
    }

    /// Makes searches for calls quick again, after transforms that have put calls in.
    pub(crate) fn settle_uses(&mut self) {
        self.module.functions.iter_mut().for_each(|(_, function)| function.settle_uses());
    }

    /// Ends the pipeline.
    pub fn into_module(self) -> Module {
        self.module
    }

    fn run_checking<T: Transform + ?Sized>(
        &mut self,
        transform: &T,
        check: &dyn Fn(&Module) -> Result,
    ) -> Result<T::Output> {
        let start = self.start_step(transform.name(), transform.contract())?;
        let output = transform.apply(&mut self.module)?;
        self.finish_step(transform.name(), start, check)?;
        Ok(output)
    }

    /// Gives the time, if an observer wants it.
    fn start_step(&mut self, name: &str, contract: Contract) -> Result<Option<Instant>> {
        self.guarantees = contract.admit(name, &self.module, self.guarantees)?;
        let has_clock = !cfg!(all(target_family = "wasm", target_os = "unknown"));
        Ok((has_clock && self.observer.is_some()).then(Instant::now))
    }

    fn finish_step(
        &mut self,
        name: &'static str,
        start: Option<Instant>,
        check: &dyn Fn(&Module) -> Result,
    ) -> Result {
        let elapsed = start.map(|start| start.elapsed()).unwrap_or_default();
        check(&self.module).map_err(|error| blame(name, error))?;
        if let Some(observer) = &mut self.observer {
            observer.step(Step { name, module: &self.module, elapsed });
        }
        Ok(())
    }
}

#[cold]
fn blame(transform: &str, mut error: Diagnostic) -> Diagnostic {
    error.message = format!("after `{transform}`, {}", error.message);
    error
}
