//! Random options, as JSON. The fuzzer uses them too.

use fastrand::Rng;
use serde_json::{Value, json};

/// Options that leave a generated program's results and bindings as they are, on any device. Half
/// of the time they are the defaults.
pub fn harmless_options(rng: &mut Rng) -> Value {
    if rng.bool() {
        return json!({});
    }
    let mut options = json!({
        "strip_names": rng.bool(),
        "debug_info": rng.bool(),
        // The programs stay in range and end, but they divide by zero and read workgroup memory.
        "safety": {
            "clamp_indices": rng.bool(),
            "bound_loops": rng.bool(),
            "range_analysis": rng.bool(),
        },
        "spirv": {"decompose_uniforms": rng.bool()},
        "hlsl": {"version": rng.choice([2018, 2021])},
    });
    if rng.bool() {
        options["workarounds"] = json!(smalt::Workarounds::default());
        flip_booleans(rng, &mut options["workarounds"]);
    }
    options
}

/// Any options, which need not suit the shader. `defaults` shows where the booleans are, so a new
/// one is tried as soon as it exists.
pub fn any_options(rng: &mut Rng, defaults: Value) -> Value {
    let mut options = defaults;
    flip_booleans(rng, &mut options);
    for (path, value) in other_values(rng) {
        if rng.u8(..4) == 0 {
            *path.split('.').fold(&mut options, |node, key| &mut node[key]) = value;
        }
    }
    options
}

fn flip_booleans(rng: &mut Rng, node: &mut Value) {
    match node {
        Value::Bool(flag) => *flag ^= rng.u8(..3) == 0,
        Value::Object(fields) => fields.values_mut().for_each(|field| flip_booleans(rng, field)),
        _ => {}
    }
}

/// A value for each option that is not a boolean.
fn other_values(rng: &mut Rng) -> Vec<(&'static str, Value)> {
    let sampler = json!({"coordinates": "normalized", "address": "repeat", "filter": "linear"});
    let attribute = json!({"format": "unorm8x4", "offset": offset(rng), "shader_location": 0});
    vec![
        ("implicit_lod", json!("level_zero")),
        ("entry_point_name", json!(rng.choice(["main", "float", "état", "a b", ""]))),
        ("bindings", json!([{"from": point(rng), "to": point(rng)}])),
        (
            "external_textures",
            json!([{"texture": point(rng), "plane1": point(rng), "params": point(rng)}]),
        ),
        ("sampler_map", json!([sampler])),
        ("literal_sampler_group", number(rng)),
        ("builtins_to_varyings.position", number(rng)),
        ("builtins_to_varyings.front_facing", number(rng)),
        ("builtins_to_varyings.point_coord", number(rng)),
        ("spirv.version", json!(rng.choice(["1.4", "1.5", "1.6"]))),
        ("spirv.storage_image_format", json!("unknown")),
        ("spirv.clamp_frag_depth", json!({"min": offset(rng), "max": offset(rng)})),
        ("spirv.center_position", number(rng)),
        ("spirv.reconvergence", json!(rng.choice(["subgroup", "maximal"]))),
        ("hlsl.version", json!(2018)),
        ("hlsl.shader_model", json!(rng.choice(["5.0", "5.1", "6.2", "6.6"]))),
        ("hlsl.snorm10_10_10_2_inputs", json!([number(rng)])),
        (
            "hlsl.sampler_heap",
            json!({"samplers": point(rng), "comparison_samplers": point(rng), "index_buffers": [point(rng)]}),
        ),
        ("spirv.immediate_size", offset(rng)),
        ("hlsl.vertex_outputs", json!([number(rng), number(rng)])),
        ("hlsl.constants", point(rng)),
        ("hlsl.first_vertex_offset", offset(rng)),
        ("hlsl.first_instance_offset", offset(rng)),
        ("hlsl.num_workgroups_offset", offset(rng)),
        (
            "hlsl.dynamic_buffers",
            json!([{"binding": point(rng), "offset": offset(rng), "size": offset(rng)}]),
        ),
        ("hlsl.unclamped_buffers", json!([point(rng)])),
        ("msl.version", json!(rng.choice(["2.2", "3.2"]))),
        ("msl.slots", json!([{"binding": point(rng), "index": number(rng)}])),
        ("msl.constants_slot", number(rng)),
        ("msl.argument_buffers", json!([{"group": number(rng), "index": number(rng)}])),
        ("msl.buffer_sizes", json!([{"binding": point(rng), "offset": offset(rng)}])),
        ("msl.fixed_sample_mask", number(rng)),
        ("msl.depth_range_offsets", json!([offset(rng), offset(rng)])),
        ("msl.vertex_pulling", json!([{"array_stride": offset(rng), "attributes": [attribute]}])),
        ("glsl.version", json!(rng.choice(["300 es", "330", "430", "450"]))),
        ("glsl.pass_buffer_sizes", json!(true)),
        ("glsl.slots", json!([{"binding": point(rng), "index": number(rng)}])),
    ]
}

/// Mostly a number that shaders use, and now and then the largest.
fn number(rng: &mut Rng) -> Value {
    json!(if rng.u8(..16) == 0 { u32::MAX } else { rng.u32(..8) })
}

fn offset(rng: &mut Rng) -> Value {
    if rng.u8(..8) == 0 { number(rng) } else { json!(4 * rng.u32(..64)) }
}

fn point(rng: &mut Rng) -> Value {
    let group = if rng.u8(..4) == 0 { number(rng) } else { json!(0) };
    json!({"group": group, "binding": number(rng)})
}
