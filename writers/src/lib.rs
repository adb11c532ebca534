//! Smalt's writers: each target's profile and its printer.

// A build with few targets leaves some of what the targets share unused.
#![cfg_attr(
    not(all(
        feature = "spirv",
        feature = "hlsl",
        feature = "glsl",
        feature = "msl",
        feature = "wgsl"
    )),
    allow(dead_code)
)]

#[cfg(any(feature = "hlsl", feature = "glsl", feature = "msl"))]
mod c_like;
#[cfg(feature = "glsl")]
mod glsl;
#[cfg(feature = "hlsl")]
pub mod hlsl;
mod layout;
#[cfg(feature = "msl")]
pub mod msl;
mod names;
#[cfg(any(feature = "spirv", feature = "hlsl", feature = "msl", feature = "glsl"))]
mod native;
pub mod options;
mod prepare;
pub mod requirements;
#[cfg(feature = "spirv")]
pub mod spirv;
mod target;
#[cfg(feature = "wgsl")]
pub mod testing;
mod text;
#[cfg(feature = "wgsl")]
pub mod wgsl;

pub use options::{Api, Device, Options, Platform, Vendor};
pub use prepare::{Prepared, Request, Source, prepare};
pub use requirements::Requirements;
pub use target::{Code, Output, Target, write};
