//! Clamps, immediates, buffer views, and layouts that a target cannot declare.

use half::f16;

use crate::compute::check;
use crate::harness::{GLSL_WITH_COMPUTE, Test};

/// The device would give zero out of range, so getting the last element shows our own clamp.
#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn indices_are_clamped_in_every_address_space() {
    let declarations = "
        var<private> own = array(1, 2, 3);
        var<workgroup> common_to_all: array<vec2i, 2>;
        fn set_to(p: ptr<storage, i32, read_write>, value: i32) { *p = value; }";
    let body = "
        let far = input[0]; let negative = input[1];
        var local = mat2x2f(1, 2, 3, 4);
        common_to_all[far][negative] = 5;
        output[0] = input[far];
        output[1] = input[negative];
        output[2] = own[negative];
        output[3] = i32(local[far][far]);
        output[4] = common_to_all[1].y;
        output[5] = array(7, 8)[far] + vec2(10, 20)[negative];
        output[far] = 1;
        set_to(&output[1000], output[6] + 1);";
    check(declarations, body, &[1000, -1, 42], &[42, 42, 3, 4, 5, 28, 2]);
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn uniforms_with_tight_layouts_are_read_right() {
    let source = "
        enable f16;
        struct Inner { a: f32 }
        struct Tight { first: f32, inner: Inner, turn: mat3x2f, list: array<u32, 3>, halves: array<f16, 2>, m: mat2x3h }
        @group(0) @binding(0) var<uniform> tight: Tight;
        @group(0) @binding(1) var<storage, read_write> output: array<f32, 8>;
        fn pick(p: ptr<uniform, array<u32, 3>>, i: u32) -> u32 { return p[i]; }
        @compute @workgroup_size(1) fn main() {
            let one = u32(tight.first);
            let whole = tight;
            output = array(
                tight.inner.a, tight.turn[one + 1].y, whole.turn[one].x, f32(pick(&tight.list, one)),
                f32(tight.list[99 * one]), f32(tight.halves[one]), f32(tight.m[one].z), f32(whole.m[0][one]),
            );
        }";
    let floats = (1..=8).map(|n| (n as f32).to_bits());
    let halves = (20..30).map(|n| f16::from_f32(n as f32)).collect::<Vec<_>>();
    let halves = halves
        .chunks(2)
        .map(|pair| u32::from(pair[0].to_bits()) | u32::from(pair[1].to_bits()) << 16);
    let words: Vec<_> = floats.chain([10, 11, 12]).chain(halves).collect();
    Test::new(source).buffer(0, 0, &words).buffer(0, 1, &[0f32; 8]).dispatch([1, 1, 1], |out| {
        assert_eq!(out.buffer::<f32>(0, 1), [2.0, 8.0, 5.0, 11.0, 12.0, 21.0, 28.0, 23.0]);
    });
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn immediates_are_read_by_member_index_and_pointer() {
    for (half, bits) in [("f32", 2f32.to_bits()), ("f16", f16::from_f32(2.0).to_bits().into())] {
        let source = format!(
            "enable f16;
            struct Push {{ turn: mat2x2f, scale: {half}, count: u32 }}
            var<immediate> push: Push;
            @group(0) @binding(0) var<storage, read_write> output: array<vec4f, 2>;
            fn column(m: ptr<immediate, mat2x2f>, i: u32) -> vec2f {{ return m[i]; }}
            @compute @workgroup_size(2) fn main(@builtin(local_invocation_index) n: u32) {{
                let whole = push;
                output[n] = vec4(column(&push.turn, n), push.turn[1][n] * f32(push.scale), f32(whole.count));
            }}"
        );
        let immediates = [&[1f32, 2.0, 3.0, 4.0].map(f32::to_bits)[..], &[bits, 9]].concat();
        Test::new(source).immediates(&immediates).buffer(0, 0, &[0f32; 8]).dispatch(
            [1, 1, 1],
            |out| {
                assert_eq!(out.buffer::<f32>(0, 0), [1.0, 2.0, 6.0, 9.0, 3.0, 4.0, 8.0, 9.0]);
            },
        );
    }
}

/// Runs `body` with `data`, a `buffer` of the words 0 to 15. `check` gets `data` and `output`.
fn with_views(declarations: &str, body: &str, check: impl Fn(&[u32], &[u32])) {
    let source = format!(
        "enable f16; {declarations}
        @group(0) @binding(0) var<storage, read_write> data: buffer;
        @group(0) @binding(1) var<uniform> fixed: buffer<64>;
        @group(0) @binding(2) var<storage, read_write> output: array<u32, 12>;
        @compute @workgroup_size(1) fn main() {{
            let one = *bufferView<u32>(&fixed, 4);
            _ = bufferLength(&data);
            output[11] = 0;
            {body}
        }}"
    );
    let words: Vec<u32> = (0..16).collect();
    let test =
        Test::new(source).buffer(0, 0, &words).buffer(0, 1, &words).buffer(0, 2, &[0u32; 12]);
    test.dispatch([1, 1, 1], |out| check(&out.buffer(0, 0), &out.buffer(0, 2)));
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn a_view_is_aligned_and_kept_inside_its_buffer() {
    let body = "
        output[0] = bufferView<vec2u>(&data, 15 * one).y;
        output[1] = bufferView<vec4u>(&data, 48 * one).w;
        output[2] = bufferView<vec4u>(&data, 64 * one).w;
        output[3] = bufferView<vec2u>(&fixed, -8 * i32(one)).y;
        output[4] = bufferView<array<u32>>(&data, 8 * one)[99];
        output[5] = bufferArrayView<array<u32>>(&fixed, 8 * one, 14 * one)[99];
        output[6] = arrayLength(bufferArrayView<array<vec2u>>(&data, 8 * one, 60 * one + 4));
        output[7] = arrayLength(bufferArrayView<array<u32>>(&data, 0xfffffffc * one, 8 * one));
        output[8] = arrayLength(&bufferView<Tail>(&data, 16 * one).list);";
    with_views("struct Tail { head: u32, list: array<vec2u> }", body, |_, output| {
        assert_eq!(output[..9], [3, 15, 3, 1, 15, 4, 1, 1, 5]);
    });
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn a_buffer_is_as_long_as_the_shortest_parameter_on_the_way() {
    let declarations = "
        fn length_of(p: ptr<storage, buffer, read_write>) -> u32 { return bufferLength(p); }
        fn last(p: ptr<storage, array<u32>, read_write>) -> u32 { return p[arrayLength(p) - 1]; }
        fn last_of(p: ptr<storage, buffer, read_write>) -> u32 { return last(bufferView<array<u32>>(p, 4)); }
        @group(0) @binding(3) var<storage, read_write> sized: buffer<64>;
        fn narrowed(p: ptr<storage, buffer<32>, read_write>) -> vec2u {
            let same = p;
            return vec2(length_of(same), last_of(p));
        }";
    let source = format!(
        "{declarations}
        @group(0) @binding(0) var<storage, read_write> bound: buffer;
        @group(0) @binding(1) var<storage, read_write> output: array<vec2u, 3>;
        @compute @workgroup_size(1) fn main() {{
            output = array(vec2(length_of(&bound), last_of(&bound)), vec2(length_of(&sized), last_of(&sized)), narrowed(&sized));
        }}"
    );
    let words: Vec<u32> = (0..20).collect();
    let test = Test::new(source).buffer(0, 0, &words).buffer(0, 3, &words).buffer(0, 1, &[0u32; 6]);
    test.dispatch([1, 1, 1], |out| assert_eq!(out.buffer::<u32>(0, 1), [80, 19, 64, 15, 32, 7]));
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn stores_through_views_change_only_their_own_bytes() {
    let declarations = "
        struct Padded { a: u32, b: vec2u }
        var<workgroup> scratch: buffer<32>;";
    let body = "
        *bufferView<Padded>(&data, 8 * one) = Padded(100, vec2(101, 102));
        *bufferView<u32>(&data, 28) += 50;
        *bufferView<f16>(&data, 34 * one) = 1;
        *bufferView<vec3h>(&data, 56) = vec3(2);
        *bufferView<mat2x2f>(&scratch, 8 * one) = mat2x2f(1, 2, 3, 4);
        let floats = *bufferView<array<f32, 8>>(&scratch, 0);
        for (var i = 0; i < 8; i++) { output[i] = u32(floats[i]); }
        output[8] = bufferView<Padded>(&data, 8).b.y;";
    with_views(declarations, body, |data, output| {
        let halves = [0x3c00_0008, 9, 10, 11, 12, 13, 0x4000_4000, 0x4000];
        assert_eq!(data, [[0, 1, 100, 3, 101, 102, 6, 57], halves].as_flattened());
        assert_eq!(output[..9], [0, 0, 1, 2, 3, 4, 0, 0, 102]);
    });
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn a_swizzle_is_assigned_through_one_evaluation() {
    let declarations = "var<private> calls = 0; fn next() -> i32 { calls++; return calls; }";
    let body = "
        var v = array(vec4(0), vec4(1, 2, 3, 4), vec4(0));
        v[next()].wzy.zx = v[1].xy * 10;
        v[1].xz += vec2(next());
        v[1].wx[input[0]] += 100;
        v[1].zy.x *= 2;
        v[1].yzwx = v[1];
        output[0] = v[1].x; output[1] = v[1].y; output[2] = v[1].z; output[3] = v[1].w;";
    check(declarations, body, &[1], &[20, 103, 10, 10]);
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn a_matrix_is_copied_without_the_padding_of_its_columns() {
    let source = "
        struct Pair { tall: mat2x3f, wide: mat3x2f }
        @group(0) @binding(0) var<storage> input: array<Pair>;
        @group(0) @binding(1) var<storage, read_write> output: Pair;
        @compute @workgroup_size(1) fn main(@builtin(local_invocation_index) zero: u32) {
            output.tall = input[zero + 1].tall;
            output.wide = transpose(output.tall) * 2;
        }";
    let input: Vec<f32> = (0..32u8).map(f32::from).collect();
    let test = Test::new(source).buffer(0, 0, &input).buffer(0, 1, &[-1f32; 16]);
    test.dispatch([1, 1, 1], |out| {
        let expected: [i8; 16] = [16, 17, 18, -1, 20, 21, 22, -1, 32, 40, 34, 42, 36, 44, -1, -1];
        assert_eq!(out.buffer::<f32>(0, 1), expected.map(f32::from));
    });
}

#[test]
#[ignore = "needs Vulkan and spirv-val; run scripts/test"]
fn an_unclamped_negative_index_is_valid_spirv() {
    let source = "@group(0) @binding(0) var<storage, read_write> values: array<u32>;
        @compute @workgroup_size(1) fn main() { let before = -1; values[before] = 1; values[0] = 2; }";
    let test = Test::new(source).options(r#"{"spirv": {"robust_buffer_access": true}}"#);
    test.routes(&[crate::harness::Route::Spirv])
        .buffer(0, 0, &[0u32; 2])
        .dispatch([1, 1, 1], |out| assert_eq!(out.buffer::<u32>(0, 0), [2, 0]));
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn a_copy_between_buffers_runs_each_time() {
    let source = "
        @group(0) @binding(0) var<storage> input: vec2i;
        @group(0) @binding(1) var<storage, read_write> output: array<vec2i, 2>;
        @compute @workgroup_size(1) fn main() {
            output[0] = input; output[0].y += 1; output[0] = input;
            for (var i = 0; i < 3; i++) { output[1].x = i; output[1] = input; }
        }";
    let test = Test::new(source).buffer(0, 0, &[5, 7]).buffer(0, 1, &[0; 4]);
    test.and_glsl(GLSL_WITH_COMPUTE).dispatch([1, 1, 1], |out| {
        assert_eq!(out.buffer::<i32>(0, 1), [5, 7, 5, 7]);
    });
}
