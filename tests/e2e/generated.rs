//! Generated programs must give the generator's own results, through every target.

use std::panic::{AssertUnwindSafe, catch_unwind};

use smalt::glsl::Version;

use crate::generator::{Program, generate, generate_native, seeds};
use crate::harness::{Route, Test};

/// The seeds below 200 that DXC's SPIR-V back end gets wrong: it misfolds vectors with zeroed parts,
/// or makes invalid SPIR-V. Before you add one, run its DXIL as
/// docs/conformance.md describes, to show that the HLSL is right.
const MISCOMPILED_BY_DXC: &[u64] = &[75, 77, 95, 173, 174];
/// The same, among the first 70 with native scalars.
const NATIVE_MISCOMPILED_BY_DXC: &[u64] = &[42, 46];

fn run_seeds(generate: fn(u64) -> Program, count: u64, route: Route, excluded: &[u64]) {
    let fails = |&seed: &u64| {
        let program = generate(seed);
        let buffers = (0..).zip(&program.before);
        let test = Test::new(&program.source).options(&program.options.to_string());
        let test = buffers.fold(test, |test, (binding, words)| test.buffer(0, binding, words));
        let run = || {
            // The conformance run executes their DXIL.
            test.routes(&[route]).without_dxil().dispatch([1, 1, 1], |out| {
                for (binding, expected) in (0..).zip(&program.after) {
                    assert_eq!(&out.buffer::<u32>(0, binding), expected, "binding {binding}");
                }
            });
        };
        let outcome = catch_unwind(AssertUnwindSafe(run));
        outcome
            .inspect_err(|_| eprintln!("seed {seed}, {}:\n{}", program.options, program.source))
            .is_err()
    };
    let failed: Vec<_> =
        seeds(count).filter(|seed| !excluded.contains(seed)).filter(fails).collect();
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
}

#[test]
#[ignore = "needs Vulkan and spirv-val; run scripts/test"]
fn spirv_gives_the_expected_results() {
    run_seeds(generate, 200, Route::Spirv, &[]);
}

#[test]
#[ignore = "needs Vulkan and DXC; run scripts/test"]
fn hlsl_gives_the_expected_results() {
    run_seeds(generate, 200, Route::Hlsl, MISCOMPILED_BY_DXC);
}

#[test]
#[ignore = "needs OpenGL; run scripts/test"]
fn glsl_gives_the_expected_results() {
    run_seeds(generate, 200, Route::Glsl(Version::Es310), &[]);
}

#[test]
#[ignore = "needs Vulkan and spirv-val; run scripts/test"]
fn spirv_gives_the_expected_results_with_native_scalars() {
    run_seeds(generate_native, 70, Route::Spirv, &[]);
}

#[test]
#[ignore = "needs OpenGL; run scripts/test"]
fn glsl_gives_the_expected_results_with_64_bits() {
    // Three of each seven have 16-bit integers, which GLSL lacks.
    let short: Vec<_> = seeds(70).filter(|seed| [2, 3, 6].contains(&(seed % 7))).collect();
    run_seeds(generate_native, 70, Route::Glsl(Version::V450), &short);
}

#[test]
#[ignore = "needs Vulkan and DXC; run scripts/test"]
fn hlsl_gives_the_expected_results_with_native_scalars() {
    run_seeds(generate_native, 70, Route::Hlsl, NATIVE_MISCOMPILED_BY_DXC);
}
