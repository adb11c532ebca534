//! What comes of a job.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde::Serialize;
use serde_json::value::RawValue;

use crate::reflection::Reflection;
use crate::{Code, Diagnostic, Error, Message, Output, Requirements, Span};

#[derive(Default, Serialize)]
pub(super) struct Reply {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<Box<RawValue>>,
    pub ok: bool,
    pub diagnostics: Vec<Message>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spirv: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry_point: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub entry_points: Vec<String>,
    /// The fields that only one language has.
    #[serde(flatten)]
    pub own_fields: Option<serde_json::Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub requirements: Option<Requirements>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reflection: Option<Reflection>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fragment: Option<Box<Reply>>,
}

impl Reply {
    pub fn failure(error: &Error) -> Reply {
        Reply { diagnostics: error.messages(), ..Reply::default() }
    }

    pub fn bad_job(message: impl Into<String>) -> Reply {
        Reply::failure(&Diagnostic::error(Span::NONE, message).into())
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("every map has strings for keys")
    }

    /// A reply with all of `output` but its code and its requirements.
    pub fn checked<T>(output: Output<T>) -> Reply {
        Reply {
            ok: true,
            diagnostics: output.warnings.messages(),
            entry_point: output.entry_point().map(str::to_owned),
            entry_points: output.entry_points,
            reflection: output.reflection,
            ..Reply::default()
        }
    }

    pub fn translated(output: Output<Code>) -> Reply {
        let text = output.code.text().map(str::to_owned);
        Reply {
            spirv: text.is_none().then(|| BASE64.encode(output.code.to_bytes())),
            text,
            own_fields: own_fields(&output),
            requirements: Some(output.requirements.clone()),
            ..Reply::checked(output)
        }
    }
}

fn own_fields(output: &Output<Code>) -> Option<serde_json::Value> {
    match &output.code {
        #[cfg(feature = "hlsl")]
        Code::Hlsl(hlsl) => Some(serde_json::json!(hlsl.requirements)),
        #[cfg(feature = "glsl")]
        Code::Glsl(_) => Some(glsl_fields(&output.requirements)),
        #[cfg(feature = "msl")]
        Code::Msl(msl) => Some(serde_json::json!(msl.interface)),
        _ => None,
    }
}

#[cfg(feature = "glsl")]
fn glsl_fields(requirements: &Requirements) -> serde_json::Value {
    let mut fields = serde_json::json!({ "slots": requirements.slots });
    if let Some(block) = &requirements.constants {
        let name = block.slot.as_ref().map(|slot| &slot.name);
        fields["constants"] =
            serde_json::json!({ "name": name, "size": block.size, "values": block.values });
    }
    fields
}
