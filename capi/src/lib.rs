//! The C interface of Smalt. `include/smalt.h` is generated from this crate, and
//! `examples/translate.c` shows its use.

#![allow(unsafe_code)]

mod call;
mod result;

use std::ffi::c_char;

use call::{guarded, items, optional_text, options, text};
pub use result::*;
use smalt::{Module, Request, Source};

/// A checked shader.
pub struct SmaltModule(Module);

/// What to make of a module: one of the `SMALT_TARGET_` constants.
pub type SmaltTarget = u32;
/// Nothing: only make the checks of pipeline creation.
pub const SMALT_TARGET_CHECK: SmaltTarget = 0;
/// SPIR-V for Vulkan.
pub const SMALT_TARGET_SPIRV: SmaltTarget = 1;
/// HLSL for Direct3D 12.
pub const SMALT_TARGET_HLSL: SmaltTarget = 2;
/// WGSL.
pub const SMALT_TARGET_WGSL: SmaltTarget = 3;
/// MSL for Metal.
pub const SMALT_TARGET_MSL: SmaltTarget = 4;
/// GLSL for OpenGL and WebGL 2.
pub const SMALT_TARGET_GLSL: SmaltTarget = 5;

/// The value of an override.
#[repr(C)]
pub struct SmaltOverride {
    /// Its name, or its `@id` in decimal.
    pub key: *const c_char,
    /// The value; a `bool` is 0 or 1.
    pub value: f64,
}

/// What to translate, and how. Zero in a field asks for its default.
#[repr(C)]
pub struct SmaltRequest {
    /// The language.
    pub target: SmaltTarget,
    /// The only entry point to keep, or NULL for all of them.
    pub entry_point: *const c_char,
    /// The values of overrides. It may be NULL only if there are none.
    pub overrides: *const SmaltOverride,
    /// How many of those there are.
    pub override_count: usize,
    /// The options as JSON, as in an options file, or NULL.
    pub options: *const c_char,
    /// Whether the result should have reflection.
    pub reflect: bool,
}

/// Smalt's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn smalt_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Checks `length` bytes of WGSL. Sets `*module` to the checked shader, or to NULL if it is wrong.
/// `path` names the shader in messages, and `options` is JSON.
///
/// # Safety
///
/// `source` must point to `length` bytes. Each other argument may be NULL; otherwise `path` and
/// `options` must end with a zero, and `module` must be writable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn smalt_check(
    source: *const c_char,
    length: usize,
    path: *const c_char,
    options: *const c_char,
    module: *mut *mut SmaltModule,
) -> *mut SmaltResult {
    let mut checked = None;
    let result = guarded(|| {
        // SAFETY: the caller vouches for each pointer.
        let (source, path, options) = unsafe {
            (items(source.cast(), length, "source")?, optional_text(path)?, self::options(options)?)
        };
        let source = text(source)?;
        let source = path.map_or(Source::from(source), |path| Source::new(path, source));
        let module = checked.insert(Module::with_options(source, &options)?);
        Ok(SmaltResult::new(true, &module.warnings()))
    });
    if !module.is_null() {
        let owned = checked.map(|checked| Box::into_raw(Box::new(SmaltModule(checked))));
        // SAFETY: the caller vouches that it is writable.
        unsafe { module.write(owned.unwrap_or_default()) };
    }
    result
}

/// Describes a module as it is declared; see `smalt_result_reflection`.
///
/// # Safety
///
/// `module` must be NULL, or from `smalt_check` and not freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn smalt_reflect(module: *const SmaltModule) -> *mut SmaltResult {
    guarded(|| {
        // SAFETY: the caller vouches for the pointer.
        let SmaltModule(module) = unsafe { call::required(module, "module") }?;
        let reflection = module.try_reflect()?;
        Ok(SmaltResult::new(true, &module.warnings()).with_reflection(Some(&reflection)))
    })
}

/// Translates a module, and leaves it unchanged.
///
/// # Safety
///
/// `module` must be NULL, or from `smalt_check` and not freed. `request` must be NULL or valid,
/// with strings that end with a zero and with `override_count` overrides.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn smalt_translate(
    module: *const SmaltModule,
    request: *const SmaltRequest,
) -> *mut SmaltResult {
    guarded(|| {
        // SAFETY, here and below: the caller vouches for each pointer.
        let (SmaltModule(module), given) =
            unsafe { (call::required(module, "module")?, call::required(request, "request")?) };
        let options = unsafe { options(given.options) }?;
        let mut request = Request::new().options(&options).reflect(given.reflect);
        if let Some(name) = unsafe { optional_text(given.entry_point) }? {
            request = request.entry_point(name);
        }
        for value in unsafe { items(given.overrides, given.override_count, "overrides") }? {
            let key = unsafe { optional_text(value.key) }?;
            let key = key.ok_or_else(|| call::error("the key of an override is NULL"))?;
            request = request.overrides([(key, value.value)]);
        }
        translate(module, given.target, request)
    })
}

fn translate(
    module: &Module,
    target: SmaltTarget,
    request: Request<'_>,
) -> Result<SmaltResult, smalt::Error> {
    Ok(match target {
        SMALT_TARGET_CHECK => SmaltResult::of(&module.check_pipeline(request)?),
        SMALT_TARGET_SPIRV => {
            let output = module.to_spirv(request)?;
            SmaltResult::of(&output).with_words(output.code)
        }
        SMALT_TARGET_HLSL => {
            let output = module.to_hlsl(request)?;
            SmaltResult::of(&output).with_hlsl(output.code)
        }
        SMALT_TARGET_MSL => {
            let output = module.to_msl(request)?;
            SmaltResult::of(&output).with_msl(output.code)
        }
        SMALT_TARGET_GLSL => {
            let output = module.to_glsl(request)?;
            SmaltResult::of(&output).with_glsl(output)
        }
        SMALT_TARGET_WGSL => {
            let output = module.to_wgsl(request)?;
            SmaltResult::of(&output).with_text(output.code)
        }
        _ => return Err(call::error(format!("there is no target {target}"))),
    })
}

/// Frees a module. Results that came from it stay valid.
///
/// # Safety
///
/// `module` must be NULL, or from `smalt_check`, not freed and not in use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn smalt_module_free(module: *mut SmaltModule) {
    if !module.is_null() {
        // SAFETY: it came from `Box::into_raw`, and the caller gives it up.
        drop(unsafe { Box::from_raw(module) });
    }
}
