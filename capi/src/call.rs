//! Taking arguments from C, and keeping panics from it.

use std::ffi::{CStr, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use serde_json::Value;
use serde_json::value::RawValue;
use smalt::{Diagnostic, Error, Options, Report, Span};

use crate::SmaltResult;

/// The most JSON that is read as a tree of values, which can take a hundred times its bytes.
const LARGEST_TREE: usize = 2 << 20;

/// Runs the body of a function, and turns its error or panic into a result that has failed.
pub(crate) fn guarded(body: impl FnOnce() -> Result<SmaltResult, Error>) -> *mut SmaltResult {
    let attempt = || body().unwrap_or_else(|error| SmaltResult::new(false, &error));
    // A body changes nothing that outlives it.
    let result = catch_unwind(AssertUnwindSafe(attempt))
        .unwrap_or_else(|payload| SmaltResult::new(false, &Report::of_panic(&*payload)));
    Box::into_raw(Box::new(result))
}

pub(crate) fn error(message: impl Into<String>) -> Error {
    Diagnostic::error(Span::NONE, message).into()
}

/// # Safety
///
/// `pointer` must be null or valid for `'a`.
pub(crate) unsafe fn required<'a, T>(pointer: *const T, name: &str) -> Result<&'a T, Error> {
    // SAFETY: as above.
    unsafe { pointer.as_ref() }.ok_or_else(|| error(format!("`{name}` is NULL")))
}

/// # Safety
///
/// `first` must be null, or point to `count` items that are valid for `'a`.
pub(crate) unsafe fn items<'a, T>(
    first: *const T,
    count: usize,
    name: &str,
) -> Result<&'a [T], Error> {
    match count {
        0 => Ok(&[]),
        _ if first.is_null() => Err(error(format!("`{name}` is NULL, but its length is {count}"))),
        // SAFETY: as above.
        _ => Ok(unsafe { std::slice::from_raw_parts(first, count) }),
    }
}

pub(crate) fn text(bytes: &[u8]) -> Result<&str, Error> {
    str::from_utf8(bytes).map_err(|invalid| {
        error(format!("the text is not UTF-8 at byte {}", invalid.valid_up_to()))
    })
}

/// # Safety
///
/// `string` must be null, or end with a zero and be valid for `'a`.
pub(crate) unsafe fn optional_text<'a>(string: *const c_char) -> Result<Option<&'a str>, Error> {
    // SAFETY: as above.
    (!string.is_null()).then(|| text(unsafe { CStr::from_ptr(string) }.to_bytes())).transpose()
}

/// # Safety
///
/// As for [`optional_text`].
pub(crate) unsafe fn options(json: *const c_char) -> Result<Options, Error> {
    // SAFETY: as above.
    let Some(json) = unsafe { optional_text(json) }? else { return Ok(Options::default()) };
    let invalid = |reason| error(format!("the options are not valid JSON: {reason}"));
    let options = if json.len() > LARGEST_TREE {
        serde_json::from_str::<&RawValue>(json).map_err(invalid)?;
        serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(json))
    } else {
        // Only a tree lets a key come twice, and the last value count.
        serde_path_to_error::deserialize(serde_json::from_str::<Value>(json).map_err(invalid)?)
    };
    options.map_err(|wrong| error(format!("option `{}`: {}", wrong.path(), wrong.inner())))
}

#[cfg(test)]
mod tests {
    use std::ffi::{CStr, CString};
    use std::ptr::{null, null_mut};

    use crate::*;

    /// Frees a fresh result, and gives its first message if it has failed.
    unsafe fn failure(result: *mut SmaltResult) -> Option<String> {
        // SAFETY: the result is fresh, and freed once.
        unsafe {
            let message = (!smalt_result_ok(result)).then(|| {
                let message = (*smalt_result_diagnostic(result, 0)).message;
                CStr::from_ptr(message).to_string_lossy().into_owned()
            });
            smalt_result_free(result);
            message
        }
    }

    #[test]
    fn a_null_array_must_be_empty() {
        let mut module = null_mut();
        let request = SmaltRequest {
            target: SMALT_TARGET_CHECK,
            entry_point: null(),
            overrides: null(),
            override_count: 2,
            options: null(),
            reflect: false,
        };
        // SAFETY: each pointer is null or valid.
        unsafe {
            let source = failure(smalt_check(null(), 5, null(), null(), &mut module));
            assert_eq!(source.unwrap(), "`source` is NULL, but its length is 5");
            assert!(module.is_null());
            assert_eq!(failure(smalt_check(null(), 0, null(), null(), &mut module)), None);
            let overrides = failure(smalt_translate(module, &request));
            assert_eq!(overrides.unwrap(), "`overrides` is NULL, but its length is 2");
            smalt_module_free(module);
        }
    }

    #[test]
    fn long_options_are_checked_as_they_are_read() {
        let json = format!(r#"{{"x": [{}0]}}"#, r#"{"":0},"#.repeat(400_000));
        let json = CString::new(json).unwrap();
        // SAFETY: each pointer is null or valid.
        let message = unsafe { failure(smalt_check(null(), 0, null(), json.as_ptr(), null_mut())) };
        assert!(message.unwrap().contains("unknown field `x`"));
    }

    #[test]
    fn the_options_choose_the_dialect() {
        let (source, mut module) = (c"const big = 1li;", null_mut());
        // SAFETY: each pointer is null or valid.
        unsafe {
            let mut check = |options| {
                failure(smalt_check(
                    source.as_ptr(),
                    source.count_bytes(),
                    null(),
                    options,
                    &mut module,
                ))
            };
            assert!(check(null()).unwrap().contains("wgpu"));
            assert_eq!(check(cr#"{"dialect": "wgpu"}"#.as_ptr()), None);
            smalt_module_free(module);
        }
    }

    #[test]
    fn a_panic_becomes_an_internal_error() {
        let result = super::guarded(|| panic!("a bug"));
        // SAFETY: the result is fresh, and freed once.
        unsafe {
            assert!(!smalt_result_ok(result));
            assert_eq!((*smalt_result_diagnostic(result, 0)).severity, SMALT_SEVERITY_INTERNAL);
            smalt_result_free(result);
        }
    }
}
