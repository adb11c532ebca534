//! What HLSL must look like for Direct3D's rules, where running it on Vulkan forgives all.

use smalt::Target;

use crate::{has, hlsl_of, lacks, translate};

#[test]
fn root_constants_have_no_array() {
    let source = "var<immediate> rows: mat4x4f;
        @fragment fn main(@location(0) @interpolate(flat) i: u32) -> @location(0) vec4f { return rows[i]; }";
    lacks!(hlsl_of(source, "{}"), "uint4 rows[");
}

#[test]
fn a_depth_mode_does_not_move_position() {
    let source = "@fragment fn main(@builtin(position) p: vec4f) -> @builtin(frag_depth, greater) f32 { return p.z; }";
    lacks!(hlsl_of(source, "{}"), "centroid", "SV_DepthGreaterEqual");
    has!(
        hlsl_of(source, r#"{"hlsl": {"multisampled": false}}"#),
        "centroid",
        "SV_DepthGreaterEqual"
    );
}

#[test]
fn a_sample_index_is_clamped() {
    let source = "@group(0) @binding(0) var image: texture_multisampled_2d<f32>;
        @fragment fn main(@location(0) @interpolate(flat) n: u32) -> @location(0) vec4f {
            return textureLoad(image, vec2u(), n);
        }";
    has!(hlsl_of(source, "{}"), "min(n, ", "samples");
}

#[test]
fn a_dynamic_buffer_is_always_clamped() {
    let source = "@group(0) @binding(0) var<storage, read_write> values: array<u32>;
        @compute @workgroup_size(1) fn main() { values[values[0]] = 1; }";
    let json = r#"{"hlsl": {"unclamped_buffers": [{"group": 0, "binding": 0}],
        "dynamic_buffers": [{"binding": {"group": 0, "binding": 0}, "offset": 0, "size": 4}]}}"#;
    has!(hlsl_of(source, json), "min(");
}

#[test]
fn bgra_is_swapped_only_on_the_way_to_vulkan() {
    let source = "@group(0) @binding(0) var image: texture_storage_2d<bgra8unorm, write>;
        @fragment fn main(@location(0) color: vec4f) { textureStore(image, vec2u(), color); }";
    has!(hlsl_of(source, r#"{"hlsl": {"vulkan_attributes": true}}"#), "color.zyxw");
    lacks!(hlsl_of(source, "{}"), "zyxw");
}

#[test]
fn subgroup_ids_add_no_workgroup_memory_unseen() {
    let source = "enable subgroups; var<workgroup> big: array<u32, 8192>;
        @compute @workgroup_size(8, 8) fn main(@builtin(subgroup_id) id: u32) { big[id] = 1; }";
    let output = translate(source, Target::Hlsl, "{}").unwrap();
    assert_eq!(output.code.text().unwrap().matches("groupshared").count(), 1);
    assert_eq!(output.reflection.unwrap().entry_points[0].workgroup_bytes, Some(32768));
}

#[test]
fn a_users_struct_keeps_its_name() {
    let source = "struct ExternalParams { gain: f32 } struct Outputs { bias: f32 }
        @group(0) @binding(0) var video: texture_external;
        @vertex fn main() -> @builtin(position) vec4f {
            var mine = ExternalParams(2);
            var other = Outputs(1);
            return textureLoad(video, vec2u()) * mine.gain + other.bias;
        }";
    has!(hlsl_of(source, "{}"), "ExternalParams mine", "Outputs other");
    let wgsl = translate(
        source,
        Target::Wgsl,
        r#"{"external_textures": [{"texture": {"group": 0, "binding": 0},
        "plane1": {"group": 0, "binding": 1}, "params": {"group": 0, "binding": 2}}]}"#,
    );
    has!(wgsl.unwrap().code.text().unwrap(), "mine = ExternalParams(");
}

#[test]
fn a_uniform_keeps_its_members_names() {
    let source = "struct Sun { direction: vec3f, power: f32 }
        @group(0) @binding(0) var<uniform> sun: Sun;
        @fragment fn main() -> @location(0) f32 { return sun.power; }";
    has!(hlsl_of(source, "{}"), "return sun.power;");
}

#[test]
fn a_shader_model_brings_its_intrinsics() {
    let source = "@group(0) @binding(0) var<storage, read_write> n: vec4u;
        @compute @workgroup_size(1) fn main() { n.x = dot4U8Packed(pack4xU8(n), n.y); }";
    let at = |model| hlsl_of(source, &format!(r#"{{"hlsl": {{"shader_model": "{model}"}}}}"#));
    lacks!(at("6.0"), "dot4add_u8packed", "uint(pack_u8(");
    has!(at("6.4"), "dot4add_u8packed");
    has!(at("6.6"), "uint(pack_u8(");
}

#[test]
fn the_version_may_be_a_string() {
    has!(hlsl_of("@fragment fn main() {}", r#"{"hlsl": {"version": "2018"}}"#), "HLSL 2018");
}
