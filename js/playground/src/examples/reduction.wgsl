// The options below give this override its value.
override size = 64u;

@group(0) @binding(0) var<storage> numbers: array<u32>;
@group(0) @binding(1) var<storage, read_write> total: atomic<u32>;

var<workgroup> sums: array<u32, size>;

@compute @workgroup_size(size)
fn sum(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    if id.x < arrayLength(&numbers) {
        sums[lane] = numbers[id.x];
    }
    for (var step = size / 2; step > 0; step /= 2) {
        workgroupBarrier();
        if lane < step {
            sums[lane] += sums[lane + step];
        }
    }
    if lane == 0 {
        atomicAdd(&total, sums[0]);
    }
}
