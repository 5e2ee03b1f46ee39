//! The statistics of a metric, by group.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use arrow_buffer::BooleanBuffer;
use parking_lot::Mutex;
use tokenglass_analysis::{Outcomes, Stats};
use tokenglass_model::{Dimension, Metric, Outcome, SeenBy, Timestamp};

use super::identifiers::commonest;
use super::scan::{Part, ROWS_PER_THREAD, in_parallel, scan};
use crate::embedded::turns::batch::{Batch, STARTED_AT, damaged};
use crate::embedded::turns::segment::Segment;
use crate::{GroupBy, GroupKey, Groups, Result, Selection};

#[derive(Default)]
struct Sample {
    values: Vec<f64>,
    /// In the order of [`Outcome::ALL`].
    outcomes: [u64; Outcome::ALL.len()],
}

/// One thread's samples.
#[derive(Default)]
struct Samples {
    places: BTreeMap<GroupKey, usize>,
    all: Vec<Sample>,
}

pub fn aggregate(
    segments: &[Segment],
    selection: &Selection,
    metric: Metric,
    by: &GroupBy,
) -> Result<Vec<(GroupKey, Stats)>> {
    stats(segments, selection, metric, by, |_| None)
}

pub fn largest_groups(
    segments: &[Segment],
    selection: &Selection,
    metric: Metric,
    dimension: &Dimension,
    most: usize,
) -> Result<Groups> {
    let by = GroupBy::Dimension(dimension.clone());
    let (total, mut groups) = if dimension.is_identifier() {
        let columns = columns(metric, &by);
        let rows = |batch: &Batch| could_have(batch, metric);
        let (total, names) = commonest(segments, selection, &columns, rows, dimension, most)?;
        let is_listed = |name: Option<&str>| name.is_none_or(|name| names.contains(name));
        let only = |batch: &Batch| Some(batch.labels(dimension).rows_where(is_listed));
        let groups = stats(segments, selection, metric, &by, only)?;
        (total + groups.len() - names.len(), groups)
    } else {
        let groups = aggregate(segments, selection, metric, &by)?;
        (groups.len(), groups)
    };
    groups.sort_by_key(|(_, stats)| Reverse(stats.turns));
    groups.truncate(most);
    Ok(Groups { total, groups })
}

fn columns(metric: Metric, by: &GroupBy) -> Vec<&str> {
    let labels = [&Dimension::Outcome, &Dimension::Witness, &Dimension::Kind];
    let key = match by {
        GroupBy::Nothing => None,
        GroupBy::Dimension(dimension) => Some(dimension.name()),
        GroupBy::Time { .. } => Some(STARTED_AT),
    };
    labels.map(Dimension::name).into_iter().chain([metric.name()]).chain(key).collect()
}

/// `only` may narrow a batch's rows further.
fn stats(
    segments: &[Segment],
    selection: &Selection,
    metric: Metric,
    by: &GroupBy,
    only: impl Fn(&Batch) -> Option<BooleanBuffer> + Sync,
) -> Result<Vec<(GroupKey, Stats)>> {
    let found = scan(segments, selection, &columns(metric, by), |own: &mut Samples, mut part| {
        part.rows &= &could_have(part.batch, metric);
        if let Some(rows) = only(part.batch) {
            part.rows &= &rows;
        }
        own.add(&part, metric, by)
    })?;

    let (mut groups, mut values) = (BTreeMap::<GroupKey, Mutex<Vec<Sample>>>::new(), 0);
    for Samples { places, mut all } in found {
        for (key, place) in places {
            values += all[place].values.len();
            groups.entry(key).or_default().get_mut().push(std::mem::take(&mut all[place]));
        }
    }
    let groups = Vec::from_iter(groups);
    let done =
        in_parallel(&groups, values / ROWS_PER_THREAD, |done: &mut Vec<_>, (key, parts)| {
            done.push((key.clone(), stats_of(std::mem::take(&mut parts.lock()))));
            Ok(())
        })?;
    Ok(BTreeMap::from_iter(done.into_iter().flatten()).into_iter().collect())
}

fn stats_of(mut parts: Vec<Sample>) -> Stats {
    let mut outcomes = Outcomes::default();
    for (outcome, turns) in parts.iter().flat_map(|it| Outcome::ALL.into_iter().zip(it.outcomes)) {
        outcomes.add(outcome, turns);
    }
    let mut values = parts.pop().unwrap_or_default().values;
    parts.into_iter().for_each(|part| values.extend(part.values));
    Stats::of(&mut values, outcomes)
}

impl Samples {
    fn place(&mut self, key: GroupKey) -> usize {
        *self.places.entry(key).or_insert_with(|| {
            self.all.push(Sample::default());
            self.all.len() - 1
        })
    }

    fn add(&mut self, part: &Part, metric: Metric, by: &GroupBy) -> Result<()> {
        match by {
            GroupBy::Nothing => self.add_to_one(part, metric),
            GroupBy::Dimension(dimension) => {
                let labels = part.batch.labels(dimension);
                let (codes, mut places) = (labels.codes(), vec![None; labels.code_count()]);
                let key = |code| {
                    labels.text(code).map_or(GroupKey::None, |it| GroupKey::Label(it.into()))
                };
                self.add_rows(part, metric, |own, row| {
                    let code = codes[row] as usize;
                    *places[code].get_or_insert_with(|| own.place(key(code)))
                })
            }
            GroupBy::Time { step_ms } => {
                // Rows are nearly in order of time, so most are in the step of the one before.
                let (starts, mut step, mut place) = (part.batch.starts(), 0..0, 0);
                self.add_rows(part, metric, |own, row| {
                    if !step.contains(&starts[row]) {
                        let from = starts[row] / step_ms * step_ms;
                        step = from..from + step_ms;
                        place = own.place(GroupKey::Time(Timestamp(from)));
                    }
                    place
                })
            }
        }
    }

    /// Whole masks are much quicker than single rows, and most summaries have one group.
    fn add_to_one(&mut self, Part { batch, rows, .. }: &Part, metric: Metric) -> Result<()> {
        let turns = rows.count_set_bits();
        if turns == 0 {
            return Ok(());
        }
        let place = self.place(GroupKey::None);
        let (sample, outcomes) = (&mut self.all[place], batch.labels(&Dimension::Outcome));
        let not_ok = rows & &outcomes.rows_where(|own| own != Some(Outcome::Ok.name()));
        sample.outcomes[Outcome::Ok as usize] += (turns - not_ok.count_set_bits()) as u64;
        for row in not_ok.set_indices() {
            let outcome = outcomes.get(row).and_then(Outcome::named).ok_or_else(damaged)?;
            sample.outcomes[outcome as usize] += 1;
        }
        let figures = batch.figures(metric);
        for (start, end) in (rows & &figures.known(batch.len())).set_slices() {
            sample.values.extend_from_slice(&figures.values()[start..end]);
        }
        Ok(())
    }

    fn add_rows(
        &mut self,
        Part { batch, rows, .. }: &Part,
        metric: Metric,
        mut place_of: impl FnMut(&mut Self, usize) -> usize,
    ) -> Result<()> {
        let (figures, outcomes) = (batch.figures(metric), batch.labels(&Dimension::Outcome));
        let slot = |name| Outcome::ALL.iter().position(|outcome| Some(outcome.name()) == name);
        let (codes, slots) = (outcomes.codes(), Vec::from_iter(outcomes.texts().map(slot)));
        let (known, values) = (figures.known(batch.len()), figures.values());
        for row in rows.set_indices() {
            let place = place_of(self, row);
            let sample = &mut self.all[place];
            sample.outcomes[slots[codes[row] as usize].ok_or_else(damaged)?] += 1;
            if known.value(row) {
                sample.values.push(values[row]);
            }
        }
        Ok(())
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
