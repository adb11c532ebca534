@group(0) @binding(0) var depths: texture_storage_2d<r64uint, atomic>;
@group(0) @binding(1) var seeds: texture_storage_2d<r64uint, read>;

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) index: u32) {
    textureAtomicMax(depths, vec2(0, 0), (u64(index) << 32) | u64(9 - index));
    if index == 0 {
        textureStore(depths, vec2(1, 0), textureLoad(seeds, vec2(0)) << vec4(36));
    }
}
