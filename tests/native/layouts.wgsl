enable wgpu_int16;

struct Record {
    tag: u16,
    wide: vec3<u64>,
    shorts: array<i16, 3>,
    last: vec3<i16>,
}

@group(0) @binding(0) var<storage, read_write> records: array<Record>;
var<workgroup> kept: Record;

@compute @workgroup_size(1)
fn main() {
    records[0].shorts[1] = kept.shorts[2] - 5;
    records[0].wide.y += u64(arrayLength(&records)) << 40;
    kept = records[0];
    records[1] = kept;
    records[1].last.z++;
}
