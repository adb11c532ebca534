enable f16;
enable chromium_experimental_subgroup_matrix;

@group(0) @binding(0) var<storage> operands: array<f16>;
@group(0) @binding(1) var<storage, read_write> out: array<f32>;

alias Left = subgroup_matrix_left<f16, 8, 8>;
alias Right = subgroup_matrix_right<f16, 8, 8>;

@compute @workgroup_size(64)
fn main() {
    // This would pass the end, so it starts at 0.
    let left = subgroupMatrixLoad<Left, row_major>(&operands, arrayLength(&operands) - 1, 8);
    let right = subgroupMatrixLoad<Right>(&operands, 64, true, 8);
    var sum = subgroupMatrixMultiplyAccumulate(left, right, subgroup_matrix_result<f32, 8, 8>(5));
    sum = subgroupMatrixScalarMultiply(subgroupMatrixScalarSubtract(sum, 5), 2);
    subgroupMatrixStore<row_major>(&out, 0, sum, 8);
}
