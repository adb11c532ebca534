//! The text layer that HLSL, MSL and GLSL share.
//!
//! The [`Printer`] owns what the languages of the C family have in common: names, the order of
//! declarations, precedence, statements and loops. A [`Dialect`] gives the spellings, and overrides
//! the few places where its language departs from C.

mod constants;
mod dialect;
mod expr;
mod helpers;
mod printer;
mod stmt;
mod structs;
mod word_set;

pub(crate) use dialect::Dialect;
pub(crate) use expr::Form;
pub(crate) use helpers::Spelling;
pub(crate) use printer::Printer;
#[cfg(any(feature = "glsl", feature = "msl"))]
pub(crate) use word_set::has_double_underscore;
pub(crate) use word_set::{WordSet, is_identifier, word_set};
