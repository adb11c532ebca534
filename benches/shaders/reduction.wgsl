// Sums each run of 256 numbers.

const WIDTH = 256u;

@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;

var<workgroup> partial: array<u32, WIDTH>;

@compute @workgroup_size(WIDTH)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    partial[lane] = input[group.x * WIDTH + lane];
    workgroupBarrier();
    for (var stride = WIDTH / 2; stride > 0; stride >>= 1) {
        if lane < stride {
            partial[lane] += partial[lane + stride];
        }
        workgroupBarrier();
    }
    if lane == 0 {
        output[group.x] = partial[0];
    }
}
