//! Where the time goes in a typical turn and in a slow one.
//!
//! Percentiles of phases do not add up to a percentile of the total, so each band is the mean of
//! real turns, chosen by the rank of their total.

use serde::Serialize;
use tokenglass_model::{Metric, Metrics, TurnId};
use utoipa::ToSchema;

use crate::stats::rank_index;

const EXAMPLES: usize = 3;
/// Assembly may take this much off an agent's phases, so that they fit in the client's wait.
const TRIMMED_MS: f64 = 5.0;

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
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

type Ranked<'a> = (f64, TurnId, &'a Metrics);

pub fn breakdown(turns: &[(TurnId, Metrics)], total: Metric) -> Breakdown {
    // A turn that was both heard and read has phases for only one of the two.
    let phases = total.phases();
    let adds_up = |(whole, _, metrics): &Ranked| {
        let sum: f64 = phases.iter().filter_map(|phase| metrics.get(phase)).sum();
        !total.is_of_voice() || (sum - whole).abs() <= TRIMMED_MS
    };
    let mut ranked: Vec<Ranked> = (turns.iter())
        .filter_map(|(id, metrics)| Some((*metrics.get(&total)?, *id, metrics)))
        .filter(adds_up)
        .collect();
    ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let between = |from, to| {
        let turns = ranked.get(rank_index(ranked.len(), from)..=rank_index(ranked.len(), to))?;
        Some(band(turns, total))
    };
    Breakdown { typical: between(40, 60), slow: between(95, 100) }
}

fn band(turns: &[Ranked], total: Metric) -> Band {
    let count = turns.len() as f64;
    let share = |name| {
        let known = turns.iter().filter_map(|(_, _, metrics)| metrics.get(&name).copied());
        known.reduce(|a, b| a + b).map(|sum| PhaseShare { name, value: sum / count })
    };
    // A chat wait that ends early, as a probe's does, has those phases that came before its end.
    let whole = if total.is_of_voice() { total } else { Metric::TtftVisible };
    let middle = turns.iter().skip(turns.len().saturating_sub(EXAMPLES) / 2).take(EXAMPLES);
    Band {
        turns: turns.len(),
        total: turns.iter().map(|(total, ..)| total).sum::<f64>() / count,
        phases: whole.phases().into_iter().filter_map(share).collect(),
        examples: middle.map(|(_, id, _)| *id).collect(),
    }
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
