//! Smalt's language server for WGSL and WESL.
//!
//! It keeps only the text of the open documents. Each edit and each request checks its shader
//! afresh, with the compiler's own parser and resolver.

mod analysis;
mod braces;
mod completion;
mod cursor;
mod describe;
mod diagnostics;
mod hover;
mod import_paths;
mod outline;
mod references;
mod rename;
mod semantic_tokens;
mod server;
mod settings;
mod shader;
mod signature;
mod stdio;
mod text;
mod uri;
mod workspace;

pub use server::serve;
pub use settings::{Configure, Settings};
pub use stdio::serve_stdio;
