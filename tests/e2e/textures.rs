//! Every texture function on every type of texture. Each texel holds its own address, so a result
//! says which texel was read. wgpu's own compiler gives a second opinion on sampled textures.

use std::fmt::Write;

use smalt::glsl::Version;
use wgpu::{TextureDimension, TextureFormat};

use crate::harness::{Draw, GLSL_WITH_COMPUTE, Gpu, Image, Route, Test};
use crate::render::COVER;

const ALL_ROUTES: &[Route] = &[Route::Spirv, Route::Hlsl, Route::Wgpu];

/// An expression, and the four numbers that `vec4f` makes of it.
type Case = (String, [u32; 4]);

/// Evaluates the cases in a fragment shader, where `step` is 0 and grows by 1 with each pixel.
fn evaluate(declarations: &str, cases: &[Case], bind: impl FnOnce(Test) -> Test) {
    let mut body = String::new();
    for (index, (expression, _)) in cases.iter().enumerate() {
        writeln!(body, "results[{index}] = vec4f({expression});").unwrap();
    }
    let count = cases.len();
    let source = format!(
        "{COVER} {declarations}
        @group(1) @binding(0) var<storage, read_write> output: array<vec4f, {count}>;
        @fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {{
            let step = at.x - 0.5;
            var results: array<vec4f, {count}>;
            {body}
            if at.x < 1 && at.y < 1 {{ output = results; }}
            return vec4f();
        }}"
    );
    let test = Test::new(source).routes(ALL_ROUTES).buffer(1, 0, &vec![[-1f32; 4]; count]);
    bind(test).draw(&Draw::default(), |out| {
        for (actual, (expression, expected)) in out.buffer::<[f32; 4]>(1, 0).iter().zip(cases) {
            assert_eq!(actual.map(f32::round), expected.map(|value| value as f32), "{expression}");
        }
    });
}

#[derive(Clone, Copy)]
struct Texture {
    shape: &'static str,
    /// `f32`, `i32`, `u32` or `depth`.
    class: &'static str,
}

impl Texture {
    fn is_depth(self) -> bool {
        self.class == "depth"
    }

    fn is_cube(self) -> bool {
        self.shape.starts_with("cube")
    }

    fn is_array(self) -> bool {
        self.shape.ends_with("array")
    }

    /// The components of its size.
    fn axes(self) -> usize {
        match self.shape {
            "1d" => 1,
            "3d" => 3,
            _ => 2,
        }
    }

    fn levels(self) -> u32 {
        if self.shape == "1d" { 1 } else { 3 }
    }

    /// Width, height, and depth or layers.
    fn size(self, level: u32) -> [u32; 3] {
        let [width, height] = [16 >> level, 8 >> level];
        match self.shape {
            "1d" => [width, 1, 1],
            "2d" => [width, height, 1],
            "2d_array" => [width, height, 3],
            "3d" => [width, height, 4 >> level],
            "cube" => [height, height, 6],
            _ => [height, height, 12],
        }
    }

    /// The `z` of the texels that the cases read: layer or slice 1, and the +Z face of a cube.
    fn z(self) -> u32 {
        let face = if self.is_cube() { 4 } else { 0 };
        face + u32::from(self.is_array() || self.shape == "3d") * if self.is_cube() { 6 } else { 1 }
    }

    fn texel(self, [x, y, z]: [u32; 3], level: u32) -> [u32; 4] {
        let y = if self.axes() == 1 { 0 } else { y };
        if self.is_depth() { [x + 16 * y + 128 * z + 2048 * level; 4] } else { [x, y, z, level] }
    }

    fn image(self) -> Image {
        let mut texels = Vec::new();
        for level in 0..self.levels() {
            let [width, height, depth] = self.size(level);
            for index in 0..width * height * depth {
                let at = [index % width, index / width % height, index / width / height];
                texels.push(self.texel(at, level));
            }
        }
        let size = self.size(0);
        let image = match self.class {
            "depth" => {
                let depths: Vec<_> = texels.iter().map(|texel| texel[0] as u16).collect();
                Image::new(TextureFormat::Depth16Unorm, size, &depths)
            }
            "f32" => {
                let floats: Vec<_> =
                    texels.iter().map(|texel| texel.map(|channel| channel as f32)).collect();
                Image::new(TextureFormat::Rgba32Float, size, &floats)
            }
            "i32" => Image::new(TextureFormat::Rgba32Sint, size, &texels),
            _ => Image::new(TextureFormat::Rgba32Uint, size, &texels),
        };
        let dimensions = [TextureDimension::D1, TextureDimension::D2, TextureDimension::D3];
        image.levels(self.levels()).dimension(dimensions[self.axes() - 1])
    }

    /// A scalar or vector with as many of `components` as the texture has axes.
    fn vector(self, scalar: &str, components: [impl ToString; 3]) -> String {
        let list = components.map(|component| component.to_string())[..self.axes()].join(", ");
        match self.axes() {
            1 => format!("{scalar}({list})"),
            axes => format!("vec{axes}<{scalar}>({list})"),
        }
    }

    /// The coordinates and layer of a point in texels of `level`. They move by a texel of level 0
    /// for each pixel.
    fn point(self, x: f32, y: f32, level: u32) -> String {
        let [width, height, depth] = self.size(level).map(|extent| extent as f32);
        let u = format!("{} + step / {}", x / width, self.size(0)[0]);
        let coords = match self.is_cube() {
            true => format!("vec3f(2 * ({u}) - 1, {}, 1)", 1.0 - 2.0 * y / height),
            false => self.vector("f32", [u, (y / height).to_string(), (1.5 / depth).to_string()]),
        };
        coords + self.layer()
    }

    fn layer(self) -> &'static str {
        if self.is_array() { ", 1" } else { "" }
    }

    /// A case that reads texels, with depths scaled back to whole numbers.
    fn read(self, call: String, expected: [u32; 4]) -> Case {
        (if self.is_depth() { call + " * 65535" } else { call }, expected)
    }

    fn queries(self) -> Vec<Case> {
        let mut cases = vec![("f32(textureNumLevels(t))".to_owned(), [self.levels(); 4])];
        for (argument, level) in
            [(String::new(), 0), (format!(", {}", self.levels() - 1), self.levels() - 1)]
        {
            let mut size = [0; 4];
            size[..self.axes()].copy_from_slice(&self.size(level)[..self.axes()]);
            let zeros = ", 0".repeat(4 - self.axes());
            cases.push((format!("vec4u(textureDimensions(t{argument}){zeros})"), size));
        }
        if self.is_array() {
            cases.push((
                "f32(textureNumLayers(t))".to_owned(),
                [if self.is_cube() { 2 } else { 3 }; 4],
            ));
        }
        cases
    }

    fn loads(self) -> Vec<Case> {
        let (level, layer) = (self.levels().min(2) - 1, self.layer());
        let load = |scalar| {
            let call =
                format!("textureLoad(t, {}{layer}, {level}u)", self.vector(scalar, [3, 2, 1]));
            self.read(call, self.texel([3, 2, self.z()], level))
        };
        if self.is_cube() { Vec::new() } else { vec![load("i32"), load("u32")] }
    }

    /// The trailing argument of each form of a call, and how far it moves the texel.
    fn offsets(self) -> Vec<(String, [u32; 3])> {
        let mut offsets = vec![(String::new(), [0; 3])];
        if !self.is_cube() && self.axes() > 1 {
            let z = u32::from(self.axes() == 3).wrapping_neg();
            offsets.push((format!(", {}", self.vector("i32", [2, 1, -1])), [2, 1, z]));
        }
        offsets
    }

    fn samples(self) -> Vec<Case> {
        let mut cases = Vec::new();
        for (offset, [dx, dy, dz]) in self.offsets() {
            let texel = |level| self.texel([2 + dx, 1 + dy, self.z().wrapping_add(dz)], level);
            let mut sample = |function: &str, level: u32, extra: &str| {
                let point = self.point(2.5, 1.5, level);
                cases.push(
                    self.read(format!("{function}(t, s, {point}{extra}{offset})"), texel(level)),
                );
            };
            sample("textureSample", 0, "");
            if self.axes() == 1 {
                continue;
            }
            sample("textureSampleLevel", 1, ", 1");
            if !self.is_depth() {
                sample("textureSampleBias", 1, ", 1");
                let along_x = match self.is_cube() {
                    true => "vec3f(0.5, 0, 0)".to_owned(),
                    false => self.vector("f32", [0.125, 0.0, 0.0]),
                };
                sample("textureSampleGrad", 1, &format!(", {along_x}, 0 * {along_x}"));
                continue;
            }
            for function in ["textureSampleCompare", "textureSampleCompareLevel"] {
                for (nudge, is_less) in [(-1, 1), (1, 0)] {
                    let (point, depth) = (self.point(2.5, 1.5, 0), texel(0)[0]);
                    let call =
                        format!("{function}(t, c, {point}, ({depth}.0 + {nudge}) / 65535{offset})");
                    cases.push((call, [is_less; 4]));
                }
            }
        }
        cases
    }

    fn gathers(self) -> Vec<Case> {
        let mut cases = Vec::new();
        for (offset, [dx, dy, _]) in self.offsets().into_iter().filter(|_| self.axes() == 2) {
            let point = self.point(3.0, 2.0, 0);
            let corners = [[2, 2], [3, 2], [3, 1], [2, 1]];
            let channel = |channel: usize| {
                corners.map(|[x, y]| self.texel([x + dx, y + dy, self.z()], 0)[channel])
            };
            if self.is_depth() {
                cases.push(self.read(format!("textureGather(t, s, {point}{offset})"), channel(0)));
                let between = format!("{}.0 / 65535", channel(0)[2] + 4);
                let call = format!("textureGatherCompare(t, c, {point}, {between}{offset})");
                cases.push((call, [1, 1, 0, 0]));
            } else {
                let gather = |index| {
                    (format!("textureGather({index}, t, s, {point}{offset})"), channel(index))
                };
                cases.extend((0..4).map(gather));
            }
        }
        cases
    }

    fn check(self, cases: &[Case], routes: &[Route]) {
        let ty = match self.class {
            "depth" => format!("texture_depth_{}", self.shape),
            class => format!("texture_{}<{class}>", self.shape),
        };
        eprintln!("{ty}");
        let declarations = format!(
            "@group(0) @binding(0) var t: {ty};
            @group(0) @binding(1) var s: sampler;
            @group(0) @binding(2) var c: sampler_comparison;"
        );
        let less = wgpu::SamplerDescriptor {
            compare: Some(wgpu::CompareFunction::Less),
            ..Default::default()
        };
        evaluate(&declarations, cases, |test| {
            let versions = match self.shape {
                "cube_array" => &[Version::V430, Version::V450],
                _ => GLSL_WITH_COMPUTE,
            };
            let test = test.routes(routes).and_glsl(versions).texture(0, 0, self.image());
            test.sampler(0, 1, Default::default()).sampler(0, 2, less)
        });
    }
}

fn textures(classes: &[&'static str]) -> Vec<Texture> {
    let shapes = ["1d", "2d", "2d_array", "3d", "cube", "cube_array"];
    let all = classes.iter().flat_map(|&class| shapes.map(|shape| Texture { shape, class }));
    all.filter(|texture| !texture.is_depth() || texture.axes() == 2).collect()
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn float_and_depth_textures() {
    for texture in textures(&["f32", "depth"]) {
        texture.check(
            &[texture.queries(), texture.loads(), texture.samples(), texture.gathers()].concat(),
            ALL_ROUTES,
        );
    }
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn integer_textures() {
    for texture in textures(&["i32", "u32"]) {
        texture
            .check(&[texture.queries(), texture.loads(), texture.gathers()].concat(), ALL_ROUTES);
    }
}

/// Direct3D itself gives zero for such a load, so HLSL has no clamps.
#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn loads_out_of_range_are_clamped() {
    for texture in textures(&["u32", "depth"]).into_iter().filter(|texture| !texture.is_cube()) {
        let last_level = texture.levels() - 1;
        let far = texture.vector("i32", [-1, 99, 99]);
        let layer = if texture.is_array() { ", 99" } else { "" };
        let load = |argument: i32, level: u32| {
            let call = format!("textureLoad(t, {far}{layer}, {argument})");
            texture.read(call, texture.texel(texture.size(level).map(|extent| extent - 1), level))
        };
        let width = format!("f32(vec{}u(textureDimensions(t, 99)).x)", texture.axes().max(2));
        let cases = [load(0, 0), load(-1, last_level), (width, [texture.size(last_level)[0]; 4])];
        texture.check(&cases, &[Route::Spirv]);
    }
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn sampling_can_clamp_to_the_edge_whatever_the_sampler() {
    let repeat = wgpu::SamplerDescriptor {
        address_mode_u: wgpu::AddressMode::Repeat,
        address_mode_v: wgpu::AddressMode::Repeat,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        ..Default::default()
    };
    let cases = [
        ("textureSampleBaseClampToEdge(t, s, vec2f(1.25, -3))".to_owned(), [15, 0, 0, 0]),
        ("textureSampleBaseClampToEdge(t, s, vec2f(0, 1))".to_owned(), [0, 7, 0, 0]),
        ("2 * textureSampleLevel(t, s, vec2f(0, 1), 0)".to_owned(), [15, 7, 0, 0]),
    ];
    let declarations =
        "@group(0) @binding(0) var t: texture_2d<f32>; @group(0) @binding(1) var s: sampler;";
    let image = Texture { shape: "2d", class: "f32" }.image();
    evaluate(declarations, &cases, |test| test.texture(0, 0, image).sampler(0, 1, repeat));
}

/// Draws a 4 by 2 texture whose samples hold `(x + 4 * y + 8 * sample) / 255`.
fn multisampled(gpu: &Gpu, format: TextureFormat) -> wgpu::Texture {
    let is_depth = format.has_depth_aspect();
    let output = if is_depth { "@builtin(frag_depth)" } else { "@location(0)" };
    let source = format!(
        "{COVER} @fragment
        fn main(@builtin(position) at: vec4f, @builtin(sample_index) n: u32) -> {output} f32 {{
            return (floor(at.x) + 4 * floor(at.y) + 8 * f32(n)) / 255;
        }}"
    );
    let source = wgpu::ShaderSource::Wgsl(source.into());
    let module =
        &gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: 4, height: 2, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 4,
        dimension: TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    let (entry_point, compilation_options) = (None, wgpu::PipelineCompilationOptions::default);
    let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point,
            compilation_options: compilation_options(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point,
            compilation_options: compilation_options(),
            targets: &[(!is_depth).then(|| format.into())],
        }),
        primitive: Default::default(),
        depth_stencil: is_depth.then(|| wgpu::DepthStencilState {
            format,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Always),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: 4, ..Default::default() },
        multiview_mask: None,
        cache: None,
    });
    let view = &texture.create_view(&Default::default());
    gpu.submit(|encoder| {
        let color = wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        };
        let depth = wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(Default::default()),
            stencil_ops: None,
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[(!is_depth).then_some(color)],
            depth_stencil_attachment: is_depth.then_some(depth),
            ..Default::default()
        });
        pass.set_pipeline(&pipeline);
        pass.draw(0..3, 0..1);
    });
    texture
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn multisampled_textures() {
    for (ty, format, channel) in [
        ("texture_multisampled_2d<f32>", TextureFormat::R8Unorm, ".r"),
        ("texture_depth_multisampled_2d", TextureFormat::Depth32Float, ""),
    ] {
        let declarations = format!("@group(0) @binding(0) var t: {ty};");
        let bind = |test: Test| test.texture_with(0, 0, move |gpu| multisampled(gpu, format));
        let cases = [
            ("vec4u(textureDimensions(t), textureNumSamples(t), 0)".to_owned(), [4, 2, 4, 0]),
            (format!("255 * textureLoad(t, vec2(1, 1), 2){channel}"), [21; 4]),
        ];
        evaluate(&declarations, &cases, bind);
        let outside = (format!("255 * textureLoad(t, vec2(9, -1), 7){channel}"), [31; 4]);
        evaluate(&declarations, &[outside], |test| bind(test).routes(&[Route::Spirv]));
    }
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn storage_textures() {
    for texture in textures(&["f32", "i32", "u32"]).into_iter().filter(|texture| !texture.is_cube())
    {
        let (shape, layer) = (texture.shape, texture.layer());
        let format = format!(
            "rgba32{}",
            match texture.class {
                "f32" => "float",
                "i32" => "sint",
                _ => "uint",
            }
        );
        let layers = if texture.is_array() { "textureNumLayers(written)" } else { "0" };
        let source = format!(
            "@group(0) @binding(0) var source: texture_storage_{shape}<{format}, read>;
            @group(0) @binding(1) var written: texture_storage_{shape}<{format}, write>;
            fn put(t: texture_storage_{shape}<{format}, write>, texel: vec4<{class}>) {{
                textureStore(t, {to}{layer}, texel);
                textureStore(t, {outside}{layer}, vec4<{class}>(99));
            }}
            @compute @workgroup_size(1) fn main() {{
                let width = vec{axes}u(textureDimensions(source)).x;
                put(written, textureLoad(source, {from}{layer}) + vec4<{class}>(vec4(0, 0, {layers}, width)));
            }}",
            class = texture.class,
            axes = texture.axes().max(2),
            from = texture.vector("i32", [5, 3, 1]),
            to = texture.vector("u32", [0, 0, 1]),
            outside = texture.vector("i32", [16, 0, 0]),
        );
        let mut image = texture.image().levels(1);
        image.texels.truncate(texture.size(0).iter().product::<u32>() as usize * 16);
        let mut expected: Vec<[u32; 4]> = bytemuck::pod_collect_to_vec(&image.texels);
        let [x, y, z, _] = texture.texel([5, 3, texture.z()], 0);
        let texel = [x, y, z + if texture.is_array() { 3 } else { 0 }, 16];
        expected[texture.z() as usize * 16 * 8] =
            texel.map(|n| if texture.class == "f32" { (n as f32).to_bits() } else { n });
        let test = Test::new(source).texture(0, 0, image.clone()).texture(0, 1, image);
        test.and_glsl(GLSL_WITH_COMPUTE).dispatch([1, 1, 1], |out| {
            assert!(out.texture::<[u32; 4]>(0, 1) == expected, "{shape} {format}")
        });
    }
}

/// The host binds an `rgba8unorm` view of the texture, so the bytes are blue, green, red, alpha.
#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn bgra_storage_is_declared_as_rgba_and_swapped() {
    let source = "
        @group(0) @binding(0) var t: texture_storage_2d<bgra8unorm, read_write>;
        @compute @workgroup_size(1) fn main() {
            textureStore(t, vec2(1, 0), vec4(textureLoad(t, vec2(0)).r, 0, 1, 0));
        }";
    let image = Image::new(TextureFormat::Rgba8Unorm, [2, 1, 1], &[[1u8, 2, 3, 4], [0; 4]]);
    let test = Test::new(source).routes(&[Route::Spirv]).and_glsl(&[Version::V430]);
    test.texture(0, 0, image).dispatch([1, 1, 1], |out| {
        assert_eq!(out.texture::<[u8; 4]>(0, 0)[1], [255, 0, 3, 0]);
    });
}
