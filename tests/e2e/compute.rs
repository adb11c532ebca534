//! Compute shaders, against values worked out from the specification.

use crate::harness::{GLSL_WITH_COMPUTE, Test};

/// Runs `body` once, with `input` to defeat constant folding, and compares `output`.
#[track_caller]
pub fn check(declarations: &str, body: &str, input: &[i32], expected: &[i32]) {
    let source = format!(
        "{declarations}
        @group(0) @binding(0) var<storage> input: array<i32>;
        @group(0) @binding(1) var<storage, read_write> output: array<i32>;
        @compute @workgroup_size(1) fn main() {{ _ = input[0]; {body} }}"
    );
    let test = Test::new(source).buffer(0, 0, input).buffer(0, 1, &vec![-99; expected.len()]);
    let test = test.and_glsl(GLSL_WITH_COMPUTE);
    test.dispatch([1, 1, 1], |out| assert_eq!(out.buffer::<i32>(0, 1), expected));
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn each_invocation_gets_its_ids() {
    let source = "
        @group(0) @binding(3) var<storage, read_write> ids: array<vec4u>;
        @compute @workgroup_size(2)
        fn main(@builtin(global_invocation_id) global: vec3u, @builtin(workgroup_id) group: vec3u,
                @builtin(local_invocation_index) local: u32, @builtin(num_workgroups) count: vec3u) {
            ids[global.x] = vec4(global.x, group.x, local, count.x * 100 + count.y * 10 + count.z);
        }";
    Test::new(source).buffer(0, 3, &[0u32; 16]).dispatch([2, 1, 1], |out| {
        let expected = [[0, 0, 0, 211], [1, 0, 1, 211], [2, 1, 0, 211], [3, 1, 1, 211]];
        assert_eq!(out.buffer::<[u32; 4]>(0, 3), expected);
    });
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn integer_arithmetic_has_no_undefined_cases() {
    let body = "
        let zero = input[0]; let least = input[1]; let minus_one = input[2];
        output[0] = 7 / zero;
        output[1] = 7 % zero;
        output[2] = least / minus_one;
        output[3] = least % minus_one;
        output[4] = (minus_one * 7) % 3;
        output[5] = 1 << u32(zero + 33);
        output[6] = i32(least + minus_one > least);
        output[7] = -least;
        output[8] = abs(least);";
    let min = i32::MIN;
    check("", body, &[0, min, -1], &[7, 0, min, 0, -1, 2, 1, min, min]);
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn operands_run_from_left_to_right() {
    let declarations = "
        var<private> n: i32;
        fn next() -> i32 { n++; return n; }
        fn digits(a: i32, b: i32, c: i32) -> i32 { return a * 100 + b * 10 + c; }
        fn add_to(p: ptr<private, i32>, amount: i32) -> i32 { *p += amount; return *p; }";
    let body = "
        output[0] = digits(n, next(), n);
        output[next() - 1] = next();
        n += next();
        output[2] = n;
        output[3] = add_to(&n, next());
        output[4] = select(next(), next(), true) + n;
        let m = mat2x2f(f32(next()), 0, 0, 0) * vec2f(f32(next() - n), 0);
        output[5] = i32(m.x) + n;";
    check(declarations, body, &[0], &[11, 3, 7, 16, 36, 20]);
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn continuing_runs_after_continue_but_not_after_break() {
    let body = "
        var i = input[0]; var trace = 0;
        loop {
            let step = i + 1;
            switch i {
                case 1 { continue; }
                case 2 { break; }
                default { }
            }
            if i == 4 { break; }
            trace = trace * 10 + 1;
            continuing {
                trace = trace * 10 + 2;
                i = step;
                break if i > 9;
            }
        }
        output[0] = trace;
        output[1] = i;";
    check("", body, &[0], &[1_221_212, 4]);
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn a_variable_in_a_loop_starts_at_zero_each_time() {
    let body =
        "for (var i = 0; i < 3; i++) { var x: array<i32, 2>; x[1] += i + 1; output[i] = x[1]; }";
    check("", body, &[0], &[1, 2, 3]);
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn a_workgroup_shares_zeroed_memory_and_atomics() {
    let source = "
        var<workgroup> total: atomic<i32>;
        var<workgroup> untouched: array<u32, 40>;
        @group(0) @binding(0) var<storage, read_write> results: array<atomic<i32>, 4>;
        @compute @workgroup_size(8) fn main(@builtin(local_invocation_index) i: u32) {
            atomicSub(&total, i32(i + untouched[i * 5]));
            workgroupBarrier();
            atomicMin(&results[0], atomicLoad(&total));
            atomicMax(&results[1], -i32(i) - 1);
            if atomicCompareExchangeWeak(&results[2], 5, 6).exchanged {
                atomicAdd(&results[3], 1);
            }
        }";
    Test::new(source).buffer(0, 0, &[0, -50, 5, 0]).dispatch([1, 1, 1], |out| {
        assert_eq!(out.buffer::<i32>(0, 0), [-28, -1, 6, 1]);
    });
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn overrides_size_the_workgroup_and_its_arrays() {
    let source = "
        @id(7) override size: u32;
        override step = size * 10;
        var<workgroup> cells: array<u32, size>;
        @group(0) @binding(0) var<storage, read_write> output: array<u32>;
        @compute @workgroup_size(size) fn main(@builtin(local_invocation_index) i: u32) {
            cells[i] = step + i;
            workgroupBarrier();
            output[i] = cells[i + 1];
        }";
    // The last index is clamped to the size that the pipeline gives.
    let test = Test::new(source).set_override("7", 3.0).buffer(0, 0, &[0u32; 4]);
    test.dispatch([1, 1, 1], |out| assert_eq!(out.buffer::<u32>(0, 0), [31, 32, 32, 0]));
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn a_zero_value_can_be_indexed() {
    let body = "
        let i = input[0];
        output[0] = array<i32, 3>()[i] + 1;
        output[1] = array<Row, 2>()[i].cells[i] + 2;
        output[2] = Row().cells[i] + 3;";
    check("struct Row { cells: array<i32, 2> }", body, &[1], &[1, 2, 3]);
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn a_call_runs_though_a_constant_decides_the_condition() {
    let next = "var<private> calls: i32; fn next() -> bool { calls++; return input[0] > 0; }";
    let body = "
        if next() || true { output[0] = calls; }
        while next() && (input[0] > 0 && false) {}
        output[1] = calls;";
    check(next, body, &[1], &[1, 2]);
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn each_conversion_in_a_chain_happens() {
    let body = "
        let bits = vec2u(u32(input[0]), u32(input[1]));
        output[0] = i32(bool(i32(bits.x)));
        output[1] = i32(vec2f(vec2i(bits)).y);
        output[2] = i32(2 * vec3f(vec3(vec2i(vec2f(bits) / 4), 0)).x);";
    check("", body, &[6, -3], &[1, -3, 2]);
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn continuing_may_update_a_matrix_among_other_things() {
    let body = "
        var m = mat2x2f(1, 0, 0, 1);
        var i = 0;
        loop {
            if i == input[0] { break; }
            continuing { m = m * 2; i++; }
        }
        output[0] = i32(m[1][1]);";
    check("", body, &[3], &[8]);
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn a_swizzle_can_be_indexed() {
    let body = "
        let v = vec3(input[1], input[2], input[3]);
        output[0] = v.zyx[0];
        output[1] = v.yz[input[0]];";
    check("", body, &[1, 10, 20, 30], &[30, 30]);
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn a_continue_leaves_nested_switches() {
    let body = "
        var sum = 0;
        for (var n = 0; n < 3; n++) {
            switch input[0] {
                case 0 {
                    switch n { case 0, 2 { sum += 1; continue; } default {} }
                    sum += 10;
                }
                default {}
            }
            sum += 100;
        }
        output[0] = sum;";
    check("", body, &[0], &[112]);
}
