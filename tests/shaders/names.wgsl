struct Texture2D {
    float4: vec2f,
    distance: f32,
}
struct Inner {
    a: f32,
}
struct Outer {
    Inner: Inner,
    second: Inner,
}

@group(0) @binding(0) var<storage, read_write> 結果: f32;
var<private> x: f32;

fn lerp(int: f32, int_1: f32) -> f32 {
    let x = x + int;
    {
        let x = x * int_1;
        return mix(x, int, 0.5);
    }
}

fn wgsl_remainder(mul: Texture2D) -> f32 {
    return (mat2x2f() * mul.float4).x % mul.distance;
}

@compute @workgroup_size(1)
fn technique() {
    var größe: Outer;
    結果 = lerp(größe.Inner.a, wgsl_remainder(Texture2D(vec2f(結果), 2)));
}
