use smalt_transforms::sem::{AddressMode, BindingPoint, Coordinates, Filter, SamplerState};
use smalt_transforms::*;
use smalt_writers::testing::{self, assert_unchanged};

use crate::{check, refuses};

#[test]
fn texture_accesses_are_clamped() {
    check!(
        ClampTextureAccesses,
        "@group(0) @binding(0) var layers: texture_2d_array<i32>;
        @group(0) @binding(1) var samples: texture_multisampled_2d<f32>;
        fn next() -> i32 { return 0; }
        fn f(xy: vec2i, level: u32) {
            _ = textureLoad(layers, xy + next(), next(), level);
            _ = textureLoad(samples, textureLoad(layers, xy, 0, 0).xy, 3);
            _ = textureDimensions(layers, level);
        }"
    );
}

#[test]
fn stores_and_the_first_texel_need_no_clamp() {
    let source = "@group(0) @binding(0) var t: texture_storage_2d<r32uint, read_write>;
        fn f(xy: vec2u) { textureStore(t, xy + textureDimensions(t), textureLoad(t, vec2u())); }";
    assert_unchanged(source, &ClampTextureAccesses);
}

#[test]
fn vertex_and_compute_shaders_sample_level_zero() {
    check!(
        SampleLevelZero,
        "@group(0) @binding(0) var t: texture_2d<f32>;
        @group(0) @binding(1) var depth: texture_depth_2d;
        @group(0) @binding(2) var s: sampler;
        @group(0) @binding(3) var compare: sampler_comparison;
        fn bias() -> f32 { return 1; }
        fn leaf() -> vec4f { return textureSampleBias(t, s, vec2(0.5), bias(), vec2(1)); }
        fn shared_by_both() -> vec4f { return leaf() * bias(); }
        @vertex fn vertex() -> @builtin(position) vec4f { return shared_by_both(); }
        @fragment fn fragment() -> @location(0) vec4f { return shared_by_both(); }
        @compute @workgroup_size(1) fn compute() {
            _ = textureSample(depth, s, vec2(0)) + textureSampleCompare(depth, compare, vec2(0), 1);
        }"
    );
}

#[test]
fn fragment_shaders_keep_implicit_levels() {
    let source =
        "@group(0) @binding(0) var t: texture_2d<f32>; @group(0) @binding(1) var s: sampler;
        @fragment fn f() -> @location(0) vec4f { return textureSample(t, s, vec2(0)); }";
    assert_unchanged(source, &SampleLevelZero);
}

const VIDEO: &str = "
    @group(0) @binding(0) var video: texture_external;
    @group(0) @binding(4) var s: sampler;
    fn inner(x: i32, t: texture_external) -> vec4f {
        return textureLoad(t, vec2(x)) + vec2f(textureDimensions(t)).xyxy;
    }
    fn outer(t: texture_external) -> vec4f { let same = (t); return inner(1, same); }
    @fragment fn main() -> @location(0) vec4f {
        return outer((video)) + textureSampleBaseClampToEdge(video, s, vec2(0.5));
    }";

#[test]
fn external_textures_are_expanded() {
    check!(ExpandExternalTextures::with_free_bindings(&testing::resolve(VIDEO)), VIDEO);
}

#[test]
fn other_textures_and_unlisted_unused_ones_are_not_expanded() {
    let source = "@group(0) @binding(0) var t: texture_2d<f32>;
        @group(0) @binding(1) var unused: texture_external;
        fn f() -> vec2u { return textureDimensions(t); }";
    assert_unchanged(source, &ExpandExternalTextures::with_bindings(&[]));
}

#[test]
fn an_external_texture_in_use_must_be_listed() {
    refuses!(ExpandExternalTextures::with_bindings(&[]), VIDEO, "no entry for `video`");
}

#[test]
fn the_parameter_block_has_dawns_layout() {
    let [texture, plane1, params] = [0, 7, 9].map(|binding| BindingPoint { group: 0, binding });
    let bindings = [ExternalTextureBindings::planes(texture, plane1, params)];
    let mut module = testing::resolve(VIDEO);
    let planes = ExpandExternalTextures::with_bindings(&bindings).apply(&mut module).unwrap()[0];
    assert_eq!(module.globals[planes.plane1].binding, Some(plane1));
    assert_eq!(module.globals[planes.params].binding, Some(params));

    let block = module.globals[planes.params].ty;
    let members = &module.types.as_struct(block).unwrap().members;
    let offsets: Vec<_> = members.iter().map(|member| member.offset).collect();
    assert_eq!(offsets, [0, 4, 16, 64, 96, 128, 176, 200, 224, 232, 240, 248, 256, 264, 272]);
    assert_eq!(module.types.size_of(block) as usize, video::PARAMS_SIZE);
}

fn with_samplers(body: &str) -> String {
    format!(
        "enable smalt_literal_samplers;
        @group(2) @binding(0) var t: texture_2d<f32>;
        @sampler_state(unnormalized, clamp_to_edge, nearest) var texels: sampler;
        @sampler_state(normalized, repeat, linear) var tiled: sampler;
        @sampler_state(normalized, repeat, linear) var tiled_too: sampler;
        fn read(s: sampler, at: vec2f) -> vec4f {{ return textureSampleLevel(t, s, at, 0); }}
        {body}"
    )
}

fn bind(source: &str, map: Option<&[SamplerState]>, group: Option<u32>) -> BindLiteralSamplers {
    BindLiteralSamplers::new(&testing::resolve(source), map, group)
}

const READS: &str = "fn f(at: vec2f) -> vec4f {
    return read(tiled_too, at) + read(texels, at) + read(tiled, at);
}";

#[test]
fn literal_samplers_are_bound_by_first_use_and_normalized() {
    let source = &with_samplers(READS);
    check!(bind(source, None, None).normalizing_coordinates(true), source);
}

#[test]
fn literal_samplers_follow_the_map() {
    let source = &with_samplers(READS);
    let tiled = SamplerState::new(Coordinates::Normalized, AddressMode::Repeat, Filter::Linear);
    let texels =
        SamplerState::new(Coordinates::Unnormalized, AddressMode::ClampToEdge, Filter::Nearest);
    let unused = SamplerState::new(Coordinates::Normalized, AddressMode::Repeat, Filter::Nearest);
    check!(bind(source, Some(&[unused, texels, tiled]), Some(2)), source);
    refuses!(bind(source, Some(&[tiled]), None), source, "`texels` (unnormalized, clamp_to_edge");
    refuses!(bind(source, None, Some(2)), source, "@group(2) @binding(0), which is taken");
}

#[test]
fn ordinary_samplers_keep_their_bindings() {
    let source = "@group(0) @binding(0) var s: sampler; fn f() { _ = s; }";
    assert_unchanged(source, &bind(source, None, None));
}

#[test]
fn unnormalized_coordinates_follow_vulkans_rules_through_calls() {
    for (call, fault) in [
        ("textureSample(t, s, vec2(0))", "in `textureSample`"),
        ("textureGather(0, t, s, vec2(0))", "in `textureGather`"),
        ("textureSampleLevel(t, s, vec2(0), 1)", "not the constant 0"),
        ("textureSampleLevel(t, s, vec2(0), 0, vec2(1))", "with an offset"),
        ("textureSampleLevel(layers, s, vec2(0), 0, 0)", "with a `texture_2d_array<f32>`"),
    ] {
        let source = &with_samplers(&format!(
            "@group(2) @binding(1) var layers: texture_2d_array<f32>;
            fn inner(s: sampler) {{ _ = {call}; }}
            fn outer(s: sampler) {{ let same = s; inner(same); }}
            fn f() {{ outer(tiled); outer(texels); }}"
        ));
        refuses!(bind(source, None, None), source, fault);
    }
    let source = &with_samplers("@sampler_state(unnormalized, repeat, linear) var bad: sampler;");
    refuses!(bind(source, None, None), source, "clamp_to_edge");
}

#[test]
fn a_texture_gets_a_variable_for_each_sampler() {
    check!(
        CombineSamplers,
        "@group(0) @binding(0) var albedo: texture_2d<f32>;
        @group(0) @binding(1) var shadow: texture_depth_2d;
        @group(0) @binding(2) var linear: sampler;
        @group(0) @binding(3) var less: sampler_comparison;
        fn size() -> vec2u { return textureDimensions(shadow); }
        fn f(uv: vec2f) -> vec4f {
            let lit = textureSampleCompare(shadow, less, uv, textureSample(shadow, linear, uv));
            return lit * textureSample(albedo, linear, uv) + textureLoad(albedo, size(), 0);
        }"
    );
}

#[test]
fn textures_of_one_dimension_get_a_row() {
    check!(
        Widen1dTextures,
        "@group(0) @binding(0) var ramp: texture_1d<f32>;
        @group(0) @binding(1) var s: sampler;
        @group(0) @binding(2) var written: texture_storage_1d<r32float, write>;
        fn last(t: texture_1d<f32>) -> vec4f { return textureLoad(t, textureDimensions(t) - 1, 0); }
        fn f(x: f32) { textureStore(written, 3, last(ramp) + textureSample(ramp, s, x)); }"
    );
}
