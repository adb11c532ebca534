//! WGSL as text: spans and diagnostics, tokens, the grammar and the syntax tree.

mod diagnostic;
pub mod limits;
mod names;
mod operator;
mod render;
mod span;

pub use diagnostic::{Diagnostic, Note, Severity};
pub use names::{Names, Symbol};
pub use operator::{BinaryOp, UnaryOp};
pub use render::Style;
pub use span::{LineIndex, Location, Span};
