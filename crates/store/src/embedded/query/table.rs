//! Reads turns into a table's columns.

use arrow_buffer::BooleanBuffer;
use tokenglass_analysis::Table;
use tokenglass_model::{Dimension, Timestamp};

use super::count;
use super::scan::scan;
use crate::embedded::turns::batch::{Batch, ID, STARTED_AT, turn_id};
use crate::embedded::turns::segment::Segment;
use crate::{Result, Selection, TableQuery};

/// A sample is drawn by the millisecond of the start. Both are primes, so that neither a coarse
/// clock nor a regular sender falls in step with it.
const LOTS: i64 = 10_007;
const SHUFFLE: i64 = 3821;

pub fn table(segments: &[Segment], selection: &Selection, wanted: &TableQuery) -> Result<Table> {
    let selected = count(segments, selection)?;
    let drawn = (LOTS as u64 * wanted.about_most).div_ceil(selected.max(1)) as i64;

    let mut columns = vec![ID, STARTED_AT];
    columns.extend(wanted.metrics.iter().map(|metric| metric.name()));
    columns.extend(wanted.dimensions.iter().map(Dimension::name));
    let batches = scan(segments, selection, &columns, |batches: &mut Vec<Batch>, part| {
        let starts = part.batch.starts();
        let is_drawn = |row: usize| starts[row] % LOTS * SHUFFLE % LOTS < drawn;
        let rows = &part.rows & &BooleanBuffer::collect_bool(starts.len(), is_drawn);
        batches.push(part.batch.only(&rows)?);
        Ok(())
    })?
    .concat();

    let mut order = Vec::new();
    for (place, batch) in batches.iter().enumerate() {
        let rows = batch.starts().iter().zip(batch.ids()).enumerate();
        order.extend(rows.map(|(row, (&start, &id))| (start, id, place, row)));
    }
    order.sort_unstable();

    let mut table = Table::new(wanted.dimensions.clone());
    for &(start, id, ..) in &order {
        table.push(turn_id(id)?, Timestamp(start));
    }
    for &metric in &wanted.metrics {
        let figures = Vec::from_iter(batches.iter().map(|batch| batch.figures(metric)));
        for (at, &(.., batch, row)) in order.iter().enumerate() {
            if let Some(value) = figures[batch].get(row) {
                table.set_figure(at, metric, value);
            }
        }
    }
    for (column, dimension) in wanted.dimensions.iter().enumerate() {
        let labels = Vec::from_iter(batches.iter().map(|batch| batch.labels(dimension)));
        for (at, &(.., batch, row)) in order.iter().enumerate() {
            if let Some(label) = labels[batch].get(row) {
                table.set_label(at, column, label);
            }
        }
    }
    table.selected = selected;
    Ok(table)
}
