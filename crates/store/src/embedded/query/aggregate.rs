//! The statistics of a metric, by group.

use std::collections::BTreeMap;

use arrow_buffer::BooleanBuffer;
use tokenglass_analysis::{Sample, Stats};
use tokenglass_model::{Dimension, Metric, Outcome, SeenBy, Timestamp};

use super::scan::{Part, scan};
use crate::embedded::turns::batch::{Batch, STARTED_AT, damaged};
use crate::embedded::turns::segment::Segment;
use crate::{GroupBy, GroupKey, Result, Selection};

#[derive(Default)]
struct Groups {
    places: BTreeMap<GroupKey, usize>,
    samples: Vec<Sample>,
}

impl Groups {
    fn place(&mut self, key: GroupKey) -> usize {
        *self.places.entry(key).or_insert_with(|| {
            self.samples.push(Sample::default());
            self.samples.len() - 1
        })
    }
}

pub fn aggregate(
    segments: &[Segment],
    selection: &Selection,
    metric: Metric,
    by: &GroupBy,
) -> Result<Vec<(GroupKey, Stats)>> {
    let labels = [&Dimension::Outcome, &Dimension::Witness, &Dimension::Kind];
    let mut columns = Vec::from_iter(labels.map(Dimension::name));
    columns.push(metric.name());
    match by {
        GroupBy::Nothing => {}
        GroupBy::Dimension(dimension) => columns.push(dimension.name()),
        GroupBy::Time { .. } => columns.push(STARTED_AT),
    }
    let totals =
        scan(segments, selection, &columns, |groups, part| add(groups, &part, metric, by))?;

    let mut merged: BTreeMap<GroupKey, Sample> = BTreeMap::new();
    for Groups { places, mut samples } in totals {
        for (key, place) in places {
            merged.entry(key).or_default().absorb(std::mem::take(&mut samples[place]));
        }
    }
    Ok(merged.into_iter().map(|(key, sample)| (key, sample.into_stats())).collect())
}

fn add(groups: &mut Groups, part: &Part, metric: Metric, by: &GroupBy) -> Result<()> {
    let batch = part.batch;
    let rows = &part.rows & &could_have(batch, metric);
    let (figures, outcomes) = (batch.figures(metric), batch.labels(&Dimension::Outcome));
    let named = Vec::from_iter(outcomes.texts().map(|text| Outcome::named(text?)));
    let mut add_rows = |place_of: &mut dyn FnMut(&mut Groups, usize) -> usize| {
        for row in rows.set_indices() {
            let (place, outcome) = (place_of(groups, row), named[outcomes.code(row)]);
            groups.samples[place].add(outcome.ok_or_else(damaged)?, figures.get(row));
        }
        Ok(())
    };
    match by {
        GroupBy::Nothing => {
            let mut only = None;
            add_rows(&mut |groups, _| *only.get_or_insert_with(|| groups.place(GroupKey::None)))
        }
        GroupBy::Dimension(dimension) => {
            let labels = batch.labels(dimension);
            let mut places = vec![None; labels.texts().count()];
            add_rows(&mut |groups, row| {
                let code = labels.code(row);
                let key =
                    || labels.text(code).map_or(GroupKey::None, |it| GroupKey::Label(it.into()));
                *places[code].get_or_insert_with(|| groups.place(key()))
            })
        }
        GroupBy::Time { step_ms } => {
            let (starts, mut step, mut place) = (batch.starts(), 0..0, 0);
            add_rows(&mut |groups, row| {
                if !step.contains(&starts[row]) {
                    let from = starts[row] / step_ms * step_ms;
                    (step, place) =
                        (from..from + step_ms, groups.place(GroupKey::Time(Timestamp(from))));
                }
                place
            })
        }
    }
}

/// A wait whose two halves did not join is two turns, and must not be counted twice.
fn could_have(batch: &Batch, metric: Metric) -> BooleanBuffer {
    let witness = batch.labels(&Dimension::Witness);
    let of_kind = batch.labels(&Dimension::Kind);
    let of_kind = of_kind.rows_where(|own| metric.kind().is_none_or(|kind| own == Some(kind)));
    match metric.seen_by() {
        SeenBy::Client => &of_kind & &witness.rows_where(|own| own != Some("server")),
        SeenBy::Server => {
            let has_it = batch.figures(metric).known(batch.len());
            &of_kind & &(&has_it | &witness.rows_where(|own| own != Some("client")))
        }
        SeenBy::Either => of_kind,
    }
}
