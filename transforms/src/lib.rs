//! Shader transforms, and the [`kit`] for writing more.
//!
//! A [`Transform`] rewrites a semantic module in place, and a [`Pipeline`] runs one after another.
//! Each transform here is a type whose fields are its options, and its page shows what it does.

mod budget;
mod catalog;
mod contract;
mod host_value;
pub mod kit;
pub mod limits;
#[doc(hidden)]
pub mod lowering;
mod passes;
mod pipeline;
mod verify;

pub use budget::Budget;
pub use catalog::NamedTransform;
pub use contract::{Contract, Guarantees};
pub use host_value::{HostValue, Meaning};
pub use passes::*;

pub use pipeline::{Observer, Pipeline, Step, Transform};
pub use smalt_lang::Diagnostic;
pub use smalt_resolver::sem;
pub use verify::verify;

/// What a transform gives: its output, or why the shader or the options will not do.
pub type Result<T = ()> = std::result::Result<T, Diagnostic>;
