//! The transforms that `--transform` can name.

use std::fmt::Write;

use smalt::transforms::*;

use crate::console::Failure;

type Boxed = Box<dyn Transform<Output = ()>>;

/// Those that can run with their default options, in an order that suits them all.
fn catalogue() -> Vec<(Boxed, &'static str)> {
    let clamp_indices =
        ClampIndices { range_analysis: true, trust_runtime_arrays: false, trusted: &[] };
    let polyfill_builtins = PolyfillBuiltins { has_packed_dot: false };
    let specialize = SpecializePointerParameters { whole_variables_only: true };
    let decompose = DecomposeBuffers { uniforms: Uniforms::RefusedByVulkan };
    let split = SplitBufferAccesses { matrices: true };
    vec![
        (Box::new(SampleLevelZero), "Sample level 0 outside fragment shaders"),
        (Box::new(FlipY), "Negate the Y of vertex positions"),
        (Box::new(CheckBufferViews { clamp: true }), "Keep each buffer view inside its buffer"),
        (Box::new(clamp_indices), "Keep each index in range"),
        (Box::new(ClampTextureAccesses), "Keep texel coordinates, layers and levels in range"),
        (Box::new(BoundLoops { range_analysis: true }), "Make every loop end"),
        (Box::new(ExpandSwizzleAssignments), "Assign whole vectors in place of swizzles"),
        (Box::new(GuardDivision), "Define integer division by zero, and its overflow"),
        (Box::new(MaskShifts), "Keep shift counts below 32"),
        (Box::new(ClampConversions), "Keep floats in range when they become integers"),
        (Box::new(polyfill_builtins), "Spell out the builtins that targets lack or get wrong"),
        (Box::new(ZeroWorkgroupMemory), "Zero workgroup variables at the start of a shader"),
        (Box::new(ComputeLinearIndices), "Compute workgroup_index and global_invocation_index"),
        (Box::new(EmulateDiscard), "Discard at the end, and guard the writes before it"),
        (Box::new(InlinePointerLets), "Remove each `let` of a pointer, texture or sampler"),
        (Box::new(specialize), "Clone functions for the memory that their pointers lead to"),
        (Box::new(decompose), "Read buffers, and uniforms that Vulkan refuses, as words"),
        (Box::new(PreservePadding), "Store padded values part by part"),
        (Box::new(split), "Load and store buffers as scalars and vectors"),
        (Box::new(SpillIndexedValues), "Put dynamically indexed values in variables"),
        (Box::new(StripNames), "Replace the shader's names with short ones"),
    ]
}

pub fn list() -> String {
    let mut text = String::new();
    for (transform, summary) in catalogue() {
        _ = writeln!(text, "{:<30} {summary}", transform.name());
    }
    text
}

pub fn named(names: &[String]) -> std::result::Result<Vec<Boxed>, Failure> {
    let find = |name: &String| {
        let wanted = name.replace('-', "_");
        let found = catalogue().into_iter().find(|(transform, _)| transform.name() == wanted);
        found.map(|(transform, _)| transform).ok_or_else(|| {
            Failure(format!("there is no transform `{name}`; `smalt transforms` lists them"))
        })
    };
    names.iter().map(find).collect()
}
