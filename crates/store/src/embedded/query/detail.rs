//! One turn's page. Its timeline and spans are kept only as evidence, which keeps scans short.

use tokenglass_model::{Dimension, TraceId, TurnDetail, TurnId};

use super::scan::scan;
use crate::embedded::assembly::{client_turn, turns_of_trace};
use crate::embedded::evidence::directory::day_number;
use crate::embedded::evidence::{Archive, Key};
use crate::embedded::turns::batch::ID;
use crate::embedded::turns::segment::Segment;
use crate::{Result, Selection};

pub fn detail(all: &[Segment], archive: &mut Archive, id: TurnId) -> Result<Option<TurnDetail>> {
    if !id.is_of_request() {
        return client_turn(archive, id);
    }
    let days = archive.places(Key::Request(id))?;
    let may_hold = |segment: &&Segment| {
        let own = day_number(segment.summary.earliest)..=day_number(segment.summary.latest);
        segment.file().is_none() || days.iter().any(|day| own.contains(day))
    };
    let Some(trace) = trace_of(&Vec::from_iter(all.iter().filter(may_hold).cloned()), id)? else {
        return Ok(None);
    };
    Ok(turns_of_trace(archive, trace)?.into_iter().find(|detail| detail.turn.id == id))
}

fn trace_of(segments: &[Segment], id: TurnId) -> Result<Option<TraceId>> {
    let wanted = id.get().to_be_bytes();
    let found = scan(segments, &Selection::everything(), &[ID], |found: &mut Option<_>, part| {
        let ids = part.batch.ids();
        let row = part.rows.set_indices().find(|&row| ids[row] == wanted);
        *found = found.or(row.map(|row| (part.segment, part.offset + row)));
        Ok(())
    })?;
    let Some((segment, row)) = found.into_iter().flatten().next() else { return Ok(None) };
    let picked = segments[segment].pick(&[row], |name| name == Dimension::TraceId.name())?;
    Ok(picked.first().and_then(|batch| batch.labels(&Dimension::TraceId).get(0)?.parse().ok()))
}
