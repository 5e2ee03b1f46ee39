//! Questions about the turns that pass any of some clauses.

use std::cmp::Reverse;

use arrow_buffer::BooleanBuffer;
use tokenglass_analysis::Clause;
use tokenglass_model::{Dimension, Timestamp};

use super::identifiers::NameCounter;
use super::ranks::gather;
use super::scan::{Part, passing, scan};
use crate::embedded::turns::batch::STARTED_AT;
use crate::embedded::turns::segment::Segment;
use crate::{Result, Selection};

pub fn clients(all: &[Segment], selection: &Selection, any_of: &[Clause]) -> Result<u64> {
    let read = [&Dimension::Source, &Dimension::User, &Dimension::Session];
    let columns = [columns(any_of), read.map(Dimension::name).into()].concat();
    let named = NameCounter::default();
    let unnamed = scan(all, selection, &columns, |unnamed: &mut usize, part| {
        let [sources, users, sessions] = read.map(|dimension| part.batch.labels(dimension));
        let rows = admitted(&part, any_of);
        let people = &rows & &sources.rows_where(|source| source != Some("probe"));
        let by_user = &people & &users.known();
        let by_session = &(&people & &!&by_user) & &sessions.known();
        named.add(users, &by_user);
        named.add(sessions, &by_session);
        *unnamed += rows.count_set_bits() - (&by_user | &by_session).count_set_bits();
        Ok(())
    })?;
    Ok((named.take().len() + unnamed.iter().sum::<usize>()) as u64)
}

pub fn nth_latest(
    all: &[Segment],
    selection: &Selection,
    any_of: &[Clause],
    n: u32,
) -> Result<Option<Timestamp>> {
    let columns = [columns(any_of), vec![STARTED_AT]].concat();
    let mut starts = gather(all, selection, &columns, |found, part| {
        let starts = part.batch.starts();
        found.extend(admitted(part, any_of).set_indices().map(|row| Reverse(starts[row])));
    })?;
    let place = (n as usize).checked_sub(1).filter(|&place| place < starts.len());
    Ok(place.map(|place| Timestamp(starts.select_nth_unstable(place).1.0)))
}

fn columns(any_of: &[Clause]) -> Vec<&str> {
    let mut columns = Vec::new();
    for Clause { filters, lacking, within } in any_of {
        columns.extend(filters.keys().map(Dimension::name));
        columns.extend(
            lacking
                .iter()
                .copied()
                .chain(within.as_ref().map(|it| it.0))
                .map(|metric| metric.name()),
        );
    }
    columns
}

fn admitted(Part { batch, rows, .. }: &Part, any_of: &[Clause]) -> BooleanBuffer {
    let mut admitted = BooleanBuffer::new_unset(batch.len());
    for Clause { filters, lacking, within } in any_of {
        let mut rows = passing(batch, rows.clone(), filters);
        if let Some(metric) = *lacking {
            rows &= &!&batch.figures(metric).known(batch.len());
        }
        if let Some((metric, range)) = within {
            let figures = batch.figures(*metric);
            let is_within = |row| figures.get(row).is_some_and(|value| range.contains(&value));
            rows &= &BooleanBuffer::collect_bool(batch.len(), is_within);
        }
        admitted |= &rows;
    }
    admitted
}
