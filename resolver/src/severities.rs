//! How serious it is to break each rule that a host or a dialect can relax.

use std::collections::BTreeMap;

use smalt_lang::{Diagnostic, Severity};

use crate::keywords::keywords;
use crate::{Dialect, ResolveOptions};

keywords! {
    /// A rule whose severity the host can set. A shader's `diagnostic` filters can change only the
    /// first five.
    #[non_exhaustive]
    pub enum Rule {
        DerivativeUniformity = "derivative_uniformity",
        SubgroupUniformity = "subgroup_uniformity",
        SubgroupMatrixUniformity = "chromium.subgroup_matrix_uniformity",
        UnreachableCode = "smalt.unreachable_code",
        Unused = "smalt.unused",
        BarrierUniformity = "smalt.barrier_uniformity",
        MixedOperators = "smalt.mixed_operators",
        PlainAtomicAccess = "smalt.plain_atomic_access",
        AliasedPointers = "smalt.aliased_pointers",
        VertexWrites = "smalt.vertex_writes",
        EndlessLoop = "smalt.endless_loop",
    }
}

keywords! {
    /// What comes of breaking a [`Rule`].
    pub enum Level {
        Error = "error",
        Warning = "warning",
        Info = "info",
        Off = "off",
    }
}

impl Level {
    pub(crate) fn severity(self) -> Option<Severity> {
        match self {
            Level::Error => Some(Severity::Error),
            Level::Warning => Some(Severity::Warning),
            Level::Info => Some(Severity::Info),
            Level::Off => None,
        }
    }
}

/// The levels that a host gives to some rules. It is serialised as a map from their names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(
    feature = "serde",
    serde(from = "BTreeMap<Rule, Level>", into = "BTreeMap<Rule, Level>")
)]
pub struct Severities([Option<Level>; Rule::ALL.len()]);

impl Severities {
    /// Gives `rule` a level.
    pub fn set(&mut self, rule: Rule, level: Level) {
        self.0[rule as usize] = Some(level);
    }

    /// The level that `rule` has been given.
    pub fn get(&self, rule: Rule) -> Option<Level> {
        self.0[rule as usize]
    }
}

impl From<BTreeMap<Rule, Level>> for Severities {
    fn from(levels: BTreeMap<Rule, Level>) -> Self {
        Severities(std::array::from_fn(|index| levels.get(&Rule::ALL[index]).copied()))
    }
}

impl From<Severities> for BTreeMap<Rule, Level> {
    fn from(severities: Severities) -> Self {
        Rule::ALL.iter().filter_map(|&rule| Some((rule, severities.get(rule)?))).collect()
    }
}

/// The advice for an error that wgpu's compiler does not give.
pub(crate) const WGPU_ALLOWS: &str =
    "wgpu allows this; to make it a warning, set the option `dialect` to `wgpu`";

impl ResolveOptions {
    /// The severity of a rule where the shader says nothing of it; `None` is `off`.
    pub(crate) fn severity(&self, rule: Rule) -> Option<Severity> {
        let default = match (rule, self.dialect) {
            (Rule::Unused, _) if !self.warn_unused => Level::Off,
            (Rule::Unused | Rule::UnreachableCode, _) => Level::Warning,
            (Rule::SubgroupMatrixUniformity, _) | (_, Dialect::Standard) => Level::Error,
            (_, Dialect::Wgpu) => Level::Warning,
        };
        self.diagnostics.get(rule).unwrap_or(default).severity()
    }

    /// An error against one of the rules that wgpu does not keep, as these options want it told.
    #[cold]
    pub(crate) fn grade(&self, rule: Rule, mut error: Diagnostic) -> Option<Diagnostic> {
        error.severity = self.severity(rule)?;
        let is_by_default = error.is_error() && self.diagnostics.get(rule).is_none();
        Some(error.with_optional_help(is_by_default.then_some(WGPU_ALLOWS)))
    }
}
