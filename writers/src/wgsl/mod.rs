//! The WGSL writer: prints any module, before or after transforms.
//!
//! The text has the module's own names, and no temporaries or parentheses that it does not need.
//! Printing what it prints gives the same text again. The resolver keeps no comments, aliases or
//! assertions, and folds constants, so those are not as the source had them.

mod constants;
mod expr;
mod printer;
mod stmt;
mod types;
mod words;

use printer::Printer;
use smalt_resolver::sem::Module;

/// A module as WGSL text.
pub fn print(module: &Module) -> String {
    Printer::new(module).print()
}
