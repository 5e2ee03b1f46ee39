//! A histogram on round, roughly logarithmic edges, since waits have long tails.

use serde::Serialize;
use tokenglass_model::Unit;
use utoipa::ToSchema;

/// The edges within one power of ten, in hundredths: Renard's R10 series.
const STEPS: [u32; 10] = [100, 125, 160, 200, 250, 315, 400, 500, 630, 800];

/// Holds the values with `from <= value < to`.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Bucket {
    pub from: f64,
    pub to: f64,
    pub count: u64,
}

/// Returns the buckets from the first that holds a value to the last, without holes.
pub fn histogram(values: impl IntoIterator<Item = f64>, unit: Unit) -> Vec<Bucket> {
    let divisor = if unit == Unit::Ratio { 100_000.0 } else { 100.0 };
    let powers = (0..13).map(|exponent| 10f64.powi(exponent));
    let rungs = powers.flat_map(|power| STEPS.map(|step| f64::from(step) * power / divisor));
    let edges: Vec<f64> = [0.0].into_iter().chain(rungs).collect();

    let mut buckets: Vec<Bucket> =
        edges.windows(2).map(|pair| Bucket { from: pair[0], to: pair[1], count: 0 }).collect();
    for value in values {
        let index = buckets.partition_point(|bucket| bucket.to <= value);
        if let Some(bucket) = buckets.get_mut(index) {
            bucket.count += 1;
        }
    }
    let end = buckets.iter().rposition(|bucket| bucket.count > 0).map_or(0, |last| last + 1);
    buckets.into_iter().take(end).skip_while(|bucket| bucket.count == 0).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn buckets_run_from_the_least_value_to_the_greatest() {
        let buckets = histogram([100.0, 124.9, 200.0], Unit::Ms);
        let rows: Vec<_> = buckets.iter().map(|b| (b.from, b.to, b.count)).collect();
        assert_eq!(
            rows,
            [(100.0, 125.0, 2), (125.0, 160.0, 0), (160.0, 200.0, 0), (200.0, 250.0, 1)]
        );
    }

    #[test]
    fn zero_and_small_ratios_have_their_own_buckets() {
        let buckets = histogram([0.0, 0.001], Unit::Ratio);
        let rows: Vec<_> = buckets.iter().map(|b| (b.from, b.count)).collect();
        assert_eq!(rows, [(0.0, 1), (0.001, 1)]);
        assert_eq!(histogram([], Unit::Ms), []);
    }
}
