// One pass of a separable Gaussian blur, through a row of texels in workgroup memory.

const WIDTH = 64;
const RADIUS = 4;
const WEIGHTS = array(0.227027, 0.1945946, 0.1216216, 0.054054, 0.016216);

override is_vertical = false;

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var blurred: texture_storage_2d<rgba8unorm, write>;

var<workgroup> row: array<vec4f, WIDTH + 2 * RADIUS>;

fn oriented(point: vec2i) -> vec2i {
    return select(point, point.yx, is_vertical);
}

@compute @workgroup_size(WIDTH)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let size = vec2i(textureDimensions(source));
    let start = vec2i(group.xy) * vec2(WIDTH, 1);
    for (var i = i32(lane); i < WIDTH + 2 * RADIUS; i += WIDTH) {
        let point = oriented(start + vec2(i - RADIUS, 0));
        row[i] = textureLoad(source, clamp(point, vec2(0), size - 1), 0);
    }
    workgroupBarrier();

    let centre = i32(lane) + RADIUS;
    var sum = row[centre] * WEIGHTS[0];
    for (var i = 1; i <= RADIUS; i++) {
        sum += (row[centre - i] + row[centre + i]) * WEIGHTS[i];
    }
    let point = oriented(start + vec2(i32(lane), 0));
    if all(point < size) {
        textureStore(blurred, point, sum);
    }
}
