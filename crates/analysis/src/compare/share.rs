//! The split rate is 0 or 1 in each turn, so its median says nothing. It is tested as failures are.

use tokenglass_model::{Metric, Metrics};

use super::{Change, Failures};
use crate::sorted_values;

pub const METRIC: Metric = Metric::VadSplitRate;
/// The normal deviate that leaves the failures' level, 1%, on each side.
const DEVIATE: f64 = 2.326;

pub fn change(before: &[&Metrics], after: &[&Metrics]) -> Option<Change> {
    let count = |turns| {
        let values = sorted_values(turns, METRIC);
        let failed = values.iter().filter(|value| **value >= 0.5).count();
        Some(Failures { failed, of: values.len() }).filter(|side| side.of > 0)
    };
    let (was, is) = (count(before)?, count(after)?);
    let [before, after] = [was, is].map(|side| side.failed as f64 / side.of as f64);

    // Agresti and Caffo's interval: one more turn of each sort on each side keeps it sound near 0.
    let [from, to] = [was, is].map(|side| {
        let turns = side.of as f64 + 2.0;
        let share = (side.failed as f64 + 1.0) / turns;
        (share, share * (1.0 - share) / turns)
    });
    let (centre, reach) = (to.0 - from.0, DEVIATE * (from.1 + to.1).sqrt());
    Some(Change {
        metric: METRIC,
        n_before: was.of,
        n_after: is.of,
        before,
        after,
        change: after - before,
        interval: Some([(centre - reach).max(-1.0), (centre + reach).min(1.0)]),
        verdict: is.against(was),
    })
}
