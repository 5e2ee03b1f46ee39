//! Keeps the turns table equal to what `assemble` makes of the evidence table.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use rusqlite::{Connection, OptionalExtension, params};
use tokenglass_model::{
    Dimension, Evidence, Span, SpanId, Stage, TraceId, Turn, TurnDetail, TurnId, assemble,
    latest_reports,
};

use super::exchanges::Exchanges;
use super::sql::{Blob, Json};
use super::trace_size::TraceSize;
use super::{evidence, releases};
use crate::{Appended, Result};

const REBUILD_BATCH: u32 = 2000;

/// What is out of date in the current transaction.
#[derive(Default)]
pub(super) struct Stale {
    /// Clients' turns with a new report.
    turns: BTreeSet<TurnId>,
    /// Traces with a new span.
    traces: BTreeMap<TraceId, Change>,
    sizes: HashMap<TraceId, TraceSize>,
}

/// What happened to one trace.
#[derive(Default)]
struct Change {
    new_spans: BTreeSet<SpanId>,
    /// Whether the new spans can bear on any turn of the trace, and not only on their exchanges.
    is_to_the_whole: bool,
    /// The clients' turns in it that have a new report.
    clients: BTreeSet<TurnId>,
    /// The spans that those reports name, or named before.
    named: BTreeSet<SpanId>,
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
                    appended.refused_spans += usize::from(!self.append_span(db, piece, span)?);
                }
            }
        }
        Ok(appended)
    }

    /// Returns false where the span is refused.
    fn append_span(&mut self, db: &Connection, piece: &Evidence, span: &Span) -> Result<bool> {
        let size = match self.sizes.entry(span.trace_id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(TraceSize::of(db, span.trace_id)?),
        };
        let is_known = evidence::has_span(db, span)?;
        if size.is_full() {
            return Ok(is_known);
        }
        if evidence::insert(db, piece)? {
            let change = self.traces.entry(span.trace_id).or_default();
            change.new_spans.insert(span.id);
            // A copy that differs can move spans between exchanges, and a beacon that names only
            // the trace joins its first exchange until there is a second.
            change.is_to_the_whole |= is_known || size.exchanges < 2;
            size.spans += 1;
            if span.stage == Stage::Exchange && !is_known {
                size.exchanges += 1;
            }
        }
        Ok(true)
    }

    /// Marks the turns of the next batch of evidence, and returns where it ended.
    pub fn add_batch(&mut self, db: &Connection, after: i64) -> Result<Option<i64>> {
        let mut batch = db.prepare_cached(
            "SELECT position, turn_id, trace_id FROM evidence
             WHERE position > ? ORDER BY position LIMIT ?",
        )?;
        let mut rows = batch.query(params![after, REBUILD_BATCH])?;
        let (mut last, mut traces) = (None, BTreeSet::new());
        while let Some(row) = rows.next()? {
            last = row.get(0)?;
            let turn: Option<Blob<TurnId>> = evidence::unless_damaged(row, row.get(1)).flatten();
            let trace: Option<Blob<TraceId>> = evidence::unless_damaged(row, row.get(2)).flatten();
            match (turn, trace) {
                (Some(Blob(turn)), _) => _ = self.turns.insert(turn),
                (None, Some(Blob(trace))) => _ = traces.insert(trace),
                (None, None) => {}
            }
        }
        // A trace is remade whole, so once is enough however many batches it spans.
        let mut earlier = db.prepare_cached(
            "SELECT 1 FROM evidence INDEXED BY evidence_of_trace
             WHERE trace_id = ? AND span_id IS NOT NULL AND position <= ?",
        )?;
        for trace in traces {
            if !earlier.exists(params![Blob(trace), after])? {
                self.traces.entry(trace).or_default().is_to_the_whole = true;
            }
        }
        Ok(last)
    }

    pub fn remake(self, db: &Connection) -> Result<()> {
        let is_news = !(self.turns.is_empty() && self.traces.is_empty());
        let mut changed = self.traces;
        for &id in &self.turns {
            let reports = evidence::reports(db, id)?;
            // The trace that it leaves may get a server turn back.
            if let Some((left, named)) = unlink(db, id)? {
                changed.entry(left).or_default().named.extend(named);
            }
            let Some(latest) = latest_reports(&reports).next() else {
                remove(db, id)?;
                continue;
            };
            if let Some(trace) = latest.trace_id {
                db.prepare_cached("INSERT INTO links VALUES (?, ?, ?, ?)")?.execute(params![
                    Blob(id),
                    Blob(trace),
                    latest.span_id.map(Blob),
                    latest.is_voice(),
                ])?;
                let change = changed.entry(trace).or_default();
                change.clients.insert(id);
                change.named.extend(latest.span_id);
            } else {
                assemble(&reports).iter().try_for_each(|detail| save(db, &detail.turn))?;
            }
        }
        for (trace, change) in changed {
            remake_change(db, trace, change, self.sizes.get(&trace).copied())?;
        }
        if is_news {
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

/// `size` is the trace's, where spans were appended to it.
fn remake_change(
    db: &Connection,
    trace: TraceId,
    change: Change,
    size: Option<TraceSize>,
) -> Result<()> {
    let size = match size {
        _ if change.is_to_the_whole => Some(TraceSize::count(db, trace)?),
        None => TraceSize::of_conversation(db, trace)?,
        known => known,
    };
    size.map(|size| size.keep(db, trace)).transpose()?;

    // A chat beacon can join any span outside the exchanges.
    let chat = "SELECT 1 FROM links INDEXED BY chat_links WHERE trace_id = ? AND NOT is_voice";
    if !change.is_to_the_whole
        && size.is_some_and(|size| size.exchanges >= 2)
        && !db.prepare_cached(chat)?.exists([Blob(trace)])?
    {
        remake_exchanges(db, trace, change)
    } else if change.is_to_the_whole || !change.new_spans.is_empty() {
        let linked = turn_ids(db, "SELECT turn_id FROM links WHERE trace_id = ?", trace)?;
        remake_trace(db, trace, linked)
    } else {
        remake_trace(db, trace, change.clients)
    }
}

/// Remakes the exchanges that `change` touches, and the turns of its clients.
fn remake_exchanges(db: &Connection, trace: TraceId, change: Change) -> Result<()> {
    let Change { new_spans, mut clients, named, .. } = change;
    let mut exchanges = Exchanges::new(db, trace);
    for &id in new_spans.iter().chain(&named) {
        exchanges.touch_above(id)?;
    }
    exchanges.touch_below(&new_spans)?;
    let (inside, above) = exchanges.spans()?;

    let mut naming =
        db.prepare_cached("SELECT turn_id FROM links WHERE trace_id = ? AND span_id = ?")?;
    for span in &inside {
        for id in naming.query_map(params![Blob(trace), Blob(span.id)], |row| row.get(0))? {
            clients.insert(id.map(|Blob(id)| id)?);
        }
    }
    let mut pieces: Vec<Evidence> = inside.into_iter().chain(above).map(Evidence::Span).collect();
    for id in clients {
        let reports = evidence::reports(db, id)?;
        if latest_reports(&reports).any(|report| report.span_id.is_some()) {
            pieces.extend(reports);
        } else {
            // It names only the trace, whose other exchanges are not among the pieces.
            assemble(&reports).iter().try_for_each(|detail| save(db, &detail.turn))?;
        }
    }
    let turn_of = |&root| TurnId::of_request(trace, root);
    let mut gone: BTreeSet<TurnId> = exchanges.touched.iter().map(turn_of).collect();
    for TurnDetail { turn, .. } in assemble(&pieces) {
        save(db, &turn)?;
        if gone.remove(&turn.id) {
            note_server_turn(db, turn.id, trace)?;
        }
    }
    gone.into_iter().try_for_each(|id| remove(db, id))
}

fn note_server_turn(db: &Connection, id: TurnId, trace: TraceId) -> Result<()> {
    db.prepare_cached("REPLACE INTO server_turns VALUES (?, ?)")?
        .execute(params![Blob(id), Blob(trace)])?;
    Ok(())
}

/// Remakes the server turns of `trace`, and the turns of `clients`, which name it.
fn remake_trace(db: &Connection, trace: TraceId, clients: BTreeSet<TurnId>) -> Result<()> {
    let mut gone = turn_ids(db, "SELECT turn_id FROM server_turns WHERE trace_id = ?", trace)?;
    for TurnDetail { turn, .. } in assemble(&evidence_of_trace(db, trace, clients)?) {
        save(db, &turn)?;
        if turn.id.is_of_request() && !gone.remove(&turn.id) {
            note_server_turn(db, turn.id, trace)?;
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

/// Returns the trace and the span that the turn's report named.
fn unlink(db: &Connection, id: TurnId) -> Result<Option<(TraceId, Option<SpanId>)>> {
    let mut delete =
        db.prepare_cached("DELETE FROM links WHERE turn_id = ? RETURNING trace_id, span_id")?;
    let link = delete.query_row([Blob(id)], |row| {
        let (Blob(trace), span): (_, Option<Blob<SpanId>>) = (row.get(0)?, row.get(1)?);
        Ok((trace, span.map(|Blob(span)| span)))
    });
    Ok(link.optional()?)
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
    releases::note(db, turn)
}
