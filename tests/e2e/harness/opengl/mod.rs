//! Runs a test's GLSL on OpenGL, as a host that knows only what Smalt reports.

// SAFETY, for all of this module: each call has a current context, and each pointer is to as many
// bytes as the call's other arguments ask for.
#![allow(unsafe_code)]

mod context;
mod draw;
mod program;
mod resources;
mod textures;

use std::collections::BTreeMap;

use smalt::BindingPoint;
use smalt::glsl::Version;
use smalt::reflection::Stage;

use super::Test;
pub use context::Context;
pub use program::Program;

/// The bytes that a run leaves behind.
#[derive(Default)]
pub struct Contents {
    /// Each storage buffer, and the first level of each storage texture.
    pub resources: BTreeMap<BindingPoint, Vec<u8>>,
    pub targets: Vec<Vec<u8>>,
    pub depth: Option<Vec<u8>>,
}

impl Test {
    pub(super) fn dispatch_on_opengl(&self, version: Version, [x, y, z]: [u32; 3]) -> Contents {
        let _context = Context::new();
        let bound = self.program(version, &[Stage::Compute]).bind(self, 0);
        unsafe { gl::DispatchCompute(x, y, z) };
        Contents { resources: bound.read(), ..Contents::default() }
    }
}
