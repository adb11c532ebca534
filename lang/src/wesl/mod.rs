//! WESL's additions to WGSL: imports, paths and conditions.
//!
//! They are taken out of the tokens before the parser sees them, so WGSL's grammar pays nothing
//! for them. A path becomes one name, such as `lights::sun`, and every branch of a condition
//! reaches the tree. [`Selection`] then copies out what one variant of a shader needs.

mod conditions;
mod cursor;
mod extract;
mod imports;
mod selection;

pub use conditions::{Excluded, Guard};
pub(crate) use extract::extract;
pub use imports::Import;
pub use selection::Selection;

/// What joins the segments of a path.
pub const SEPARATOR: &str = "::";

/// What a WESL file holds beside its WGSL.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Additions {
    /// Its imports, one for each name that they bring into scope.
    pub imports: Vec<Import>,
    /// Its `@if`, `@elif` and `@else` attributes, in source order.
    pub guards: Vec<Guard>,
}
