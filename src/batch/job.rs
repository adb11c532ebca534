//! What a job asks for.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::Target;
use crate::pipeline::State;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a job: an object with `source` and `target`")]
pub(super) struct Job<'a> {
    pub source: String,
    pub target: Goal,
    /// For `check`, the language whose rules count.
    pub check_for: Option<Target>,
    pub other_stage: Option<OtherStage>,
    /// With it, the job's own entry point is the vertex stage of this pipeline.
    pub pipeline: Option<State>,
    #[serde(borrow)]
    pub fragment: Option<FragmentStage<'a>>,
    pub path: Option<String>,
    /// What the source may import, by path. With it, the source is WESL whatever its name.
    pub modules: Option<BTreeMap<String, String>>,
    pub entry_point: Option<String>,
    /// These two stay text until they are checked, since a tree of values can be far larger.
    #[serde(borrow)]
    pub overrides: Option<Overrides<'a>>,
    #[serde(borrow)]
    pub options: Option<&'a RawValue>,
    pub reflect: Option<bool>,
    /// Asks for the module after each transform.
    pub steps: Option<bool>,
    pub id: Option<Box<RawValue>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct OtherStage {
    /// With none, it is in the job's own source.
    pub source: Option<String>,
    pub entry_point: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct FragmentStage<'a> {
    /// With none, it is in the job's own source.
    pub source: Option<String>,
    pub path: Option<String>,
    pub entry_point: Option<String>,
    #[serde(borrow)]
    pub overrides: Option<Overrides<'a>>,
}

pub(super) type Overrides<'a> = BTreeMap<String, &'a RawValue>;

/// The target of a job: `check`, or a language.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Goal(pub Option<Target>);

impl TryFrom<String> for Goal {
    type Error = String;

    fn try_from(name: String) -> Result<Goal, String> {
        if name == "check" {
            return Ok(Goal(None));
        }
        let target = serde_json::from_value(name.into());
        target.map(Goal).map_err(|error| format!("{error}, or `check`"))
    }
}
