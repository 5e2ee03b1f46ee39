//! The selected turns one by one.

use tokenglass_model::{Dimension, Metric, Turn};

use super::scan::scan;
use crate::embedded::turns::batch::{ID, STARTED_AT};
use crate::embedded::turns::segment::Segment;
use crate::{Result, Selection};

pub fn rows(
    segments: &[Segment],
    selection: &Selection,
    metrics: &[Metric],
    dimensions: &[Dimension],
) -> Result<Vec<Turn>> {
    let mut columns = vec![ID, STARTED_AT, Dimension::Outcome.name()];
    columns.extend(metrics.iter().map(|metric| metric.name()));
    columns.extend(dimensions.iter().map(Dimension::name));
    let found = scan(segments, selection, &columns, |turns: &mut Vec<Turn>, part| {
        for mut turn in part.batch.turns(part.rows.set_indices())? {
            turn.metrics.retain(|metric, _| metrics.contains(metric));
            turn.dimensions.retain(|dimension, _| dimensions.contains(dimension));
            turns.push(turn);
        }
        Ok(())
    })?;
    let mut turns = Vec::from_iter(found.into_iter().flatten());
    turns.sort_unstable_by_key(|turn| (turn.started_at, turn.id));
    Ok(turns)
}
