//! Binding arrays.

use wgpu::{AddressMode, Features, TextureFormat};

use super::{DIALECT, shader, source};
use crate::harness::{Gpu, Image, Resource, Route, Test};

fn buffers<T: bytemuck::Pod>(contents: &[&[T]]) -> Resource {
    let buffer = |data: &&[T]| Resource::Buffer(bytemuck::cast_slice(data).to_vec());
    Resource::Array(contents.iter().map(buffer).collect())
}

/// Keeps each array in its group, where HLSL would give it a register space of its own.
fn in_place(groups: &[(u32, Option<u32>)]) -> String {
    let rule = |&(group, count): &(u32, Option<u32>)| {
        let point = serde_json::json!({"group": group, "binding": 0});
        serde_json::json!({"from": point, "to": point, "count": count})
    };
    let rules: Vec<_> = groups.iter().map(rule).collect();
    serde_json::json!({"dialect": "wgpu", "bindings": rules}).to_string()
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn each_invocation_picks_its_own_texture_and_sampler() {
    let image = |first: f32, rows: u32| {
        let texels = [first, first + 1.0].repeat(rows as usize);
        Resource::Image(Image::new(TextureFormat::R32Float, [2, rows, 1], &texels))
    };
    let sampler = |address_mode_u| {
        Resource::Sampler(wgpu::SamplerDescriptor { address_mode_u, ..Default::default() })
    };
    let samplers = vec![sampler(AddressMode::ClampToEdge), sampler(AddressMode::Repeat)];
    Test::new(source("texture_arrays"))
        .options(&in_place(&[(1, None), (2, None), (3, None)]))
        .buffer(0, 0, &[0f32; 16])
        .bind(1, 0, Resource::Array(vec![image(10.0, 1), image(20.0, 2), image(30.0, 3)]))
        .bind(2, 0, Resource::Array(samplers))
        .bind(3, 0, Resource::Array(vec![image(0.0, 1), image(0.0, 1)]))
        .dispatch([1, 1, 1], |outcome| {
            // The indices 3 and -1 are clamped to the last texture.
            let expected = [
                [10.0, 11.0, 21.0, 3.0],
                [20.0, 20.0, 21.0, 1.0],
                [30.0, 31.0, 21.0, 2.0],
                [30.0, 30.0, 21.0, 3.0],
            ];
            assert_eq!(outcome.buffer::<[f32; 4]>(0, 0), expected);
            assert_eq!(outcome.texture::<f32>(3, 0), [7.0, 1.0, 8.0, 1.0]);
        });
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn each_buffer_has_its_own_length() {
    for count in [None, Some(3)] {
        Test::new(source("buffer_arrays"))
            .options(&in_place(&[(1, count), (2, None)]))
            .buffer(0, 0, &[0u32; 6])
            .bind(1, 0, buffers::<u32>(&[&[0, 1, 2], &[0, 3, 4, 5], &[0, 6, 7, 8, 9]]))
            .bind(2, 0, buffers::<u32>(&[&[10], &[100]]))
            .dispatch([3, 1, 1], |outcome| {
                assert_eq!(outcome.buffer::<u32>(0, 0), [2, 6, 3, 3, 4, 1]);
                assert_eq!(
                    outcome.buffer::<u32>(1, 0),
                    [33, 1, 20, 303, 3, 4, 500, 303, 6, 7, 8, 900]
                );
            });
    }
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn uniform_buffers_keep_their_layout_in_an_array() {
    if !Gpu::get().can_run(Features::BUFFER_BINDING_ARRAY) {
        return;
    }
    let turns: [&[f32]; 2] = [&[0.0, 0.0, 1.0, 2.0, 10.0, 20.0], &[0.0, 0.0, 3.0, 4.0, 30.0, 40.0]];
    shader("uniform_arrays")
        .options(&in_place(&[(1, None)]))
        .buffer(0, 0, &[0f32; 4])
        .bind(1, 0, buffers(&turns))
        .dispatch([1, 1, 1], |outcome| {
            assert_eq!(outcome.buffer::<f32>(0, 0), [41.0, 62.0, 23.0, 44.0]);
        });
}

#[test]
#[ignore = "needs Vulkan and spirv-val; run scripts/test"]
fn an_index_is_evaluated_once_where_it_is_written() {
    let image = |value: u32| Resource::Image(Image::new(TextureFormat::R32Uint, [1; 3], &[value]));
    Test::new(
        "@group(0) @binding(0) var<storage, read_write> out: array<u32, 3>;
        @group(1) @binding(0) var images: binding_array<texture_2d<u32>, 3>;
        var<private> calls: u32;
        fn next() -> u32 { calls++; return calls; }
        fn read(image: texture_2d<u32>) -> u32 { calls = 0; return textureLoad(image, vec2(0), 0).r; }
        @compute @workgroup_size(1) fn main() {
            out[0] = textureLoad(images[next()], vec2(0), 0).r;
            let kept = images[calls + 1];
            out[1] = read(images[calls]);
            out[2] = read(kept);
        }",
    )
    .options(DIALECT)
    .routes(&[Route::Spirv])
    .buffer(0, 0, &[0u32; 3])
    .bind(1, 0, Resource::Array(vec![image(5), image(6), image(7)]))
    .dispatch([1, 1, 1], |outcome| assert_eq!(outcome.buffer::<u32>(0, 0), [6, 6, 7]));
}
