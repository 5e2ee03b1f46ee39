//! Simulated traffic for the demo's dashboard. Every turn has `source=simulated`.

mod dice;
mod people;
mod streaming;
mod wait;

use std::f64::consts::TAU;

use tokenglass_model::{Evidence, Timestamp};

use dice::Dice;

const HOUR_MS: i64 = 3_600_000;
const MEAN_TURNS_PER_HOUR: f64 = 70.0;

/// The turns that started in `from..to`. Each hour has its own seed, so asking again for any
/// range gives the same turns.
pub fn history(from: Timestamp, to: Timestamp) -> Vec<Evidence> {
    let mut evidence = Vec::new();
    for hour in from.0 / HOUR_MS..=to.0 / HOUR_MS {
        let mut dice = Dice::new(hour as u64);
        let busyness = 1.0 + 0.5 * ((hour % 24 - 14) as f64 / 24.0 * TAU).cos();
        for _ in 0..(MEAN_TURNS_PER_HOUR * busyness) as usize {
            let started_at = Timestamp(hour * HOUR_MS + dice.between(0.0, HOUR_MS as f64) as i64);
            let report = wait::turn(started_at, &mut dice);
            if (from..to).contains(&started_at) {
                evidence.push(Evidence::Client(report));
            }
        }
    }
    evidence
}

#[cfg(test)]
mod tests {
    use tokenglass_model::{Dimension, assemble};

    use super::*;

    #[test]
    fn history_is_labelled_consistent_and_repeatable() {
        let at = |minutes: i64| Timestamp(1_800_000_000_000 + minutes * 60_000);
        let day = history(at(0), at(1440));
        let turns = assemble(&day);
        assert!(turns.len() > 1000);
        for detail in turns {
            assert_eq!(detail.turn.dimensions[&Dimension::Source], "simulated");
            assert_eq!(detail.dropped, []);
        }
        let halves = [history(at(0), at(700)), history(at(700), at(1440))].concat();
        assert_eq!(assemble(&halves), assemble(&day));
    }
}
