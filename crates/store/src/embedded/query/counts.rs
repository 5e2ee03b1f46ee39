//! Counts turns by their labels, and by where their values fall.

use std::collections::{BTreeMap, HashMap};

use arrow_buffer::BooleanBuffer;
use tokenglass_analysis::{Cell, CountQuery, Counted, Place, Scale, Sum};
use tokenglass_model::{Dimension, Metric};

use super::scan::{Part, scan};
use crate::embedded::turns::batch::Batch;
use crate::embedded::turns::segment::Segment;
use crate::{Result, Selection};

/// Up to this many combinations of labels are told apart by a table, and more by hashing.
const MOST_SLOTS: usize = 1 << 16;

type Totals = BTreeMap<Vec<Option<String>>, Vec<Cell>>;

pub fn counts(all: &[Segment], selection: &Selection, query: &CountQuery) -> Result<Vec<Counted>> {
    let mut columns = Vec::from_iter(query.dimensions.iter().map(Dimension::name));
    let metrics =
        query.scales.iter().flat_map(|scale| scale.minus.into_iter().chain([scale.metric]));
    columns.extend(metrics.chain([Metric::Waited]).map(|metric| metric.name()));
    let mut found = scan(all, selection, &columns, |totals: &mut Totals, part| {
        let groups = Groups::of(&part, &query.dimensions);
        let mut cells = vec![Vec::new(); groups.first_rows.len()];
        for (index, scale) in query.scales.iter().enumerate() {
            groups.count(&part, index, scale, &mut cells);
        }
        let labels = Vec::from_iter(query.dimensions.iter().map(|it| part.batch.labels(it)));
        for (&row, cells) in groups.first_rows.iter().zip(cells) {
            let key = labels.iter().map(|labels| labels.get(row).map(String::from)).collect();
            merge(totals.entry(key).or_default(), cells);
        }
        Ok(())
    })?;
    let mut totals = found.pop().unwrap_or_default();
    for (key, cells) in found.into_iter().flatten() {
        merge(totals.entry(key).or_default(), cells);
    }
    Ok(totals.into_iter().map(|(labels, cells)| Counted { labels, cells }).collect())
}

fn merge(cells: &mut Vec<Cell>, more: Vec<Cell>) {
    for cell in more {
        match cells.binary_search_by_key(&(cell.scale, cell.place), |it| (it.scale, it.place)) {
            Ok(at) => {
                cells[at].turns += cell.turns;
                cells[at].sum += cell.sum;
            }
            Err(at) => cells.insert(at, cell),
        }
    }
}

/// The selected rows of a batch, by their labels.
struct Groups {
    of_row: Vec<usize>,
    first_rows: Vec<usize>,
    turns: Vec<u64>,
}

impl Groups {
    fn of(Part { batch, rows, .. }: &Part, dimensions: &[Dimension]) -> Self {
        let (mut slots, mut slot_count) = (vec![0; batch.len()], 1);
        for labels in dimensions.iter().map(|dimension| batch.labels(dimension)) {
            let code_count = labels.code_count();
            for (slot, code) in slots.iter_mut().zip(labels.codes()) {
                *slot = *slot * code_count + code as usize;
            }
            slot_count *= code_count;
            if slot_count > MOST_SLOTS {
                let mut in_use = HashMap::new();
                for slot in &mut slots {
                    let next = in_use.len();
                    *slot = *in_use.entry(*slot).or_insert(next);
                }
                slot_count = in_use.len();
            }
        }
        let (mut groups, mut first_rows, mut turns) = (vec![None; slot_count], vec![], vec![]);
        for row in rows.set_indices() {
            slots[row] = *groups[slots[row]].get_or_insert_with(|| {
                first_rows.push(row);
                turns.push(0);
                turns.len() as u32 - 1
            }) as usize;
            turns[slots[row]] += 1;
        }
        Self { of_row: slots, first_rows, turns }
    }

    /// Adds one scale's cells to those of each group.
    fn count(&self, part: &Part, index: usize, scale: &Scale, cells: &mut [Vec<Cell>]) {
        let (batch, buckets) = (part.batch, scale.edges.len() + 1);
        let mut found = vec![(0, Sum::default()); cells.len() * buckets * 2];
        let slot = |row: usize, value| self.of_row[row] * buckets * 2 + scale.edges_up_to(value);

        let valued = valued(batch, scale);
        let values = batch.figures(scale.metric).values();
        let less = scale.minus.map(|metric| batch.figures(metric).values());
        for row in (&part.rows & &valued).set_indices() {
            let value = values[row] - less.map_or(0.0, |less| less[row]);
            let (turns, sum) = &mut found[slot(row, value)];
            *turns += 1;
            *sum += Sum::of(value);
        }
        let waited = batch.figures(Metric::Waited);
        for row in (&(&part.rows & &!&valued) & &waited.known(batch.len())).set_indices() {
            found[slot(row, waited.values()[row]) + buckets].0 += 1;
        }

        for ((cells, found), &all) in
            cells.iter_mut().zip(found.chunks(buckets * 2)).zip(&self.turns)
        {
            let places = (0..buckets).map(Place::Value).chain((0..buckets).map(Place::Waited));
            let neither = all - found.iter().map(|&(turns, _)| turns).sum::<u64>();
            let placed = places.zip(found.iter().copied());
            for (place, (turns, sum)) in placed.chain([(Place::Neither, (neither, Sum::default()))])
            {
                cells.extend((turns > 0).then_some(Cell { scale: index, place, turns, sum }));
            }
        }
    }
}

fn valued(batch: &Batch, scale: &Scale) -> BooleanBuffer {
    let known = |metric| batch.figures(metric).known(batch.len());
    &known(scale.metric) & &known(scale.minus.unwrap_or(scale.metric))
}
