enable wgpu_binding_array;

struct Turn {
    matrix: mat2x2f,
    shift: vec2f,
}

@group(0) @binding(0) var<storage, read_write> out: array<vec2f>;
@group(1) @binding(0) var<uniform> turns: binding_array<Turn, 2>;

fn shift(index: u32) -> vec2f {
    return turns[index].shift;
}

@compute @workgroup_size(2)
fn main(@builtin(local_invocation_index) index: u32) {
    let turn = turns[index];
    out[index] = turn.matrix[1] + shift(1 - index) + shift(0);
}
