//! Options as JSON.

use serde::de::{Deserializer, IgnoredAny};
use serde_json::Value;

use crate::Options;

/// The most text that is read as a tree of values, which can take a hundred times its bytes.
pub const LARGEST_TREE: usize = 2 << 20;

/// Options from JSON, or an error that names the key.
pub fn options_from_json(text: &str) -> Result<Options, String> {
    let invalid = |error| format!("not valid JSON: {error}");
    serde_json::from_str::<IgnoredAny>(text).map_err(invalid)?;
    if !text.trim_start().starts_with('{') {
        return Err("the options must be an object".to_owned());
    }
    if text.len() > LARGEST_TREE {
        return typed_options(&mut serde_json::Deserializer::from_str(text));
    }
    // Only a tree lets a key come twice, and the last value count.
    typed_options(serde_json::from_str::<Value>(text).map_err(invalid)?)
}

/// Options from any format, or an error that names the key.
pub fn typed_options<'a>(input: impl Deserializer<'a>) -> Result<Options, String> {
    serde_path_to_error::deserialize(input)
        .map_err(|error| format!("option `{}`: {}", error.path(), error.inner()))
}
