enable f16;
enable wgpu_f64;
enable wgpu_int16;

struct Values {
    long: i64,
    double: f64,
    int: i32,
    uint: u32,
    float: f32,
    short: i16,
    ushort: u16,
}

@group(0) @binding(0) var<uniform> given: Values;
@group(0) @binding(1) var<storage, read_write> out: array<i64, 22>;

@compute @workgroup_size(1)
fn main() {
    var table = array(10li, 11li, 12li);
    out = array(
        i64(given.int),
        i64(given.uint),
        i64(u64(given.int)),
        i64(given.short),
        i64(given.ushort),
        i64(u64(given.short)),
        i64(u32(given.short)),
        i64(i32(given.long)),
        i64(u16(given.long)),
        i64(given.float),
        i64(u64(-given.float)),
        i64(i16(given.float)),
        i64(given.double),
        i64(i32(given.double)),
        i64(f64(given.long) / 2),
        bitcast<i64>(given.double),
        i64(bitcast<f64>(bitcast<u64>(given.double) + (1lu << 52))),
        i64(bitcast<u16>(f16(given.short))),
        sign(given.long) + i64(sign(given.short)) * 10,
        table[u64(given.uint) + 1],
        table[given.short + 3],
        i64(bool(u64(given.uint) + 1)),
    );
}
