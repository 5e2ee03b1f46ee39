//! How far one sample lies above another, by the Mann–Whitney rank test. It assumes no shape of
//! distribution, and on normal data still has 95% of the efficiency of a t-test.

use std::f64::consts::SQRT_2;

/// Both samples are sorted and hold a value.
#[derive(Clone, Copy)]
pub struct Shift<'a> {
    pub from: &'a [f64],
    pub to: &'a [f64],
}

impl Shift<'_> {
    pub fn reversed(self) -> Self {
        Self { from: self.to, to: self.from }
    }

    /// The one-sided p-value for a shift of more than `amount`, by the normal approximation with
    /// a continuity correction. Ties count against the shift, which errs on the safe side.
    pub fn p_above(self, amount: f64) -> f64 {
        // Each value beats at least those that the one before it beat, so one pass counts all.
        let mut count = 0;
        let beaten = |value: &f64| {
            count += self.from[count..].iter().take_while(|other| value - *other > amount).count();
            count
        };
        let wins = self.to.iter().map(beaten).sum::<usize>() as f64;
        let (n, m) = (self.from.len() as f64, self.to.len() as f64);
        let z = (wins - 0.5 - n * m / 2.0) / (n * m * (n + m + 1.0) / 12.0).sqrt();
        libm::erfc(z / SQRT_2) / 2.0
    }

    /// The least shift that the test does not rule out at the one-sided `level`. There is none
    /// where the samples are too small to rule out anything.
    pub fn lower_bound(self, level: f64) -> Option<f64> {
        let mut ruled_out = self.to.first()? - self.from.last()? - 1.0;
        let mut possible = self.to.last()? - self.from.first()?;
        if self.p_above(ruled_out) > level {
            return None;
        }
        // A search, because listing every pair's difference is quadratic.
        for _ in 0..50 {
            let middle = ruled_out.midpoint(possible);
            *(if self.p_above(middle) <= level { &mut ruled_out } else { &mut possible }) = middle;
        }
        Some((possible * 1e6).round() / 1e6)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bound_is_the_difference_that_the_tables_name() {
        // For ten values a side, the two-sided 5% critical value of U is 23.
        let from: Vec<f64> = (0..10).map(f64::from).collect();
        let to: Vec<f64> = (0..10).map(|step| f64::from(step) * 10.0 + 9.0).collect();
        let shift = Shift { from: &from, to: &to };
        // The differences are 0 to 99, once each.
        assert_eq!(shift.lower_bound(0.025), Some(23.0));
        assert_eq!(shift.reversed().lower_bound(0.025), Some(-76.0));
    }

    #[test]
    fn three_values_a_side_rule_out_nothing() {
        let shift = Shift { from: &[1.0, 2.0, 3.0], to: &[101.0, 102.0, 103.0] };
        assert_eq!(shift.lower_bound(0.025), None);
    }
}
