//! How waits stand against the limits of perception, whatever budgets are set.

use serde::Serialize;
use tokenglass_model::Metric;
use utoipa::ToSchema;

use super::{Census, Tally};
use crate::{Budget, CountQuery, Counted, Ranking, Scale, Sum, valued};

pub const LADDER_MS: [f64; 5] = [100.0, 200.0, 400.0, 1000.0, 10_000.0];

#[derive(Debug, PartialEq, Serialize, ToSchema)]
pub struct Rungs {
    pub metric: Metric,
    /// Turns that have the metric.
    pub count: usize,
    /// The share of turns under each limit. Failed and abandoned turns count as for a budget.
    pub under: Vec<f64>,
}

impl Rungs {
    /// Takes a census on the edges of [`LADDER_MS`]. Absent where no turn has the metric.
    pub fn of(metric: Metric, census: &Census) -> Option<Self> {
        let count = census.having(metric);
        let share_under = |limit| {
            let Tally { turns, misses, .. } =
                census.tally(&census.rubric(&Budget::under(metric, limit)));
            (turns - misses) as f64 / turns as f64
        };
        (count > 0).then(|| Self { metric, count, under: LADDER_MS.map(share_under).into() })
    }
}

/// How much of the wait for the first painted word had something on the screen.
#[derive(Debug, PartialEq, Serialize, ToSchema)]
#[schema(as = FeedbackCoverage)]
pub struct Coverage {
    /// Turns that have both `first_feedback` and `ttft.visible`.
    pub turns: usize,
    /// The share of all their waiting time that came after the first feedback.
    pub covered: f64,
    /// Those in which the reply itself was the first change on the screen.
    pub turns_without_feedback: usize,
    /// The median time with nothing new on the screen.
    pub blank_p50: f64,
}

impl Coverage {
    /// Its queries are about the turns that have both.
    pub const METRICS: [Metric; 2] = [Metric::FirstFeedback, Metric::TtftVisible];
    pub const BLANK_P50: Ranking =
        Ranking { metric: Metric::FirstFeedback, percent: 50, below: 0, above: 0 };

    pub fn query() -> CountQuery {
        let [blank, wait] = Self::METRICS.map(|metric| Scale::new(metric, []));
        let lead = Scale { minus: Some(wait.metric), ..Scale::new(blank.metric, [0.0]) };
        CountQuery { dimensions: Vec::new(), scales: vec![blank, wait, lead] }
    }

    pub fn of(counts: &[Counted], blank_p50: f64) -> Option<Self> {
        let [blank, waited] =
            [0, 1].map(|scale| valued(counts, scale).map(|it| it.1.sum).sum::<Sum>().total());
        let leads_from = |least| {
            valued(counts, 2).filter(|it| it.0 >= least).map(|it| it.1.turns as usize).sum()
        };
        (waited > 0.0).then(|| Self {
            turns: leads_from(0),
            covered: 1.0 - blank / waited,
            turns_without_feedback: leads_from(1),
            blank_p50,
        })
    }
}
