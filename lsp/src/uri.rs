//! Paths and URIs.

use std::path::{self, Path, PathBuf};

use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// The path that the server knows a document by. One that is not a file gets a name of its own.
pub fn to_path(uri: &Uri) -> PathBuf {
    let Some(rest) = uri.as_str().strip_prefix("file://") else {
        return real(Path::new(&uri.as_str().replace('/', "%2F")));
    };
    let decoded = percent_decode_str(rest).decode_utf8_lossy();
    match decoded.strip_prefix('/') {
        Some(from_drive) if cfg!(windows) => real(Path::new(from_drive)),
        Some(_) => real(Path::new(&*decoded)),
        None => real(Path::new(&format!("//{decoded}"))),
    }
}

pub fn from_path(path: &Path) -> Option<Uri> {
    let text = path.to_str()?.replace(path::MAIN_SEPARATOR, "/");
    let escaped = utf8_percent_encode(text.trim_start_matches('/'), ESCAPED);
    format!("file:///{escaped}").parse().ok()
}

/// One spelling for each file, which need not exist: absolute, with no link among its folders.
pub fn real(path: &Path) -> PathBuf {
    let path = path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().and_then(|folder| dunce::canonicalize(folder).ok());
    folder.zip(path.file_name()).map(|(folder, name)| folder.join(name)).unwrap_or(path)
}
