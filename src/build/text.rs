//! Reading text as people save it.

use std::io::{self, ErrorKind, Read};

use smalt_lang::LineIndex;
use smalt_lang::limits::SOURCE_BYTES;

/// A UTF-16 file takes up to twice the bytes of its text.
const LARGEST_FILE: usize = 2 * SOURCE_BYTES + 2;

const SPIRV_MAGIC: u32 = 0x0723_0203;

/// Reads UTF-8, or the encoding that a byte-order mark names.
///
/// # Errors
///
/// Bytes that are not text give [`ErrorKind::InvalidData`], with a message that starts with their
/// line and column.
pub fn read_text(reader: impl Read) -> io::Result<String> {
    let mut bytes = Vec::with_capacity(16 << 10);
    reader.take(LARGEST_FILE as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > LARGEST_FILE {
        let limit = SOURCE_BYTES >> 20;
        let message = format!("it is over the limit of {limit} MiB of source text");
        return Err(io::Error::other(message));
    }
    let magics = [SPIRV_MAGIC.to_le_bytes(), SPIRV_MAGIC.to_be_bytes()];
    if magics.iter().any(|magic| bytes.starts_with(magic)) {
        return Err(io::Error::other("SPIR-V is not an input; Smalt reads WGSL"));
    }
    let (text, encoding, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed {
        let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        let place = LineIndex::new(&text).location(offset as u32);
        let (line, column, name) = (place.line, place.column, encoding.name());
        let message =
            format!("{line}:{column}: these bytes are not {name} text; save the file as UTF-8");
        return Err(io::Error::new(ErrorKind::InvalidData, message));
    }
    Ok(text.into_owned())
}
