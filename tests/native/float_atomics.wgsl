@group(0) @binding(0) var<storage, read_write> totals: array<atomic<f32>, 4>;

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) index: u32) {
    atomicAdd(&totals[0], f32(index) / 2);
    atomicSub(&totals[1], 0.25);
    if index == 0 {
        let old = atomicExchange(&totals[2], -1.5);
        atomicStore(&totals[3], old + atomicLoad(&totals[2]));
    }
}
