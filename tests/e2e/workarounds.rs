//! No workaround may change a result.

use serde_json::json;
use wgpu::{CompareFunction, FilterMode, SamplerDescriptor, TextureFormat};

use crate::harness::{Image, Route, Test, assert_close};

/// No workaround, all but the approximate two, and those of FXC.
fn option_sets() -> [String; 3] {
    let mut all = json!(smalt::Workarounds::default());
    for (key, value) in all.as_object_mut().unwrap() {
        *value = json!(!key.starts_with("gather_"));
    }
    [json!({}), json!({"workarounds": all}), json!({"hlsl": {"compiler": "fxc"}})]
        .map(|set| set.to_string())
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn arithmetic_memory_and_control_flow_hold() {
    let source = "
        struct Grid { cells: array<vec2f, 3>, turn: mat2x2f, count: atomic<u32> }
        struct Own { cells: array<vec2f, 3>, turn: mat2x2f }
        var<workgroup> grid: Grid;
        @group(0) @binding(0) var<storage, read_write> out: array<f32, 12>;
        fn trace(m: mat2x2f) -> f32 { return m[0].x + m[1].y; }
        @compute @workgroup_size(1) fn main() {
            let x = out[0];
            let one = u32(out[1]);
            out[0] = -x + abs(x) + length(x);
            out[1] = clamp(vec2(x, 9), vec2(-1), vec2(4)).y + min(vec2(x), vec2(1)).x;
            out[2] = unpack4x8snorm(pack4x8snorm(vec4(x))).w + unpack4x8unorm(pack4x8unorm(vec4(-x))).y;
            out[3] = reflect(vec2(x, 1), vec2(1, 0)).x + trunc(x);
            atomicStore(&grid.count, one + 1);
            grid.turn[one][one] = 6;
            grid.cells[one + 1] = vec2(7);
            out[4] = f32(atomicLoad(&grid.count)) + trace(grid.turn) + grid.cells[2].y;
            var own: Own;
            own.cells[one][one] = 3;
            own.turn[one] = vec2(4, 5);
            out[5] = own.cells[1].y + own.cells[1].x + trace(own.turn);
            for (var i = 0u; i < 4; i++) {
                switch i * 9000 {
                    case 0, 18000 { switch one { default { if i == 0 { continue; } } } out[6] += 1; }
                    case 9000 { break; }
                    default { out[6] += 10; }
                }
                out[7] += 1;
            }
        }";
    let mut start = [0f32; 12];
    start[..2].copy_from_slice(&[-2.5, 1.0]);
    for options in option_sets() {
        Test::new(source).options(&options).buffer(0, 0, &start).dispatch([1, 1, 1], |out| {
            assert_eq!(
                out.buffer::<f32>(0, 0)[..8],
                [7.5, 1.5, 0.0, 0.5, 15.0, 8.0, 11.0, 3.0],
                "{options}"
            );
        });
    }
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn halves_and_subgroups_hold() {
    let source = "enable f16; enable subgroups;
        @group(0) @binding(0) var<storage, read_write> out: array<vec4f, 4>;
        var<workgroup> halves: array<f16, 4>;
        @compute @workgroup_size(4) fn main(@builtin(subgroup_invocation_id) lane: u32) {
            halves[3 - lane] = 1.5 - f16(lane);
            workgroupBarrier();
            let x = halves[lane];
            let spread = subgroupBroadcast(vec3(x, -x, abs(x)), 3);
            out[lane] = vec4f(vec4(spread.y, spread.z, saturate(vec2(x)).y, subgroupMax(subgroupMin(x))));
        }";
    for options in &option_sets()[..2] {
        Test::new(source).options(options).buffer(0, 0, &[0f32; 16]).dispatch([1, 1, 1], |out| {
            let expected = [0.0, 0.0, 0.5, 1.0].map(|saturated| [-1.5, 1.5, saturated, -1.5]);
            assert_eq!(out.buffer::<[f32; 4]>(0, 0), expected, "{options}");
        });
    }
}

/// Compares with depths of 0, 0, 0 and 1 in every layer, so only the last texel passes.
fn compare(texture: &str, layers: u32, arguments: &str, options: &str, expected: f32) {
    let source = format!(
        "@group(0) @binding(0) var<storage, read_write> out: f32;
        @group(0) @binding(1) var depths: {texture};
        @group(0) @binding(2) var nearer: sampler_comparison;
        @compute @workgroup_size(1) fn main() {{ out = textureSampleCompareLevel(depths, nearer, {arguments}); }}"
    );
    let texels = [0, 0, 0, u16::MAX].repeat(layers as usize);
    let (mag_filter, min_filter) = (FilterMode::Linear, FilterMode::Linear);
    let sampler = SamplerDescriptor {
        compare: Some(CompareFunction::Less),
        mag_filter,
        min_filter,
        ..Default::default()
    };
    Test::new(source)
        .options(options)
        .routes(&[Route::Spirv])
        .buffer(0, 0, &[0f32])
        .texture(0, 1, Image::new(TextureFormat::Depth16Unorm, [2, 2, layers], &texels))
        .sampler(0, 2, sampler)
        .dispatch([1, 1, 1], |out| assert_close(&out.buffer(0, 0), &[expected], 0.01));
}

#[test]
#[ignore = "needs Vulkan and spirv-val; run scripts/test"]
fn a_blended_gather_stands_for_a_2d_comparison() {
    for options in ["{}", r#"{"workarounds": {"gather_2d_compare": true}}"#] {
        compare("texture_depth_2d", 1, "vec2(0.625, 0.5), 0.5", options, 0.375);
        compare(
            "texture_depth_2d_array",
            2,
            "vec2(0.125, 0.625), 1, 0.5, vec2(1, 0)",
            options,
            0.5625,
        );
    }
}

#[test]
#[ignore = "needs Vulkan and spirv-val; run scripts/test"]
fn an_averaged_gather_stands_for_a_cube_array_comparison() {
    for options in ["{}", r#"{"workarounds": {"gather_cube_array_compare": true}}"#] {
        compare("texture_depth_cube_array", 12, "vec3(1, 0, 0), 1, 0.5", options, 0.25);
    }
}

#[test]
#[ignore = "needs Vulkan and DXC; run scripts/test"]
fn a_long_run_of_stores_keeps_its_order_for_fxc() {
    let stores: String =
        (1..100).map(|n| format!("sums[{n}].x = sums[{}].x + {n};", n - 1)).collect();
    let source = format!(
        "@group(0) @binding(0) var<storage, read_write> sums: array<vec2u, 100>;
        @compute @workgroup_size(1) fn main() {{ {stores} }}"
    );
    let [.., for_fxc] = option_sets();
    let options = serde_json::from_str(&for_fxc).unwrap();
    let hlsl = smalt::to_hlsl(&source, smalt::Request::new().options(&options)).unwrap().code;
    assert_eq!(hlsl.text.matches("[loop]").count(), 4);
    let test =
        Test::new(source).options(&for_fxc).routes(&[Route::Hlsl]).buffer(0, 0, &[0u32; 200]);
    test.dispatch([1, 1, 1], |out| assert_eq!(out.buffer::<u32>(0, 0)[198], 4950));
}
