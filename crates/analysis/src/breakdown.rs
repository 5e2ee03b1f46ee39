//! Where the time goes in a typical turn and in a slow one.
//!
//! Percentiles of phases do not add up to a percentile of the total, so each band is the mean of
//! real turns, chosen by the rank of their total.

use std::ops::Range;

use serde::Serialize;
use tokenglass_model::{Metric, Metrics, TurnId};
use utoipa::ToSchema;

use crate::Sum;
use crate::stats::rank_index;

const EXAMPLES: usize = 3;
/// Assembly may take this much off an agent's phases, so that they fit in the client's wait.
pub const ADDS_UP_WITHIN_MS: f64 = 5.0;

#[derive(Debug, Clone, Default, PartialEq, Serialize, ToSchema)]
pub struct Breakdown {
    /// The turns ranked from P40 to P60.
    pub typical: Option<Band>,
    /// The turns ranked from P95 up.
    pub slow: Option<Band>,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Band {
    pub turns: usize,
    /// The mean of the ranking metric.
    pub total: f64,
    /// Each phase's time over all the band's turns, so a phase that only some have counts less.
    pub phases: Vec<PhaseShare>,
    /// Turns from the middle of the band.
    pub examples: Vec<TurnId>,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct PhaseShare {
    pub name: Metric,
    pub value: f64,
}

/// Where a band lies among turns that are ordered by their total, and then by id.
#[derive(Debug, Clone, PartialEq)]
pub struct BandRanks {
    pub turns: Range<usize>,
    pub examples: Range<usize>,
}

impl BandRanks {
    /// The typical band and the slow one, of `count` turns.
    pub fn of(count: usize) -> Option<[Self; 2]> {
        let between = |(from, to)| {
            let turns = rank_index(count, from)..rank_index(count, to) + 1;
            let first = turns.start + turns.len().saturating_sub(EXAMPLES) / 2;
            Self { examples: first..turns.end.min(first + EXAMPLES), turns }
        };
        (count > 0).then(|| [(40, 60), (95, 100)].map(between))
    }
}

impl Band {
    /// `phases` are those that any of its turns has, in their order.
    pub fn from_sums(
        turns: u64,
        total: Sum,
        phases: impl IntoIterator<Item = (Metric, Sum)>,
        examples: Vec<TurnId>,
    ) -> Self {
        let share = |(name, sum): (Metric, Sum)| PhaseShare { name, value: sum.mean(turns) };
        let phases = phases.into_iter().map(share).collect();
        Self { turns: turns as usize, total: total.mean(turns), phases, examples }
    }
}

type Ranked<'a> = (f64, TurnId, &'a Metrics);

pub fn breakdown(turns: &[(TurnId, Metrics)], total: Metric) -> Breakdown {
    // A turn that was both heard and read has phases for only one of the two.
    let phases = total.phases();
    let adds_up = |(whole, _, metrics): &Ranked| {
        let sum: f64 = phases.iter().filter_map(|phase| metrics.get(phase)).sum();
        !total.is_of_voice() || (sum - whole).abs() <= ADDS_UP_WITHIN_MS
    };
    let mut ranked: Vec<Ranked> = (turns.iter())
        .filter_map(|(id, metrics)| Some((*metrics.get(&total)?, *id, metrics)))
        .filter(adds_up)
        .collect();
    ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let Some([typical, slow]) = BandRanks::of(ranked.len()) else { return Breakdown::default() };
    let band = |ranks| Some(band(&ranked, ranks, total));
    Breakdown { typical: band(typical), slow: band(slow) }
}

fn band(ranked: &[Ranked], ranks: BandRanks, total: Metric) -> Band {
    let turns = &ranked[ranks.turns];
    let sum = |name| {
        let mut known = turns.iter().filter_map(|(.., metrics)| metrics.get(&name)).peekable();
        known.peek().is_some().then(|| (name, known.copied().collect()))
    };
    // A chat wait that ends early, as a probe's does, has those phases that came before its end.
    let whole = if total.is_of_voice() { total } else { Metric::TtftVisible };
    Band::from_sums(
        turns.len() as u64,
        turns.iter().map(|(total, ..)| *total).collect(),
        whole.phases().into_iter().filter_map(sum),
        ranked[ranks.examples].iter().map(|(_, id, _)| *id).collect(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_slow_band_shows_what_the_slow_turns_spent_their_time_on() {
        let turns: Vec<_> = (1..=100)
            .map(|n| {
                let queue = if n >= 95 { 2000.0 } else { 10.0 };
                let metrics = Metrics::from([
                    (Metric::PhaseQueue, queue),
                    (Metric::PhasePrefill, 300.0),
                    (Metric::TtftVisible, queue + 300.0),
                ]);
                (TurnId::new(n).unwrap(), metrics)
            })
            .collect();
        let Breakdown { typical, slow } = breakdown(&turns, Metric::TtftVisible);
        let figures = |band: Option<Band>| {
            let band = band.unwrap();
            (band.turns, band.total, band.phases.iter().map(|p| p.value).collect::<Vec<_>>())
        };
        assert_eq!(figures(typical), (21, 310.0, vec![10.0, 300.0]));
        assert_eq!(figures(slow), (6, 2300.0, vec![2000.0, 300.0]));
    }

    #[test]
    fn no_turns_make_no_bands() {
        assert_eq!(breakdown(&[], Metric::TtftVisible), Breakdown { typical: None, slow: None });
    }
}
