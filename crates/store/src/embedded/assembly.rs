//! Keeps the turns table equal to what `assemble` makes of the evidence table.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use rusqlite::{Connection, OptionalExtension, params};
use tokenglass_model::{
    Dimension, Evidence, SPANS_PER_TRACE, SpanId, TraceId, Turn, TurnDetail, TurnId, assemble,
    latest_reports,
};

use super::evidence;
use super::sql::{Blob, Json};
use crate::{Appended, Result};

const REBUILD_BATCH: u32 = 2000;

/// What is out of date in the current transaction.
#[derive(Default)]
pub(super) struct Stale {
    /// Clients' turns with a new report.
    turns: BTreeSet<TurnId>,
    /// Traces with a new span.
    traces: BTreeSet<TraceId>,
    span_counts: HashMap<TraceId, usize>,
}

impl Stale {
    /// Stores `pieces`, except for repeats and spans past their trace's limit.
    pub fn append(&mut self, db: &Connection, pieces: &[Evidence]) -> Result<Appended> {
        let mut appended = Appended::default();
        for piece in pieces {
            match piece {
                Evidence::Client(report) => {
                    if evidence::insert(db, piece)? {
                        self.turns.insert(report.id);
                    }
                }
                Evidence::Span(span) => {
                    let count = match self.span_counts.entry(span.trace_id) {
                        Entry::Occupied(known) => known.into_mut(),
                        Entry::Vacant(new) => new.insert(evidence::count_spans(db, span.trace_id)?),
                    };
                    if *count >= SPANS_PER_TRACE {
                        appended.refused_spans += usize::from(!evidence::has_span(db, span)?);
                    } else if evidence::insert(db, piece)? {
                        *count += 1;
                        self.traces.insert(span.trace_id);
                    }
                }
            }
        }
        Ok(appended)
    }

    /// Marks the turns of the next batch of evidence, and returns where it ended.
    pub fn add_batch(&mut self, db: &Connection, after: i64) -> Result<Option<i64>> {
        let mut batch = db.prepare_cached(
            "SELECT position, turn_id, trace_id FROM evidence
             WHERE position > ? ORDER BY position LIMIT ?",
        )?;
        let mut rows = batch.query(params![after, REBUILD_BATCH])?;
        let mut last = None;
        while let Some(row) = rows.next()? {
            last = row.get(0)?;
            let turn: Option<Blob<TurnId>> = evidence::unless_damaged(row, row.get(1)).flatten();
            let trace: Option<Blob<TraceId>> = evidence::unless_damaged(row, row.get(2)).flatten();
            match (turn, trace) {
                (Some(Blob(turn)), _) => self.turns.insert(turn),
                (None, Some(Blob(trace))) => self.traces.insert(trace),
                (None, None) => continue,
            };
        }
        Ok(last)
    }

    pub fn remake(self, db: &Connection) -> Result<()> {
        // For each trace that changed, the clients' turns in it that did.
        let mut changed: BTreeMap<TraceId, BTreeSet<TurnId>> = BTreeMap::new();
        for &id in &self.turns {
            let reports = evidence::reports(db, id)?;
            // The trace that it leaves may get a server turn back.
            if let Some(left) = unlink(db, id)? {
                changed.entry(left).or_default();
            }
            let Some(latest) = latest_reports(&reports).next() else {
                remove(db, id)?;
                continue;
            };
            if let Some(trace) = latest.trace_id {
                db.prepare_cached("INSERT INTO links VALUES (?, ?, ?)")?.execute(params![
                    Blob(id),
                    Blob(trace),
                    latest.span_id.map(Blob)
                ])?;
                changed.entry(trace).or_default().insert(id);
            } else {
                assemble(&reports).iter().try_for_each(|detail| save(db, &detail.turn))?;
            }
        }
        for &trace in &self.traces {
            let linked = "SELECT turn_id FROM links WHERE trace_id = ?";
            changed.insert(trace, turn_ids(db, linked, trace)?);
        }
        for (trace, clients) in changed {
            remake_trace(db, trace, clients)?;
        }
        if !(self.turns.is_empty() && self.traces.is_empty()) {
            db.prepare_cached("UPDATE revision SET number = number + 1")?.execute([])?;
        }
        Ok(())
    }
}

/// Assembles one turn. Its timeline is kept only in the evidence, which keeps scans of turns short.
pub(super) fn detail(db: &Connection, id: TurnId) -> Result<Option<TurnDetail>> {
    let mut pieces = evidence::reports(db, id)?;
    let linked = latest_reports(&pieces).next().and_then(|report| report.trace_id);
    if let Some(trace) = linked {
        pieces.extend(evidence::spans(db, trace)?);
    } else if let Some(Blob(trace)) = db
        .prepare_cached("SELECT trace_id FROM server_turns WHERE turn_id = ?")?
        .query_row([Blob(id)], |row| row.get(0))
        .optional()?
    {
        pieces = evidence_of_trace(db, trace, BTreeSet::new())?;
    }
    Ok(assemble(&pieces).into_iter().find(|detail| detail.turn.id == id))
}

/// Remakes the server turns of `trace`, and the turns of `clients`, which name it.
fn remake_trace(db: &Connection, trace: TraceId, clients: BTreeSet<TurnId>) -> Result<()> {
    let mut gone = turn_ids(db, "SELECT turn_id FROM server_turns WHERE trace_id = ?", trace)?;
    for TurnDetail { turn, .. } in assemble(&evidence_of_trace(db, trace, clients)?) {
        save(db, &turn)?;
        if turn.id.is_of_request() && !gone.remove(&turn.id) {
            db.prepare_cached("REPLACE INTO server_turns VALUES (?, ?)")?
                .execute(params![Blob(turn.id), Blob(trace)])?;
        }
    }
    gone.into_iter().try_for_each(|id| remove(db, id))
}

fn remove(db: &Connection, id: TurnId) -> Result<()> {
    db.prepare_cached("DELETE FROM turns WHERE id = ?")?.execute([Blob(id)])?;
    db.prepare_cached("DELETE FROM server_turns WHERE turn_id = ?")?.execute([Blob(id)])?;
    Ok(())
}

/// Enough to assemble the server turns of `trace`, and the turns of `clients`.
///
/// Beacons that name the same span take the same spans, so one of them stands for all. That bounds
/// the work where a page sends every turn under one trace.
fn evidence_of_trace(
    db: &Connection,
    trace: TraceId,
    mut clients: BTreeSet<TurnId>,
) -> Result<Vec<Evidence>> {
    let mut pieces = evidence::spans(db, trace)?;
    let joinable: HashSet<Option<SpanId>> = (pieces.iter())
        .flat_map(|piece| match piece {
            Evidence::Span(span) => [Some(span.id), span.parent_id, None],
            Evidence::Client(_) => [None; 3],
        })
        .collect();
    if !joinable.is_empty() {
        let mut query = db.prepare_cached(
            "SELECT span_id, min(turn_id) FROM links WHERE trace_id = ? GROUP BY span_id",
        )?;
        let mut rows = query.query([Blob(trace)])?;
        while let Some(row) = rows.next()? {
            if joinable.contains(&row.get::<_, Option<Blob<SpanId>>>(0)?.map(|Blob(id)| id)) {
                clients.insert(row.get::<_, Blob<TurnId>>(1)?.0);
            }
        }
    }
    for id in clients {
        pieces.extend(evidence::reports(db, id)?);
    }
    Ok(pieces)
}

fn unlink(db: &Connection, id: TurnId) -> Result<Option<TraceId>> {
    let mut delete = db.prepare_cached("DELETE FROM links WHERE turn_id = ? RETURNING trace_id")?;
    Ok(delete.query_row([Blob(id)], |row| row.get(0).map(|Blob(trace)| trace)).optional()?)
}

fn turn_ids(db: &Connection, query: &str, trace: TraceId) -> Result<BTreeSet<TurnId>> {
    let mut query = db.prepare_cached(query)?;
    let ids = query.query_map([Blob(trace)], |row| row.get(0).map(|Blob(id)| id))?;
    Ok(ids.collect::<Result<_, _>>()?)
}

fn save(db: &Connection, turn: &Turn) -> Result<()> {
    db.prepare_cached(
        "REPLACE INTO turns (id, started_at, outcome, source, dimensions, metrics)
         VALUES (?, ?, ?, ?, jsonb(?), jsonb(?))",
    )?
    .execute(params![
        Blob(turn.id),
        turn.started_at.0,
        turn.outcome.name(),
        turn.dimensions.get(&Dimension::Source),
        Json(&turn.dimensions),
        Json(&turn.metrics),
    ])?;
    for tag in turn.dimensions.keys().filter(|dimension| dimension.is_tag()) {
        db.prepare_cached("INSERT OR IGNORE INTO tags VALUES (?)")?.execute([tag.name()])?;
    }
    Ok(())
}
