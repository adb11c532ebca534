//! The editing kit that every transform is written with.
//!
//! | To | Use |
//! |---|---|
//! | Find, build and replace expressions and statements | [`Editor`] |
//! | Put statements in front of an expression | [`Editor::hoist`] |
//! | Use an operand twice | [`Editor::share`], [`Editor::copy`] |
//! | Ask which memory a reference means | [`AccessPath`] |
//! | Call a function written in WGSL | [`Helpers`] |
//! | Clone a function for a key | [`Specializer`], [`specialize_by_stage`] |
//! | Ask what an expression or a call may read and write | [`Effects`], [`CallEffects`] |
//! | Evaluate an operation on constants | [`evaluate`] |
//! | Ask what an entry point reaches | [`CallGraph`] |
//! | Read or change a stage's inputs and outputs | [`Editor::input`], [`Editor::map_output`] |

mod access_path;
mod call_graph;
mod editor;
mod effects;
mod expressions;
mod helpers;
mod hoist;
mod jumps;
mod polyfills;
mod ranges;
mod specializer;
mod stage_io;
mod statements;
mod uniform_values;

pub use access_path::{AccessPath, ByteOffset, PathStep, Root, StepKind, binding_index};
pub use call_graph::CallGraph;
pub use editor::{Arguments, Editor, TextureCall};
pub use effects::{CallEffects, Effects};
pub use expressions::{Operand, Operands};
pub use helpers::Helpers;
pub use hoist::Hoisted;
pub(crate) use jumps::{enclose_continues, escaping};
pub(crate) use polyfills::{Operation, Polyfills, calls_any};
pub(crate) use ranges::Ranges;
pub use smalt_resolver::{Item, evaluate, import};
pub use specializer::{Specializer, specialize_by_stage};
pub(crate) use stage_io::needs_overrides;
pub use stage_io::{inputs, outputs};
pub use uniform_values::UniformValues;
