@group(0) @binding(0) var counts: texture_storage_2d<r32uint, atomic>;
@group(0) @binding(1) var layers: texture_storage_2d_array<r32sint, atomic>;

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) index: u32) {
    textureAtomicAdd(counts, vec2(0, 0), index);
    textureAtomicOr(counts, vec2(1, 0), 1u << index);
    textureAtomicAnd(counts, vec2(2, 0), index | 8u);
    textureAtomicXor(counts, vec2(3, 0), index + 1u);
    textureAtomicMin(layers, vec2(0, 0), 0, -i32(index));
    textureAtomicMax(layers, vec2(0, 0), 1, i32(index) - 3i);
}
