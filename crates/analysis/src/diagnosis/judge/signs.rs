//! The evidence that rules weigh, with its thresholds.

use tokenglass_model::{Dimension, Metric};

use crate::diagnosis::sample::median;
use crate::diagnosis::spread::Spread;
use crate::{Labels, Table};

pub(super) const LONG_PROMPT_TOKENS: f64 = 6000.0;
pub(super) const LONG_REASONING_TOKENS: f64 = 200.0;
const MISS_RATIO: f64 = 0.3;
/// Misses explain nothing unless turns with one are slow this many times as often as the rest.
const MISS_LIFT: f64 = 2.0;
const WEAK_ROUND_TRIP_MS: f64 = 300.0;
const BAD_ROUND_TRIP_MS: f64 = 500.0;
const WEAK_LOSS: f64 = 0.01;
const WEAK_NETWORKS: [&str; 3] = ["slow-2g", "2g", "3g"];
/// No model writes a token in less, so tokens that come closer together were held back.
const CLUMPED_GAP_MS: f64 = 1.0;
const STALL_MS: f64 = 200.0;
const TOKENS_PER_CLUMP: f64 = 8.0;
const FEWEST_TOKENS: f64 = 20.0;
const CHARS_PER_TOKEN: f64 = 4.0;

/// What the prompts of a model's ordinary turns are like.
#[derive(Default)]
pub(super) struct Prompts {
    pub tokens: Option<f64>,
    pub hit_ratio: Option<f64>,
    pub reasoning: Option<f64>,
    pub are_misses_harmless: bool,
}

impl Prompts {
    pub fn new(
        table: &Table,
        rows: impl Iterator<Item = usize>,
        prefill: Metric,
        spread: &Spread,
    ) -> Self {
        let (slow, fast): (Vec<usize>, Vec<usize>) =
            rows.partition(|&row| table.figure(row, prefill).is_some_and(|ms| ms > spread.fence));
        let usual = |metric| median(fast.iter().filter_map(|&row| table.figure(row, metric)));
        let count = |rows: &[usize], wanted| {
            rows.iter().filter(|&&row| missed_cache(table, row) == Some(wanted)).count() as f64
        };
        let slow_share =
            |missed| count(&slow, missed) / (count(&slow, missed) + count(&fast, missed)).max(1.0);
        Self {
            tokens: usual(Metric::TokensInput),
            hit_ratio: usual(Metric::CacheHitRatio),
            reasoning: usual(Metric::TokensReasoning),
            are_misses_harmless: count(&fast, false) == 0.0
                || slow_share(true) < MISS_LIFT * slow_share(false),
        }
    }
}

pub(in crate::diagnosis) fn missed_cache(table: &Table, row: usize) -> Option<bool> {
    table.figure(row, Metric::CacheHitRatio).map(|ratio| ratio < MISS_RATIO)
}

/// Whether the reply came all at once, or in bursts with silence between.
pub(super) fn came_in_clumps(table: &Table, row: usize) -> bool {
    let figure = |metric| table.figure(row, metric);
    let tokens = (figure(Metric::ReplyChars).map(|chars| chars / CHARS_PER_TOKEN))
        .or(figure(Metric::TokensOutput));
    if tokens.is_some_and(|tokens| tokens < FEWEST_TOKENS) {
        return false;
    }
    let streamed = figure(Metric::Total).zip(figure(Metric::TtftCallback));
    let per_token = streamed.zip(tokens).map(|((end, start), tokens)| (end - start) / tokens);
    let gap = figure(Metric::GapP50);
    gap.into_iter().chain(per_token).any(|ms| ms < CLUMPED_GAP_MS)
        || gap
            .zip(per_token)
            .is_some_and(|(gap, ms)| gap >= STALL_MS && gap >= TOKENS_PER_CLUMP * ms)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Link {
    /// Or not known to be otherwise.
    Fine,
    Weak,
    Bad,
}

/// Round trips, which a page sees only when it opens a connection.
pub(super) struct Network<'a> {
    table: &'a Table,
    people: Option<&'a Labels>,
    /// By person: the median time that opening a connection took.
    round_trips: Vec<Option<f64>>,
}

impl<'a> Network<'a> {
    pub fn new(table: &'a Table) -> Self {
        let people = table.column(&Dimension::User);
        let mut seen = vec![Vec::new(); people.map_or(0, Labels::code_count)];
        if let Some(people) = people {
            for row in (0..table.len()).filter(|&row| people.code(row) != Labels::NONE) {
                seen[people.code(row) as usize].extend(own_round_trip(table, row));
            }
        }
        Self { table, people, round_trips: seen.into_iter().map(median).collect() }
    }

    pub fn round_trip(&self, row: usize) -> Option<f64> {
        (self.table.figure(row, Metric::AudioUpstreamRtt))
            .or(own_round_trip(self.table, row))
            .or_else(|| self.round_trips[self.people?.code(row) as usize])
    }

    pub fn link(&self, row: usize) -> Link {
        let round_trip = self.round_trip(row).unwrap_or(0.0);
        let is_far = round_trip > WEAK_ROUND_TRIP_MS;
        let loss = self.table.figure(row, Metric::AudioPacketLoss);
        let is_lossy = loss.is_some_and(|share| share > WEAK_LOSS);
        let estimate = self.table.label(row, &Dimension::Network);
        let is_called_weak = estimate.is_some_and(|label| WEAK_NETWORKS.contains(&label));
        if round_trip > BAD_ROUND_TRIP_MS || (is_far && is_lossy) {
            Link::Bad
        } else if is_far || is_lossy || is_called_weak {
            Link::Weak
        } else {
            Link::Fine
        }
    }
}

/// Opening a TCP connection takes one round trip. A reused one shows none.
fn own_round_trip(table: &Table, row: usize) -> Option<f64> {
    table.figure(row, Metric::ConnectTcp).filter(|&ms| ms > 0.0)
}
