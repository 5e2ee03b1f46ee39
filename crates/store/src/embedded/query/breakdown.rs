//! The mean phases of the typical turns and of the slow ones.

use std::ops::RangeInclusive;

use tokenglass_analysis::{ADDS_UP_WITHIN_MS, Band, BandRanks, Breakdown, Sum};
use tokenglass_model::Metric;

use super::ranks::{Key, Order, keys_at, rank_of};
use super::scan::{Part, scan};
use crate::embedded::turns::batch::{ID, turn_id};
use crate::embedded::turns::segment::Segment;
use crate::{Result, Selection};

struct ByTotal {
    total: Metric,
    /// The phases that must add up to it.
    checked: Vec<Metric>,
}

impl Order for ByTotal {
    fn columns(&self) -> Vec<&str> {
        self.checked.iter().chain([&self.total]).map(|metric| metric.name()).collect()
    }

    fn ranks(&self, Part { batch, rows, .. }: &Part, mut take: impl FnMut(usize, i64)) {
        let phases = Vec::from_iter(self.checked.iter().map(|&phase| batch.figures(phase)));
        let figures = batch.figures(self.total);
        let totals = figures.values();
        for row in (rows & &figures.known(batch.len())).set_indices() {
            let sum = || phases.iter().filter_map(|phase| phase.get(row)).sum::<f64>();
            if phases.is_empty() || (sum() - totals[row]).abs() <= ADDS_UP_WITHIN_MS {
                take(row, rank_of(totals[row]));
            }
        }
    }
}

/// For each band, the sum of each metric that any of its turns has.
type Sums = [[Option<Sum>; Metric::ALL.len()]; 2];

struct Totals(Sums);

impl Default for Totals {
    fn default() -> Self {
        Self([[None; Metric::ALL.len()]; 2])
    }
}

pub fn breakdown(all: &[Segment], selection: &Selection, total: Metric) -> Result<Breakdown> {
    let phases = total.phases();
    let checked = if total.is_of_voice() { phases.clone() } else { Vec::new() };
    let order = ByTotal { total, checked };
    let ends = |band: &BandRanks| [band.turns.start, band.turns.end - 1];
    let (count, keys) = keys_at(all, selection, &order, |count| {
        let bands = BandRanks::of(count).into_iter().flatten();
        bands.flat_map(|band| ends(&band).into_iter().chain(band.examples)).collect()
    })?;
    let Some(bands) = BandRanks::of(count) else { return Ok(Breakdown::default()) };

    let ranges = bands.each_ref().map(ends).map(|[first, last]| keys[&first]..=keys[&last]);
    let metrics = Vec::from_iter(phases.iter().copied().chain([total]));
    let columns = Vec::from_iter(metrics.iter().map(|metric| metric.name()).chain([ID]));
    let totals = scan(all, selection, &columns, |Totals(sums): &mut Totals, part| {
        for (range, sums) in ranges.iter().zip(sums) {
            let rows = rows_within(&order, &part, range);
            for &metric in &metrics {
                let figures = part.batch.figures(metric);
                let mut known = rows.iter().filter_map(|&row| figures.get(row)).peekable();
                if known.peek().is_some() {
                    *sums[metric as usize].get_or_insert_default() += known.collect();
                }
            }
        }
        Ok(())
    })?;

    let band = |index: usize| -> Result<_> {
        let sum = |metric: Metric| {
            let parts = totals.iter().filter_map(|Totals(sums)| sums[index][metric as usize]);
            parts.reduce(|a, b| [a, b].into_iter().sum())
        };
        let BandRanks { turns, examples } = bands[index].clone();
        Ok(Some(Band::from_sums(
            turns.len() as u64,
            sum(total).unwrap_or_default(),
            phases.iter().filter_map(|&phase| Some((phase, sum(phase)?))),
            examples.map(|place| turn_id(keys[&place].1)).collect::<Result<_>>()?,
        )))
    };
    Ok(Breakdown { typical: band(0)?, slow: band(1)? })
}

fn rows_within(order: &ByTotal, part: &Part, keys: &RangeInclusive<Key>) -> Vec<usize> {
    let (ids, mut rows) = (part.batch.ids(), Vec::new());
    let (least, width) = (keys.start().0, keys.end().0.abs_diff(keys.start().0));
    order.ranks(part, |row, rank| {
        // One comparison for both ends spares most rows a branch that cannot be predicted.
        if (rank - least) as u64 <= width && keys.contains(&(rank, ids[row])) {
            rows.push(row);
        }
    });
    rows
}
