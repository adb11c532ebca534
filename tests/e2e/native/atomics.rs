//! Atomics of 64 bits, of floats and on textures.

use wgpu::{Features, TextureFormat};

use super::shader;
use crate::harness::{GLSL_WITH_COMPUTE, Gpu, Image, Route, tools};

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn atomics_carry_past_32_bits() {
    // DXC's SPIR-V back end has no `InterlockedAdd64`.
    let test = shader("atomics").routes(&[Route::Spirv]).buffer(0, 0, &[0i64; 7]);
    test.dispatch([1, 1, 1], |outcome| {
        let expected =
            [0xffff_ffff * 8, -7 << 33, 0x0101_0101_0101_0101, 3 << 50, -8 << 32, -7, -7];
        assert_eq!(outcome.buffer::<i64>(0, 0), expected);
    });
}

#[test]
#[ignore = "needs DXC; run scripts/test"]
fn dxil_compares_64_bits_with_the_right_sign() {
    let options = serde_json::from_str(super::DIALECT).unwrap();
    for (scalar, in_buffer, in_workgroup) in
        [("i64", "i32 4,", " min "), ("u64", "i32 6,", " umin ")]
    {
        let source = format!(
            "@group(0) @binding(0) var<storage, read_write> a: atomic<{scalar}>;
            var<workgroup> b: atomic<{scalar}>;
            @compute @workgroup_size(2) fn main() {{ atomicMin(&a, 1); atomicMin(&b, atomicMin(&a, 2)); }}"
        );
        let hlsl = smalt::to_hlsl(&source, smalt::Request::new().options(&options)).unwrap();
        let dxil = tools::compile_dxil(&hlsl.code, "main", smalt::reflection::Stage::Compute, &[]);
        let dxil = tools::disassemble_dxil(&dxil);
        let count = |call, operation| {
            dxil.lines().filter(|line| line.contains(call) && line.contains(operation)).count()
        };
        assert_eq!(count("@dx.op.atomicBinOp.i64(", in_buffer), 2, "{dxil}");
        assert_eq!(count("atomicrmw", in_workgroup), 1, "{dxil}");
    }
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn floats_add_up() {
    shader("float_atomics").buffer(0, 0, &[0.5f32, 0.0, 4.0, 0.0]).dispatch([1, 1, 1], |outcome| {
        assert_eq!(outcome.buffer::<f32>(0, 0), [14.5, -2.0, -1.5, 2.5]);
    });
}

#[test]
#[ignore = "needs Vulkan, spirv-val and DXC; run scripts/test"]
fn texels_are_atomic() {
    shader("texture_atomics")
        .and_glsl(GLSL_WITH_COMPUTE)
        .texture(0, 0, Image::new(TextureFormat::R32Uint, [4, 1, 1], &[100u32, 256, 15, 0]))
        .texture(0, 1, Image::new(TextureFormat::R32Sint, [1, 1, 2], &[5, -9]))
        .dispatch([1, 1, 1], |outcome| {
            assert_eq!(outcome.texture::<u32>(0, 0), [128, 511, 8, 8]);
            assert_eq!(outcome.texture::<i32>(0, 1), [-7, 4]);
        });
}

#[test]
#[ignore = "needs Vulkan and spirv-val; run scripts/test"]
fn texels_of_64_bits_are_atomic() {
    if !Gpu::get().can_run(Features::TEXTURE_INT64_ATOMIC) {
        return;
    }
    shader("wide_textures")
        .routes(&[Route::Spirv])
        .texture(0, 0, Image::new(TextureFormat::R64Uint, [2, 1, 1], &[0u64, 0]))
        .texture(0, 1, Image::new(TextureFormat::R64Uint, [1, 1, 1], &[3u64]))
        .dispatch([1, 1, 1], |outcome| {
            assert_eq!(outcome.texture::<u64>(0, 0), [7 << 32 | 2, 3 << 36]);
        });
}
