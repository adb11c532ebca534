//! Each version of GLSL draws on OpenGL what SPIR-V draws on Vulkan.

use smalt::glsl::Version;
use smalt::{Module, Options, Request};
use wgpu::{CompareFunction, FilterMode, SamplerDescriptor, TextureDimension, TextureFormat};

use crate::harness::opengl::{Context, Program};
use crate::harness::{Draw, GLSL_WITH_COMPUTE, Image, Route, Test, assert_close};
use crate::render::COVER;

/// Draws on Vulkan and with every version, compares all the targets' numbers, and returns Vulkan's.
#[track_caller]
fn compare(test: Test, draw: &Draw, tolerance: f32) -> Vec<f32> {
    let mut on_vulkan = Vec::new();
    test.routes(&[Route::Spirv]).and_glsl(Version::ALL).draw(draw, |out| {
        let mut numbers: Vec<f32> = out.target(0);
        numbers.extend(draw.depth.map(|_| out.depth()).unwrap_or_default());
        match out.route {
            Route::Spirv => on_vulkan = numbers,
            _ => assert_close(&numbers, &on_vulkan, tolerance),
        }
    });
    let is_varied = on_vulkan.chunks(4).any(|pixel| pixel != &on_vulkan[..4]);
    assert!(is_varied, "a picture of one colour shows too little: {on_vulkan:?}");
    on_vulkan
}

/// A shader that gives each pixel `color`, where `uv` runs from 0 to 1 and `pixel` counts.
fn paint(declarations: &str, color: &str) -> Test {
    Test::new(format!(
        "{COVER} {declarations}
        @fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {{
            let uv = at.xy / 4;
            let pixel = vec2u(at.xy);
            return {color};
        }}"
    ))
}

/// The numbers from 0 up, so that no two channels or texels are alike.
fn counting(count: u32) -> Vec<f32> {
    (0..count).map(|number| number as f32).collect()
}

/// A 4 by 4 texture with three levels.
fn mipmapped(layers: u32) -> Image {
    Image::new(TextureFormat::Rgba32Float, [4, 4, layers], &counting(4 * 21 * layers)).levels(3)
}

fn linear() -> SamplerDescriptor<'static> {
    let (mag_filter, min_filter) = (FilterMode::Linear, FilterMode::Linear);
    SamplerDescriptor {
        mag_filter,
        min_filter,
        address_mode_u: wgpu::AddressMode::Repeat,
        ..Default::default()
    }
}

#[test]
#[ignore = "needs Vulkan, spirv-val and OpenGL; run scripts/test"]
fn a_texture_is_sampled_with_each_of_its_samplers() {
    let declarations = "
        @group(0) @binding(0) var flat: texture_2d<f32>;
        @group(0) @binding(1) var layers: texture_2d_array<f32>;
        @group(0) @binding(2) var cube: texture_cube<f32>;
        @group(0) @binding(3) var ramp: texture_1d<f32>;
        @group(1) @binding(0) var sharp: sampler;
        @group(1) @binding(1) var soft: sampler;
        fn look(t: texture_2d<f32>, s: sampler, uv: vec2f) -> vec4f { return textureSample(t, s, uv); }";
    let ramp = Image::new(TextureFormat::Rgba32Float, [4, 1, 1], &counting(16));
    for color in [
        "look(flat, sharp, uv * 0.7) + 100 * look(flat, soft, uv * 0.5 - 0.25)",
        "textureSampleBias(flat, sharp, uv, 1, vec2(1, 0)) + textureSampleLevel(flat, soft, uv, 1)",
        "textureSampleGrad(layers, sharp, uv, pixel.x % 2, vec2(0.5, 0), vec2(0), vec2(0, -1))",
        "textureSampleLevel(cube, sharp, vec3(uv * 4 - 2.1, 1), 0)",
        "textureLoad(layers, pixel, 1, pixel.y) + f32(textureNumLevels(flat) + textureNumLayers(layers))",
        "textureSample(ramp, soft, uv.x + 0.125) + textureLoad(ramp, pixel.y + textureDimensions(ramp) - 3, 0)",
        "textureSampleBaseClampToEdge(flat, soft, uv * 2 - 0.5)",
    ] {
        let test = paint(declarations, color)
            .texture(0, 0, mipmapped(1))
            .texture(0, 1, mipmapped(2))
            .texture(0, 2, mipmapped(6))
            .texture(0, 3, ramp.clone().dimension(TextureDimension::D1))
            .sampler(1, 0, Default::default())
            .sampler(1, 1, linear());
        compare(test, &Draw::default(), 1e-2);
    }
}

#[test]
#[ignore = "needs Vulkan, spirv-val and OpenGL; run scripts/test"]
fn a_depth_texture_is_compared_and_read_in_one_shader() {
    let less = SamplerDescriptor { compare: Some(CompareFunction::Less), ..Default::default() };
    // At twice the rate, an implicit level is 1. Its depths are the reverse of level 0's.
    for (shape, layers, point, offset) in [
        ("2d", 1, "uv * 2 - 0.6", ", vec2(1, 0)"),
        ("2d_array", 2, "uv * 2 - 0.6, 1", ", vec2(1, 0)"),
        ("cube", 6, "vec3(uv * 4 - 2.1, 1)", ""),
    ] {
        let level_0 = (0..16 * layers).map(|texel| (texel % 16 * 4000) as u16);
        let depths: Vec<_> = level_0
            .chain((0..4 * layers).map(|texel| (60000 - texel % 4 * 16000) as u16))
            .collect();
        let declarations = format!(
            "@group(0) @binding(0) var t: texture_depth_{shape};
            @group(0) @binding(1) var less: sampler_comparison;
            @group(0) @binding(2) var plain: sampler;"
        );
        let color = format!(
            "vec4(textureSampleCompare(t, less, {point}, 0.5),
                textureSampleCompare(t, less, {point}, 0.5{offset}),
                textureSampleCompareLevel(t, less, {point}, 0.4{offset}),
                textureSampleLevel(t, plain, {point}, 0) + f32(textureDimensions(t).x))"
        );
        let image = Image::new(TextureFormat::Depth16Unorm, [4, 4, layers], &depths).levels(2);
        let test = paint(&declarations, &color).texture(0, 0, image).sampler(0, 1, less.clone());
        compare(test.sampler(0, 2, Default::default()), &Draw::default(), 1e-4);
    }
}

#[test]
#[ignore = "needs Vulkan, spirv-val and OpenGL; run scripts/test"]
fn coordinates_depth_and_winding_are_webgpus() {
    // The first triangle is counter-clockwise, and the near plane cuts it. The second is clockwise.
    let source = "
        @vertex fn vertex(@builtin(vertex_index) n: u32) -> @builtin(position) vec4f {
            return array(
                vec4f(-1, -0.9, -0.3, 1), vec4f(1.9, -2, 1.8, 2), vec4f(-1, 0.9, 0.4, 1),
                vec4f(0, 1, 0.2, 1), vec4f(1, 1, 0.2, 1), vec4f(1, -0.6, 0.7, 1),
            )[n];
        }
        @fragment fn fragment(@builtin(position) at: vec4f, @builtin(front_facing) is_front: bool)
            -> @location(0) vec4f {
            return vec4(at.y + dpdy(at.y) / 4, at.z, at.w, select(1.0, 2.0, is_front));
        }";
    for (cull_mode, faces) in [(None, [true, true]), (Some(wgpu::Face::Back), [false, true])] {
        let draw = Draw {
            size: [8, 8],
            vertices: 0..6,
            depth: Some(CompareFunction::Less),
            primitive: wgpu::PrimitiveState { cull_mode, ..Default::default() },
            ..Draw::default()
        };
        let numbers = compare(Test::new(source), &draw, 1e-4);
        let is_seen = |face| numbers[..256].chunks(4).any(|pixel| pixel[3] == face);
        assert_eq!([1.0, 2.0].map(is_seen), faces);
    }
}

#[test]
#[ignore = "needs Vulkan, spirv-val and OpenGL; run scripts/test"]
fn varyings_are_matched_by_location_and_interpolated() {
    let source = format!(
        "{COVER}
        struct Written {{
            @location(7) @interpolate(flat) first: u32,
            @builtin(position) @invariant at: vec4f,
            @location(3) unread: vec3f,
            @location(0) @interpolate(perspective, centroid) centered: f32,
            @location(2) curved: vec2f,
        }}
        @vertex fn vertex(@builtin(vertex_index) n: u32) -> Written {{
            return Written(n + 5, corner(n) * f32(n + 1), vec3(9), f32(n), corner(n).yx);
        }}
        @fragment fn fragment(
            @location(0) @interpolate(perspective, centroid) a: f32,
            @location(2) location_7: vec2f,
            @location(7) @interpolate(flat) c: u32,
        ) -> @location(0) vec4f {{
            return vec4(a, location_7, f32(c));
        }}"
    );
    assert_eq!(compare(Test::new(source).entry_point("vertex"), &Draw::default(), 1e-5)[3], 5.0);
}

#[test]
#[ignore = "needs Vulkan, spirv-val and OpenGL; run scripts/test"]
fn instances_and_points_count_from_the_draws_first() {
    let source = "
        enable smalt_point_coord;
        struct Point { @builtin(position) at: vec4f, @location(0) @interpolate(flat, either) ids: vec2u }
        var<immediate> shift: vec2f;
        @vertex fn vertex(
            @builtin(vertex_index) n: u32, @builtin(instance_index) instance: u32, @location(1) row: i32,
        ) -> Point {
            return Point(vec4((vec2(f32(n), f32(row)) + shift) / 2 - 1, 0, 1), vec2(n, instance));
        }
        @fragment fn fragment(in: Point, @builtin(point_coord) within: vec2f) -> @location(0) vec4f {
            return vec4(vec2f(in.ids) * shift, within);
        }";
    const ROW: [wgpu::VertexAttribute; 1] = wgpu::vertex_attr_array![1 => Sint32];
    let step_mode = wgpu::VertexStepMode::Instance;
    let layout = wgpu::VertexBufferLayout { array_stride: 4, step_mode, attributes: &ROW };
    let draw = Draw {
        primitive: wgpu::PrimitiveState {
            topology: wgpu::PrimitiveTopology::PointList,
            ..Default::default()
        },
        vertex_buffers: vec![(layout, bytemuck::cast_slice(&[9, 9, 3, 0, 1]).to_vec())],
        vertices: 1..4,
        instances: 2..5,
        ..Draw::default()
    };
    let numbers = compare(Test::new(source).immediates(&[0.5f32, 0.25]), &draw, 1e-5);
    assert_eq!(numbers[4..6], [0.5, 0.5]);
}

#[test]
#[ignore = "needs Vulkan, spirv-val and OpenGL; run scripts/test"]
fn a_discarded_fragment_still_helps_with_derivatives() {
    let declarations = "
        fn square(x: f32, is_kept: bool) -> f32 { if !is_kept { discard; } return x * x; }";
    let color = "vec4(dpdx(square(at.x, (pixel.x + pixel.y) % 2 == 0)), fwidthCoarse(at.y), 0, 1)";
    let numbers = compare(paint(declarations, color), &Draw::default(), 0.0);
    assert_eq!(numbers[..8], [2.0, 1.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0]);
}

#[test]
#[ignore = "needs Vulkan, spirv-val and OpenGL; run scripts/test"]
fn depth_is_clamped_to_the_viewport() {
    let source = format!(
        "{COVER} struct Output {{ @builtin(frag_depth) depth: f32, @location(0) color: vec4f }}
        @fragment fn main(@builtin(position) at: vec4f) -> Output {{ return Output(floor(at.x) / 4, at); }}"
    );
    let draw =
        Draw { depth: Some(CompareFunction::Always), depth_range: 0.125..0.625, ..Draw::default() };
    Test::new(source).routes(&[]).and_glsl(Version::ALL).draw(&draw, |out| {
        assert_eq!(out.depth(), [0.125, 0.25, 0.5, 0.625].repeat(4));
    });
}

#[test]
#[ignore = "needs Vulkan, spirv-val and OpenGL; run scripts/test"]
fn stages_share_some_resources_and_have_others_of_their_own() {
    let source = format!(
        "{COVER}
        struct Scene {{ tint: vec4f, @size(32) gain: f32, bias: f32 }}
        @group(0) @binding(0) var<uniform> for_fragments: vec4f;
        @group(0) @binding(1) var<uniform> scene: Scene;
        @group(0) @binding(2) var<uniform> short: vec2f;
        @group(0) @binding(2) var<uniform> long: vec4f;
        @group(1) @binding(0) var heights: texture_2d<f32>;
        @group(1) @binding(1) var colors: texture_2d<f32>;
        @group(1) @binding(2) var s: sampler;
        struct Varyings {{ @builtin(position) at: vec4f, @location(0) color: vec4f }}
        @vertex fn vertex(@builtin(vertex_index) n: u32) -> Varyings {{
            let height = textureLoad(heights, vec2(n), n) + textureSampleLevel(colors, s, vec2(0.6), 0);
            return Varyings(corner(n), height * scene.gain + short.y);
        }}
        @fragment fn fragment(in: Varyings) -> @location(0) vec4f {{
            let texel = textureSample(colors, s, in.at.xy / 4) + f32(textureNumLevels(colors));
            return in.color + texel * scene.tint + scene.bias * for_fragments + long;
        }}"
    );
    for options in ["{}", r#"{"strip_names": true}"#] {
        let test = Test::new(&source)
            .options(options)
            .entry_point("vertex")
            .buffer(0, 0, &[0.5f32, 0.25, 2.0, 3.0])
            .buffer(0, 1, &counting(16))
            .buffer(0, 2, &[7f32, 11.0, 13.0, 17.0])
            .texture(1, 0, mipmapped(1))
            .texture(1, 1, Image::new(TextureFormat::Rgba32Float, [2, 2, 1], &counting(16)))
            .sampler(1, 2, Default::default());
        compare(test, &Draw::default(), 1e-3);
    }
}

#[test]
#[ignore = "needs Vulkan, spirv-val and OpenGL; run scripts/test"]
fn every_uniform_layout_is_read_right() {
    let declarations = "
        struct Gappy { pad0: f32, @align(8) b: f32, @size(52) c: vec3f, d: f32 }
        struct Wide { first: f32, @align(64) grid: array<array<Gappy, 2>, 2>, rows: array<array<vec4f, 1>, 2>, m: mat2x3f }
        struct Tight { a: f32, turn: mat3x2f, list: array<f32, 3>, inner: array<vec2f, 2> }
        @group(0) @binding(0) var<uniform> wide: Wide;
        @group(0) @binding(1) var<uniform> tight: Tight;
        var<immediate> one: u32;
        fn last(row: array<Gappy, 2>) -> Gappy { return row[one]; }";
    for color in [
        "vec4(wide.grid[pixel.x % 2][pixel.y % 2].c.zy, last(wide.grid[pixel.y / 2]).d, wide.grid[1][0].b)",
        "wide.rows[pixel.x % 2][0] + vec4(wide.m[pixel.y % 2], wide.first)",
        "vec4(tight.turn[pixel.x], tight.list[pixel.y], tight.inner[pixel.x % 2].y)",
    ] {
        let test =
            paint(declarations, color).buffer(0, 0, &counting(128)).buffer(0, 1, &counting(16));
        compare(test.immediates(&[1u32]), &Draw::default(), 0.0);
    }
}

/// `300 es` and `330` have no compute shaders, so only drawing runs their polyfills.
#[test]
#[ignore = "needs Vulkan, spirv-val and OpenGL; run scripts/test"]
fn what_old_versions_lack_is_written_out() {
    let declarations = "
        @group(0) @binding(0) var<uniform> inputs: array<vec4u, 16>;
        struct Both { count: u32, list: array<u32, 70> }
        var<private> table: array<array<array<u32, 40>, 2>, 3>;
        fn through_arrays(bits: vec4u) -> vec4u {
            const fixed = array(array(1u, 2), array(3u, 4));
            var own: array<array<u32, 40>, 2>;
            var both: array<Both, 2>;
            for (var turn: array<u32, 70>; turn[69] < 2; turn[69]++) { both[1].list[turn[69]] += 3; }
            own[bits.x % 2][39] = bits.y + both[bits.w % 2].list[bits.z % 3] + both[0].count;
            table[bits.z % 3] = own;
            let built = array(fixed[bits.x % 2], array(bits.w, 7), array<u32, 2>());
            return vec4(table[1][1][39], table[2][0][3], built[bits.y % 3][0], fixed[1][bits.z % 2]);
        }
        fn bits_of(x: vec4f) -> vec4u { return bitcast<vec4u>(x); }";
    let mut random = fastrand::Rng::with_seed(7);
    let mut inputs = [0; 64].map(|_| random.u32(..) >> random.u32(0..3).pow(4));
    inputs[..8].copy_from_slice(&[0, 1, u32::MAX, 1 << 31, 0x8000_0001, 0x3c00, 0x7bff_03ff, 32]);
    for value in [
        "countOneBits(u) + 64 * countLeadingZeros(u) + 4096 * countTrailingZeros(u)",
        "firstLeadingBit(u) * 100000 + vec4u(firstLeadingBit(i) * 1000 + firstTrailingBit(i))",
        "reverseBits(u) ^ vec4u(countOneBits(i) * 0x1000001)",
        "extractBits(u, u.x % 40, u.y % 40) ^ vec4u(extractBits(i, u.z % 33, u.w % 33))",
        "insertBits(u, ~u.wzyx, u.x % 40, u.y % 40)",
        "vec4(pack4x8snorm(f), pack4x8unorm(f), pack2x16snorm(f.xy), pack2x16unorm(f.zw))",
        "vec4u(vec4i(round(unpack4x8snorm(u.x) * 127) + 1000 * round(unpack4x8unorm(u.y) * 255)))",
        "vec4u(vec4i(round(vec4(unpack2x16snorm(u.x) * 32767, unpack2x16unorm(u.y) * 65535))))",
        "bits_of(vec4(halves, unpack2x16float(u.y & 0xbfffbfff)))",
        "vec4(pack2x16float(halves), pack2x16float(f.xy), bits_of(quantizeToF16(f)).zw)",
        "bits_of(frexp(f * 1000).fract) + vec4u(frexp(f * 1000).exp)",
        "bits_of(ldexp(f, i % 100)) ^ bits_of(modf(fma(f, vec4(4), f)).fract)",
        "select(u, ~u, (u > u.yzwx) & !(i < vec4(0))) + vec4u(select(i, i.wzyx, u.x > 9) % -7 + dot(i, i))",
        "through_arrays(u)",
    ] {
        let source = format!(
            "{COVER} {declarations}
            @fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4u {{
                let u = inputs[u32(at.x) + 4 * u32(at.y)];
                let i = vec4i(u);
                let f = vec4f(i % 301) / 256;
                let halves = unpack2x16float(u.x & 0xbfffbfff);
                return {value};
            }}"
        );
        let draw = Draw { targets: vec![TextureFormat::Rgba32Uint.into()], ..Draw::default() };
        let test = Test::new(source).buffer(0, 0, &inputs).routes(&[Route::Spirv]);
        let mut on_vulkan = None;
        test.and_glsl(Version::ALL).draw(&draw, |out| {
            let pixels = out.target::<[u32; 4]>(0);
            assert_eq!(&pixels, on_vulkan.get_or_insert_with(|| pixels.clone()), "{value}");
        });
    }
}

#[test]
#[ignore = "needs OpenGL; run scripts/test"]
fn the_host_can_pass_buffer_sizes() {
    let source = "
        struct List { count: u32, @align(32) items: array<vec2u> }
        @group(0) @binding(0) var<storage, read_write> list: List;
        @compute @workgroup_size(1) fn main() { list.items[99].y = arrayLength(&list.items); }";
    for options in ["{}", r#"{"glsl": {"pass_buffer_sizes": true}}"#] {
        let test = Test::new(source).options(options).buffer(0, 0, &[0u32; 14]);
        test.routes(&[]).and_glsl(GLSL_WITH_COMPUTE).dispatch([1, 1, 1], |out| {
            assert_eq!(out.buffer::<u32>(0, 0)[12..], [0, 3]);
        });
    }
}

#[test]
#[ignore = "needs OpenGL; run scripts/test"]
fn names_that_glsl_reserves_compile_in_every_version() {
    let source = "
        struct vec4_ { length: f32, sample: f32, sin: f32, a__b: f32, GL_ES: f32 }
        struct result { @location(0) gl_FragColor: vec4f }
        @group(0) @binding(0) var<uniform> invariant: vec4_;
        @group(0) @binding(1) var<uniform> value: f32;
        const dmat2x3 = 1.5;
        var<private> größe: array<array<f32, 99>, 2>;
        fn texture(sampler2DShadow: f32, _webgl_x: f32) -> f32 { return sampler2DShadow % _webgl_x; }
        @fragment fn main(@location(0) in: f32, @location(1) location_0: f32) -> result {
            let Row = invariant.length + invariant.sample + invariant.sin + invariant.a__b + invariant.GL_ES;
            größe[1][i32(in)] = value;
            return result(vec4(texture(Row, dmat2x3), größe[1][2], in, location_0));
        }";
    let module = Module::new(source).unwrap();
    let _context = Context::new();
    for &version in Version::ALL {
        let mut options = Options::default();
        (options.glsl.version, options.debug_info) = (version, true);
        let output = module.to_glsl(Request::new().options(&options).reflect(true)).unwrap();
        assert!(output.code.is_ascii() && !output.code.contains("__"), "{}", output.code);
        // In ES a program has both stages, unless it is separable.
        let vertex =
            "struct V { @builtin(position) p: vec4f, @location(0) a: f32, @location(1) b: f32 }
            @vertex fn main() -> V { return V(); }";
        let vertex = smalt::to_glsl(vertex, Request::new().options(&options).reflect(true));
        Program::link(version, vec![vertex.unwrap(), output]);
    }
}
