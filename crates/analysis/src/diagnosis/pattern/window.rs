//! Finds the stretch of a line, or of a circle, in which hits gather.

use std::ops::Range;

use super::cases::{Case, Cases, Tally};

const ROUNDS: usize = 4;

pub(super) struct Window {
    /// Places in the line. Both ends are hits.
    pub places: Range<usize>,
    pub inside: Tally,
    pub surprise: f64,
}

/// Alternates between the run that best fits two rates, and the rates that best fit the run.
pub(super) fn densest(cases: &Cases, line: &[Case]) -> Option<Window> {
    let share = cases.total.hits / cases.total.count();
    let (mut rate_in, mut rate_out) = ((4.0 * share).min(0.5 + share / 2.0), share / 2.0);
    let mut best: Option<Window> = None;
    for _ in 0..ROUNDS {
        let hit = (rate_in / rate_out).ln();
        let other = ((1.0 - rate_in) / (1.0 - rate_out)).ln();
        let places = heaviest_run(line.iter().map(|case| if case.is_hit { hit } else { other }));
        // On a circle that is laid out twice, a run that laps itself is no window.
        if places.len() > cases.all.len() {
            break;
        }
        let inside = Tally::of(&line[places.clone()]);
        let outside = cases.total.less(inside);
        let rate = |tally: Tally| (tally.hits + 0.5) / (tally.count() + 1.0);
        (rate_in, rate_out) = (rate(inside), rate(outside));
        let surprise = cases.surprise(inside);
        if surprise <= best.as_ref().map_or(0.0, |best| best.surprise) {
            break;
        }
        best = Some(Window { places, inside, surprise });
    }
    best
}

/// Kadane's algorithm.
fn heaviest_run(weights: impl Iterator<Item = f64>) -> Range<usize> {
    let (mut best, mut best_sum) = (0..0, 0.0);
    let (mut start, mut sum) = (0, 0.0);
    for (place, weight) in weights.enumerate() {
        if sum <= 0.0 {
            (start, sum) = (place, 0.0);
        }
        sum += weight;
        if sum > best_sum {
            (best, best_sum) = (start..place + 1, sum);
        }
    }
    best
}

/// A stretch that recurs. Times are milliseconds, and `start` counts from the Unix epoch.
#[derive(Debug, Clone, Copy)]
pub(in crate::diagnosis) struct Cycle {
    pub period: f64,
    pub start: f64,
    pub length: f64,
}

impl Cycle {
    pub fn contains(&self, time: i64) -> bool {
        (time as f64 - self.start).rem_euclid(self.period) <= self.length
    }
}

pub(super) struct Recurrence {
    pub cycle: Cycle,
    pub window: Window,
    /// The rounds of the cycle in which a turn was hit.
    pub rounds: usize,
}

/// Folds time by `period`.
pub(super) fn recurring(cases: &Cases, period: f64) -> Option<Recurrence> {
    let mut circle: Vec<(f64, Case)> = cases
        .all
        .iter()
        .map(|case| ((cases.time(case) as f64).rem_euclid(period), *case))
        .collect();
    circle.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let twice: Vec<Case> = circle.iter().chain(&circle).map(|&(_, case)| case).collect();
    let window = densest(cases, &twice)?;

    let phase = |place: usize| circle[place % circle.len()].0;
    let (first, last) = (phase(window.places.start), phase(window.places.end - 1));
    // A millisecond's room on each side keeps rounding from losing the hits at the ends.
    let cycle =
        Cycle { period, start: first - 1.0, length: (last - first).rem_euclid(period) + 2.0 };
    let hits = twice[window.places.clone()].iter().filter(|case| case.is_hit);
    let mut rounds: Vec<i64> = hits
        .map(|case| ((cases.time(case) as f64 - cycle.start) / period).floor() as i64)
        .collect();
    rounds.sort_unstable();
    rounds.dedup();
    Some(Recurrence { cycle, window, rounds: rounds.len() })
}
