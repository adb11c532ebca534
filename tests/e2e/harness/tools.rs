//! `spirv-val` and DXC.

use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use hassle_rs::{Dxc, DxcOperationResult};
use smalt::hlsl::{Hlsl, ShaderModel};
use smalt::reflection::Stage;

/// Asserts that a module is valid for the oldest Vulkan that takes its version of SPIR-V.
#[track_caller]
pub fn validate_spirv(words: &[u32]) {
    let environment = match words[1] >> 8 & 0xff {
        ..=3 => "vulkan1.1",
        4 => "vulkan1.1spv1.4",
        5 => "vulkan1.2",
        _ => "vulkan1.3",
    };
    validate_spirv_with(words, &["--target-env", environment]);
}

#[track_caller]
pub fn validate_spirv_with(words: &[u32], arguments: &[&str]) {
    let mut child = (Command::new("spirv-val").args(arguments).arg("-"))
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .expect("spirv-val is not on the PATH; scripts/test installs it");
    let mut input = child.stdin.take().expect("its input is a pipe");
    input.write_all(bytemuck::cast_slice(words)).expect("spirv-val reads its input");
    drop(input);
    let output = child.wait_with_output().expect("spirv-val ends");
    assert!(output.status.success(), "spirv-val: {}", String::from_utf8_lossy(&output.stderr));
}

/// Compiles one entry point to DXIL, at the shader model that Smalt reports.
#[track_caller]
pub fn compile_dxil(hlsl: &Hlsl, entry_point: &str, stage: Stage, arguments: &[&str]) -> Vec<u8> {
    dxc(hlsl, entry_point, stage, arguments)
}

/// Compiles one entry point with DXC's SPIR-V back end, set to behave as Direct3D does.
#[track_caller]
pub fn compile_spirv(hlsl: &Hlsl, entry_point: &str, stage: Stage, arguments: &[&str]) -> Vec<u32> {
    let as_direct3d = [
        "-spirv",
        match hlsl.text.contains("RayQuery<") {
            true => "-fspv-target-env=vulkan1.2",
            false => "-fspv-target-env=vulkan1.1",
        },
        // By default DXC 1.8 claims an NVIDIA extension for wave arithmetic, and lavapipe refuses.
        "-fspv-extension=KHR",
        "-fspv-extension=SPV_EXT_demote_to_helper_invocation",
        "-fspv-extension=SPV_EXT_descriptor_indexing",
        "-fvk-use-dx-layout",
        "-fvk-use-dx-position-w",
        "-fvk-support-nonzero-base-instance",
    ];
    let binary = dxc(hlsl, entry_point, stage, &[arguments, &as_direct3d].concat());
    bytemuck::pod_collect_to_vec(&binary)
}

/// DXIL as text, with its tables of signatures and resources.
pub fn disassemble_dxil(dxil: &[u8]) -> String {
    let (compiler, library) =
        (loaded_dxc().create_compiler().unwrap(), loaded_dxc().create_library().unwrap());
    let blob = library.create_blob_with_encoding(dxil).unwrap();
    let text = compiler.disassemble(&blob.into()).unwrap();
    library.get_blob_as_string(&text.into()).unwrap()
}

fn loaded_dxc() -> &'static Dxc {
    static DXC: OnceLock<Dxc> = OnceLock::new();
    DXC.get_or_init(|| {
        Dxc::new(std::env::var_os("SMALT_DXC").map(Into::into))
            .expect("DXC is missing: set SMALT_DXC to its library, or use scripts/test")
    })
}

#[track_caller]
fn dxc(hlsl: &Hlsl, entry_point: &str, stage: Stage, arguments: &[&str]) -> Vec<u8> {
    let (compiler, library) =
        (loaded_dxc().create_compiler().unwrap(), loaded_dxc().create_library().unwrap());
    // DXC reads FXC's HLSL too, but has no shader model 5.
    let profile =
        hlsl.requirements.shader_model.max(ShaderModel { major: 6, minor: 0 }).profile(stage);
    let mut arguments = arguments.to_vec();
    if hlsl.requirements.uses_16bit_types {
        arguments.push("-enable-16bit-types");
    }
    let source = library.create_blob_with_encoding_from_str(&hlsl.text).unwrap();
    let messages = |result: &DxcOperationResult| {
        let text = result.get_error_buffer().unwrap().into();
        library.get_blob_as_string(&text).unwrap().trim_end_matches('\0').to_owned()
    };
    match compiler.compile(&source, "shader.hlsl", entry_point, &profile, &arguments, None, &[]) {
        Ok(result) => result.get_result().unwrap().to_vec(),
        Err((result, _)) => panic!("DXC refused:\n{}\n{}", hlsl.text, messages(&result)),
    }
}
