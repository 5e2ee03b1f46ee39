//! Grades turns from their counts. The turns of one cell all earn the same grade, so one stands in
//! for them.

use tokenglass_model::{Dimension, Metric, Outcome, Timestamp, Turn, TurnId};

use super::{Rubric, Tally};
use crate::{Budget, CountQuery, Counted, Place, Scale};

/// Beside the budget's own metric and `waited`, all that a grade reads of a turn.
pub const DIMENSIONS_READ: [Dimension; 7] = [
    Dimension::Outcome,
    Dimension::App,
    Dimension::Kind,
    Dimension::Browser,
    Dimension::Witness,
    Dimension::Hidden,
    Dimension::ClockJump,
];

/// The turns of one scale: each stand-in with the number that it stands for.
#[derive(Debug)]
pub struct Census(Vec<(Turn, usize)>);

impl Census {
    /// Asks for what grading needs. A scale serves each budget whose edge is among its own.
    pub fn query(scales: Vec<Scale>) -> CountQuery {
        CountQuery { dimensions: DIMENSIONS_READ.into(), scales }
    }

    /// One for each of the query's scales.
    pub fn each_of(query: &CountQuery, groups: &[Counted]) -> Vec<Self> {
        let mut all: Vec<_> = query.scales.iter().map(|_| Self(Vec::new())).collect();
        for Counted { labels, cells } in groups {
            let outcome = labels[0].as_deref().and_then(Outcome::named);
            let named = DIMENSIONS_READ.into_iter().zip(labels.iter().cloned());
            let alike = Turn {
                id: TurnId::new(1).expect("it is not zero"),
                started_at: Timestamp(0),
                outcome: outcome.expect("every turn has an outcome"),
                dimensions: named.filter_map(|(name, label)| Some((name, label?))).collect(),
                metrics: [].into(),
            };
            for cell in cells {
                let Scale { metric, edges, .. } = &query.scales[cell.scale];
                let least = |bucket: usize| edges[..bucket].last().copied().unwrap_or(f64::MIN);
                let metrics = match cell.place {
                    Place::Value(bucket) => [(*metric, least(bucket))].into(),
                    Place::Waited(bucket) => [(Metric::Waited, least(bucket))].into(),
                    Place::Neither => [].into(),
                };
                all[cell.scale].0.push((Turn { metrics, ..alike.clone() }, cell.turns as usize));
            }
        }
        all
    }

    pub fn rubric(&self, budget: &Budget) -> Rubric {
        Rubric::new(budget, self.0.iter().map(|(turn, _)| turn))
    }

    pub fn tally(&self, rubric: &Rubric) -> Tally {
        self.0.iter().filter_map(|(turn, turns)| Some((rubric.grade(turn)?, *turns))).collect()
    }

    pub(super) fn having(&self, metric: Metric) -> usize {
        self.0.iter().filter(|(turn, _)| turn.metrics.contains_key(&metric)).map(|it| it.1).sum()
    }
}
