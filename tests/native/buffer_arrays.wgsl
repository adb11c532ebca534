enable wgpu_binding_array;

struct Chunk {
    count: atomic<u32>,
    items: array<u32>,
}

struct Scale {
    by: u32,
}

@group(0) @binding(0) var<storage, read_write> out: array<vec2u>;
@group(1) @binding(0) var<storage, read_write> chunks: binding_array<Chunk>;
@group(2) @binding(0) var<storage> scales: binding_array<Scale, 2>;

@compute @workgroup_size(3)
fn main(@builtin(local_invocation_index) index: u32, @builtin(workgroup_id) group: vec3u) {
    let scale = scales[index];
    atomicAdd(&chunks[index].count, scale.by + group.x);
    // lavapipe gives a whole subgroup the length of one buffer, so each takes its turn.
    if index == group.x {
        let chunk = &chunks[group.x];
        chunk.items[9] *= scale.by;
        out[index] = vec2(arrayLength(&chunk.items), chunks[2 - group.x].items[0]);
    }
}
