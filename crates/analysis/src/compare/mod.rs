//! What changed between two samples of turns, with all metrics judged together.

mod share;
#[cfg(test)]
mod simulations;
#[cfg(test)]
mod tests;

use serde::Serialize;
use tokenglass_model::{Metric, MetricGroup, Metrics, Unit};
use utoipa::ToSchema;

use crate::shift::Shift;
use crate::{nearest_rank, sorted_values};

/// The chance of any false alarm, which Holm's method shares out among the metrics.
const LEVEL: f64 = 0.05;
/// The same for the count of failures, which is tested apart.
const FAILURE_LEVEL: f64 = 0.01;
/// The share of its median by which a metric must move.
const MINIMUM_EFFECT: f64 = 0.05;
/// Like runs differ by this share, so it is what the test must rule out. Against zero, drift
/// alone would be significant in any quiet metric. Against the whole minimum effect, 30 rounds
/// would too often miss a slowdown of 20%.
const DRIFT: f64 = 0.02;
/// The share of the whole wait by which a part of it must move.
const MINIMUM_OF_WAIT: f64 = 0.01;
/// The first of these that turns have is their whole wait.
const WAITS: [Metric; 8] = [
    Metric::TtftVisible,
    Metric::TtftCallback,
    Metric::TtftRequest,
    Metric::TtftServer,
    Metric::E2eFirstAudio,
    Metric::E2eFirstText,
    Metric::E2eFirstAudioSent,
    Metric::E2eFromRelease,
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = ChangeVerdict)]
pub enum Verdict {
    Worse,
    Better,
    /// A clear change in a metric that is neither good nor bad, such as the reply's length.
    Changed,
    NoClearChange,
    TooFew,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Change {
    pub metric: Metric,
    pub n_before: usize,
    pub n_after: usize,
    /// The median, or for `vad.split_rate` the share of turns.
    pub before: f64,
    pub after: f64,
    pub change: f64,
    /// Of the change, at the level that Holm's method gave this metric.
    pub interval: Option<[f64; 2]>,
    pub verdict: Verdict,
}

/// Compares each metric that both samples have, in the catalogue's order.
pub fn compare(before: &[&Metrics], after: &[&Metrics]) -> Vec<Change> {
    let wait = WAITS.iter().find_map(|wait| nearest_rank(&sorted_values(before, *wait), 50));
    let mut tests: Vec<Test> = Metric::ALL
        .iter()
        .filter(|metric| **metric != share::METRIC)
        .filter_map(|metric| Test::new(*metric, before, after, wait))
        .collect();
    tests.sort_by(|a, b| a.p.total_cmp(&b.p));

    // Holm's method: each rejection, from the smallest p-value up, leaves more for the rest.
    let mut open = tests.len();
    let mut changes = Vec::from_iter(share::change(before, after));
    for test in tests {
        let level = LEVEL / open as f64;
        open -= usize::from(test.p <= level);
        changes.push(test.conclude(level));
    }
    changes.sort_by_key(|change| change.metric);
    changes
}

struct Test {
    metric: Metric,
    from: Vec<f64>,
    to: Vec<f64>,
    medians: (f64, f64),
    least_effect: f64,
    /// Two-sided, for a change beyond drift.
    p: f64,
}

impl Test {
    fn new(
        metric: Metric,
        before: &[&Metrics],
        after: &[&Metrics],
        wait: Option<f64>,
    ) -> Option<Self> {
        let (from, to) = (sorted_values(before, metric), sorted_values(after, metric));
        let medians = (nearest_rank(&from, 50)?, nearest_rank(&to, 50)?);
        let least_effect = (MINIMUM_EFFECT * medians.0).max(floor(metric, wait));
        let shift = Shift { from: &from, to: &to };
        let towards_change = if medians.1 >= medians.0 { shift } else { shift.reversed() };
        let p = 2.0 * towards_change.p_above(least_effect * DRIFT / MINIMUM_EFFECT);
        Some(Self { metric, from, to, medians, least_effect, p })
    }

    fn conclude(self, level: f64) -> Change {
        let Self { metric, from, to, medians: (before, after), least_effect, p } = self;
        let change = after - before;
        let shift = Shift { from: &from, to: &to };
        let bounds = shift.lower_bound(level / 2.0).zip(shift.reversed().lower_bound(level / 2.0));
        // With two modes, the median can move further than the sample as a whole.
        let interval = bounds.map(|(up, down)| [up.min(change), (0.0 - down).max(change)]);
        let verdict = match more_is_worse(metric) {
            _ if interval.is_none() => Verdict::TooFew,
            _ if p > level || change.abs() < least_effect => Verdict::NoClearChange,
            Some(more_is_worse) if more_is_worse == (change > 0.0) => Verdict::Worse,
            Some(_) => Verdict::Better,
            None => Verdict::Changed,
        };
        let (n_before, n_after) = (from.len(), to.len());
        Change { metric, n_before, n_after, before, after, change, interval, verdict }
    }
}

/// The least change that matters, where a share of a median near zero would be nothing.
fn floor(metric: Metric, wait: Option<f64>) -> f64 {
    match (metric.group(), metric.unit(), wait) {
        (
            MetricGroup::Phase
            | MetricGroup::Connect
            | MetricGroup::VoicePhase
            | MetricGroup::Audio,
            Unit::Ms,
            Some(wait),
        ) => (MINIMUM_OF_WAIT * wait).max(1.0),
        (_, Unit::Ratio, _) => 0.01,
        _ => 1.0,
    }
}

fn more_is_worse(metric: Metric) -> Option<bool> {
    match metric {
        Metric::FpsMean | Metric::FpsMin | Metric::CacheHitRatio => Some(false),
        Metric::Retries | Metric::RateLimited | Metric::GcPause => Some(true),
        _ => (metric.group() != MetricGroup::Context).then_some(true),
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Failures {
    pub failed: usize,
    pub of: usize,
}

impl Failures {
    /// Among very many turns a trifle is significant, so the share must move by the minimum effect.
    pub fn against(self, before: Self) -> Verdict {
        let share = |side: Self| side.failed as f64 / side.of as f64;
        let exceeds = |more: Self, less: Self| {
            share(more) >= share(less) * (1.0 + MINIMUM_EFFECT) && more.clearly_exceed(less)
        };
        if self.of == 0 || before.of == 0 {
            Verdict::TooFew
        } else if exceeds(self, before) {
            Verdict::Worse
        } else if exceeds(before, self) {
            Verdict::Better
        } else {
            Verdict::NoClearChange
        }
    }

    /// Fisher's exact test, one-sided. Medians alone would call a run faster when its slow turns
    /// time out.
    pub fn clearly_exceed(self, before: Self) -> bool {
        let ln_factorial = |n: usize| libm::lgamma(n as f64 + 1.0);
        let ln_choose = |n, k| ln_factorial(n) - ln_factorial(k) - ln_factorial(n - k);
        let failed = self.failed + before.failed;
        let ln_all = ln_choose(self.of + before.of, failed);
        let chance =
            |here| (ln_choose(self.of, here) + ln_choose(before.of, failed - here) - ln_all).exp();
        (self.failed..=failed.min(self.of)).map(chance).sum::<f64>() <= FAILURE_LEVEL
    }
}
