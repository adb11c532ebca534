//! The front end through its public API: WGSL in; a module, a value or messages out.

mod buffer_view;
mod constants;
mod edited_modules;
mod extensions;
mod inspection;
mod linking;
mod lints;
mod loads;
mod messages;
mod overrides;
mod recovery;
mod rules;
mod support;
mod uniformity;
