//! Reads the selected turns, on all processors, and only the columns that a query names.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use arrow_buffer::BooleanBuffer;
use tokenglass_model::Dimension;

use crate::embedded::turns::batch::{Batch, STARTED_AT};
use crate::embedded::turns::segment::{Reuse, Segment};
use crate::{Result, Selection};

/// Up to this many rows, a thread costs more to start than it saves.
pub const ROWS_PER_THREAD: usize = 20_000;

/// The columns of a longer scan would not fit among the decoded ones.
const MOST_ROWS_REUSED: usize = 2_000_000;

/// Asking reads several files of the system.
static PROCESSORS: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));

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
    let may_hold = |(_, Segment { summary, .. }): &(usize, &Segment)| {
        let has = |name: &str| summary.columns.contains(name);
        let may_pass = |(dimension, allowed): (&Dimension, &Vec<String>)| {
            has(dimension.name()) || allowed.iter().any(String::is_empty)
        };
        summary.latest >= selection.from
            && summary.earliest < selection.to
            && selection.filters.iter().all(may_pass)
            && selection.having.iter().all(|metric| has(metric.name()))
    };
    let mut found: Vec<_> = segments.iter().enumerate().filter(may_hold).collect();
    // The threads then end at about the same time.
    found.sort_by_key(|(_, segment)| Reverse(segment.summary.rows));
    let rows: usize = found.iter().map(|(_, segment)| segment.summary.rows).sum();
    let is_worth_keeping = (ROWS_PER_THREAD..=MOST_ROWS_REUSED).contains(&rows);
    let reuse = if is_worth_keeping { Reuse::Likely } else { Reuse::None };
    in_parallel(&found, rows / ROWS_PER_THREAD, |total, &(place, segment)| {
        read(segment, reuse, selection, columns, |batch, rows, offset| {
            add(total, Part { batch, rows, segment: place, offset })
        })
    })
}

/// The selected turns of each segment that has any, by its place.
pub fn count_by_segment(all: &[Segment], selection: &Selection) -> Result<BTreeMap<usize, usize>> {
    let counts = scan(all, selection, &[], |counts: &mut BTreeMap<usize, usize>, part| {
        *counts.entry(part.segment).or_default() += part.rows.count_set_bits();
        Ok(())
    })?;
    Ok(counts.into_iter().flatten().collect())
}

/// Those of `rows` that pass every filter.
pub fn passing(
    batch: &Batch,
    mut rows: BooleanBuffer,
    filters: &BTreeMap<Dimension, Vec<String>>,
) -> BooleanBuffer {
    for (dimension, allowed) in filters {
        let is_allowed = |own: Option<&str>| allowed.iter().any(|it| it == own.unwrap_or(""));
        rows &= &batch.labels(dimension).rows_where(is_allowed);
    }
    rows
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
        most => most.min(*PROCESSORS),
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
    reuse: Reuse,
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
    segment.read_with(reuse, is_wanted, |batch, mut rows| {
        if !is_inside {
            let starts = batch.starts();
            rows &= &BooleanBuffer::collect_bool(starts.len(), |row| {
                (from.0..to.0).contains(&starts[row])
            });
        }
        rows = passing(batch, rows, filters);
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
