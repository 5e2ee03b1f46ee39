//! A histogram on round, roughly logarithmic edges, since waits have long tails.

use serde::Serialize;
use tokenglass_model::{Metric, Unit};
use utoipa::ToSchema;

use crate::Scale;

/// The edges within one power of ten, in hundredths: Renard's R10 series.
const STEPS: [u32; 10] = [100, 125, 160, 200, 250, 315, 400, 500, 630, 800];

/// Holds the values with `from <= value < to`.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Bucket {
    pub from: f64,
    pub to: f64,
    pub count: u64,
}

pub fn histogram_scale(metric: Metric) -> Scale {
    let divisor = if metric.unit() == Unit::Ratio { 100_000.0 } else { 100.0 };
    let powers = (0..13).map(|exponent| 10f64.powi(exponent));
    let rungs = powers.flat_map(|power| STEPS.map(|step| f64::from(step) * power / divisor));
    Scale::new(metric, Vec::from_iter(rungs))
}

/// Takes counts by the number of edges at or below them. Returns the buckets from the first that
/// holds a value to the last, without holes.
pub fn buckets(scale: &Scale, counts: impl IntoIterator<Item = (usize, u64)>) -> Vec<Bucket> {
    let starts = [&0.0].into_iter().chain(&scale.edges);
    let mut buckets: Vec<Bucket> =
        starts.zip(&scale.edges).map(|(&from, &to)| Bucket { from, to, count: 0 }).collect();
    for (index, count) in counts {
        if let Some(bucket) = buckets.get_mut(index) {
            bucket.count += count;
        }
    }
    let end = buckets.iter().rposition(|bucket| bucket.count > 0).map_or(0, |last| last + 1);
    buckets.into_iter().take(end).skip_while(|bucket| bucket.count == 0).collect()
}

fn histogram(values: impl IntoIterator<Item = f64>, metric: Metric) -> Vec<Bucket> {
    let scale = histogram_scale(metric);
    buckets(&scale, values.into_iter().map(|value| (scale.edges_up_to(value), 1)))
}

/// A histogram of sorted times. Those of one run often lie within a single bucket of
/// [`histogram_scale`], so close ones get at most a dozen even buckets instead.
pub fn fitted_histogram(sorted: &[f64]) -> Vec<Bucket> {
    let (Some(&least), Some(&most)) = (sorted.first(), sorted.last()) else { return Vec::new() };
    let mut widths = (0..9).flat_map(|power| [1.0, 2.0, 5.0].map(|step| step * 10f64.powi(power)));
    let width = widths.find(|width| most - least <= 11.0 * width);
    let Some(width) = width.filter(|_| most <= 4.0 * least) else {
        return histogram(sorted.iter().copied(), Metric::Total);
    };
    let below = |edge: f64| sorted.partition_point(|value| *value < edge) as u64;
    ((least / width) as u64..=(most / width) as u64)
        .map(|step| (step as f64 * width, (step + 1) as f64 * width))
        .map(|(from, to)| Bucket { from, to, count: below(to) - below(from) })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn buckets_run_from_the_least_value_to_the_greatest() {
        let buckets = histogram([100.0, 124.9, 200.0], Metric::Total);
        let rows: Vec<_> = buckets.iter().map(|b| (b.from, b.to, b.count)).collect();
        assert_eq!(
            rows,
            [(100.0, 125.0, 2), (125.0, 160.0, 0), (160.0, 200.0, 0), (200.0, 250.0, 1)]
        );
    }

    #[test]
    fn close_times_get_even_buckets_and_a_long_tail_does_not() {
        let close = fitted_histogram(&[201.0, 201.9, 204.0]);
        let rows: Vec<_> = close.iter().map(|b| (b.from, b.count)).collect();
        assert_eq!(rows, [(201.0, 2), (202.0, 0), (203.0, 0), (204.0, 1)]);
        assert_eq!(fitted_histogram(&[200.0, 9000.0]), histogram([200.0, 9000.0], Metric::Total));
    }

    #[test]
    fn zero_and_small_ratios_have_their_own_buckets() {
        let buckets = histogram([0.0, 0.001], Metric::JankRatio);
        let rows: Vec<_> = buckets.iter().map(|b| (b.from, b.count)).collect();
        assert_eq!(rows, [(0.0, 1), (0.001, 1)]);
        assert_eq!(histogram([], Metric::Total), []);
    }
}
