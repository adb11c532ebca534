//! The smaller steps of lowering, and those that tidy up after a user's transform.

use smalt_transforms::*;

use crate::{check, with};

#[test]
fn lanes_are_clamped() {
    check!(ClampSubgroupLanes, "enable subgroups; @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) n: u32) {
            _ = subgroupShuffle(n, n) + subgroupShuffleUp(n, 1);
        }");
}

#[test]
fn depth_is_saturated() {
    check!(
        SaturateFragDepth,
        "@fragment fn main(@location(0) z: f32) -> @builtin(frag_depth) f32 { return z; }"
    );
}

#[test]
fn a_samples_position_is_centred() {
    check!(
        CenterSamplePosition,
        "@fragment fn main(@builtin(position) p: vec4f, @builtin(sample_index) n: u32) -> @location(0) vec4f { return p; }"
    );
}

#[test]
fn functions_are_cloned_by_texture() {
    check!(SpecializeHandleParameters::default(), "@group(0) @binding(0) var a: texture_2d<f32>; @group(0) @binding(1) var b: texture_2d<f32>;
        fn size(t: texture_2d<f32>) -> vec2u { return textureDimensions(t); }
        @fragment fn main() { _ = size(a) + size(b); }");
}

#[test]
fn missing_builtins_are_supplied() {
    check!(
        with!(SupplyBuiltins { missing: Missing::TRUNC | Missing::FRACT }),
        "fn f(x: f32) -> f32 { return trunc(x) + fract(x) + floor(x); }"
    );
}

#[test]
fn snorm10_inputs_are_decoded() {
    check!(
        with!(DecodeSnorm10 { locations: &[1] }),
        "@vertex fn main(@location(0) at: vec4f, @location(1) normal: vec3f) -> @builtin(position) vec4f { return at + normal.x; }"
    );
}

#[test]
fn folding_leaves_only_the_branch_that_runs() {
    let source = "override on = false; override n = 3;
        @fragment fn main() -> @location(0) i32 { if on { return 1; } else { return n * 2; } }";
    let mut module = smalt_writers::testing::resolve(source);
    SubstituteOverrides { values: &Default::default() }.apply(&mut module).unwrap();
    FoldConstants.apply(&mut module).unwrap();
    RemoveDeadBranches.apply(&mut module).unwrap();
    let text = smalt_writers::testing::print(&module);
    assert!(text.contains("return 6") && !text.contains("if"), "{text}");
}

#[test]
fn a_pipeline_refuses_a_wrong_order() {
    let mut pipeline = Pipeline::new(smalt_writers::testing::resolve("fn f() {}"), None);
    pipeline.run(&SimplifyLoops).unwrap();
    let error = pipeline.run(&MaskShifts).unwrap_err();
    assert_eq!(error.message, "`mask_shifts` must come before `simplify_loops`");
}
