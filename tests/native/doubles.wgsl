enable wgpu_f64;

@group(0) @binding(0) var<storage> operands: array<vec2<f64>>;
@group(0) @binding(1) var<storage, read_write> out: array<array<f64, 31>>;

@compute @workgroup_size(1)
fn main(@builtin(workgroup_id) id: vec3u) {
    let v = operands[id.x];
    let a = v.x;
    let b = v.y;
    let turn = mat2x2(a, 1, 2, b);
    let wide = mat4x4(a, 1, 0, 2, 0, b, 3, 0, 1, 0, 1, 0, 0, 2, 0, 1);
    out[id.x] = array(
        a + 0.1lf,
        a * b - a / b,
        a % b,
        abs(a),
        sign(a),
        floor(a),
        ceil(v).x,
        round(a),
        trunc(v).x,
        fract(a),
        sqrt(abs(a)),
        inverseSqrt(abs(v)).x,
        min(a, b),
        clamp(a, -1, 2),
        saturate(a),
        mix(a, b, 0.25),
        step(a, b),
        smoothstep(-8, 8, a),
        fma(a, b, 1),
        dot(v, v.yx),
        length(v),
        distance(v, v.yx),
        normalize(v).x,
        cross(vec3(v, 1), vec3(2, v)).z,
        reflect(v, vec2(0, 1)).y,
        modf(a).fract,
        frexp(a).fract + f64(frexp(a).exp),
        ldexp(a, i32(id.x) + 200),
        (transpose(turn) * v).x,
        determinant(turn),
        determinant(wide),
    );
}
