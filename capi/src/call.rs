//! Taking arguments from C, and keeping panics from it.

use std::ffi::{CStr, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use smalt::{Diagnostic, Error, Options, Report, Span};

use crate::SmaltResult;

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
pub(crate) unsafe fn items<'a, T>(first: *const T, count: usize) -> &'a [T] {
    // SAFETY: as above.
    if first.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(first, count) } }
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
    let tree: serde_json::Value = serde_json::from_str(json)
        .map_err(|reason| error(format!("the options are not valid JSON: {reason}")))?;
    serde_path_to_error::deserialize(tree)
        .map_err(|wrong| error(format!("option `{}`: {}", wrong.path(), wrong.inner())))
}

#[cfg(test)]
mod tests {
    use crate::*;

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
