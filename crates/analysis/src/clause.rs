//! A condition on a turn, in terms that any store can test.

use std::collections::BTreeMap;
use std::ops::Range;

use tokenglass_model::{Dimension, Metric, Turn};

/// All its parts must hold.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Clause {
    /// Each dimension must have one of its values. An empty value stands for having none.
    pub filters: BTreeMap<Dimension, Vec<String>>,
    pub lacking: Option<Metric>,
    /// The turn has the metric, and its value is in the range, whose ends may be infinite.
    pub within: Option<(Metric, Range<f64>)>,
}

impl Clause {
    pub fn admits(&self, turn: &Turn) -> bool {
        let is_within = |(metric, range): &(Metric, Range<f64>)| {
            turn.metrics.get(metric).is_some_and(|value| range.contains(value))
        };
        self.within.as_ref().is_none_or(is_within)
            && self.lacking.is_none_or(|metric| !turn.metrics.contains_key(&metric))
            && self.filters.iter().all(|(dimension, allowed)| {
                let own = label(turn, dimension).unwrap_or_default();
                allowed.iter().any(|label| label == own)
            })
    }
}

pub(crate) fn label<'a>(turn: &'a Turn, dimension: &Dimension) -> Option<&'a str> {
    match dimension {
        Dimension::Outcome => Some(turn.outcome.name()),
        _ => turn.dimensions.get(dimension).map(String::as_str),
    }
}
