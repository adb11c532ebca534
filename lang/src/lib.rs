//! WGSL as text: spans and diagnostics, tokens, the grammar and the syntax tree.

pub mod ast;
mod builder;
mod comments;
mod diagnostic;
mod files;
mod identifier;
mod lexer;
pub mod limits;
mod line_directives;
mod names;
mod number;
mod operator;
mod parse;
mod recovery;
mod render;
mod scanner;
mod short_cuts;
#[doc(hidden)]
pub mod sort;
mod source_map;
mod span;
mod syntax_error;
mod token;
pub mod wesl;

// It is generated from `grammar.lalrpop`; see `tests/generated.rs`.
#[rustfmt::skip]
#[allow(clippy::all, missing_docs, unused_qualifications)]
mod grammar;

pub use comments::{comments, token_spans};
pub use diagnostic::{Diagnostic, Note, Severity};
pub use files::{File, FileId, Files, Syntax};
pub use identifier::{is_keyword, is_name, is_reserved};
pub use names::{Names, Symbol};
pub use operator::{BinaryOp, UnaryOp};
pub use parse::{Damage, parse, parse_leniently};
pub use render::{Style, printable};
pub use source_map::{Locator, SourceMap};
pub use span::{LineIndex, Location, Span};
