//! From a test's source to a linked program.

use smalt::glsl::Version;
use smalt::reflection::{EntryPoint, Stage};
use smalt::{Module, Output, Request};

use crate::harness::Test;

/// A linked program.
pub struct Program {
    pub(super) name: u32,
    pub(super) version: Version,
    pub(super) stages: Vec<Output<String>>,
}

impl Test {
    /// Translates the test's entry point for each stage apart, and links those.
    pub(super) fn program(&self, version: Version, stages: &[Stage]) -> Program {
        // This shows, above a failed assertion, which route it failed on.
        eprintln!("route: GLSL {version}");
        let mut options = self.options.clone();
        options.glsl.version = version;
        let module = Module::with_options(&self.source, &options).unwrap();
        let translate = |&stage| {
            let (_, chosen) = self.entry_point_for(&module, stage).expect("the stage is there");
            let overrides = self.overrides.iter().map(|(name, value)| (name.as_str(), *value));
            let request = Request::new().options(&options).overrides(overrides).reflect(true);
            module.to_glsl(request.entry_point(&chosen.name)).unwrap()
        };
        Program::link(version, stages.iter().map(translate).collect())
    }
}

impl Program {
    /// Compiles and links translations that have their reflection.
    pub fn link(version: Version, stages: Vec<Output<String>>) -> Program {
        let name = unsafe { gl::CreateProgram() };
        for stage in &stages {
            let kind = match interface(stage).stage {
                Stage::Vertex => gl::VERTEX_SHADER,
                Stage::Fragment => gl::FRAGMENT_SHADER,
                Stage::Compute => gl::COMPUTE_SHADER,
                other => unimplemented!("this host does not know {other:?}"),
            };
            // Mesa knows WebGL's extension by another name.
            let text = stage.code.replace("GL_ANGLE_clip_cull", "GL_EXT_clip_cull");
            unsafe {
                let shader = gl::CreateShader(kind);
                gl::ShaderSource(shader, 1, &text.as_ptr().cast(), &(text.len() as i32));
                gl::CompileShader(shader);
                let log =
                    failure(shader, gl::COMPILE_STATUS, gl::GetShaderiv, gl::GetShaderInfoLog);
                assert_eq!(log, None, "{text}");
                gl::AttachShader(name, shader);
            }
        }
        unsafe { gl::LinkProgram(name) };
        let log = failure(name, gl::LINK_STATUS, gl::GetProgramiv, gl::GetProgramInfoLog);
        assert_eq!(log, None, "{}", stages.iter().map(|stage| &*stage.code).collect::<String>());
        unsafe { gl::UseProgram(name) };
        Program { name, version, stages }
    }
}

pub(super) fn interface(stage: &Output<String>) -> &EntryPoint {
    &stage.reflection.as_ref().expect("it was asked for").entry_points[0]
}

/// The log of a shader or a program, if its `status` is false.
fn failure(
    object: u32,
    status: u32,
    get: unsafe fn(u32, u32, *mut i32),
    get_log: unsafe fn(u32, i32, *mut i32, *mut std::ffi::c_char),
) -> Option<String> {
    let (mut is_ok, mut length, mut log) = (0, 0, vec![0u8; 4096]);
    unsafe {
        get(object, status, &mut is_ok);
        get_log(object, log.len() as i32, &mut length, log.as_mut_ptr().cast());
    }
    (is_ok == 0).then(|| String::from_utf8_lossy(&log[..length as usize]).into_owned())
}
