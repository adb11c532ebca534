//! What only HLSL has, through DXC.

use std::collections::{BTreeMap, HashMap};
use std::fs;

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, ImageFormat, Op};
use smalt::reflection::{Stage, TexelFormat};
use smalt::{Module, Options, Request};

use crate::harness::{Draw, Route, Test, tools};

fn options(json: &str) -> Options {
    serde_json::from_str(json).unwrap()
}

#[test]
#[ignore = "needs DXC; run scripts/test"]
fn every_snapshot_compiles_without_warnings() {
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/shaders")).unwrap() {
        let module = Module::new(&fs::read_to_string(entry.unwrap().path()).unwrap()).unwrap();
        for (year, debug_info) in [("2021", false), ("2018", false), ("2021", true)] {
            let json = format!(r#"{{"hlsl": {{"version": {year}}}, "debug_info": {debug_info}}}"#);
            let output =
                module.to_hlsl(Request::new().options(&options(&json)).reflect(true)).unwrap();
            for entry_point in output.reflection.unwrap().entry_points {
                tools::compile_dxil(
                    &output.code,
                    &entry_point.name,
                    entry_point.stage,
                    &["-HV", year, "-WX"],
                );
            }
        }
    }
}

type Resources = BTreeMap<(u32, u32), Option<ImageFormat>>;

/// The format, if it is an image, of what is at each set and binding; and the locations.
fn interface(words: &[u32]) -> (Resources, Vec<u32>) {
    let module = rspirv::dr::load_words(words).unwrap();
    let decorated = |wanted| {
        let value = move |line: &Instruction| match line.operands[..] {
            [Operand::IdRef(id), Operand::Decoration(kind), Operand::LiteralBit32(value)] => {
                (kind == wanted).then_some((id, value))
            }
            _ => None,
        };
        module.annotations.iter().filter_map(value).collect::<HashMap<_, _>>()
    };
    let find =
        |id| module.types_global_values.iter().find(|line| line.result_id == Some(id)).unwrap();
    let sets = decorated(Decoration::DescriptorSet);
    let resources = decorated(Decoration::Binding).into_iter().map(|(id, binding)| {
        let ty = find(find(find(id).result_type.unwrap()).operands[1].unwrap_id_ref());
        let is_image = ty.class.opcode == Op::TypeImage;
        ((sets[&id], binding), is_image.then(|| ty.operands[6].unwrap_image_format()))
    });
    let mut locations: Vec<_> = decorated(Decoration::Location).into_values().collect();
    locations.sort();
    (resources.collect(), locations)
}

#[test]
#[ignore = "needs DXC; run scripts/test"]
fn vulkan_attributes_give_dxc_our_bindings_and_formats() {
    let mut every_format = String::new();
    let mut stores = String::new();
    let standard = TexelFormat::ALL.iter().filter(|&&format| format != TexelFormat::R64Uint);
    for (n, format) in standard.enumerate() {
        every_format +=
            &format!("@group(1) @binding({n}) var t{n}: texture_storage_1d<{format}, write>;");
        stores += &format!("textureStore(t{n}, 0, vec4(1));");
    }
    every_format += &format!(
        "@fragment fn main(@location(7) x: f32) -> @location(2) f32 {{ {stores} return x; }}"
    );

    let options = options(r#"{"hlsl": {"vulkan_attributes": true}}"#);
    for source in [include_str!("../shaders/textures.wgsl"), &every_format] {
        let ours = smalt::to_spirv(source, Request::new()).unwrap().code;
        let hlsl = smalt::to_hlsl(source, Request::new().options(&options)).unwrap().code;
        let theirs = tools::compile_spirv(&hlsl, "main", Stage::Fragment, &[]);
        assert_eq!(interface(&theirs), interface(&ours));
    }
}

#[test]
#[ignore = "needs Vulkan and DXC; run scripts/test"]
fn a_dynamic_buffer_has_its_offset_and_size() {
    let source = "
        struct Window { length: atomic<u32>, values: array<u32> }
        @group(0) @binding(0) var<storage, read_write> window: Window;
        fn set_last(values: ptr<storage, array<u32>, read_write>) { values[1000] = 7; }
        @compute @workgroup_size(1) fn main() {
            atomicStore(&window.length, arrayLength(&window.values));
            set_last(&window.values);
        }";
    for (size, expected) in [("4", [0, 0, 2, 0, 7, 0, 0]), ("null", [0, 0, 4, 0, 0, 0, 7])] {
        let buffer =
            format!(r#"{{"binding": {{"group": 0, "binding": 0}}, "offset": 0, "size": {size}}}"#);
        let test =
            Test::new(source).options(&format!(r#"{{"hlsl": {{"dynamic_buffers": [{buffer}]}}}}"#));
        let test = test.routes(&[Route::Hlsl]).immediates(&[8u32, 12]).buffer(0, 0, &[0u32; 7]);
        test.dispatch([1, 1, 1], |out| assert_eq!(out.buffer::<u32>(0, 0), expected));
    }
}

#[test]
#[ignore = "needs Vulkan and DXC; run scripts/test"]
fn hlsl_2018_skips_the_right_side_of_logic() {
    let source = "
        @group(0) @binding(0) var<storage, read_write> calls: i32;
        fn count() -> bool { calls++; return calls < 3; }
        @compute @workgroup_size(1) fn main() {
            while calls >= 0 && count() {}
            _ = calls == 3 || count();
            _ = select(count(), count(), true);
        }";
    let test = Test::new(source).options(r#"{"hlsl": {"version": 2018}}"#).routes(&[Route::Hlsl]);
    test.buffer(0, 0, &[0]).dispatch([1, 1, 1], |out| assert_eq!(out.buffer::<i32>(0, 0), [5]));
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn each_subgroup_has_an_id_of_its_own() {
    for size in ["64", "4, 4, 4"] {
        let source = format!(
            "enable subgroups;
            @group(0) @binding(0) var<storage, read_write> seen: array<vec4u>;
            @compute @workgroup_size({size})
            fn main(@builtin(local_invocation_index) index: u32, @builtin(subgroup_id) id: u32,
                    @builtin(num_subgroups) count: u32, @builtin(subgroup_size) size: u32) {{
                seen[index] = vec4(id, count, size, subgroupMax(id) - subgroupMin(id));
            }}"
        );
        Test::new(source).buffer(0, 0, &[u32::MAX; 256]).dispatch([1, 1, 1], |out| {
            let mut seen = out.buffer::<[u32; 4]>(0, 0);
            seen.sort();
            let size = seen[0][2];
            assert_eq!(seen, (0..64).map(|n| [n / size, 64 / size, size, 0]).collect::<Vec<_>>());
        });
    }
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn a_draw_has_its_first_indices_its_kept_outputs_and_one_over_w() {
    let source = "
        struct Outputs {
            @builtin(position) position: vec4f,
            @location(2) @interpolate(flat) indices: vec2u,
            @location(0) dropped: f32,
        }
        @vertex fn vertex(@builtin(vertex_index) v: u32, @builtin(instance_index) i: u32) -> Outputs {
            let corner = array(vec2f(-1, -1), vec2f(3, -1), vec2f(-1, 3))[v - 6];
            return Outputs(vec4f(corner, 0, 1) * 4, vec2(v, i), 1);
        }
        @fragment fn fragment(@builtin(position) position: vec4f,
                              @location(2) @interpolate(flat) indices: vec2u) -> @location(0) vec4f {
            return vec4f(vec2f(indices), position.w, 0);
        }";
    let json = r#"{"hlsl": {"vertex_outputs": [2]}}"#;
    let hlsl = smalt::to_hlsl(source, Request::new().options(&options(json))).unwrap().code;
    assert!(!hlsl.text.contains("TEXCOORD0"));
    let draw = Draw { size: [1, 1], vertices: 6..9, instances: 5..6, ..Draw::default() };
    Test::new(source).options(json).draw(&draw, |out| {
        assert_eq!(out.target::<f32>(0), [6.0, 5.0, 0.25, 0.0]);
    });
}

#[test]
#[ignore = "needs DXC; run scripts/test"]
fn dxc_keeps_the_first_value_of_a_variable_that_is_copied_into() {
    // No test can run DXIL, but DXIL that has lost the value is the same for any value.
    let dxil = |first: u32| {
        let source = format!(
            "@group(0) @binding(0) var<storage, read_write> data: vec2u;
            var<private> cells = array({first}u, 2);
            var<private> other: array<u32, 2>;
            @compute @workgroup_size(1) fn main() {{
                data.x = cells[data.x];
                other[data.y] = 3;
                cells = other;
                data.y = cells[data.y];
            }}"
        );
        let hlsl = smalt::to_hlsl(&source, Request::new()).unwrap().code;
        tools::compile_dxil(&hlsl, "main", Stage::Compute, &[])
    };
    assert_eq!(dxil(7), dxil(7));
    assert_ne!(dxil(7), dxil(9));
}

#[test]
#[ignore = "needs DXC; run scripts/test"]
fn dxc_survives_a_discard_that_cannot_be_reached() {
    for exit in [
        "return;",
        "if true { return; }",
        "{ return; }",
        "switch 0 { default { return; } }",
        "if true {}",
    ] {
        for last in ["discard;", "{ discard; }"] {
            let source = format!("@fragment fn main() {{ discard; {exit} {last} }}");
            let hlsl = smalt::to_hlsl(&source, Request::new()).unwrap().code;
            assert_eq!(hlsl.text.matches("discard;").count(), 2);
            tools::compile_dxil(&hlsl, "main", Stage::Fragment, &[]);
        }
    }
}
