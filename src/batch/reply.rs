//! What comes of a job.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde::Serialize;
use serde_json::value::RawValue;

use super::steps::Step;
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
    #[serde(flatten)]
    pub own_fields: OwnFields,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub requirements: Option<Requirements>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reflection: Option<Reflection>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<Step>,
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
            own_fields: OwnFields::of(&output),
            requirements: Some(output.requirements.clone()),
            ..Reply::checked(output)
        }
    }
}

/// The fields that only one language has.
#[derive(Default, Serialize)]
#[serde(untagged)]
pub(super) enum OwnFields {
    #[default]
    None,
    #[cfg(feature = "hlsl")]
    Hlsl(crate::hlsl::Requirements),
    #[cfg(feature = "msl")]
    Msl(crate::msl::Interface),
    #[cfg(feature = "glsl")]
    Glsl {
        slots: Vec<crate::requirements::Slot>,
        #[serde(skip_serializing_if = "Option::is_none")]
        constants: Option<GlslConstants>,
    },
}

#[cfg(feature = "glsl")]
#[derive(Serialize)]
pub(super) struct GlslConstants {
    name: Option<String>,
    size: u32,
    values: Vec<crate::requirements::Constant>,
}

impl OwnFields {
    fn of(output: &Output<Code>) -> OwnFields {
        match &output.code {
            #[cfg(feature = "hlsl")]
            Code::Hlsl(hlsl) => OwnFields::Hlsl(hlsl.requirements),
            #[cfg(feature = "msl")]
            Code::Msl(msl) => OwnFields::Msl(msl.interface.clone()),
            #[cfg(feature = "glsl")]
            Code::Glsl(_) => OwnFields::Glsl {
                slots: output.requirements.slots.clone(),
                constants: output.requirements.constants.clone().map(|block| GlslConstants {
                    name: block.slot.and_then(|slot| slot.name),
                    size: block.size,
                    values: block.values,
                }),
            },
            _ => OwnFields::None,
        }
    }
}
