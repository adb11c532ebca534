// The inclusive prefix sums of each run of 256 numbers.

const WIDTH = 256u;

@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;

var<workgroup> sums: array<u32, WIDTH>;

@compute @workgroup_size(WIDTH)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    var sum = input[id.x];
    for (var level = 0u; level < 8; level++) {
        sums[lane] = sum;
        workgroupBarrier();
        if lane >= (1u << level) {
            sum += sums[lane - (1u << level)];
        }
        workgroupBarrier();
    }
    output[id.x] = sum;
}
