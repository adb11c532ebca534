//! Level zero outside fragment shaders, literal samplers, image formats, and builtins as varyings.

use std::collections::BTreeMap;

use rspirv::dr::Operand;
use rspirv::spirv::{Capability, Decoration, Dim, ImageFormat, Op};
use smalt::reflection::Stage;
use smalt::sem::TexelFormat;
use smalt::{Options, Request};
use wgpu::TextureFormat;

use crate::harness::{Draw, Image, Route, Test, assert_close, tools};
use crate::render::COVER;

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn a_shared_helper_samples_level_zero_only_outside_fragment_shaders() {
    let source = format!(
        "{COVER}
        @group(0) @binding(0) var t: texture_2d<f32>;
        @group(0) @binding(1) var s: sampler;
        @group(0) @binding(2) var<storage, read_write> output: vec3f;
        var<private> biases: f32;
        fn bias() -> f32 {{ biases += 1; return 1; }}
        fn leaf(uv: vec2f) -> vec2f {{
            return vec2(textureSample(t, s, uv).r, textureSampleBias(t, s, uv, bias()).r);
        }}
        fn helper(uv: vec2f) -> vec2f {{ return leaf(uv); }}
        struct Varyings {{ @builtin(position) at: vec4f, @location(0) sampled: vec2f }}
        @vertex fn vertex(@builtin(vertex_index) n: u32) -> Varyings {{
            return Varyings(corner(n), helper(corner(n).xy));
        }}
        @fragment fn fragment(in: Varyings) -> @location(0) vec4f {{
            return vec4(in.sampled, helper(in.at.xy / 2));
        }}
        @compute @workgroup_size(2) fn compute(@builtin(local_invocation_index) n: u32) {{
            if n == 1 {{ output = vec3(helper(vec2(0.5)), biases); }}
        }}"
    );
    let levels = [[10f32; 16].as_slice(), &[20.0; 4], &[30.0]].concat();
    let image = Image::new(TextureFormat::R32Float, [4, 4, 1], &levels).levels(3);
    let test = || {
        let test =
            Test::new(&source).options(r#"{"implicit_lod": "level_zero"}"#).entry_point("vertex");
        test.texture(0, 0, image.clone()).sampler(0, 1, Default::default()).buffer(0, 2, &[0f32; 4])
    };
    for test in [test(), test().whole_module()] {
        test.draw(&Draw::default(), |out| {
            assert_close(&out.target(0), &[10.0, 10.0, 20.0, 30.0].repeat(16), 1e-4);
        });
        test.dispatch([1, 1, 1], |out| assert_eq!(out.buffer::<f32>(0, 2)[..3], [10.0, 10.0, 1.0]));
    }
}

fn filtering(filter: wgpu::FilterMode) -> wgpu::SamplerDescriptor<'static> {
    wgpu::SamplerDescriptor { mag_filter: filter, min_filter: filter, ..Default::default() }
}

fn with_literal_samplers(coordinates: &str, at: &str) -> Test {
    let source = format!(
        "enable smalt_literal_samplers;
        @sampler_state({coordinates}, clamp_to_edge, nearest) var sharp: sampler;
        @sampler_state(normalized, clamp_to_edge, linear) var soft: sampler;
        @group(0) @binding(0) var t: texture_2d<f32>;
        @group(0) @binding(1) var<storage, read_write> output: array<f32, 2>;
        fn read(s: sampler, at: vec2f) -> f32 {{ return textureSampleLevel(t, s, at, 0).r; }}
        @compute @workgroup_size(2) fn main(@builtin(local_invocation_index) n: u32) {{
            if n == 0 {{ output[n] = read(soft, vec2(0.4375, 0.5)); }} else {{ output[n] = read(sharp, {at}); }}
        }}"
    );
    let image = Image::new(TextureFormat::R32Float, [4, 1, 1], &[0f32, 8.0, 16.0, 24.0]);
    Test::new(source).texture(0, 0, image).buffer(0, 1, &[0f32; 2])
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn literal_samplers_are_bound_by_first_use_or_by_the_map() {
    let map = r#"{"literal_sampler_group": 2, "sampler_map": [
        {"coordinates": "normalized", "address": "repeat", "filter": "nearest"},
        {"coordinates": "normalized", "address": "clamp_to_edge", "filter": "nearest"},
        {"coordinates": "normalized", "address": "clamp_to_edge", "filter": "linear"}]}"#;
    for (options, group, [linear, nearest]) in [("{}", 1, [0, 1]), (map, 2, [2, 1])] {
        with_literal_samplers("normalized", "vec2(0.4375, 0.5)")
            .options(options)
            .sampler(group, linear, filtering(wgpu::FilterMode::Linear))
            .sampler(group, nearest, filtering(wgpu::FilterMode::Nearest))
            .dispatch([1, 1, 1], |out| assert_eq!(out.buffer::<f32>(0, 1), [10.0, 8.0]));
    }
}

/// wgpu cannot make the unnormalized sampler that the SPIR-V asks for.
#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn hlsl_divides_unnormalized_coordinates() {
    with_literal_samplers("unnormalized", "vec2(2.5, 0.5)")
        .routes(&[Route::Hlsl])
        .sampler(1, 0, filtering(wgpu::FilterMode::Linear))
        .sampler(1, 1, filtering(wgpu::FilterMode::Nearest))
        .dispatch([1, 1, 1], |out| assert_eq!(out.buffer::<f32>(0, 1), [10.0, 16.0]));
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn converted_builtins_come_from_the_vertex_shader() {
    let source = format!(
        "enable smalt_point_coord; {COVER}
        struct Shared {{ @builtin(position) at: vec4f, @location(0) tint: f32 }}
        struct Supplied {{
            @builtin(position) at: vec4f,
            @location(0) tint: f32,
            @location(1) @interpolate(linear) position: vec4f,
            @location(2) @interpolate(flat) front: u32,
            @location(3) point: vec2f,
        }}
        @vertex fn unused() -> Shared {{ return Shared(); }}
        @vertex fn vertex(@builtin(vertex_index) n: u32) -> Supplied {{
            return Supplied(corner(n) * select(1.0, 2.0, n == 1), 5, corner(n), 0, vec2(7));
        }}
        @fragment fn fragment(
            in: Shared, @builtin(front_facing) is_front: bool, @builtin(point_coord) point: vec2f,
        ) -> @location(0) vec4f {{
            return vec4(in.at.x, in.tint, f32(is_front), point.y);
        }}"
    );
    let options =
        r#"{"builtins_to_varyings": {"position": 1, "front_facing": 2, "point_coord": 3}}"#;
    let expected = [-0.75, -0.25, 0.25, 0.75].map(|x| [x, 5.0, 0.0, 7.0]).as_flattened().repeat(4);
    Test::new(source).options(options).entry_point("vertex").draw(&Draw::default(), |out| {
        assert_close(&out.target(0), &expected, 1e-5);
    });
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn a_point_has_a_size_and_coordinates() {
    let source = "
        enable smalt_point_coord;
        @vertex fn vertex() -> @builtin(position) vec4f { return vec4(-0.625, 0.75, 0, 1); }
        @fragment fn fragment(@builtin(point_coord) at: vec2f) -> @location(0) vec4f { return vec4(at, 0, 1); }";
    let primitive =
        wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::PointList, ..Default::default() };
    let test =
        Test::new(source).routes(&[Route::Spirv]).options(r#"{"spirv": {"point_size": true}}"#);
    test.draw(&Draw { primitive, vertices: 0..1, ..Draw::default() }, |out| {
        // The point is a quarter of a pixel to the right of the first pixel's centre.
        assert_close(
            &out.target(0),
            &[[0.25, 0.5, 0.0, 1.0].as_slice(), &[0.0; 60]].concat(),
            1e-2,
        );
    });
}

type Images = BTreeMap<[u32; 2], (Dim, ImageFormat)>;

/// The shape and format of the image at each set and binding, and the module's capabilities.
fn images(words: &[u32]) -> (Images, Vec<Capability>) {
    let module = rspirv::dr::load_words(words).unwrap();
    let declaration =
        |id| module.types_global_values.iter().find(|line| line.result_id == Some(id)).unwrap();
    let decoration = |id, wanted| {
        let prefix = [Operand::IdRef(id), Operand::Decoration(wanted)];
        let found = module.annotations.iter().find(|line| line.operands.starts_with(&prefix));
        found.unwrap().operands[2].unwrap_literal_bit32()
    };
    let mut images = BTreeMap::new();
    for variable in
        module.types_global_values.iter().filter(|line| line.class.opcode == Op::Variable)
    {
        let pointee =
            declaration(declaration(variable.result_type.unwrap()).operands[1].unwrap_id_ref());
        if let [_, Operand::Dim(dim), .., Operand::ImageFormat(format)] = pointee.operands[..] {
            let id = variable.result_id.unwrap();
            let point = [Decoration::DescriptorSet, Decoration::Binding]
                .map(|wanted| decoration(id, wanted));
            images.insert(point, (dim, format));
        }
    }
    (images, module.capabilities.iter().map(|line| line.operands[0].unwrap_capability()).collect())
}

fn spirv(source: &str, options: &str) -> Vec<u32> {
    let options: Options = serde_json::from_str(options).unwrap();
    let words = smalt::to_spirv(source, Request::new().options(&options)).unwrap().code;
    tools::validate_spirv(&words);
    words
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn dxc_gives_every_image_the_format_and_binding_that_we_do() {
    let textures = TexelFormat::ALL
        .iter()
        .filter(|&&format| format != TexelFormat::R64Uint)
        .map(|format| (format!("texture_storage_2d<{format}, write>"), "vec2(0)", format));
    let buffers = [TexelFormat::R32Uint, TexelFormat::Rgba16Float];
    let buffers =
        buffers.iter().map(|format| (format!("texel_buffer<{format}, read_write>"), "0", format));
    let (mut source, mut body) = ("requires texel_buffers;".to_owned(), String::new());
    for (n, (ty, at, format)) in textures.chain(buffers).enumerate() {
        source += &format!(
            "@group({}) @binding({n}) var t{n}: {ty};
            fn put{n}(t: {ty}) {{ textureStore(t, {at}, vec4<{}>()); }}",
            n % 3,
            format.scalar()
        );
        body += &format!("put{n}(t{n});");
    }
    source += &format!("@compute @workgroup_size(1) fn main() {{ {body} }}");

    let options: Options =
        serde_json::from_str(r#"{"hlsl": {"vulkan_attributes": true}}"#).unwrap();
    let hlsl = smalt::to_hlsl(source.as_str(), Request::new().options(&options)).unwrap().code;
    let (ours, _) = images(&spirv(&source, "{}"));
    assert_eq!(ours.len(), TexelFormat::ALL.len() - 1 + 2);
    assert_eq!(ours, images(&tools::compile_spirv(&hlsl, "main", Stage::Compute, &[])).0);
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn image_capabilities_are_only_those_that_are_needed() {
    use Capability::*;
    let unknown = r#"{"spirv": {"storage_image_format": "unknown"}}"#;
    let (load, store) = ("_ = textureLoad(t, vec2(0));", "textureStore(t, vec2(0), vec4f());");
    for (format, statement, options, declared, needed) in [
        ("r32float, read_write", store, "{}", ImageFormat::R32f, None),
        (
            "rg16float, read_write",
            load,
            "{}",
            ImageFormat::Rg16f,
            Some(StorageImageExtendedFormats),
        ),
        (
            "rg16float, read",
            load,
            unknown,
            ImageFormat::Unknown,
            Some(StorageImageReadWithoutFormat),
        ),
        (
            "rg16float, write",
            store,
            unknown,
            ImageFormat::Unknown,
            Some(StorageImageWriteWithoutFormat),
        ),
    ] {
        let source = format!(
            "@group(0) @binding(0) var t: texture_storage_2d<{format}>;
            @compute @workgroup_size(1) fn main() {{ {statement} }}"
        );
        let (images, capabilities) = images(&spirv(&source, options));
        assert_eq!(images[&[0, 0]], (Dim::Dim2D, declared));
        assert_eq!(capabilities, [Shader].into_iter().chain(needed).collect::<Vec<_>>());
    }
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn an_image_of_unknown_format_takes_that_of_its_view() {
    let source = "
        @group(0) @binding(0) var t: texture_storage_2d<bgra8unorm, write>;
        @compute @workgroup_size(1) fn main() { textureStore(t, vec2(0), vec4(1, 0.2, 0, 0.4)); }";
    Test::new(source)
        .routes(&[Route::Spirv])
        .options(r#"{"spirv": {"storage_image_format": "unknown"}}"#)
        .texture(0, 0, Image::new(TextureFormat::Bgra8Unorm, [1, 1, 1], &[0u32]))
        .dispatch([1, 1, 1], |out| assert_eq!(out.texture::<u8>(0, 0), [0, 51, 255, 102]));
}
