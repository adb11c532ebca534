enable wgpu_int16;

// Tests put other types in place of these.
alias S = i64;
alias T = S;
alias Shift = u32;

@group(0) @binding(0) var<storage> operands: array<vec2<S>>;
@group(0) @binding(1) var<storage, read_write> out: array<S>;

const RESULTS = 26u;
var<private> next: u32;

fn put(value: T) {
    out[next] = vec2<S>(value).y;
    next++;
}

@compute @workgroup_size(1)
fn main(@builtin(workgroup_id) id: vec3u) {
    next = id.x * RESULTS;
    let a = T(operands[id.x].x);
    let b = T(operands[id.x].y);
    let n = u32(operands[id.x].y) % 128;
    put(a + b);
    put(a - b);
    put(a * b);
    put(a / b);
    put(a % b);
    put(a & b);
    put(a | b);
    put(a ^ ~b);
    put(a << Shift(n));
    put(a >> Shift(n));
    put(T(a < b));
    put(abs(a));
    put(min(a, b));
    put(max(a, b));
    put(clamp(a, T(3), b));
    put(select(a, b, a >= b));
    put(T(dot(vec2<S>(a), vec2<S>(b))));
    put(countOneBits(a));
    put(countLeadingZeros(a));
    put(countTrailingZeros(a));
    put(firstLeadingBit(a));
    put(firstTrailingBit(a));
    put(reverseBits(a));
    put(extractBits(a, n, 9));
    put(insertBits(a, b, 5, n));
    put((a + b) / T(2));
}
