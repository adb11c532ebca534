//! Options as JSON.

use serde::de::IgnoredAny;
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
        return typed(text);
    }
    // Only a tree lets a key come twice, and the last value count.
    options_from_tree(&serde_json::from_str(text).map_err(invalid)?)
}

/// Options from a tree of values, or an error that names the key.
pub fn options_from_tree(tree: &Value) -> Result<Options, String> {
    // It goes through text, since a second reader of every option is much code in WebAssembly.
    typed(&tree.to_string())
}

fn typed(json: &str) -> Result<Options, String> {
    let mut reader = serde_json::Deserializer::from_str(json);
    serde_path_to_error::deserialize(&mut reader).map_err(|error| {
        let (key, reason) = (error.path(), error.inner());
        // The place is in text that the user may never have seen.
        let place = format!(" at line {} column {}", reason.line(), reason.column());
        format!("option `{key}`: {}", reason.to_string().trim_end_matches(&place))
    })
}
