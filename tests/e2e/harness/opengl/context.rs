//! An OpenGL context without a surface.

use std::sync::OnceLock;

use khronos_egl as egl;

type Egl = egl::DynamicInstance<egl::EGL1_5>;

/// `EGL_PLATFORM_SURFACELESS_MESA`
const SURFACELESS: egl::Enum = 0x31dd;

/// A context that is current on this thread. Dropping it frees every object that was made in it.
///
/// It is of OpenGL 4.5, which takes GLSL ES too and holds it to the rules of ES.
pub struct Context(egl::Context);

impl Context {
    pub fn new() -> Context {
        let (egl, display) = library();
        let display = unsafe { egl::Display::from_ptr(*display as _) };
        egl.bind_api(egl::OPENGL_API).expect("EGL has OpenGL");
        let version = [egl::CONTEXT_MAJOR_VERSION, 4, egl::CONTEXT_MINOR_VERSION, 5, egl::NONE];
        let no_config = unsafe { egl::Config::from_ptr(std::ptr::null_mut()) };
        let context = egl.create_context(display, no_config, None, &version);
        let context = context.expect("the driver has OpenGL 4.5");
        egl.make_current(display, None, None, Some(context)).expect("it needs no surface");
        unsafe {
            // ES always works like this.
            gl::Enable(gl::TEXTURE_CUBE_MAP_SEAMLESS);
            gl::Enable(gl::PROGRAM_POINT_SIZE);
            gl::PixelStorei(gl::PACK_ALIGNMENT, 1);
            gl::PixelStorei(gl::UNPACK_ALIGNMENT, 1);
        }
        Context(context)
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        let error = unsafe { gl::GetError() };
        let (egl, display) = library();
        let display = unsafe { egl::Display::from_ptr(*display as _) };
        _ = egl.make_current(display, None, None, None);
        _ = egl.destroy_context(display, self.0);
        assert!(error == gl::NO_ERROR || std::thread::panicking(), "OpenGL error {error:#x}");
    }
}

/// EGL, and the address of its display.
fn library() -> &'static (Egl, usize) {
    static LIBRARY: OnceLock<(Egl, usize)> = OnceLock::new();
    LIBRARY.get_or_init(|| {
        let path = std::env::var_os("SMALT_EGL").unwrap_or("libEGL.so.1".into());
        let egl = unsafe { Egl::load_required_from_filename(path) };
        let egl = egl.expect("EGL is missing: set SMALT_EGL to its library, or use scripts/test");
        let display = unsafe {
            egl.get_platform_display(SURFACELESS, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE])
        };
        let display = display.expect("EGL has Mesa's driver");
        egl.initialize(display).expect("the driver starts");
        gl::load_with(|name| {
            egl.get_proc_address(name).map_or(std::ptr::null(), |function| function as _)
        });
        (egl, display.as_ptr() as usize)
    })
}

/// The name of an object that `create` makes.
pub(super) fn create(create: impl FnOnce(*mut u32)) -> u32 {
    let mut name = 0;
    create(&mut name);
    name
}
