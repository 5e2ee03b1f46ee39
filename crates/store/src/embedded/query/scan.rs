//! Reads the selected turns, on all processors, and only the columns that a query names.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use arrow_buffer::BooleanBuffer;

use crate::embedded::turns::batch::{Batch, STARTED_AT};
use crate::embedded::turns::segment::Segment;
use crate::{Result, Selection};

/// Up to this many rows, a thread costs more to start than it saves.
const ROWS_PER_THREAD: usize = 20_000;

/// A batch of which some rows are selected.
pub struct Part<'a> {
    pub batch: &'a Batch,
    pub rows: BooleanBuffer,
    /// The segment's place among those that were scanned.
    pub segment: usize,
    /// The number of the batch's first row in its segment.
    pub offset: usize,
}

/// Returns each thread's own total. Parts come in no order.
pub fn scan<T: Default + Send>(
    segments: &[Segment],
    selection: &Selection,
    columns: &[&str],
    add: impl Fn(&mut T, Part) -> Result<()> + Sync,
) -> Result<Vec<T>> {
    let in_range = |(_, segment): &(usize, &Segment)| {
        segment.summary.latest >= selection.from && segment.summary.earliest < selection.to
    };
    let found: Vec<_> = segments.iter().enumerate().filter(in_range).collect();
    let rows: usize = found.iter().map(|(_, segment)| segment.summary.rows).sum();
    in_parallel(&found, rows / ROWS_PER_THREAD, |total, &(place, segment)| {
        read(segment, selection, columns, |batch, rows, offset| {
            add(total, Part { batch, rows, segment: place, offset })
        })
    })
}

pub fn in_parallel<I: Sync, T: Default + Send>(
    items: &[I],
    most_threads: usize,
    add: impl Fn(&mut T, &I) -> Result<()> + Sync,
) -> Result<Vec<T>> {
    let next = AtomicUsize::new(0);
    let work = || {
        let mut total = T::default();
        while let Some(item) = items.get(next.fetch_add(1, Ordering::Relaxed)) {
            add(&mut total, item)?;
        }
        Ok(total)
    };
    let threads = match most_threads.min(items.len()) {
        0 | 1 => 1,
        most => thread::available_parallelism().map_or(1, NonZero::get).min(most),
    };
    thread::scope(|scope| {
        let others = Vec::from_iter((1..threads).map(|_| scope.spawn(work)));
        let own = work();
        let others = others.into_iter().map(|it| it.join().expect("a scan does not panic"));
        others.chain([own]).collect()
    })
}

fn read(
    segment: &Segment,
    selection: &Selection,
    columns: &[&str],
    mut take: impl FnMut(&Batch, BooleanBuffer, usize) -> Result<()>,
) -> Result<()> {
    let Selection { from, to, filters, having } = selection;
    let is_inside = *from <= segment.summary.earliest && segment.summary.latest < *to;
    let is_wanted = |name: &str| {
        columns.contains(&name)
            || (name == STARTED_AT && !is_inside)
            || filters.keys().any(|dimension| dimension.name() == name)
            || having.iter().any(|metric| metric.name() == name)
    };
    let mut offset = 0;
    segment.read(is_wanted, |batch, mut rows| {
        if !is_inside {
            let starts = batch.starts();
            rows &= &BooleanBuffer::collect_bool(starts.len(), |row| {
                (from.0..to.0).contains(&starts[row])
            });
        }
        for (dimension, allowed) in filters {
            let is_allowed = |own: Option<&str>| allowed.iter().any(|it| it == own.unwrap_or(""));
            rows &= &batch.labels(dimension).rows_where(is_allowed);
        }
        for &metric in having {
            rows &= &batch.figures(metric).known(batch.len());
        }
        offset += batch.len();
        match rows.count_set_bits() {
            0 => Ok(()),
            _ => take(batch, rows, offset - batch.len()),
        }
    })
}
