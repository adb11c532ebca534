//! Render pipelines: inputs, interpolation, builtin values, `discard` and blending.

use smalt::glsl::Version;
use wgpu::TextureFormat;

use crate::harness::{Draw, Image, Route, Test, assert_close};

/// A vertex shader whose one triangle covers the target, counter-clockwise, at depth 0.5.
pub const COVER: &str = "
    fn corner(index: u32) -> vec4f {
        return vec4f(array(vec2f(-1, -1), vec2f(3, -1), vec2f(-1, 3))[index % 3], 0.5, 1);
    }
    @vertex fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
        return corner(index);
    }";

/// A shader with its own vertex stage, called `vertex`, and the help of [`COVER`].
fn pipeline(directives: &str, source: &str) -> Test {
    Test::new(format!("{directives} {COVER} {source}")).entry_point("vertex")
}

/// What `pixel` gives for each of the 4 by 4 pixels, from the top.
fn picture<T>(pixel: impl Fn(f32, f32) -> T) -> Vec<T> {
    (0..16).map(|index| pixel((index % 4) as f32, (index / 4) as f32)).collect()
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn vertex_attributes_and_indices_reach_the_fragment_shader() {
    let source = "
        struct Vertex { @location(3) tint: vec2f, @builtin(instance_index) instance: u32 }
        struct Varyings {
            @location(5) @interpolate(flat) counts: vec3i,
            @builtin(position) @invariant at: vec4f,
            @location(1) tint: vec2f,
        }
        struct Targets { @location(1) counts: vec4i, @location(0) tint: vec4f }
        @vertex fn vertex(in: Vertex, @location(0) code: i32, @builtin(vertex_index) n: u32) -> Varyings {
            return Varyings(vec3(code, i32(n), i32(in.instance)), corner(n), in.tint);
        }
        @fragment fn fragment(in: Varyings) -> Targets {
            return Targets(vec4(in.counts, 0), vec4(in.tint, 0, 1));
        }";
    const ATTRIBUTES: [wgpu::VertexAttribute; 2] =
        wgpu::vertex_attr_array![3 => Float32x2, 0 => Sint32];
    let layout = wgpu::VertexBufferLayout {
        array_stride: 12,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &ATTRIBUTES,
    };
    let vertices: Vec<_> = (0..6).map(|n| [0.25f32.to_bits(), 8f32.to_bits(), -n as u32]).collect();
    let draw = Draw {
        targets: vec![TextureFormat::Rgba32Float.into(), TextureFormat::Rgba32Sint.into()],
        vertex_buffers: vec![(layout, bytemuck::cast_slice(&vertices).to_vec())],
        vertices: 3..6,
        instances: 7..8,
        ..Draw::default()
    };
    pipeline("", source).and_glsl(Version::ALL).draw(&draw, |out| {
        assert_close(&out.target(0), &[0.25, 8.0, 0.0, 1.0].repeat(16), 1e-5);
        assert_eq!(out.target::<[i32; 4]>(1), [[-3, 3, 7, 0]; 16]);
    });
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn interpolation_is_perspective_linear_or_flat() {
    let source = "
        struct Varyings {
            @builtin(position) at: vec4f,
            @location(0) perspective: f32,
            @location(1) @interpolate(linear) linear: f32,
            @location(2) @interpolate(flat, first) flat: f32,
        }
        @vertex fn vertex(@builtin(vertex_index) n: u32) -> Varyings {
            let value = select(0.0, 1.0, n == 1);
            return Varyings(corner(n) * (1 + value), value, value, f32(n) + 5);
        }
        @fragment fn fragment(in: Varyings) -> @location(0) vec4f {
            return vec4(in.perspective, in.linear, in.flat, in.at.w);
        }";
    // Only the right corner, eight pixels away, has the value 1, and its `w` is 2.
    let expected = picture(|x, _| {
        let weight = (x + 0.5) / 8.0;
        let inverse_w = 1.0 - weight + weight / 2.0;
        [weight / 2.0 / inverse_w, weight, 5.0, inverse_w]
    });
    pipeline("", source).and_glsl(&[Version::V330, Version::V450]).draw(&Draw::default(), |out| {
        assert_close(&out.target(0), expected.as_flattened(), 1e-5);
    });
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn fragments_know_their_place_facing_and_primitive() {
    let source = "
        @vertex fn vertex(@builtin(vertex_index) n: u32) -> @builtin(position) vec4f {
            // The second triangle is clockwise, and covers the right half.
            return select(corner(n), corner(8 - n) + vec4(1, 0, 0, 0), n >= 3);
        }
        @fragment fn fragment(
            @builtin(position) at: vec4f,
            @builtin(front_facing) is_front: bool,
            @builtin(primitive_index) primitive: u32,
        ) -> @location(0) vec4f {
            return vec4(at.xyz, f32(is_front) + 10 * f32(primitive));
        }";
    let draw = Draw { vertices: 0..6, ..Draw::default() };
    pipeline("enable primitive_index;", source).and_glsl(&[Version::Es310, Version::V330]).draw(
        &draw,
        |out| {
            let expected =
                picture(|x, y| [x + 0.5, y + 0.5, 0.5, if x < 2.0 { 1.0 } else { 10.0 }]);
            assert_eq!(out.target::<[f32; 4]>(0), expected);
        },
    );
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn samples_have_their_own_index_position_and_mask() {
    let source = "
        @group(0) @binding(0) var<storage, read_write> seen: array<vec4f, 4>;
        struct Varyings {
            @builtin(position) at: vec4f,
            @location(0) @interpolate(perspective, sample) x: f32,
            @location(1) @interpolate(linear, centroid) one: f32,
        }
        struct Output { @location(0) color: vec4f, @builtin(sample_mask) mask: u32 }
        @vertex fn vertex(@builtin(vertex_index) n: u32) -> Varyings {
            return Varyings(corner(n), corner(n).x * 0.5 + 0.5, 1);
        }
        @fragment
        fn fragment(in: Varyings, @builtin(sample_index) n: u32, @builtin(sample_mask) mask: u32) -> Output {
            seen[n] = vec4(in.x, in.one, f32((mask >> n) & 1), 0);
            return Output(vec4(1), 0xb);
        }";
    let targets = vec![TextureFormat::Rgba8Unorm.into()];
    let draw = Draw { size: [1, 1], samples: 4, targets, ..Draw::default() };
    pipeline("", source).buffer(0, 0, &[0f32; 16]).and_glsl(&[Version::V430]).draw(&draw, |out| {
        // Vulkan's standard sample positions.
        let expected = [0.375, 0.875, 0.125, 0.625].map(|x| [x, 1.0, 1.0, 0.0]);
        assert_close(&out.buffer(0, 0), expected.as_flattened(), 1e-5);
        assert!(out.target::<u8>(0).iter().all(|&channel| channel.abs_diff(191) <= 1));
    });
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn every_sample_can_have_the_position_of_its_pixel() {
    let source = "
        @group(0) @binding(0) var<storage, read_write> seen: array<vec4f, 4>;
        @vertex fn vertex(@builtin(vertex_index) n: u32) -> @builtin(position) vec4f {
            return vec4(corner(n).xy, f32(n == 2), 1) * select(1.0, 2.0, n == 1);
        }
        @fragment
        fn fragment(@builtin(position) at: vec4f, @builtin(sample_index) n: u32) -> @location(0) vec4f {
            seen[n] = at;
            return vec4f();
        }";
    let targets = vec![TextureFormat::Rgba8Unorm.into()];
    let test = pipeline("", source).routes(&[Route::Spirv]).buffer(0, 0, &[0f32; 16]);
    let test = test.options(r#"{"spirv": {"center_position": 3}}"#);
    test.draw(&Draw { size: [1, 1], samples: 4, targets, ..Draw::default() }, |out| {
        // The centre is a quarter of the way to each of the far corners.
        assert_close(&out.buffer(0, 0), &[0.5, 0.5, 0.25, 0.875].repeat(4), 1e-5);
    });
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn a_discarded_fragment_leaves_a_retry_loop() {
    let source = format!(
        "{COVER} @group(0) @binding(0) var<storage, read_write> total: atomic<u32>;
        @fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {{
            if at.x > 1 {{ discard; }}
            loop {{
                let old = atomicLoad(&total);
                if atomicCompareExchangeWeak(&total, old, old + 1).exchanged {{ return vec4f(); }}
            }}
        }}"
    );
    let test = Test::new(source).routes(&[Route::Spirv]).buffer(0, 0, &[0u32]);
    test.and_glsl(&[Version::Es310])
        .draw(&Draw::default(), |out| assert_eq!(out.buffer::<u32>(0, 0), [4]));
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn clip_distances_cut_the_triangle() {
    let source = "
        struct Clipped { @builtin(position) at: vec4f, @builtin(clip_distances) planes: array<f32, 5> }
        @vertex fn vertex(@builtin(vertex_index) n: u32) -> Clipped {
            let at = corner(n);
            return Clipped(at, array(1, at.x, 1, 1, at.y));
        }
        @fragment fn fragment() -> @location(0) vec4f { return vec4(1); }";
    pipeline("enable clip_distances;", source).and_glsl(Version::ALL).draw(
        &Draw::default(),
        |out| {
            assert_eq!(
                out.target::<[f32; 4]>(0),
                picture(|x, y| [f32::from(x >= 2.0 && y < 2.0); 4])
            );
        },
    );
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn fragments_write_depth() {
    for (attribute, start) in
        [("frag_depth", 0.0), ("frag_depth, less", 0.0), ("frag_depth, greater", 0.5)]
    {
        let source = format!(
            "{COVER} struct Output {{ @builtin({attribute}) depth: f32, @location(0) color: vec4f }}
            @fragment fn main(@builtin(position) at: vec4f) -> Output {{
                return Output({start} + at.x / 8, vec4(1));
            }}"
        );
        let draw = Draw { depth: Some(wgpu::CompareFunction::Less), ..Draw::default() };
        Test::new(source)
            .and_glsl(Version::ALL)
            .draw(&draw, |out| assert_eq!(out.depth(), picture(|x, _| start + (x + 0.5) / 8.0)));
    }
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn depth_is_clamped_to_the_range_that_the_host_gives() {
    let source = format!(
        "{COVER} var<immediate> scale: f32;
        struct Output {{ @builtin(frag_depth) depth: f32, @location(0) color: vec4f }}
        @fragment fn main(@builtin(position) at: vec4f) -> Output {{
            return Output(floor(at.x) * scale, vec4(1));
        }}"
    );
    let test = Test::new(source)
        .routes(&[Route::Spirv])
        .options(r#"{"spirv": {"clamp_frag_depth": {"min": 12, "max": 4}}}"#)
        .immediates(&[0.25f32, 0.625, 9.0, 0.125]);
    test.draw(&Draw { depth: Some(wgpu::CompareFunction::Always), ..Draw::default() }, |out| {
        assert_eq!(out.depth(), [0.125, 0.25, 0.5, 0.625].repeat(4));
    });
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn a_discarded_fragment_writes_nothing_more_but_still_helps() {
    let source = format!(
        "{COVER}
        @group(0) @binding(0) var<storage, read_write> marks: array<vec2u, 16>;
        @group(0) @binding(1) var<storage, read_write> survivors: atomic<u32>;
        @group(0) @binding(2) var image: texture_storage_2d<r32uint, write>;
        fn keep_even(x: u32) -> u32 {{ if x % 2 == 1 {{ discard; }} return 2; }}
        @fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {{
            let pixel = vec2u(at.xy);
            let mark = &marks[pixel.y * 4 + pixel.x];
            mark.x = 1;
            mark.y += keep_even(pixel.x);
            atomicAdd(&survivors, 1);
            textureStore(image, pixel, vec4(3));
            var square = at.x;
            square *= square;
            return vec4(dpdxFine(square), dpdyCoarse(3 * at.y), fwidth(at.x - at.y), 1);
        }}"
    );
    let image = Image::new(TextureFormat::R32Uint, [4, 4, 1], &[0u32; 16]);
    let test =
        Test::new(source).buffer(0, 0, &[0u32; 32]).buffer(0, 1, &[0u32]).texture(0, 2, image);
    test.and_glsl(&[Version::V450]).draw(&Draw::default(), |out| {
        let is_kept = |x: f32| x % 2.0 == 0.0;
        assert_eq!(out.buffer::<[u32; 2]>(0, 0), picture(|x, _| [1, 2 * u32::from(is_kept(x))]));
        assert_eq!(out.buffer::<u32>(0, 1), [8]);
        assert_eq!(out.texture::<u32>(0, 2), picture(|x, _| 3 * u32::from(is_kept(x))));
        // DXC's SPIR-V may end a discarded invocation, which Direct3D does not.
        if out.route != Route::Hlsl {
            let color = |x, _| if is_kept(x) { [2.0 * x + 2.0, 3.0, 2.0, 1.0] } else { [0.0; 4] };
            assert_eq!(out.target::<[f32; 4]>(0), picture(color));
        }
    });
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn derivatives_hold_after_a_function_returns_early() {
    let source = format!(
        "{COVER}
        fn search(x: f32) -> f32 {{
            for (var i = 0; i < 4; i++) {{
                switch i {{
                    case 0 {{ continue; }}
                    default {{ if f32(i) > x {{ return f32(i * i); }} }}
                }}
            }}
            return 16;
        }}
        @fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {{
            let found = search(at.x);
            return vec4(found, dpdxFine(found), dpdx(at.x) + dpdxCoarse(at.x), dpdy(at.y) + dpdyFine(at.y))
                + fwidthFine(at.x) - fwidthCoarse(at.y);
        }}"
    );
    Test::new(source).and_glsl(&[Version::V450]).draw(&Draw::default(), |out| {
        let pixel = |x: f32, _| [(x + 1.0).powi(2), if x < 2.0 { 3.0 } else { 7.0 }, 2.0, 2.0];
        assert_eq!(out.target::<[f32; 4]>(0), picture(pixel));
    });
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn a_second_source_blends() {
    let source = format!(
        "enable dual_source_blending; {COVER}
        struct Output {{
            @location(0) @blend_src(1) weight: vec4f,
            @location(0) @blend_src(0) color: vec4f,
        }}
        @fragment fn main() -> Output {{ return Output(vec4(0.2, 0.4, 0.6, 0), vec4(0.2, 0, 0, 1)); }}"
    );
    let component = wgpu::BlendComponent {
        src_factor: wgpu::BlendFactor::One,
        dst_factor: wgpu::BlendFactor::Src1,
        operation: wgpu::BlendOperation::Add,
    };
    let blend = Some(wgpu::BlendState { color: component, alpha: component });
    let targets = vec![wgpu::ColorTargetState { blend, ..TextureFormat::Rgba8Unorm.into() }];
    Test::new(source).and_glsl(Version::ALL).draw(
        &Draw { targets, clear: wgpu::Color::WHITE, ..Draw::default() },
        |out| {
            assert_eq!(out.target::<[u8; 4]>(0), [[102, 102, 153, 255]; 16]);
        },
    );
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn halves_pass_between_stages() {
    let source = "
        struct Varyings { @builtin(position) at: vec4f, @location(0) pair: vec2h }
        @vertex fn vertex(@builtin(vertex_index) n: u32) -> Varyings {
            return Varyings(corner(n), vec2(1.5, -2));
        }
        @fragment fn fragment(in: Varyings) -> @location(0) vec4h { return in.pair.xyxy * 2; }";
    pipeline("enable f16;", source).routes(&[Route::Spirv]).draw(&Draw::default(), |out| {
        assert_eq!(out.target::<[f32; 2]>(0), [[3.0, -4.0]; 32]);
    });
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn y_can_be_flipped() {
    let source = "
        struct Varyings { @builtin(position) at: vec4f, @location(0) y: f32 }
        @vertex fn vertex(@builtin(vertex_index) n: u32) -> Varyings {
            return Varyings(corner(n), corner(n).y);
        }
        @fragment fn fragment(in: Varyings) -> @location(0) vec4f { return vec4(in.y); }";
    for (options, up) in [("{}", 1.0), (r#"{"flip_y": true}"#, -1.0)] {
        pipeline("", source).options(options).and_glsl(Version::ALL).draw(
            &Draw::default(),
            |out| {
                assert_close(
                    &out.target(0),
                    picture(|_, y| [up * (0.75 - y / 2.0); 4]).as_flattened(),
                    1e-5,
                );
            },
        );
    }
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn entry_points_of_every_stage_share_one_module() {
    let source = format!(
        "{COVER}
        @group(0) @binding(0) var<uniform> turn: mat2x2f;
        @group(0) @binding(1) var<storage, read_write> results: array<vec2f, 2>;
        var<private> calls: f32;
        var<workgroup> total: atomic<u32>;
        struct Varyings {{ @builtin(position) at: vec4f, @location(0) turned: vec2f }}
        fn turned(v: vec2f) -> vec2f {{ calls += 1; return turn * v * calls; }}
        fn record(slot: ptr<storage, vec2f, read_write>, v: vec2f) {{ *slot = turned(v); }}

        @vertex fn vertex(@builtin(vertex_index) n: u32) -> Varyings {{
            return Varyings(corner(n), turned(vec2(1, 0)));
        }}
        @fragment fn fragment(in: Varyings) -> @location(0) vec4f {{
            if in.at.x > 2 {{ discard; }}
            record(&results[0], vec2(0, 1));
            return vec4(in.turned, turned(vec2(1, 1)));
        }}
        @compute @workgroup_size(4) fn count(@builtin(local_invocation_index) n: u32) {{
            atomicAdd(&total, 1);
            workgroupBarrier();
            if n == 0 {{ record(&results[1], vec2(f32(atomicLoad(&total)), 0)); }}
        }}
        @compute @workgroup_size(1) fn twice() {{ _ = turned(vec2f()); record(&results[1], vec2(1, 0)); }}"
    );
    let test = |entry_point| {
        let test = Test::new(&source).whole_module().entry_point(entry_point);
        test.buffer(0, 0, &[1f32, 2.0, 3.0, 4.0]).buffer(0, 1, &[0f32; 4])
    };
    test("vertex").draw(&Draw::default(), |out| {
        let color = |x, _| if x < 2.0 { [1.0, 2.0, 8.0, 12.0] } else { [0.0; 4] };
        assert_close(&out.target(0), picture(color).as_flattened(), 1e-5);
        assert_eq!(out.buffer::<f32>(0, 1), [3.0, 4.0, 0.0, 0.0]);
    });
    for (entry_point, expected) in [("count", [4.0, 8.0]), ("twice", [2.0, 4.0])] {
        test(entry_point)
            .dispatch([1, 1, 1], |out| assert_eq!(out.buffer::<f32>(0, 1)[2..], expected));
    }
}
