@group(0) @binding(0) @coherent var<storage, read_write> out: array<u32, 6>;
var<workgroup> count: atomic<u32>;

@compute @workgroup_size(1)
fn main(@builtin(local_invocation_index) index: u32) {
    let one = index + 1;
    count = 5u;
    if index == 0 {
        workgroupBarrier();
        subgroupBarrier();
        out[0] = subgroupAdd(one) + subgroupBallot().x;
    }
    out[1] = one << 4 | one + 1;
    out[2] = one | 6u & 4u * one;
    out[3] = u32(one == 1 || one == 2 && one == 3);
    out[4] = count;
    out[5] = one ^ 3u | one;
}
