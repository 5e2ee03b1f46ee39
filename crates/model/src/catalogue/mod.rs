//! Defines each metric and dimension once. The API, the dashboard and the docs read it from here.

mod dimension;
mod metric;

pub use dimension::Dimension;
pub use metric::{Metric, MetricGroup, SeenBy, Unit};

/// A name that the catalogue does not hold.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("unknown {kind} {name:?}; the valid ones are {valid}")]
pub struct UnknownName {
    kind: &'static str,
    name: String,
    valid: String,
}

impl UnknownName {
    fn new<'a>(kind: &'static str, name: &str, valid: impl Iterator<Item = &'a str>) -> Self {
        Self {
            kind,
            name: name.chars().take(64).collect(),
            valid: valid.collect::<Vec<_>>().join(", "),
        }
    }
}
