//! How often `compare` is wrong about simulated page runs. `--nocapture` prints the rates, and
//! `PAIRS` in the environment sets how many pairs each rests on.

use std::f64::consts::TAU;

use fastrand::Rng;

use super::*;

#[derive(Debug, Clone, Copy)]
enum Noise {
    /// Each metric has its own, with this standard deviation.
    Independent(f64),
    /// Nearly all of it is shared by the metrics of a round.
    Correlated(f64),
    /// Log-normal, and one value in twenty is several times as large.
    Skewed(f64),
}

fn normal(rng: &mut Rng) -> f64 {
    (-2.0 * (1.0 - rng.f64()).ln()).sqrt() * (TAU * rng.f64()).cos()
}

/// Rounds that have every metric in the catalogue, which is the most that Holm's method can cost.
fn run(rng: &mut Rng, rounds: usize, noise: Noise, factor: f64) -> Vec<Metrics> {
    // Phases near zero differ severalfold between like runs.
    let tiny = 0.2 + 2.0 * rng.f64();
    let mut round = || {
        let shared = normal(rng);
        let mut value = |metric: Metric| {
            let median = match (metric, metric.unit()) {
                (Metric::PhaseInput | Metric::PhaseParse | Metric::ConnectOther, _) => tiny,
                (Metric::PhaseThink | Metric::ConnectTls | Metric::JankCount, _) => 0.0,
                (_, Unit::Ratio) => 0.5,
                _ => 500.0,
            };
            let own = normal(rng);
            let scatter = match noise {
                Noise::Independent(spread) => 1.0 + spread * own,
                Noise::Correlated(spread) => 1.0 + spread * (0.96 * shared + 0.28 * own),
                Noise::Skewed(spread) if rng.f64() < 0.05 => (1.0 + spread * own).exp(),
                Noise::Skewed(spread) => (spread * own).exp(),
            };
            median * factor * scatter
        };
        let of_chat = Metric::ALL.iter().filter(|metric| !metric.is_of_voice());
        of_chat.map(|metric| (*metric, value(*metric))).collect()
    };
    (0..rounds).map(|_| round()).collect()
}

/// The share of pairs for which `holds`. The second run drifts 2% up or down, by turns. Its
/// visible wait alone is slowed by `factor`, so no other rejection eases Holm's level for it.
fn rate(rounds: usize, noise: Noise, factor: f64, holds: fn(&[Change]) -> bool) -> f64 {
    let pairs = std::env::var("PAIRS").map_or(200, |pairs| pairs.parse().unwrap());
    let mut rng = Rng::with_seed(1);
    let found = [1.02, 0.98].into_iter().cycle().take(pairs).filter(|drift| {
        let before = run(&mut rng, rounds, noise, 1.0);
        let mut after = run(&mut rng, rounds, noise, *drift);
        for round in &mut after {
            round.entry(Metric::TtftVisible).and_modify(|wait| *wait *= factor);
        }
        holds(&compare(&Vec::from_iter(&before), &Vec::from_iter(&after)))
    });
    let rate = found.count() as f64 / pairs as f64;
    println!("times {factor}, {rounds} rounds, {noise:?}: {:.2}% of {pairs}", rate * 100.0);
    rate
}

#[test]
fn like_runs_seldom_raise_any_alarm() {
    let any = |changes: &[Change]| changes.iter().any(|c| c.verdict != Verdict::NoClearChange);
    for (rounds, noise) in [
        (30, Noise::Independent(0.1)),
        (30, Noise::Independent(0.03)),
        (30, Noise::Independent(0.002)),
        (30, Noise::Correlated(0.1)),
        (30, Noise::Skewed(0.5)),
        (100, Noise::Independent(0.1)),
    ] {
        assert!(rate(rounds, noise, 1.0, any) <= 0.05, "{rounds} rounds, {noise:?}");
    }
}

#[test]
fn a_slowdown_of_a_fifth_is_caught_in_the_visible_wait() {
    let caught = |changes: &[Change]| changes[0].verdict == Verdict::Worse;
    // The default 30 rounds leave 29 warm ones.
    for (rounds, noise) in [(30, Noise::Independent(0.1)), (29, Noise::Correlated(0.1))] {
        assert!(rate(rounds, noise, 1.2, caught) >= 0.95, "{rounds} rounds, {noise:?}");
    }
}
