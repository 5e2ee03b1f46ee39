//! A quantile by name, and the sample that it needs.

use std::fmt;

use crate::nearest_rank;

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
