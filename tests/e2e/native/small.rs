//! The dialect's laxities, and the small extensions.

use smalt::glsl::Version;

use super::{DIALECT, shader, source};
use crate::harness::{Draw, GLSL_WITH_COMPUTE, Route, Test};

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn laxities_mean_what_they_do_in_wgpu() {
    shader("laxities").buffer(0, 0, &[0u32; 6]).dispatch([1, 1, 1], |outcome| {
        assert_eq!(outcome.buffer::<u32>(0, 0), [2, 18, 5, 1, 5, 3])
    });
}

#[test]
#[ignore = "needs Vulkan and spirv-val; run scripts/test"]
fn pointers_may_alias_and_memory_may_be_volatile() {
    Test::new(
        "var<push_constant> step: u32;
        @group(0) @binding(0) @volatile var<storage, read_write> out: u32;
        fn both(a: ptr<function, u32>, b: ptr<function, u32>) { *a += step; *b *= 10; *a += *b; }
        @compute @workgroup_size(1) fn main() { var x = 1u; both(&x, &x); out = x; }",
    )
    .options(DIALECT)
    .routes(&[Route::Spirv])
    .immediates(&[2u32])
    .buffer(0, 0, &[0u32])
    .dispatch([1, 1, 1], |outcome| assert_eq!(outcome.buffer::<u32>(0, 0), [60]));
}

#[test]
#[ignore = "needs Vulkan and spirv-val; run scripts/test"]
fn a_shader_that_prints_runs() {
    let test = shader("printing").routes(&[Route::Spirv]).buffer(0, 0, &[7u32]);
    test.dispatch([1, 1, 1], |outcome| assert_eq!(outcome.buffer::<u32>(0, 0), [8]));
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn an_early_test_writes_depth_in_spite_of_discard() {
    let draw = Draw { depth: Some(wgpu::CompareFunction::Less), ..Draw::default() };
    let one_view =
        source("early_depth").replace("@builtin(view_index) view: u32", "") + "const view = 0;";
    let on_opengl = Test::new(one_view).options(DIALECT).routes(&[]).and_glsl(GLSL_WITH_COMPUTE);
    for test in [shader("early_depth"), on_opengl] {
        test.buffer(0, 0, &[0u32]).draw(&draw, |outcome| {
            assert_eq!(outcome.buffer::<u32>(0, 0), [8]);
            assert_eq!(outcome.depth()[..4], [1.0, 1.0, 0.9375, 0.8125]);
            assert_eq!(outcome.target::<f32>(0), [0.0; 64]);
        });
    }
}

#[test]
#[ignore = "needs Vulkan and spirv-val; run scripts/test"]
fn a_vertex_shader_writes_its_draw_index() {
    Test::new(
        "enable draw_index;
        @group(0) @binding(0) @coherent @volatile var<storage, read_write> seen: array<u32, 3>;
        @vertex fn vertex(@builtin(vertex_index) index: u32, @builtin(draw_index) draw: u32) -> @builtin(position) vec4f {
            seen[index] = draw + index;
            return vec4f();
        }
        @fragment fn fragment() -> @location(0) vec4f { return vec4f(); }",
    )
    .options(DIALECT)
    .routes(&[Route::Spirv, Route::Glsl(Version::V450)])
    .buffer(0, 0, &[9u32; 3])
    .draw(&Draw::default(), |outcome| assert_eq!(outcome.buffer::<u32>(0, 0), [0, 1, 2]));
}
