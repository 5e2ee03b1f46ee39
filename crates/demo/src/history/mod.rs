//! Simulated traffic for the demo's dashboard. Every turn has `source=simulated`.

mod spans;
mod streaming;
mod voice;
mod wait;

use std::f64::consts::TAU;

use tokenglass_model::{Evidence, HOUR_MS, Timestamp};
use tokenglass_simulator::{dice, people};

use dice::Dice;

const MEAN_TURNS_PER_HOUR: f64 = 70.0;

/// The turns that started in `from..to`. Each hour has its own seed, so asking again for any
/// range gives the same turns. From `traced_from` on, most of them have spans.
pub fn history(from: Timestamp, to: Timestamp, traced_from: Timestamp) -> Vec<Evidence> {
    let mut evidence = voice::exchanges(from..to);
    for hour in from.0 / HOUR_MS..=to.0 / HOUR_MS {
        let mut dice = Dice::new(hour as u64);
        let busyness = 1.0 + 0.5 * ((hour % 24 - 14) as f64 / 24.0 * TAU).cos();
        for _ in 0..(MEAN_TURNS_PER_HOUR * busyness) as usize {
            let started_at = Timestamp(hour * HOUR_MS + dice.between(0.0, HOUR_MS as f64) as i64);
            let mut report = wait::turn(started_at, &mut dice);
            if (from..to).contains(&started_at) {
                if started_at >= traced_from {
                    let spans = spans::trace(&mut report).into_iter().flatten();
                    evidence.extend(spans.map(Evidence::Span));
                }
                evidence.push(Evidence::Client(report));
            }
        }
    }
    evidence
}

#[cfg(test)]
mod tests {
    use tokenglass_model::{Dimension, Metric, assemble};

    use super::*;

    fn at(minutes: i64) -> Timestamp {
        Timestamp(1_800_000_000_000 + minutes * 60_000)
    }

    #[test]
    fn history_is_labelled_consistent_and_repeatable() {
        let between = |from, to| history(at(from), at(to), at(600));
        let turns = assemble(&between(0, 1440));
        assert!(turns.len() > 1000);
        for detail in &turns {
            assert_eq!(detail.turn.dimensions[&Dimension::Source], "simulated");
            assert_eq!(detail.dropped, []);
        }
        assert_eq!(assemble(&[between(0, 700), between(700, 1440)].concat()), turns);
    }

    #[test]
    fn most_turns_have_spans_which_change_no_figure() {
        let [traced, bare] = [0, 600].map(|from| assemble(&history(at(0), at(600), at(from))));
        assert_eq!(traced.len(), bare.len());
        assert!(traced.iter().filter(|detail| detail.spans.len() == 3).count() > bare.len() / 2);
        for (traced, bare) in traced.iter().zip(&bare) {
            // Only spans can give this one, and voice turns have spans in both.
            let [traced, bare] = [traced, bare].map(|detail| {
                let mut metrics = detail.turn.metrics.clone();
                metrics.remove(&Metric::ToolTime);
                metrics
            });
            assert_eq!(traced, bare);
        }
    }
}
