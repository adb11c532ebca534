// Squares a 256 by 256 matrix, one tile at a time.

const SIZE = 256u;
const TILE = 16u;

@group(0) @binding(0) var<storage> input: array<u32>;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;

var<workgroup> left: array<array<u32, TILE>, TILE>;
var<workgroup> right: array<array<u32, TILE>, TILE>;

@compute @workgroup_size(TILE, TILE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) lane: vec3u) {
    let row = group.x / (SIZE / TILE) * TILE + lane.y;
    let column = group.x % (SIZE / TILE) * TILE + lane.x;
    var sum = 0u;
    for (var tile = 0u; tile < SIZE / TILE; tile++) {
        left[lane.y][lane.x] = input[row * SIZE + tile * TILE + lane.x];
        right[lane.y][lane.x] = input[(tile * TILE + lane.y) * SIZE + column];
        workgroupBarrier();
        for (var k = 0u; k < TILE; k++) {
            sum += left[lane.y][k] * right[k][lane.x];
        }
        workgroupBarrier();
    }
    output[row * SIZE + column] = sum;
}
