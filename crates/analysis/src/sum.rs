//! A sum that is the same in any order of adding, and so in every store.

use std::ops::AddAssign;

const PARTS: f64 = 1e9;

/// In billionths. The largest value that any unit admits still fits 64 bits.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Sum(pub i128);

impl Sum {
    #[inline]
    pub fn of(value: f64) -> Self {
        Self(((value * PARTS + 0.5) as i64).into())
    }

    pub fn total(self) -> f64 {
        self.0 as f64 / PARTS
    }

    pub fn mean(self, count: u64) -> f64 {
        self.0 as f64 / count as f64 / PARTS
    }
}

impl AddAssign for Sum {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl std::iter::Sum for Sum {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        Self(parts.map(|part| part.0).sum())
    }
}

impl FromIterator<f64> for Sum {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        values.into_iter().map(Self::of).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_order_of_adding_does_not_matter() {
        assert_ne!(0.1 + 0.2 + 0.3, 0.3 + 0.2 + 0.1);
        for values in [[0.1, 0.2, 0.3], [0.3, 0.2, 0.1]] {
            assert_eq!(Sum::from_iter(values).mean(3), 0.2);
        }
        assert_eq!(Sum::from_iter([1e9; 100]).mean(100), 1e9);
    }
}
