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
const WEAK_LOSS: f64 = 0.01;
const WEAK_NETWORKS: [&str; 3] = ["slow-2g", "2g", "3g"];
/// No model writes a token in less, so tokens that come closer together were held back.
const CLUMPED_GAP_MS: f64 = 1.0;
/// Between stalls that recur, tokens this close together had been written during them.
const BURST_GAP_MS: f64 = 4.0;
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
    let per_token = |idle: f64| {
        streamed.zip(tokens).map(|((end, start), tokens)| (end - start - idle) / tokens)
    };
    let stalls = figure(Metric::StallNetwork).zip(figure(Metric::GapMax));
    let recurring = stalls.filter(|&(stalled, longest)| stalled > 1.5 * longest);
    figure(Metric::GapP50).into_iter().chain(per_token(0.0)).any(|ms| ms < CLUMPED_GAP_MS)
        || recurring.and_then(|(stalled, _)| per_token(stalled)).is_some_and(|ms| ms < BURST_GAP_MS)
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
    /// By row: how long the person's latest connection took to open.
    round_trips: Vec<Option<f32>>,
}

impl<'a> Network<'a> {
    pub fn new(table: &'a Table) -> Self {
        let people = table.people();
        let mut latest = vec![None; people.map_or(1, Labels::code_count)];
        let of_row = |row| {
            // Opening a TCP connection takes one round trip. A reused one shows none.
            let own =
                table.figure(row, Metric::ConnectTcp).filter(|&ms| ms > 0.0).map(|ms| ms as f32);
            match people.map_or(Labels::NONE, |people| people.code(row)) {
                Labels::NONE => own,
                person => {
                    latest[person as usize] = own.or(latest[person as usize]);
                    latest[person as usize]
                }
            }
        };
        Self { table, round_trips: (0..table.len()).map(of_row).collect() }
    }

    pub fn round_trip(&self, row: usize) -> Option<f64> {
        self.table.figure(row, Metric::AudioUpstreamRtt).or(self.round_trips[row].map(f64::from))
    }

    pub fn link(&self, row: usize) -> Link {
        let round_trip = self.round_trip(row).unwrap_or(0.0);
        let is_far = round_trip > WEAK_ROUND_TRIP_MS;
        let loss = self.table.figure(row, Metric::AudioPacketLoss);
        let is_lossy = loss.is_some_and(|share| share > WEAK_LOSS);
        let estimate = self.table.label(row, &Dimension::Network);
        let is_called_weak = estimate.is_some_and(|label| WEAK_NETWORKS.contains(&label));
        if is_far && is_lossy {
            Link::Bad
        } else if is_far || is_lossy || is_called_weak {
            Link::Weak
        } else {
            Link::Fine
        }
    }
}
