//! WGSL as text: spans and diagnostics, tokens, the grammar and the syntax tree.

pub mod ast;
mod build;
mod diagnostic;
mod identifier;
pub mod limits;
mod names;
mod number;
mod operator;
mod parse;
mod render;
mod span;
mod syntax_error;
mod token;
mod tokens;
mod word_set;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, missing_docs)]
    grammar
);

pub use diagnostic::{Diagnostic, Note, Severity};
pub use identifier::{is_keyword, is_reserved};
pub use names::{Names, Symbol};
pub use operator::{BinaryOp, UnaryOp};
#[doc(hidden)]
pub use parse::parse;
pub use render::Style;
pub use span::{LineIndex, Location, Span};
#[doc(hidden)]
pub use word_set::WordSet;
