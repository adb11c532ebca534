//! The options that fit the output to a host, executed.

use smalt::transforms::video::{Frame, Range, Standard};
use smalt::{Options, Request};
use wgpu::{AddressMode, SamplerDescriptor, TextureFormat};

use crate::harness::{Draw, Image, Route, Test, assert_close, tools};

#[test]
#[ignore = "needs Vulkan and spirv-val; run scripts/test"]
fn specialization_constants_reach_what_depends_on_them() {
    let source = "
        @id(9) override step: i32;
        override divisor = 2;
        override size = 1u;
        override doubled = step * 2;
        var<private> start = vec2(doubled + 1, divisor);
        @group(0) @binding(0) var<storage, read_write> out: array<i32, 4>;
        fn part() -> i32 { return 100 / divisor; }
        @compute @workgroup_size(size) fn main() { out = array(step, start.x, part(), start[step]); }";
    for version in ["1.3", "1.5"] {
        let json =
            format!(r#"{{"spirv": {{"specialization_constants": true, "version": "{version}"}}}}"#);
        let test = || {
            let test = Test::new(source).options(&json).routes(&[Route::Spirv]);
            test.set_override("size", 1.0).buffer(0, 0, &[0; 4]).specialize(9, 5)
        };
        test().dispatch([1, 1, 1], |out| assert_eq!(out.buffer::<i32>(0, 0), [5, 11, 50, 2]));
        let by_zero = test().specialize(0, 0);
        by_zero.dispatch([1, 1, 1], |out| assert_eq!(out.buffer::<i32>(0, 0), [5, 11, 100, 0]));
    }
}

#[test]
#[ignore = "needs Vulkan and DXC; run scripts/test"]
fn snorm10_is_decoded_from_unorm10() {
    let source = "
        struct Out { @builtin(position) position: vec4f, @location(0) @interpolate(flat) value: vec4f }
        @vertex fn vertex(@builtin(vertex_index) n: u32, @location(3) packed: vec4f) -> Out {
            return Out(vec4(array(vec2f(-1, -1), vec2(3, -1), vec2(-1, 3))[n], 0, 1), packed);
        }
        @fragment fn fragment(in: Out) -> @location(0) vec4f { return in.value; }";
    const ATTRIBUTES: [wgpu::VertexAttribute; 1] = wgpu::vertex_attr_array![3 => Unorm10_10_10_2];
    for ([x, y, z, w], expected) in [
        ([511, -511, 100, 1], [1.0, -1.0, 100.0 / 511.0, 1.0]),
        ([-512, -1, 0, -2], [-1.0, -1.0 / 511.0, 0.0, -1.0]),
    ] {
        let word: i32 = (x & 1023) | (y & 1023) << 10 | (z & 1023) << 20 | w << 30;
        let layout = wgpu::VertexBufferLayout {
            array_stride: 4,
            step_mode: Default::default(),
            attributes: &ATTRIBUTES,
        };
        let vertex_buffers = vec![(layout, word.to_le_bytes().repeat(3))];
        let test = Test::new(source).options(r#"{"hlsl": {"snorm10_10_10_2_inputs": [3]}}"#);
        test.routes(&[Route::Hlsl]).draw(
            &Draw { size: [1, 1], vertex_buffers, ..Draw::default() },
            |out| {
                assert_close(&out.target(0), &expected, 1e-6);
            },
        );
    }
}

#[test]
#[ignore = "needs Vulkan and DXC; run scripts/test"]
fn samplers_come_from_the_heap() {
    let source = "
        @group(0) @binding(0) var<storage, read_write> out: vec2f;
        @group(0) @binding(1) var image: texture_2d<f32>;
        @group(0) @binding(2) var first: sampler;
        @group(0) @binding(3) var second: sampler;
        fn beyond(edge: sampler) -> f32 { return textureSampleLevel(image, edge, vec2(1.25, 0.5), 0).r; }
        @compute @workgroup_size(1) fn main() { out = vec2(beyond(first), beyond(second)); }";
    let json = r#"{"hlsl": {"sampler_heap": {"samplers": {"group": 1, "binding": 0},
        "comparison_samplers": {"group": 2, "binding": 0}, "index_buffers": [{"group": 1, "binding": 1}]}}}"#;
    let states = [AddressMode::ClampToEdge, AddressMode::Repeat]
        .map(|address_mode_u| SamplerDescriptor { address_mode_u, ..Default::default() });
    Test::new(source)
        .options(json)
        .routes(&[Route::Hlsl])
        .buffer(0, 0, &[0f32; 2])
        .texture(0, 1, Image::new(TextureFormat::R32Float, [2, 1, 1], &[10f32, 20.0]))
        .sampler(0, 2, Default::default())
        .sampler(0, 3, Default::default())
        .sampler_heap(1, &states, &[0, 0, 2047, 6])
        .dispatch([1, 1, 1], |out| assert_eq!(out.buffer::<f32>(0, 0), [10.0, 20.0]));
}

const VIDEO: &str = "
    @group(0) @binding(0) var video: texture_external;
    @group(0) @binding(1) var own: sampler;
    @group(0) @binding(2) var<storage, read_write> out: array<vec4f, 2>;
    fn second(frame: texture_external) -> vec4f { return textureLoad(frame, vec2(1, 0)); }
    @compute @workgroup_size(1) fn main() {
        out = array(textureSampleBaseClampToEdge(video, own, vec2(0.0)), second(video));
    }";

fn ycbcr_options(sampler: u32) -> String {
    let point = |binding| serde_json::json!({"group": 0, "binding": binding});
    let texture =
        serde_json::json!({"texture": point(0), "sampler": point(sampler), "params": point(3)});
    serde_json::json!({"external_textures": [texture]}).to_string()
}

/// An ordinary image stands in for one whose sampler gives Y, Cb and Cr.
#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn a_ycbcr_image_is_read_through_its_fixed_sampler() {
    let texels: [u8; 8] = [51, 128, 128, 0, 102, 128, 179, 0];
    Test::new(VIDEO)
        .options(&ycbcr_options(4))
        .texture(0, 0, Image::new(TextureFormat::Rgba8Unorm, [2, 1, 1], &texels))
        .sampler(0, 1, Default::default())
        .buffer(0, 2, &[0f32; 8])
        .buffer(0, 3, &Frame::nv12(2, 1, Standard::Bt601, Range::Full).params())
        .sampler(0, 4, Default::default())
        .dispatch([1, 1, 1], |out| {
            let reddish = [0.4 + 1.402 * 0.2, 0.4 - 0.714 * 0.2, 0.4, 1.0];
            assert_close(&out.buffer(0, 2), [[0.2, 0.2, 0.2, 1.0], reddish].as_flattened(), 1e-3);
        });
}

#[test]
#[ignore = "needs spirv-val; run scripts/test"]
fn a_ycbcr_image_may_share_its_samplers_binding_and_is_never_fetched() {
    let options: Options = serde_json::from_str(&ycbcr_options(0)).unwrap();
    let output = smalt::to_spirv(VIDEO, Request::new().options(&options)).unwrap();
    tools::validate_spirv(&output.code);
    let text = output.disassemble().unwrap();
    assert_eq!(text.matches("Binding 0").count(), 2);
    assert!(!text.contains("OpImageFetch"), "{text}");
}

#[test]
#[ignore = "needs spirv-val; run scripts/test"]
fn a_debugger_is_told_of_every_variable() {
    let options: Options = serde_json::from_str(r#"{"debug_info": true}"#).unwrap();
    let described = |source: &str, instruction: u32| {
        let words = smalt::to_spirv(source, Request::new().options(&options)).unwrap().code;
        tools::validate_spirv(&words);
        let module = smalt_writers::spirv::parse(&words).unwrap();
        let string = |id| {
            let found =
                module.debug_string_source.iter().find(|line| line.result_id == Some(id))?;
            Some(found.operands[0].unwrap_literal_string().to_owned())
        };
        let wanted = rspirv::dr::Operand::LiteralExtInstInteger(instruction);
        let descriptions =
            module.types_global_values.iter().filter(|line| line.operands.get(1) == Some(&wanted));
        descriptions.filter_map(|line| string(line.operands[2].unwrap_id_ref())).collect::<Vec<_>>()
    };
    let source = "struct Sun { power: f32 } @group(0) @binding(0) var<uniform> sun: Sun;
        fn dim(light: ptr<function, f32>, times: i32) { for (var i = 0; i < times; i++) { *light /= 2; } }
        @fragment fn main(@location(0) albedo: vec3f) -> @location(0) vec3f {
            var light = sun.power;
            dim(&light, 2);
            let lit = albedo * light;
            return lit;
        }";
    let (global_variable, function, local_variable) = (18, 20, 26);
    assert_eq!(described(source, global_variable), ["sun"]);
    assert_eq!(described(source, function), ["dim", "main"]);
    assert_eq!(
        described(source, local_variable),
        ["light", "times", "i", "albedo", "light", "lit"]
    );
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/shaders")).unwrap() {
        assert!(
            !described(&std::fs::read_to_string(entry.unwrap().path()).unwrap(), function)
                .is_empty()
        );
    }
}

#[test]
#[ignore = "needs Vulkan and spirv-val; run scripts/test"]
fn a_relaxed_image_gives_its_texels() {
    let source = "enable f16;
        @group(0) @binding(0) var<storage, read_write> out: f32;
        @group(0) @binding(1) var image: texture_2d<f32>;
        @compute @workgroup_size(1) fn main() { out = f32(f16(textureLoad(image, vec2u(), 0).r)); }";
    let image = Image::new(TextureFormat::R32Float, [1, 1, 1], &[1.5f32]);
    let test = Test::new(source).routes(&[Route::Spirv]).buffer(0, 0, &[0f32]).texture(0, 1, image);
    test.dispatch([1, 1, 1], |out| assert_eq!(out.buffer::<f32>(0, 0), [1.5]));
}
