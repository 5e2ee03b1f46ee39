//! How waits stand against the limits of perception, whatever budgets are set.

use serde::Serialize;
use tokenglass_model::{Metric, Turn};
use utoipa::ToSchema;

use super::grade;
use crate::{Budget, nearest_rank};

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
    /// Absent where no turn has the metric.
    pub fn of(metric: Metric, turns: &[Turn]) -> Option<Self> {
        let count = turns.iter().filter(|turn| turn.metrics.contains_key(&metric)).count();
        let share_under = |limit| {
            let graded = grade(&Budget::under(metric, limit), turns);
            graded.iter().filter(|turn| !turn.is_miss()).count() as f64 / graded.len() as f64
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
    pub fn of(turns: &[Turn]) -> Option<Self> {
        let both = |Turn { metrics, .. }: &Turn| {
            Some((*metrics.get(&Metric::FirstFeedback)?, *metrics.get(&Metric::TtftVisible)?))
        };
        let (mut blanks, waits): (Vec<f64>, Vec<f64>) = turns.iter().filter_map(both).unzip();
        let waited = Some(waits.iter().sum::<f64>()).filter(|&ms| ms > 0.0)?;
        let covered = 1.0 - blanks.iter().sum::<f64>() / waited;
        let turns_without_feedback = blanks.iter().zip(&waits).filter(|(a, b)| a >= b).count();
        blanks.sort_unstable_by(f64::total_cmp);
        let blank_p50 = nearest_rank(&blanks, 50)?;
        Some(Self { turns: waits.len(), covered, turns_without_feedback, blank_p50 })
    }
}
