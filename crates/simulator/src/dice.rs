//! Seeded chance.

use std::f64::consts::TAU;

pub struct Dice(fastrand::Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.0.f64() < probability
    }

    pub fn between(&mut self, least: f64, most: f64) -> f64 {
        least + self.0.f64() * (most - least)
    }

    /// Log-normal, as waits tend to be, to a tenth.
    pub fn around(&mut self, median: f64, spread: f64) -> f64 {
        let normal = (-2.0 * (1.0 - self.0.f64()).ln()).sqrt() * (TAU * self.0.f64()).cos();
        (median * (spread * normal).exp() * 10.0).round() / 10.0
    }

    /// Picks by weight. The weights add up to 1.
    pub fn pick<T: Copy>(&mut self, choices: &[(f64, T)]) -> T {
        let mut left = self.0.f64();
        let found = choices.iter().find(|(weight, _)| {
            left -= weight;
            left < 0.0
        });
        found.unwrap_or(&choices[0]).1
    }

    pub fn id(&mut self) -> u128 {
        self.0.u128(1..)
    }
}
