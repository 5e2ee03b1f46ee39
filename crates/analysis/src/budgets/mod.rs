//! Holds real traffic to [`Budget`] rules.

mod attainment;
mod census;
mod grade;
mod presets;
#[cfg(test)]
pub(crate) mod tests;
mod waits;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tokenglass_model::Dimension;
use utoipa::ToSchema;

use crate::Budget;

pub use attainment::{Attainment, State};
pub use census::{Census, DIMENSIONS_READ};
pub use grade::{Grade, RANKED_OUTCOMES, Rubric, Tally};
pub use presets::{PRESETS, Preset};
pub use waits::{Coverage, LADDER_MS, Rungs};

/// Each dimension must have one of its values.
pub type Scope = BTreeMap<Dimension, Vec<String>>;

/// A scope as the config and the API take it: `dimension:value` for each value.
pub fn filters(scope: &Scope) -> Vec<String> {
    (scope.iter())
        .flat_map(|(name, labels)| labels.iter().map(move |label| format!("{name}:{label}")))
        .collect()
}

#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Info,
    #[default]
    Warning,
    Critical,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Info => "info",
            Self::Warning => "warning",
            Self::Critical => "critical",
        }
    }
}

/// A rule, the turns that it is about, and who hears of a breach.
#[derive(Debug, Clone, PartialEq)]
pub struct ScopedBudget {
    pub name: String,
    pub rule: Budget,
    pub scope: Scope,
    pub severity: Severity,
    pub receiver: Option<String>,
    pub alert_on_silence: bool,
    /// The preset that the rule came from.
    pub preset: Option<&'static str>,
}

impl ScopedBudget {
    pub fn new(rule: Budget) -> Self {
        Self {
            name: rule.metric.title().to_owned(),
            rule,
            scope: Scope::new(),
            severity: Severity::default(),
            receiver: None,
            alert_on_silence: true,
            preset: None,
        }
    }
}
