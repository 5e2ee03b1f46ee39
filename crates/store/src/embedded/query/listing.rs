//! The first few turns in some order. Only those are read whole.

use std::collections::{BTreeMap, BinaryHeap, HashMap};

use arrow_buffer::BooleanBuffer;
use tokenglass_model::{Dimension, Metric, Metrics, Turn, TurnId};

use super::scan::{Part, in_parallel, scan};
use crate::embedded::turns::batch::{Batch, ID, STARTED_AT, turn_id};
use crate::embedded::turns::segment::Segment;
use crate::{Result, Selection, SortKey, TurnListing, TurnPage};

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Ranked {
    rank: i64,
    id: [u8; 16],
    segment: usize,
    row: usize,
}

/// The rows of least rank, and the count of all.
#[derive(Default)]
struct Leaders {
    total: u64,
    worst_first: BinaryHeap<Ranked>,
}

impl Leaders {
    fn add(&mut self, part: &Part, most: usize, rank_of: impl Fn(usize) -> i64) {
        let ids = part.batch.ids();
        for row in part.rows.set_indices() {
            self.total += 1;
            let (rank, id, segment) = (rank_of(row), ids[row], part.segment);
            let ranked = Ranked { rank, id, segment, row: part.offset + row };
            if self.worst_first.len() < most {
                self.worst_first.push(ranked);
            } else if let Some(mut worst) = self.worst_first.peek_mut().filter(|it| **it > ranked) {
                *worst = ranked;
            }
        }
    }
}

fn in_order(all: Vec<Leaders>, most: usize) -> Vec<Ranked> {
    let mut ranked = Vec::from_iter(all.into_iter().flat_map(|leaders| leaders.worst_first));
    ranked.sort_unstable();
    ranked.truncate(most);
    ranked
}

pub fn turns(all: &[Segment], selection: &Selection, listing: &TurnListing) -> Result<TurnPage> {
    let TurnListing { sort, ascending, limit, offset, search } = listing;
    let search = search.as_deref().map(str::to_ascii_lowercase);
    let mut columns = match sort {
        SortKey::StartedAt => vec![ID, STARTED_AT],
        SortKey::Metric(metric) => vec![ID, metric.name()],
    };
    columns.extend(identifiers().filter(|_| search.is_some()).map(Dimension::name));

    let most = *offset as usize + *limit as usize;
    let directed = |rank: i64| if *ascending { rank } else { -rank };
    let leaders = scan(all, selection, &columns, |leaders: &mut Leaders, mut part| {
        if let Some(search) = &search {
            part.rows &= &rows_holding(part.batch, search);
        }
        match *sort {
            SortKey::StartedAt => {
                let starts = part.batch.starts();
                leaders.add(&part, most, |row| directed(starts[row]));
            }
            SortKey::Metric(metric) => {
                let figures = part.batch.figures(metric);
                // Figures are never negative, so their bits are in their order.
                let rank = |figure: f64| directed(figure.abs().to_bits() as i64);
                leaders.add(&part, most, |row| figures.get(row).map_or(i64::MAX, rank));
            }
        }
        Ok(())
    })?;
    let total = leaders.iter().map(|leaders| leaders.total).sum();
    let ranked = in_order(leaders, most);
    let page = ranked.get(*offset as usize..).unwrap_or_default();
    Ok(TurnPage { total, turns: read(all, page, |_| true)? })
}

/// The end of an id is random, also where a sender begins its ids with the time.
pub fn sample(all: &[Segment], selection: &Selection, most: u32) -> Result<Vec<(TurnId, Metrics)>> {
    let leaders = scan(all, selection, &[ID], |leaders: &mut Leaders, part| {
        let ids = part.batch.ids();
        leaders.add(&part, most as usize, |row| (u128::from_be_bytes(ids[row]) as u32).into());
        Ok(())
    })?;
    let always = [ID, STARTED_AT, Dimension::Outcome.name()];
    let is_wanted = |name: &str| always.contains(&name) || Metric::named(name).is_some();
    let turns = read(all, &in_order(leaders, most as usize), is_wanted)?;
    Ok(turns.into_iter().map(|turn| (turn.id, turn.metrics)).collect())
}

fn read(
    segments: &[Segment],
    ranked: &[Ranked],
    is_wanted: impl Fn(&str) -> bool + Sync,
) -> Result<Vec<Turn>> {
    let mut rows: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    ranked.iter().for_each(|it| rows.entry(it.segment).or_default().push(it.row));
    rows.values_mut().for_each(|rows| rows.sort_unstable());
    let rows = Vec::from_iter(rows);
    let found = in_parallel(&rows, rows.len(), |turns: &mut Vec<Turn>, (segment, rows)| {
        for batch in segments[*segment].pick(rows, &is_wanted)? {
            turns.extend(batch.turns(0..batch.len())?);
        }
        Ok(())
    })?;
    let mut found: HashMap<_, _> = found.into_iter().flatten().map(|it| (it.id, it)).collect();
    ranked.iter().filter_map(|it| turn_id(it.id).map(|id| found.remove(&id)).transpose()).collect()
}

fn identifiers() -> impl Iterator<Item = &'static Dimension> {
    Dimension::BUILT_IN.iter().filter(|dimension| dimension.is_identifier())
}

fn rows_holding(batch: &Batch, lowercase: &str) -> BooleanBuffer {
    let (ids, finder) = (batch.ids(), memchr::memmem::Finder::new(lowercase));
    let is_hex = lowercase.bytes().all(|byte| byte.is_ascii_hexdigit());
    let digit = |half: u8| b"0123456789abcdef"[usize::from(half)];
    let mut rows = BooleanBuffer::collect_bool(ids.len(), |row| {
        let hex = || ids[row].map(|byte| [digit(byte >> 4), digit(byte & 15)]);
        is_hex && finder.find(hex().as_flattened()).is_some()
    });
    let mut lowered = Vec::new();
    for dimension in identifiers() {
        rows |= &batch.labels(dimension).rows_where(|label| {
            lowered.clear();
            lowered.extend(label.unwrap_or("").bytes().map(|byte| byte.to_ascii_lowercase()));
            finder.find(&lowered).is_some()
        });
    }
    rows
}
