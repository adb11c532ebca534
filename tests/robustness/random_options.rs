//! Any options give output or a message, for any shader.

use fastrand::Rng;
use serde_json::json;
use smalt::{Module, Options, Request};

use crate::generator::options::any_options;
use crate::generator::{generate, seeds};
use crate::is_bug;

/// What the generated programs lack, and most options are about.
const RENDERING: &str = "
    enable f16;
    enable smalt_literal_samplers;
    struct Data { tint: vec4f, turn: mat2x2h }
    struct Varyings { @builtin(position) at: vec4f, @location(1) uv: vec2h }
    struct Fragment { @location(0) color: vec4f, @builtin(frag_depth) depth: f32 }
    var<immediate> data: Data;
    var<workgroup> sums: array<vec2u, 4>;
    @group(0) @binding(0) var<storage, read_write> counts: array<u32>;
    @group(0) @binding(1) var<uniform> weights: array<mat3x2f, 2>;
    @group(0) @binding(2) var video: texture_external;
    @group(0) @binding(3) var image: texture_2d<f32>;
    @group(0) @binding(4) var picked: texture_storage_2d<bgra8unorm, write>;
    @sampler_state(normalized, repeat, linear) var blend: sampler;

    @vertex fn vertex(@builtin(vertex_index) v: u32, @builtin(instance_index) i: u32) -> Varyings {
        return Varyings(data.tint * weights[v][i].x, data.turn[i]);
    }
    @fragment fn fragment(
        in: Varyings, @builtin(front_facing) front: bool, @builtin(sample_index) index: u32,
    ) -> Fragment {
        let color = textureSample(image, blend, vec2f(in.uv)) + textureLoad(image, vec2u(), index);
        if !front { discard; }
        counts[index] = dot4U8Packed(index, arrayLength(&counts));
        textureStore(picked, vec2u(in.at.xy), color);
        return Fragment(textureSampleBaseClampToEdge(video, blend, color.xy), data.tint[index]);
    }
    @compute @workgroup_size(4)
    fn compute(@builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) i: u32) {
        while sums[i].x < groups.x { sums[i] += counts[i] / groups.y; }
        workgroupBarrier();
        counts[i] = sums[0].y;
    }";

#[test]
fn random_options_meet_no_bug() {
    let rendering = Module::new(RENDERING).unwrap();
    let (mut accepted, mut refused) = (0, 0);
    for seed in seeds(400) {
        let mut rng = Rng::with_seed(seed);
        let json = any_options(&mut rng, json!(Options::default()));
        let options: Options = serde_json::from_value(json.clone()).unwrap();
        let (module, entry_point) = match seed % 8 {
            0 => (&Module::new(&generate(seed).source).unwrap(), None),
            1 => (&rendering, None),
            _ => (&rendering, rng.choice(["vertex", "fragment", "compute"])),
        };
        // The test harness shows this if a translation panics.
        eprintln!("seed {seed}, {entry_point:?}: {json}");
        let request = || {
            let request = Request::new().options(&options).reflect(true);
            entry_point.into_iter().fold(request, Request::entry_point)
        };
        let printed = module.to_wgsl(request()).map(|output| output.code);
        if let Ok(printed) = &printed {
            Module::with_options(printed, &options).unwrap();
        }
        if let Err(error) = module.to_glsl(request()) {
            assert!(!is_bug(&error), "{error}");
        }
        let (spirv, hlsl) = (module.to_spirv(request()), module.to_hlsl(request()));
        for outcome in [spirv.err(), hlsl.err(), module.to_msl(request()).err(), printed.err()] {
            match outcome {
                None => accepted += 1,
                Some(error) if is_bug(&error) => panic!("{error}"),
                Some(_) => refused += 1,
            }
        }
    }
    assert!(accepted > refused && refused > 0, "{accepted} accepted, {refused} refused");
}
