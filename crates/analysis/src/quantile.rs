//! A quantile by name, and the sample that it needs.

use std::fmt;

use tokenglass_model::Metric;

use crate::nearest_rank;
use crate::stats::rank_index;

/// A whole percent, where 0 is the least value and 100 the greatest.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Quantile(usize);

impl Quantile {
    pub const MIN: Self = Self(0);
    pub const P50: Self = Self(50);
    pub const P90: Self = Self(90);
    pub const P95: Self = Self(95);
    pub const P99: Self = Self(99);
    pub const MAX: Self = Self(100);

    /// Takes `p1` to `p99`, `min`, `median` and `max`, in any case.
    pub fn named(name: &str) -> Option<Self> {
        match name.to_ascii_lowercase().as_str() {
            "min" => Some(Self::MIN),
            "median" => Some(Self::P50),
            "max" => Some(Self::MAX),
            other => {
                other.strip_prefix('p')?.parse().ok().filter(|p| (1..100).contains(p)).map(Self)
            }
        }
    }

    pub fn percent(self) -> usize {
        self.0
    }

    /// The smallest sample in which a value can be expected beyond this quantile.
    pub fn needs(self) -> usize {
        match self {
            Self::MIN | Self::P50 | Self::MAX => 1,
            Self(percent) => 100usize.div_ceil(percent.min(100 - percent)),
        }
    }

    /// Nearest-rank, and withheld where the sample is too small.
    pub fn of(self, sorted: &[f64]) -> Option<f64> {
        nearest_rank(sorted, self.0).filter(|_| sorted.len() >= self.needs())
    }
}

/// Asks for a nearest-rank quantile of a metric, where further turns rank beyond all its values.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Ranking {
    pub metric: Metric,
    pub percent: usize,
    /// Turns that rank as minus infinity.
    pub below: u64,
    /// Turns that rank as infinity.
    pub above: u64,
}

impl Ranking {
    /// The index among `count` sorted values, or the answer where it is none of them.
    pub fn place(&self, count: u64) -> Result<u64, Option<f64>> {
        let all = self.below + count + self.above;
        match (rank_index(all as usize, self.percent) as u64).checked_sub(self.below) {
            _ if all == 0 => Err(None),
            None => Err(Some(f64::NEG_INFINITY)),
            Some(index) if index >= count => Err(Some(f64::INFINITY)),
            Some(index) => Ok(index),
        }
    }

    /// Takes the values in any order, and leaves them in another.
    pub fn answer(&self, values: &mut [f64]) -> Option<f64> {
        match self.place(values.len() as u64) {
            Ok(index) => Some(*values.select_nth_unstable_by(index as usize, f64::total_cmp).1),
            Err(answer) => answer,
        }
    }
}

impl fmt::Display for Quantile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::MIN => f.write_str("min"),
            Self::MAX => f.write_str("max"),
            Self(percent) => write!(f, "p{percent}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quantile_is_withheld_until_the_sample_supports_it() {
        let values: Vec<f64> = (1..=100).map(f64::from).collect();
        for (name, needs, first) in [
            ("p90", 10, 9.0),
            ("P95", 20, 19.0),
            ("p99", 100, 99.0),
            ("p5", 20, 1.0),
            ("median", 1, 1.0),
        ] {
            let quantile = Quantile::named(name).unwrap();
            assert_eq!(quantile.of(&values[..needs - 1]), None, "{name}");
            assert_eq!(quantile.of(&values[..needs]), Some(first), "{name}");
        }
    }
}
