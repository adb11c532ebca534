import package::palette::blue;

struct Frame {
    center: vec2f,
    time: f32,
}

@group(0) @binding(0) var<uniform> frame: Frame;

struct Corner {
    @builtin(position) position: vec4f,
    @location(0) place: vec2f,
}

@vertex
fn cover(@builtin(vertex_index) index: u32) -> Corner {
    let place = vec2f(vec2(index & 1, index >> 1)) * 4 - 1;
    return Corner(vec4f(place, 0, 1), place);
}

@fragment
fn paint(corner: Corner) -> @location(0) vec4f {
    let radius = distance(corner.place, frame.center);
    var color = blue(0.5 + 0.5 * sin(24 * radius - 3 * frame.time));
    @if(VIGNETTE) color *= 1 - 0.5 * radius * radius;
    return vec4f(color, 1);
}
