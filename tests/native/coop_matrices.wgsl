enable f16;
enable wgpu_cooperative_matrix;

@group(0) @binding(0) var<storage> operands: array<f16>;
@group(0) @binding(1) var<storage, read_write> out: array<f32>;

@compute @workgroup_size(64)
fn main() {
    let left = coopLoadT<coop_mat8x8<f16, A>>(&operands[0], 8u);
    let right = coopLoad<coop_mat8x8<f16, B>>(&operands[64]);
    var sum = coopMultiplyAdd(left, right, coop_mat8x8<f32, C>());
    sum = sum * 3.0f - sum;
    coopStoreT(sum, &out[0], 8u);
}
