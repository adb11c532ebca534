//! What a call gives back.

use std::ffi::{CString, c_char};
use std::ptr::null;

use smalt::hlsl::Hlsl;
use smalt::msl::Msl;
use smalt::reflection::Reflection;
use smalt::{Message, Output, Report, Severity};

/// How serious a diagnostic is: one of the `SMALT_SEVERITY_` constants.
pub type SmaltSeverity = u32;
/// Worth knowing.
pub const SMALT_SEVERITY_INFO: SmaltSeverity = 0;
/// Probably a mistake, but the shader is valid.
pub const SMALT_SEVERITY_WARNING: SmaltSeverity = 1;
/// The shader or the call is wrong.
pub const SMALT_SEVERITY_ERROR: SmaltSeverity = 2;
/// A bug in Smalt.
pub const SMALT_SEVERITY_INTERNAL: SmaltSeverity = 3;

/// One message. If it has no place in the source, the numbers after `message` are zero.
#[repr(C)]
#[derive(Default)]
pub struct SmaltDiagnostic {
    /// How serious it is.
    pub severity: SmaltSeverity,
    /// What is wrong.
    pub message: *const c_char,
    /// The line, from 1.
    pub line: u32,
    /// The column in code points, from 1.
    pub column: u32,
    /// Where it starts, in bytes.
    pub offset: u32,
    /// Its length in bytes.
    pub length: u32,
    /// The column in UTF-16 code units, from 1.
    pub utf16_column: u32,
    /// Where it starts, in UTF-16 code units.
    pub utf16_offset: u32,
    /// Its length in UTF-16 code units.
    pub utf16_length: u32,
}

/// The outcome of a call, which is never NULL. Free it with `smalt_result_free`.
#[derive(Default)]
pub struct SmaltResult {
    ok: bool,
    /// Each with the text that its `message` points to.
    diagnostics: Vec<(SmaltDiagnostic, CString)>,
    report: CString,
    words: Vec<u32>,
    text: Option<CString>,
    entry_points: Vec<CString>,
    reflection: Option<CString>,
    requirements: Option<CString>,
    hlsl_requirements: Option<CString>,
    msl_interface: Option<CString>,
    glsl_requirements: Option<CString>,
}

impl SmaltResult {
    pub(crate) fn new(ok: bool, report: &Report) -> SmaltResult {
        let diagnostics = report.messages().into_iter().map(diagnostic).collect();
        SmaltResult { ok, diagnostics, report: c_string(report.to_string()), ..Default::default() }
    }

    /// All of `output` but its code.
    pub(crate) fn of<Code>(output: &Output<Code>) -> SmaltResult {
        let entry_points = output.entry_points.iter().cloned().map(c_string).collect();
        let requirements = serde_json::to_string(&output.requirements).ok().map(c_string);
        SmaltResult { entry_points, requirements, ..SmaltResult::new(true, &output.warnings) }
            .with_reflection(output.reflection.as_ref())
    }

    pub(crate) fn with_reflection(self, reflection: Option<&Reflection>) -> SmaltResult {
        let json = reflection.and_then(|value| serde_json::to_string(value).ok());
        SmaltResult { reflection: json.map(c_string), ..self }
    }

    pub(crate) fn with_words(self, words: Vec<u32>) -> SmaltResult {
        SmaltResult { words, ..self }
    }

    pub(crate) fn with_text(self, text: String) -> SmaltResult {
        SmaltResult { text: Some(c_string(text)), ..self }
    }

    pub(crate) fn with_hlsl(self, hlsl: Hlsl) -> SmaltResult {
        let json = serde_json::to_string(&hlsl.requirements).ok();
        SmaltResult { hlsl_requirements: json.map(c_string), ..self.with_text(hlsl.text) }
    }

    pub(crate) fn with_msl(self, msl: Msl) -> SmaltResult {
        let json = serde_json::to_string(&msl.interface).ok();
        SmaltResult { msl_interface: json.map(c_string), ..self.with_text(msl.text) }
    }

    pub(crate) fn with_glsl(self, glsl: Output<String>) -> SmaltResult {
        let json = serde_json::to_string(&glsl.requirements).ok();
        SmaltResult { glsl_requirements: json.map(c_string), ..self.with_text(glsl.code) }
    }
}

/// A message may quote source text that has a zero in it.
fn c_string(text: String) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

fn diagnostic(message: Message) -> (SmaltDiagnostic, CString) {
    let text = c_string(message.message);
    let severity = match message.severity {
        Severity::Info => SMALT_SEVERITY_INFO,
        Severity::Warning => SMALT_SEVERITY_WARNING,
        Severity::Error => SMALT_SEVERITY_ERROR,
        Severity::Internal => SMALT_SEVERITY_INTERNAL,
    };
    let unplaced = SmaltDiagnostic { severity, message: text.as_ptr(), ..Default::default() };
    let placed = message.place.map(|place| SmaltDiagnostic {
        line: place.line,
        column: place.column,
        offset: place.offset,
        length: place.length,
        utf16_column: place.utf16_column,
        utf16_offset: place.utf16_offset,
        utf16_length: place.utf16_length,
        ..unplaced
    });
    (placed.unwrap_or(unplaced), text)
}

/// A string of the result, or NULL.
///
/// # Safety
///
/// `result` must be NULL or a result that has not been freed.
unsafe fn string(
    result: *const SmaltResult,
    pick: impl FnOnce(&SmaltResult) -> Option<&CString>,
) -> *const c_char {
    // SAFETY: as above. The same holds for each function below.
    unsafe { result.as_ref() }.and_then(pick).map_or(null(), |text| text.as_ptr())
}

/// Whether the call succeeded. It may have warnings all the same.
///
/// # Safety
///
/// `result` must not have been freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn smalt_result_ok(result: *const SmaltResult) -> bool {
    unsafe { result.as_ref() }.is_some_and(|result| result.ok)
}

/// The diagnostic at `index`, or NULL past the last.
///
/// # Safety
///
/// `result` must not have been freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn smalt_result_diagnostic(
    result: *const SmaltResult,
    index: usize,
) -> *const SmaltDiagnostic {
    let found = unsafe { result.as_ref() }.and_then(|result| result.diagnostics.get(index));
    found.map_or(null(), |(diagnostic, _)| diagnostic)
}

/// All diagnostics as text for people, with source excerpts and notes. It may be empty.
///
/// # Safety
///
/// `result` must not have been freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn smalt_result_report(result: *const SmaltResult) -> *const c_char {
    unsafe { string(result, |result| Some(&result.report)) }
}

/// The SPIR-V, or NULL if there is none. Sets `*word_count`.
///
/// # Safety
///
/// `result` must not have been freed, and `word_count` must be NULL or writable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn smalt_result_spirv(
    result: *const SmaltResult,
    word_count: *mut usize,
) -> *const u32 {
    let words = unsafe { result.as_ref() }.map_or(&[][..], |result| &result.words);
    if !word_count.is_null() {
        unsafe { word_count.write(words.len()) };
    }
    if words.is_empty() { null() } else { words.as_ptr() }
}

/// The code in a language that is text, or NULL if there is none.
///
/// # Safety
///
/// `result` must not have been freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn smalt_result_text(result: *const SmaltResult) -> *const c_char {
    unsafe { string(result, |result| result.text.as_ref()) }
}

/// The name in the output of the entry point at `index`, or NULL past the last.
///
/// # Safety
///
/// `result` must not have been freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn smalt_result_entry_point(
    result: *const SmaltResult,
    index: usize,
) -> *const c_char {
    unsafe { string(result, |result| result.entry_points.get(index)) }
}

/// The reflection as JSON, or NULL if there is none.
///
/// # Safety
///
/// `result` must not have been freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn smalt_result_reflection(result: *const SmaltResult) -> *const c_char {
    unsafe { string(result, |result| result.reflection.as_ref()) }
}

/// What the output needs of the compiler, the device and the pipeline, as JSON, or NULL if the call
/// was no translation.
///
/// # Safety
///
/// `result` must not have been freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn smalt_result_requirements(result: *const SmaltResult) -> *const c_char {
    unsafe { string(result, |result| result.requirements.as_ref()) }
}

/// For HLSL, JSON with `shader_model`, `uses_16bit_types` and `constants`; otherwise NULL.
///
/// # Safety
///
/// `result` must not have been freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn smalt_result_hlsl_requirements(
    result: *const SmaltResult,
) -> *const c_char {
    unsafe { string(result, |result| result.hlsl_requirements.as_ref()) }
}

/// For MSL, JSON with `slots`, `constants`, `immediates`, `workgroup_size` and
/// `threadgroup_memory`; otherwise NULL.
///
/// # Safety
///
/// `result` must not have been freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn smalt_result_msl_interface(result: *const SmaltResult) -> *const c_char {
    unsafe { string(result, |result| result.msl_interface.as_ref()) }
}

/// For GLSL, JSON with `slots`, `constants`, `extensions` and `pipeline`; otherwise NULL.
///
/// # Safety
///
/// `result` must not have been freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn smalt_result_glsl_requirements(
    result: *const SmaltResult,
) -> *const c_char {
    unsafe { string(result, |result| result.glsl_requirements.as_ref()) }
}

/// Frees a result, and all that came from it.
///
/// # Safety
///
/// `result` must not have been freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn smalt_result_free(result: *mut SmaltResult) {
    if !result.is_null() {
        // SAFETY: it came from `Box::into_raw`, and the caller gives it up.
        drop(unsafe { Box::from_raw(result) });
    }
}
