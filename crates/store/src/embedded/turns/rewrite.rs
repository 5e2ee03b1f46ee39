//! Writes the turns of some segments into new files, one for each day.

use std::collections::BTreeSet;
use std::sync::Arc;

use arrow_buffer::BooleanBuffer;
use tokenglass_model::{DAY_MS, Timestamp};

use super::batch::STARTED_AT;
use super::file::{FileWriter, Shelf};
use super::segment::{Rows, Segment};
use crate::Result;

/// Where dates are scattered more widely, as wrong clocks make them, a file holds several days.
const MOST_FILES: usize = 128;

/// Leaves out superseded turns, and those that started before `cutoff`.
pub fn rewrite(shelf: &Shelf, segments: &[Segment], cutoff: Timestamp) -> Result<Vec<Segment>> {
    let mut days = BTreeSet::new();
    for segment in segments {
        segment.read(
            |name| name == STARTED_AT,
            |batch, counting| {
                let starts = counting.set_indices().map(|row| Timestamp(batch.starts()[row]));
                days.extend(starts.filter(|&start| start >= cutoff).map(Timestamp::day));
                Ok(())
            },
        )?;
    }
    let days = Vec::from_iter(days);
    let files = days.chunks(days.len().div_ceil(MOST_FILES).max(1)).map(|days| {
        write_file(shelf, segments, days[0].max(cutoff), days[days.len() - 1].plus_ms(DAY_MS))
    });
    let files = files.collect::<Result<_>>()?;
    shelf.sync()?;
    Ok(files)
}

fn write_file(shelf: &Shelf, all: &[Segment], from: Timestamp, to: Timestamp) -> Result<Segment> {
    let segments = all.iter().filter(|it| it.summary.latest >= from && it.summary.earliest < to);
    let number = shelf.next_number();
    let file = shelf.file(number);
    let tags = segments.clone().flat_map(|segment| segment.summary.tags()).collect();
    let mut writer = FileWriter::new(&file, &tags)?;
    for segment in segments {
        segment.read(
            |_| true,
            |batch, counting| {
                let starts = batch.starts();
                let is_inside = |row: usize| (from.0..to.0).contains(&starts[row]);
                let rows = &counting & &BooleanBuffer::collect_bool(starts.len(), is_inside);
                match rows.count_set_bits() {
                    0 => Ok(()),
                    _ => writer.write(&batch.only(&rows)?),
                }
            },
        )?;
    }
    let summary = writer.finish(&file)?;
    Ok(Segment::new(number, Rows::InFile(Arc::new(file)), summary))
}
