//! What the host decides about one variant of a shader.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use smalt_lang::ast::{ExprKind, Number};

/// The values of a shader's conditions, and of its `constants::NAME`.
#[derive(Clone, Copy, Debug)]
pub struct Variant<'a> {
    /// For `@if` and `@elif`.
    pub conditions: &'a BTreeMap<String, bool>,
    /// For `constants::NAME`. As a condition, a number is true.
    pub constants: &'a BTreeMap<String, Constant>,
    /// What any other condition means.
    pub undefined_conditions: UndefinedConditions,
}

impl Variant<'_> {
    pub(super) fn condition(&self, name: &str) -> Option<bool> {
        let constant = || self.constants.get(name).map(|&value| value != Constant::Bool(false));
        let fallback = (self.undefined_conditions == UndefinedConditions::False).then_some(false);
        self.conditions.get(name).copied().or_else(constant).or(fallback)
    }
}

impl Default for Variant<'_> {
    fn default() -> Self {
        Variant {
            conditions: const { &BTreeMap::new() },
            constants: const { &BTreeMap::new() },
            undefined_conditions: UndefinedConditions::Error,
        }
    }
}

/// What a condition means when the host has given it no value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum UndefinedConditions {
    /// An error, as WESL says.
    #[default]
    Error,
    /// It is false.
    False,
}

/// The value of a `constants::NAME`. A number is abstract, like a literal with no suffix.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(untagged, expecting = "expected a number or a boolean"))]
#[non_exhaustive]
pub enum Constant {
    /// A `bool`.
    Bool(bool),
    /// An abstract integer.
    Int(i64),
    /// An abstract float.
    Float(f64),
}

impl Constant {
    /// The literal that spells it, if it is finite.
    pub(super) fn literal(self) -> Option<ExprKind> {
        match self {
            Constant::Bool(value) => Some(ExprKind::Bool(value)),
            Constant::Int(value) => Some(ExprKind::Number(Number::AbstractInt(value))),
            Constant::Float(value) => {
                value.is_finite().then_some(ExprKind::Number(Number::AbstractFloat(value)))
            }
        }
    }

    fn key(self) -> (u8, u64) {
        match self {
            Constant::Bool(value) => (0, value.into()),
            Constant::Int(value) => (1, value.cast_unsigned()),
            Constant::Float(value) => (2, value.to_bits()),
        }
    }
}

/// Floats are compared by their bits, so that options can be the key of a cache.
impl PartialEq for Constant {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Constant {}

impl Hash for Constant {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

macro_rules! constant_from {
    ($($variant:ident: $from:ty),*) => {$(
        impl From<$from> for Constant {
            fn from(value: $from) -> Self {
                Constant::$variant(value.into())
            }
        }
    )*};
}

constant_from!(Bool: bool, Int: i32, Int: u32, Int: i64, Float: f32, Float: f64);

/// In a file of options it is `"error"` or `false`.
#[cfg(feature = "serde")]
mod spelling {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::UndefinedConditions;

    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected `\"error\"` or `false`")]
    enum Spelling {
        Value(bool),
        Word(String),
    }

    impl Serialize for UndefinedConditions {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            match self {
                UndefinedConditions::Error => serializer.serialize_str("error"),
                UndefinedConditions::False => serializer.serialize_bool(false),
            }
        }
    }

    impl<'de> Deserialize<'de> for UndefinedConditions {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            match Spelling::deserialize(deserializer)? {
                Spelling::Value(false) => Ok(UndefinedConditions::False),
                Spelling::Word(word) if word == "error" => Ok(UndefinedConditions::Error),
                _ => Err(D::Error::custom("expected `\"error\"` or `false`")),
            }
        }
    }
}
