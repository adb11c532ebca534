enable wgpu_debug_printf;

@group(0) @binding(0) var<storage, read_write> out: u32;

@compute @workgroup_size(1)
fn main() {
    debugPrintf("%d%% of %u is %.2f, or %lx", 5, out, f32(out) / 20, u64(out));
    debugPrintf("");
    out++;
}
